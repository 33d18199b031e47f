//! Character references.

use std::borrow::Cow;

/// Decodes what BOINC decodes: five names, decimal references below 256, and hex CR and LF.
pub fn unescape(text: &str) -> Cow<'_, str> {
    if !text.contains('&') {
        return text.into();
    }
    let mut pieces = text.split('&');
    let mut decoded = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let reference = piece.split_once(';').and_then(|(name, rest)| Some((entity(name)?, rest)));
        let (character, rest) = reference.unwrap_or(('&', piece));
        decoded.push(character);
        decoded.push_str(rest);
    }
    decoded.into()
}

fn entity(name: &str) -> Option<char> {
    match name {
        "#xD" | "#xd" => Some('\r'),
        "#xA" | "#xa" => Some('\n'),
        _ => match quick_xml::escape::resolve_xml_entity(name) {
            Some(named) => named.chars().next(),
            None => name.strip_prefix('#')?.parse::<u8>().ok().map(char::from),
        },
    }
}
