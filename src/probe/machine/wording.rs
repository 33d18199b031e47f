//! What the systems share.

/// The value of the first line that reads `key`, the separator, and a value.
pub fn value<'a>(text: &'a str, separator: char, key: &str) -> Option<&'a str> {
    let mut pairs = text.lines().filter_map(|line| line.split_once(separator));
    pairs.find(|(name, _)| name.trim() == key).map(|(_, value)| value.trim().trim_matches('"'))
}

/// `numbers` are the family, the model and the stepping.
pub fn x86_model(name: Option<&str>, prefix: &str, numbers: [Option<&str>; 3]) -> Option<String> {
    let [family, model, stepping] = numbers;
    Some(format!("{} [{prefix}Family {} Model {} Stepping {}]", name?, family?, model?, stepping?))
}
