//! glibc's POSIX extended regexes in the C locale, translated for regex-lite.

use std::fmt::Write;
use std::sync::OnceLock;

use regex_lite::{Regex, RegexBuilder};

#[derive(Debug, Clone)]
pub struct Pattern {
    pub source: String,
    translated: String,
    has_back_reference: bool,
    /// `None` for a pattern too large to run in bounded time.
    compiled: OnceLock<Option<Regex>>,
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.source == other.source
    }
}

type Refused = &'static str;

impl Pattern {
    /// Fails, with the reason, where `regcomp` does.
    pub fn new(source: &str) -> Result<Self, Refused> {
        let mut translator = Translator { rest: source.as_bytes(), ..Translator::default() };
        let translated = translator.alternatives(0)?;
        Ok(Self {
            source: source.to_owned(),
            translated,
            has_back_reference: translator.has_back_reference,
            compiled: OnceLock::new(),
        })
    }

    /// `None` where only a back-reference could decide, or the pattern is too large.
    pub fn is_match(&self, text: &str) -> Option<bool> {
        let compile = || {
            let mut builder = RegexBuilder::new(&self.translated);
            builder.dot_matches_new_line(true).size_limit(1 << 16).nest_limit(400).build().ok()
        };
        let regex = self.compiled.get_or_init(compile).as_ref()?;
        // glibc matches bytes, so each byte becomes one character on both sides.
        let is_match = if text.is_ascii() {
            regex.is_match(text)
        } else {
            regex.is_match(&text.bytes().map(char::from).collect::<String>())
        };
        (!is_match || !self.has_back_reference).then_some(is_match)
    }
}

#[derive(Default)]
struct Translator<'a> {
    rest: &'a [u8],
    groups: u32,
    /// A bit for each group that a back-reference may name.
    finished_groups: u32,
    has_back_reference: bool,
}

fn literal(byte: u8) -> String {
    format!("\\x{byte:02X}")
}

impl Translator<'_> {
    fn next(&mut self) -> Option<u8> {
        self.rest.split_off_first().copied()
    }

    fn eat(&mut self, start: &[u8]) -> bool {
        let Some(rest) = self.rest.strip_prefix(start) else { return false };
        self.rest = rest;
        true
    }

    fn alternatives(&mut self, depth: usize) -> Result<String, Refused> {
        // A back-reference cannot name a group of another branch.
        let before = self.finished_groups;
        let mut in_other_branches = 0;
        let mut out = String::new();
        loop {
            match self.rest.first() {
                None if depth > 0 => return Err("a ( is never closed"),
                Some(b')') if depth > 0 => break,
                None => break,
                Some(b'|') => {
                    self.next();
                    out.push('|');
                    in_other_branches |= std::mem::replace(&mut self.finished_groups, before);
                }
                Some(_) => out += &self.piece(depth)?,
            }
        }
        self.finished_groups |= in_other_branches;
        Ok(out)
    }

    fn piece(&mut self, depth: usize) -> Result<String, Refused> {
        let anchors: [(&[u8], &str); 8] = [
            (b"^", "^"),
            (b"$", "$"),
            (b"\\`", "\\A"),
            (b"\\'", "\\z"),
            (b"\\b", "\\b"),
            (b"\\B", "\\B"),
            (b"\\<", "\\b{start}"),
            (b"\\>", "\\b{end}"),
        ];
        // An anchor takes no repeat, so one that follows is refused as a leading one.
        if let Some((_, anchor)) = anchors.iter().find(|(posix, _)| self.eat(posix)) {
            return Ok((*anchor).to_owned());
        }
        let mut out = self.atom(depth)?;
        // Repeats stack: `+?` is not lazy.
        while let Some(repeat) = self.repeat()? {
            out = format!("(?:{out}){repeat}");
        }
        Ok(out)
    }

    fn atom(&mut self, depth: usize) -> Result<String, Refused> {
        Ok(match self.next().unwrap_or_default() {
            b'*' | b'+' | b'?' | b'{' => {
                return Err("it has (?i) or (?:, or a repeat with nothing before it");
            }
            b'.' => ".".to_owned(),
            b'[' => self.bracket()?,
            b'(' => {
                self.groups += 1;
                let group = self.groups;
                let inner = self.alternatives(depth + 1)?;
                self.next();
                self.finished_groups |= 1u32.checked_shl(group).unwrap_or(0);
                format!("(?:{inner})")
            }
            b'\\' => match self.next().ok_or("it ends in a backslash")? {
                digit @ b'1'..=b'9' if self.finished_groups >> (digit - b'0') & 1 == 0 => {
                    return Err("a back-reference has no group");
                }
                b'1'..=b'9' => {
                    // Standing in for any text, it can still show that nothing matches.
                    self.has_back_reference = true;
                    ".*".to_owned()
                }
                class @ (b'w' | b'W' | b's' | b'S') => format!("\\{}", char::from(class)),
                other => literal(other),
            },
            other => literal(other),
        })
    }

    fn repeat(&mut self) -> Result<Option<String>, Refused> {
        if let Some(mark) = ["*", "+", "?"].into_iter().find(|mark| self.eat(mark.as_bytes())) {
            return Ok(Some(mark.to_owned()));
        }
        if !self.eat(b"{") {
            return Ok(None);
        }
        let low = self.count()?;
        let has_comma = self.eat(b",");
        let high = if has_comma { self.count()? } else { low };
        if !self.eat(b"}") || low.is_none() && !has_comma {
            return Err("a { is not a repeat count such as {2,4}");
        }
        match (low.unwrap_or(0), high) {
            (low, Some(high)) if low > high => Err("a repeat's bounds are in the wrong order"),
            (low, Some(high)) => Ok(Some(format!("{{{low},{high}}}"))),
            (low, None) => Ok(Some(format!("{{{low},}}"))),
        }
    }

    fn count(&mut self) -> Result<Option<u32>, Refused> {
        let mut count = None;
        while let Some(digit) = self.rest.first().filter(|byte| byte.is_ascii_digit()) {
            count = Some(count.unwrap_or(0) * 10 + u32::from(digit - b'0'));
            if count > Some(0x7fff) {
                return Err("a repeat count is above 32767");
            }
            self.next();
        }
        Ok(count)
    }

    fn bracket(&mut self) -> Result<String, Refused> {
        const CLASSES: [&str; 12] = [
            "alnum", "alpha", "blank", "cntrl", "digit", "graph", "lower", "print", "punct",
            "space", "upper", "xdigit",
        ];
        let mut out = String::from(if self.eat(b"^") { "[^" } else { "[" });
        let mut is_first = true;
        while is_first || !self.eat(b"]") {
            let starts_range = |rest: &[u8]| matches!(rest, [b'-', next, ..] if *next != b']');
            if !is_first && starts_range(self.rest) {
                return Err("a range has no single character at its start");
            }
            is_first = false;
            if self.eat(b"[:") {
                let name = CLASSES.iter().find(|name| self.eat(format!("{name}:]").as_bytes()));
                let _ = write!(out, "[:{}:]", name.ok_or("a [:class:] name is unknown")?);
                continue;
            }
            let is_equivalence = self.rest.starts_with(b"[=");
            let low = self.member()?;
            out += &literal(low);
            if !is_equivalence && starts_range(self.rest) {
                self.next();
                let is_class = self.rest.starts_with(b"[:") || self.rest.starts_with(b"[=");
                match self.member()? {
                    high if high >= low && !is_class => out += &format!("-{}", literal(high)),
                    _ => return Err("a range's ends are in the wrong order"),
                }
            }
        }
        Ok(out + "]")
    }

    /// One character in brackets, where a backslash is just a backslash.
    fn member(&mut self) -> Result<u8, Refused> {
        match *self.rest {
            [b'[', open @ (b'.' | b'='), byte, close, b']', ..] if open == close => {
                self.rest = &self.rest[5..];
                Ok(byte)
            }
            [b'[', b'.' | b'=', ..] => Err("a collating element is not one character"),
            _ => self.next().ok_or("a [ is never closed"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Pattern;

    fn matches(pattern: &str, text: &str) -> Option<bool> {
        Pattern::new(pattern).unwrap().is_match(text)
    }

    #[test]
    fn a_back_reference_is_unknown_only_where_it_could_match() {
        assert_eq!([matches(r"(a)\1", "ab"), matches(r"(a)\1", "bb")], [None, Some(false)]);
    }

    #[test]
    fn a_dot_is_one_byte() {
        assert_eq!(
            [matches("^.$", "\u{e9}"), matches("^..$", "\u{e9}")],
            [Some(false), Some(true)]
        );
    }

    #[test]
    fn a_hostile_pattern_is_unknown() {
        assert_eq!(matches("((a{999}){999}){999}", "a"), None);
    }

    #[test]
    fn refusals_follow_regcomp() {
        for pattern in [
            "a|*b", "^*", "(+)", "a{", "a{}", "a{x}", "[a-c-e]", "[[.ab.]]", r"(a)|\1", "[]",
            "a{99999}",
        ] {
            assert!(Pattern::new(pattern).is_err(), "{pattern}");
        }
    }
}
