//! The pages name a platform only by its long name, which an admin can edit.

use crate::host::AppVersion;

/// The platforms that BOINC gives a new project.
#[rustfmt::skip]
const STOCK: [(&str, &str); 19] = [
    ("windows_intelx86", "Microsoft Windows (98 or later) running on an Intel x86-compatible CPU"),
    ("windows_x86_64", "Microsoft Windows running on an AMD x86_64 or Intel EM64T CPU"),
    ("windows_arm64", "Microsoft Windows running on ARM 64-bit"),
    ("i686-pc-linux-gnu", "Linux running on an Intel x86-compatible CPU"),
    ("x86_64-pc-linux-gnu", "Linux running on an AMD x86_64 or Intel EM64T CPU"),
    ("powerpc-apple-darwin", "Mac OS X 10.3 or later running on Motorola PowerPC"),
    ("i686-apple-darwin", "Mac OS 10.4 or later running on Intel"),
    ("x86_64-apple-darwin", "Intel 64-bit Mac OS 10.5 or later"),
    ("arm64-apple-darwin", "Mac OS running on ARM"),
    ("sparc-sun-solaris2.7", "Solaris 2.7 running on a SPARC-compatible CPU"),
    ("sparc-sun-solaris", "Solaris 2.8 or later running on a SPARC-compatible CPU"),
    ("sparc64-sun-solaris", "Solaris 2.8 or later running on a SPARC 64-bit CPU"),
    ("powerpc64-ps3-linux-gnu", "Sony Playstation 3 running Linux"),
    ("arm-android-linux-gnu", "Android running on ARM armeabi-v7a"),
    ("aarch64-android-linux-gnu", "Android running on ARM 64-bit arm64-v8a"),
    ("x86_64-android-linux-gnu", "Android running on Intel x64 compatible"),
    ("x86-android-linux-gnu", "Android running on Intel x86 compatible"),
    ("arm-unknown-linux-gnueabihf", "Linux running on ARM, hardware FP"),
    ("aarch64-unknown-linux-gnu", "Linux running on ARM64"),
];

pub fn stock_platforms<'a>() -> impl Iterator<Item = &'a str> {
    STOCK.iter().map(|&(name, _)| name)
}

#[cfg(feature = "cli")]
pub fn stock_platform_name(platform: &str) -> &str {
    STOCK.iter().find(|(name, _)| *name == platform).map_or(platform, |(_, long)| long)
}

/// A version with nothing but its platform. An edited name is kept as it stands.
pub fn version_for(long_name: &str) -> AppVersion {
    let stock = STOCK.iter().find(|(_, long)| long.eq_ignore_ascii_case(long_name));
    AppVersion {
        platform: stock.map_or(long_name, |(short, _)| short).to_owned(),
        is_platform_unknown: stock.is_none(),
        ..AppVersion::default()
    }
}
