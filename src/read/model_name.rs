//! Whose GPU it is, where a text gives only its model.

use crate::host::Group;

const WORDS: [(Group, &[&str]); 4] = [
    (Group::Nvidia, &["nvidia", "geforce", "quadro", "tesla", "titan", "rtx", "gtx"]),
    (Group::Amd, &["amd", "ati", "radeon", "firepro", "gfx"]),
    (Group::IntelGpu, &["intel", "iris"]),
    (Group::AppleGpu, &["apple"]),
];

/// The group of the vendor that the name shows, whether or not a client has that group.
pub fn vendor_group(name: &str) -> Option<Group> {
    name.split(|c: char| !c.is_ascii_alphabetic()).find_map(|word| {
        let has_word = |words: &[&str]| words.iter().any(|known| known.eq_ignore_ascii_case(word));
        WORDS.iter().find(|(_, words)| has_word(words)).map(|(group, _)| *group)
    })
}

#[test]
fn only_a_whole_word_names_a_vendor() {
    assert_eq!(vendor_group("gfx1031"), Some(Group::Amd));
    assert_eq!(vendor_group("Mesa Intel(R) UHD Graphics"), Some(Group::IntelGpu));
    assert_eq!(vendor_group("Imagination PowerVR"), None);
}
