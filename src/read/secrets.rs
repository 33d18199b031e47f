//! Blanks secret and personal values before anything reads the text. Readers take only listed
//! facts, so this is the second line of defence, for text too damaged to tell fields apart.

use std::ops::Range;

const SECRET_TAGS: &[&str] = &["authenticator", "http_user_passwd", "socks5_user_passwd"];
const PERSONAL_TAGS: &[&str] = &[
    "http_user_name",
    "socks5_user_name",
    "http_server_name",
    "socks_server_name",
    "no_proxy",
    "cross_project_id",
    "global_prefs_source_email_hash",
    "email_hash",
    "cpid",
    "external_cpid",
    "user_name",
    "team_name",
    "userid",
    "teamid",
    "hostid",
    "domain_name",
    "ip_addr",
    "host_cpid",
    "mac_address",
    "product_name",
    "project_dir",
    "boinc_dir",
];
const KEY_LENGTH: usize = 32;
const LONGEST_VALUE: usize = 299;

pub struct Masked {
    /// As long as the input, so that spans hold.
    pub bytes: Vec<u8>,
    pub first_secret: Option<Range<usize>>,
}

/// `None` if there is nothing to hide.
pub fn mask(bytes: &[u8]) -> Option<Masked> {
    let mut hidden = key_shaped_runs(bytes);
    let mut first_secret = None;
    for close in memchr::memchr_iter(b'>', bytes) {
        let is_name = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'_';
        let name_start = close - bytes[..close].iter().rev().take(40).take_while(is_name).count();
        let is_among =
            |tags: &[&str]| tags.iter().any(|t| t.as_bytes() == &bytes[name_start..close]);
        let is_secret = is_among(SECRET_TAGS);
        if bytes[..name_start].ends_with(b"/") || !(is_secret || is_among(PERSONAL_TAGS)) {
            continue;
        }
        let value = leading_value(&bytes[close + 1..]);
        let range = close + 1..close + 1 + value.len();
        if is_secret && !is_placeholder(value) {
            first_secret.get_or_insert(range.clone());
        }
        hidden.push(range);
    }
    let mut bytes = (!hidden.is_empty()).then(|| bytes.to_vec())?;
    for range in hidden {
        for byte in bytes[range].iter_mut().filter(|byte| !byte.is_ascii_whitespace()) {
            *byte = b'*';
        }
    }
    Some(Masked { bytes, first_secret })
}

/// The value that stands behind a start tag. It never ends inside a character, since text that is
/// no longer UTF-8 could not take the place of the unmasked.
fn leading_value(behind_tag: &[u8]) -> &[u8] {
    let is_continuation = |byte: &&u8| matches!(**byte, 0x80..=0xbf);
    let limit = behind_tag.len().min(LONGEST_VALUE);
    let rest_of_character = behind_tag[limit..].iter().take(3).take_while(is_continuation).count();
    let near = &behind_tag[..limit + rest_of_character];
    match memchr::memchr(b'<', near) {
        Some(end) if near[end..].starts_with(b"</") => &near[..end],
        // Without an end tag, the value ends with its line.
        _ => near.split(|&byte| byte == b'\n' || byte == b'<').next().unwrap_or_default(),
    }
}

/// The first host id that a request gives. It only picks that host out of a scheduler log.
pub fn host_id(text: &str) -> Option<i64> {
    let request = &text[memchr::memmem::find(text.as_bytes(), b"<scheduler_request>")?..];
    let (id, _) = crate::host::leading_integer(request.split_once("<hostid>")?.1)?;
    (id > 0).then_some(id)
}

/// The bytes with everything secret or personal blanked.
#[cfg(any(feature = "workbench", test))]
pub fn masked(bytes: &[u8]) -> std::borrow::Cow<'_, [u8]> {
    mask(bytes).map_or(bytes.into(), |masked| masked.bytes.into())
}

fn is_placeholder(value: &[u8]) -> bool {
    let value = value.trim_ascii().to_ascii_lowercase();
    let words: [&[u8]; 5] = [b"redacted", b"removed", b"hidden", b"snip", b"deleted"];
    value.iter().all(|byte| b"x*.-#".contains(byte))
        || words.iter().any(|word| memchr::memmem::find(&value, word).is_some())
}

/// Account keys and cross-project ids are 32 hex digits. After a dot, that is a driver's build.
fn key_shaped_runs(bytes: &[u8]) -> Vec<Range<usize>> {
    let is_digit = |byte: &&u8| byte.is_ascii_hexdigit();
    let mut runs = Vec::new();
    // No key fits between two of the places that are looked at.
    let mut at = KEY_LENGTH - 1;
    while at < bytes.len() {
        let end = at + bytes[at..].iter().take_while(is_digit).count();
        if end > at {
            let start = at - bytes[..at].iter().rev().take_while(is_digit).count();
            if end - start >= KEY_LENGTH && !bytes[..start].ends_with(b".") {
                runs.push(start..end);
            }
        }
        at = end + KEY_LENGTH;
    }
    runs
}

#[test]
fn damaged_tags_still_hide_their_values() {
    let shown = |text: &str| String::from_utf8(masked(text.as_bytes()).into_owned()).unwrap();
    assert_eq!(shown("<user_name>Al B</user_name>"), "<user_name>** *</user_name>");
    assert_eq!(shown("authenticator>k3y\n<a>b</a>"), "authenticator>***\n<a>b</a>");
    assert_eq!(shown(&format!("x {}", "0f".repeat(16))), format!("x {}", "*".repeat(32)));
    assert_eq!(shown("<name>M2</name>"), "<name>M2</name>");
}

#[test]
fn a_long_personal_value_does_not_keep_a_key_from_being_hidden() {
    let key = "0f".repeat(16);
    for padding in ["", "x", "xx"] {
        let name = "\u{20ac}".repeat(200);
        let text = format!("<host_info><p_model>{key}</p_model>\n<domain_name>{padding}{name}\n");
        let host = super::testing::document(&text).host;
        assert_eq!(host.machine.cpu_model.text(), Some("*".repeat(32).as_str()));
    }
}

#[test]
fn a_key_is_found_wherever_it_starts() {
    for before in 0..70 {
        let text =
            format!("{} {} {}", &"ab ".repeat(30)[..before], "0f".repeat(16), "1e".repeat(16));
        assert_eq!(
            key_shaped_runs(text.as_bytes()),
            [before + 1..before + 33, before + 34..before + 66]
        );
    }
}
