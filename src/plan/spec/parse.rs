//! Reads classes from the item stream, erring as `PLAN_CLASS_SPECS::parse_specs` does.

use super::class::MetalLimit;
use super::{Class, Fault, FaultKind, Field, Kind, Refusal, Spec, Tag};
use crate::error::{Limit, Result};
use crate::plan::Server;
use crate::plan::regex::Pattern;
use crate::read::unescape;
use crate::source::items::{Form, Item};
use crate::source::{SourceId, Span, c_integer, c_real, prefix};

pub const LONGEST_VALUE: usize = 255;
/// Stands for text that is no value. Like that text, it is no number and matches nothing.
pub const STRAY: &str = "(other text)";
/// What people take for the start of a comment, from other languages.
pub const COMMENT_MARKS: [&str; 6] = ["#", "##", "//", ";", "/*", "--"];

struct Parser<'a> {
    items: &'a [Item],
    next: usize,
    server: Server,
    spec: Spec,
    class: Option<usize>,
}

impl Spec {
    pub fn parse(bytes: &[u8], server: Server) -> Result<Self> {
        Limit::SPEC.check(bytes.len())?;
        let (items, open_comment) = super::scan(bytes);
        let mut parser =
            Parser { items: &items, next: 0, server, spec: Spec::default(), class: None };
        if bytes.starts_with(&[0xff, 0xfe]) || bytes.starts_with(&[0xfe, 0xff]) {
            parser.refuse(Refusal::Utf16, Span::new(SourceId::Spec, 0..2));
            return Ok(parser.spec);
        }
        parser.root();
        parser.classes()?;
        Limit::FAULTS.check(parser.spec.faults.len())?;
        if parser.spec.end.is_none() {
            parser.explain_early_end(open_comment);
        }
        Ok(parser.spec)
    }
}

impl<'a> Parser<'a> {
    fn take(&mut self) -> Option<&'a Item> {
        self.next += 1;
        self.items.get(self.next - 1)
    }

    fn fault(&mut self, kind: FaultKind, at: Span) {
        self.spec.faults.push(Fault { kind, at, class: self.class });
    }

    fn refuse(&mut self, refusal: Refusal, at: Span) {
        self.fault(FaultKind::Refused(refusal), at);
    }

    /// The server gives up unless the root comes first. Reading goes on, to find further faults.
    fn root(&mut self) {
        let is_root = |item: &Item| {
            item.form == Form::Tag
                && item.text.trim_end_matches('/').eq_ignore_ascii_case("plan_classes")
        };
        let Some(root) = self.items.iter().position(is_root) else { return self.refuse_rootless() };
        let mut before = &self.items[..root];
        if let [mark, rest @ ..] = before
            && mark.at.start == 0
            && mark.text.starts_with('\u{feff}')
        {
            self.refuse(Refusal::ByteOrderMark, Span::new(SourceId::Spec, 0..3));
            before = rest;
        }
        if let [declaration, rest @ ..] = before
            && declaration.form == Form::Tag
            && declaration.text.starts_with("?xml")
        {
            before = rest;
        }
        if let (Some(first), Some(last)) = (before.first(), before.last()) {
            self.refuse(Refusal::BeforeRoot, first.at.to(last.at));
        }
        if self.items[root].text != "plan_classes" {
            self.refuse(Refusal::MisspeltRoot, self.items[root].at);
        }
        self.next = root + 1;
    }

    fn refuse_rootless(&mut self) {
        // A request has <plan_class> too, but around a name rather than around tags.
        let class = self.items.windows(2).find(|pair| {
            pair[0].is_tag("plan_class") && pair[1].form == Form::Tag && !pair[1].ends("plan_class")
        });
        if let Some(pair) = class {
            self.refuse(Refusal::NoRoot, pair[0].at);
        } else if let Some(first) = self.items.first() {
            self.next = self.items.len();
            self.refuse(Refusal::NoSpec, first.at);
        } else {
            self.refuse(Refusal::Empty, Span::new(SourceId::Spec, 0..0));
        }
    }

    fn classes(&mut self) -> Result<()> {
        let mut metal = None;
        let mut is_in_lost_class = false;
        while let Some(item) = self.take() {
            let bare = item.text.trim_end_matches('/');
            if item.is_tag("/plan_classes") {
                self.spec.end = Some(item.at);
                let later = self.items[self.next..].iter().filter(|item| item.is_tag("plan_class"));
                for class in later {
                    self.fault(FaultKind::AfterEnd, class.at);
                }
                break;
            } else if item.is_tag("plan_class") {
                self.note_false_comment(item);
                let class = self.class(item.at, metal);
                metal = class.metal();
                self.spec.classes.push(class);
                Limit::CLASSES.check(self.spec.classes.len())?;
                is_in_lost_class = false;
            } else if item.form != Form::Tag || is_in_lost_class {
                continue;
            } else if is_class_like(bare) {
                self.fault(FaultKind::NotAClass { end: self.misspelt_class_end() }, item.at);
                is_in_lost_class = true;
            } else if let Some(tag) = Tag::named(bare) {
                self.fault(FaultKind::OutsideClass(tag), item.at);
                is_in_lost_class = true;
            } else if self.wraps(|inner| inner.is_tag("plan_class")) && !is_root_like(bare) {
                self.fault(FaultKind::Wrapper(item.text.clone()), item.at);
            }
        }
        Ok(())
    }

    /// Whether the tag just taken opens an element whose first child passes the test.
    fn wraps(&self, test: impl Fn(&Item) -> bool) -> bool {
        // A file of unclosed tags must not take quadratic time.
        const FURTHEST_END: usize = 400;
        let opening = &self.items[self.next - 1];
        let name = &opening.text;
        let is_closed =
            || self.items[self.next..].iter().take(FURTHEST_END).any(|item| item.ends(name));
        opening.is_named_plainly()
            && !name.contains('/')
            && self.items.get(self.next).is_some_and(test)
            && is_closed()
    }

    fn follows_class_end(&self, index: usize) -> bool {
        self.items[..index].last().is_some_and(|item| item.ends("plan_class"))
    }

    /// The end tag of the class that starts here, if the server would not take it for one.
    fn misspelt_class_end(&self) -> Option<Span> {
        let next = self.items[self.next..]
            .iter()
            .find(|item| item.form == Form::Tag && is_class_like(item.text.trim_matches('/')))?;
        (next.text.starts_with('/') && !next.ends("plan_class")).then_some(next.at)
    }

    fn note_false_comment(&mut self, tag: &Item) {
        let before = self.next.checked_sub(2).map(|index| &self.items[index]);
        let is_comment_mark = |item: &&Item| {
            let last_line = item.text.lines().next_back().unwrap_or_default().trim();
            item.form == Form::Text && COMMENT_MARKS.contains(&last_line)
        };
        if let Some(mark) = before.filter(is_comment_mark) {
            self.fault(FaultKind::FalseComment(mark.at), tag.at);
        }
    }

    fn class(&mut self, opening: Span, inherited_metal: Option<MetalLimit>) -> Class {
        let mut class = Class::new(opening, inherited_metal);
        self.class = Some(self.spec.classes.len());
        while let Some(item) = self.take() {
            if item.is_tag("/plan_class") {
                class.closing = Some(item.at);
                break;
            } else if item.is_tag("plan_class") {
                let is_end_swallowed = self.follows_class_end(self.next - 1);
                self.fault(FaultKind::Merged { is_end_swallowed }, item.at);
            } else if item.form == Form::Tag
                && !item.text.starts_with('/')
                && let Some(field) = self.tag(item)
            {
                class.push(field);
            }
        }
        self.class = None;
        class
    }

    fn tag(&mut self, opening: &Item) -> Option<Field> {
        let name = opening.text.strip_suffix('/').unwrap_or(&opening.text);
        let Some(tag) = Tag::named(name).filter(|tag| tag.is_known_to(self.server)) else {
            self.note_unknown_tag(opening);
            return None;
        };
        self.note_false_comment(opening);
        let mut field = Field {
            tag,
            text: String::new(),
            number: 0.0,
            pattern: None,
            at: opening.at,
            value_at: opening.at,
        };
        match (opening.text.ends_with('/'), tag.kind()) {
            (true, Kind::Flag) => field.number = 1.0,
            (true, Kind::Integer | Kind::Real) => {
                self.fault(FaultKind::NoValue(tag), opening.at);
                return None;
            }
            (true, _) => {}
            (false, _) => self.value(opening, &mut field)?,
        }
        if tag.kind() == Kind::Regex {
            match Pattern::new(&field.text) {
                Ok(pattern) => field.pattern = Some(pattern),
                Err(why) => self.refuse(Refusal::BadRegex { tag, why }, field.value_at),
            }
        }
        Some(field)
    }

    fn note_unknown_tag(&mut self, opening: &Item) {
        // Such as an e-mail address in angle brackets, which the server skips like any text.
        if !opening.is_named_plainly() {
            return;
        }
        let is_known = |item: &Item| {
            item.form == Form::Tag && Tag::named(item.text.trim_end_matches('/')).is_some()
        };
        let name = opening.text.clone();
        let kind = if self.wraps(is_known) {
            FaultKind::Wrapper(name)
        } else {
            let next_tag =
                self.items[self.next..].iter().take(2).find(|item| item.form == Form::Tag);
            let end = next_tag.filter(|end| end.ends(&name)).map(|end| end.at);
            FaultKind::UnknownTag { name, end }
        };
        self.fault(kind, opening.at);
    }

    /// The next item is the value and the one after it the end tag. Both are used up even if wrong.
    /// `None` if the server drops the field.
    fn value(&mut self, opening: &Item, field: &mut Field) -> Option<()> {
        let tag = field.tag;
        let value = self.take()?;
        let keeps_text = tag.kind() == Kind::Name;
        if value.ends(tag.name()) {
            field.value_at = Span { start: field.at.end, end: value.at.start, ..field.at };
            field.at = field.at.to(value.at);
            if tag.kind() == Kind::Flag {
                self.fault(FaultKind::NoValue(tag), field.at);
                return None;
            }
            return Some(());
        }
        if value.form == Form::Tag {
            self.fault(FaultKind::TagAsValue(tag), field.at);
            field.text =
                if value.is_named_plainly() { value.text.clone() } else { STRAY.to_owned() };
            return keeps_text.then_some(());
        }
        if value.text.len() > LONGEST_VALUE {
            self.fault(FaultKind::TooLong(tag), value.at);
            return None;
        }
        // What only happens to follow an unclosed tag is never shown.
        let is_meant = value.is_meant_as_value(opening, self.items.get(self.next));
        let text = if is_meant { &value.text } else { STRAY };
        let Some(number) = read_number(tag, &value.text) else {
            self.fault(FaultKind::Unreadable { tag, text: text.to_owned() }, value.at);
            return None;
        };
        let end = self.take()?;
        field.number = number;
        field.text =
            if value.form == Form::Cdata { text.to_owned() } else { unescape(text).into_owned() };
        field.value_at = value.at;
        field.at = field.at.to(if end.text.starts_with('/') { end.at } else { value.at });
        if !end.ends(tag.name()) {
            self.fault(FaultKind::WrongEnd { tag, end: end.clone(), value: value.at }, field.at);
            return keeps_text.then_some(());
        }
        Some(())
    }

    fn explain_early_end(&mut self, open_comment: Option<Span>) {
        let has_no_root = self.spec.faults.iter().any(|fault| {
            matches!(
                fault.kind,
                FaultKind::Refused(Refusal::Empty | Refusal::NoRoot | Refusal::NoSpec)
            )
        });
        if let Some(comment) = open_comment {
            self.refuse(Refusal::UnclosedComment, comment);
        } else if let Some(class) = self.spec.classes.last().filter(|class| class.closing.is_none())
        {
            let root_end = self.items.iter().rposition(|item| item.is_tag("/plan_classes"));
            let is_end_swallowed = root_end.is_some_and(|end| self.follows_class_end(end));
            let at = root_end.map_or(class.opening, |end| self.items[end].at);
            self.refuse(Refusal::UnclosedClass { is_end_swallowed }, at);
        } else if !has_no_root && let Some(last) = self.items.last() {
            self.refuse(Refusal::UnclosedRoot, last.at);
        }
    }
}

/// As C reads it into the tag's type. A string counts as 0.
fn read_number(tag: Tag, text: &str) -> Option<f64> {
    match tag.kind() {
        Kind::Integer if tag.has_64_bits() => c_integer(text).map(|number| number as f64),
        Kind::Integer | Kind::Flag => c_integer(text).map(|number| f64::from(number as i32)),
        Kind::Real => c_real(text),
        Kind::Name | Kind::Word | Kind::Regex => Some(0.0),
    }
}

pub fn is_class_like(name: &str) -> bool {
    let plain = prefix(name, 30).to_ascii_lowercase();
    !name.starts_with('/') && strsim::levenshtein(&plain, "plan_class") <= 1
}

pub fn is_root_like(name: &str) -> bool {
    name.eq_ignore_ascii_case("plan_classes")
}
