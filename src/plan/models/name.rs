//! A model's name, in its parts.

pub struct Name(String);

/// The word with the model's number, such as `GTX 670MX`'s or `Quadro K620`'s.
#[derive(Clone, Copy)]
pub struct Designation<'a> {
    pub letters: &'a str,
    pub number: u32,
    pub suffix: &'a str,
}

impl Name {
    pub fn new(model: &str) -> Self {
        Self(model.to_ascii_uppercase())
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.0.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty())
    }

    /// The words are in capitals.
    pub fn has(&self, word: &str) -> bool {
        self.has_any(&[word])
    }

    pub fn has_any(&self, words: &[&str]) -> bool {
        self.words().any(|own| words.contains(&own))
    }

    pub fn designation(&self) -> Option<Designation<'_>> {
        self.words().filter(|word| !word.ends_with("GB")).find_map(|word| {
            let (letters, rest) = word.split_at(word.find(|c: char| c.is_ascii_digit())?);
            let suffix = rest.trim_start_matches(|c: char| c.is_ascii_digit());
            let number = rest[..rest.len() - suffix.len()].parse().ok()?;
            Some(Designation { letters, number, suffix })
        })
    }
}

/// Cards that were sold as one generation, such as `RX 5000` or `RTX 3000`.
#[cfg(feature = "shell")]
pub fn series(model: &str) -> Option<String> {
    let name = Name::new(model);
    let Designation { letters, number, .. } = name.designation()?;
    let line = ["RTX", "GTX", "RX", "HD", "R9", "ARC", "UHD", "VEGA"]
        .into_iter()
        .find(|line| name.has(line));
    let step = match number {
        _ if line == Some("VEGA") => return Some("Vega".to_owned()),
        1000.. if line != Some("GTX") => 1000,
        100.. => 100,
        _ => return None,
    };
    let first = number / step * step;
    Some(match (line, letters) {
        (Some(line), "") => format!("{line} {first}"),
        (_, "") => return None,
        (_, "RX") => format!("RX {first}"),
        (line, letters) => format!("{} {letters}", line?),
    })
}

#[cfg(feature = "shell")]
#[test]
fn a_series_goes_by_the_whole_number() {
    for (model, expected) in [
        ("AMD Radeon RX 5500 XT", "RX 5000"),
        ("Radeon RX 550 Series", "RX 500"),
        ("AMD Radeon RX590 GME", "RX 500"),
        ("NVIDIA GeForce GTX 1660 SUPER", "GTX 1600"),
        ("Intel(R) Arc(TM) A770 Graphics", "ARC A"),
    ] {
        assert_eq!(series(model).as_deref(), Some(expected));
    }
}
