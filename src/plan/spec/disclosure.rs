//! What may be shown of a spec: the elements of its classes, and nothing else that the file holds.
//!
//! A file given as a spec can be anything, a log or a server's `config.xml` included. So nothing is
//! kept unless it is recognised, and a comment never is.

use strsim::damerau_levenshtein;

use super::Tag;
use super::parse::{COMMENT_MARKS, LONGEST_VALUE, STRAY, is_class_like, is_root_like};
use crate::source::items::{Form, Item};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// A tag of the root or of a class, or the value of such a tag.
    Spec,
    /// It names a person, but its class must keep the condition.
    UserId,
    /// Other text inside a class, which the server's reading of the class may turn on.
    StrayInClass,
    Stray,
}

/// The file at its own length, so that spans hold, with `*` for every character that is not shown.
pub fn quotable(bytes: &[u8]) -> Vec<u8> {
    let hidden = |&byte: &u8| if byte.is_ascii_whitespace() { byte } else { b'*' };
    let mut shown: Vec<_> = bytes.iter().map(hidden).collect();
    let (items, open_comment) = super::scan(bytes);
    let recognised = items.iter().zip(roles(&items, bytes)).filter(|(_, role)| *role == Role::Spec);
    for (item, _) in recognised {
        shown[item.at.range()].copy_from_slice(&without_attributes(item, &bytes[item.at.range()]));
    }
    if let Some(at) = open_comment {
        shown[at.range()].copy_from_slice(&bytes[at.range()]);
    }
    if bytes.starts_with(BYTE_ORDER_MARK) {
        shown[..BYTE_ORDER_MARK.len()].copy_from_slice(BYTE_ORDER_MARK);
    }
    shown
}

/// A file that a server reads as it does this one. A mark stands for each run of stray text.
pub fn shareable(bytes: &[u8]) -> String {
    let (items, open_comment) = super::scan(bytes);
    let mut shared = String::new();
    let (mut end, mut last_role) = (0, Role::Spec);
    for (item, role) in items.iter().zip(roles(&items, bytes)) {
        let range = item.at.range();
        if role != Role::Stray || last_role != Role::Stray {
            shared += &layout(&bytes[end..range.start]);
            shared += &stand_in(item, role, &bytes[range.clone()]);
        }
        (end, last_role) = (range.end, role);
    }
    shared + if open_comment.is_some() { "\n<!--\n" } else { "\n" }
}

fn stand_in(item: &Item, role: Role, typed: &[u8]) -> String {
    match role {
        Role::Spec => String::from_utf8_lossy(&without_attributes(item, typed)).into_owned(),
        Role::UserId => "1".to_owned(),
        _ if typed.starts_with(BYTE_ORDER_MARK) && item.at.start == 0 => "\u{feff}".to_owned(),
        Role::StrayInClass if item.form == Form::Tag => "<*>".to_owned(),
        Role::StrayInClass if item.text.len() > LONGEST_VALUE => "*".repeat(LONGEST_VALUE + 1),
        Role::StrayInClass | Role::Stray => STRAY.to_owned(),
    }
}

/// An attribute can be a note or a path. The server minds only its slashes, so those stay, and so
/// does a class's name.
fn without_attributes(item: &Item, typed: &[u8]) -> Vec<u8> {
    let mut shown = typed.to_vec();
    if item.form == Form::Tag && item.is_named_plainly() {
        let words = shown.split_mut(u8::is_ascii_whitespace).skip(1);
        for word in words.filter(|word| !word.starts_with(b"name=")) {
            for byte in word.iter_mut().filter(|byte| !b"/>=\"'".contains(byte)) {
                *byte = b'*';
            }
        }
    }
    shown
}

/// The line break and indentation that end a gap between two items, without its comments.
fn layout(gap: &[u8]) -> String {
    let indent = gap.iter().rev().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
    let line_break = if gap.contains(&b'\n') { "\n" } else { "" };
    format!("{line_break}{}", String::from_utf8_lossy(&gap[gap.len() - indent..]))
}

fn roles(items: &[Item], bytes: &[u8]) -> Vec<Role> {
    let mut roles = Vec::new();
    let mut is_in_class = false;
    for (index, item) in items.iter().enumerate() {
        let stray = if is_in_class { Role::StrayInClass } else { Role::Stray };
        let name = item.text.trim_matches('/');
        let role = match item.form {
            Form::Tag if name == "?xml" && bytes[item.at.range()].len() < 80 => Role::Spec,
            Form::Tag if !item.is_named_plainly() => stray,
            Form::Tag if is_root_like(name) => {
                is_in_class = false;
                Role::Spec
            }
            Form::Tag if is_class_like(name) => {
                // A request has <plan_class> too, but around a name rather than around tags.
                let holds_name = items.get(index + 2).is_some_and(|end| end.ends(name))
                    && items[index + 1].form != Form::Tag;
                is_in_class = !item.text.starts_with('/') && !holds_name;
                Role::Spec
            }
            Form::Tag if is_in_class || Tag::named(name).is_some() => Role::Spec,
            Form::Text if COMMENT_MARKS.contains(&item.text.as_str()) => Role::Spec,
            Form::Text | Form::Cdata if is_in_class => {
                value_role(&items[index - 1], item, items.get(index + 1))
            }
            _ => stray,
        };
        roles.push(role);
    }
    roles
}

fn value_role(opening: &Item, value: &Item, next: Option<&Item>) -> Role {
    let is_value = opening.form == Form::Tag
        && !opening.text.contains('/')
        && value.text.len() <= LONGEST_VALUE
        && value.is_meant_as_value(opening, next);
    match resembled_tag(&opening.text).filter(|_| is_value) {
        Some(Tag::UserId) if value.text != "0" => Role::UserId,
        Some(_) => Role::Spec,
        None => Role::StrayInClass,
    }
}

/// The value of a misspelt tag is shown too, since a fix keeps it.
fn resembled_tag(name: &str) -> Option<Tag> {
    Tag::named(name).or_else(|| {
        let name = name.to_ascii_lowercase().replace('-', "_");
        Tag::all().find(|tag| {
            let is_shortened = name.len() > 6 && tag.name().starts_with(&name);
            is_shortened
                || tag.name().len().abs_diff(name.len()) <= 3
                    && damerau_levenshtein(&name, tag.name()) <= name.len() / 5
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const SPEC: &str = "alice@laptop$ cat spec.xml\n<plan_classes> <!-- ask Alice -->\n\
        <plan_class><name>a</name> <user_id>4711</user_id> <min_gpu_ram>2</min_gpu_ram>\n\
        <db_passwd>hunter2</db_passwd> <alice@example.org></plan_class>\n\
        <result><name>job_1</name><plan_class>mt</plan_class></result></plan_classes>";

    #[test]
    fn only_the_elements_of_classes_are_quoted() {
        assert_eq!(
            String::from_utf8(quotable(SPEC.as_bytes())).unwrap(),
            "************* *** ********\n<plan_classes> **** *** ***** ***\n\
            <plan_class><name>a</name> <user_id>****</user_id> <min_gpu_ram>2</min_gpu_ram>\n\
            <db_passwd>*******</db_passwd> *******************</plan_class>\n\
            ********<name>*****</name><plan_class>**</plan_class>*********</plan_classes>"
        );
    }

    #[test]
    fn a_shared_spec_keeps_a_mark_where_stray_text_stood() {
        assert_eq!(
            shareable(SPEC.as_bytes()).replace(STRAY, "*"),
            "*\n<plan_classes>\n<plan_class><name>a</name> <user_id>1</user_id> <min_gpu_ram>2</min_gpu_ram>\n\
            <db_passwd>*</db_passwd> <*></plan_class>\n\
            *<name>*</name><plan_class>*</plan_class>*</plan_classes>\n"
        );
    }
}
