//! An NVIDIA card's compute capability, as 100 × major + minor, and its driver's CUDA version.

use super::name::{Designation, Name};

/// Every capability that was sold under the name, rising, and that the driver still supports.
/// `driver` is packed as a request has it.
pub fn capabilities(model: &str, driver: Option<i64>) -> &'static [u16] {
    let oldest = match driver.unwrap_or_default() / 100 {
        ..=342 => 0,
        343..=392 => 200,
        393..=475 => 300,
        476..=589 => 500,
        590.. => 705,
    };
    let all = sold_as(&Name::new(model));
    &all[all.partition_point(|&capability| capability < oldest)..]
}

fn sold_as(name: &Name) -> &'static [u16] {
    if name.has("BLACKWELL") {
        return &[1200];
    } else if name.has("ADA") {
        return &[809];
    } else if name.has("TITAN") {
        return titan(name);
    }
    match name.designation() {
        None => &[],
        Some(Designation { letters: "" | "GT" | "GTX" | "RTX", number, suffix }) => {
            numbered(name, number, suffix)
        }
        Some(designation) => lettered(designation),
    }
}

fn titan(name: &Name) -> &'static [u16] {
    match () {
        () if name.has("RTX") => &[705],
        () if name.has("V") => &[700],
        () if name.has("X") && name.has("GTX") => &[502],
        () if name.has_any(&["X", "XP"]) => &[601],
        () if name.has("GTX") => &[305],
        () => &[],
    }
}

fn numbered(name: &Name, number: u32, suffix: &str) -> &'static [u16] {
    let line = ["CMP", "NVS", "FX", "QUADRO", "GEFORCE", "RTX", "GTX", "GT"]
        .into_iter()
        .find(|line| name.has(line));
    match (line, number) {
        (Some("CMP"), 30 | 40 | 50) => &[705],
        (Some("CMP"), 70 | 90) => &[806],
        (Some("CMP"), 170) => &[800],
        (Some("NVS"), 510) => &[300],
        (Some("NVS"), 810) => &[500],
        (Some("NVS"), 310 | 315 | 4200 | 5200 | 5400) => &[201],
        (Some("FX"), 3800 | 4800 | 5800) if suffix.is_empty() => &[103],
        (Some("NVS" | "FX"), _) => &[100, 101, 102],
        (Some("QUADRO"), 3000..=8000) if name.has("RTX") => &[705],
        (Some("QUADRO"), 400) => &[102],
        (Some("QUADRO"), 410) => &[300],
        (Some("QUADRO"), 500..=7000) => &[200, 201],
        (Some("GEFORCE" | "RTX" | "GTX" | "GT"), _) => geforce(number, suffix),
        _ => &[],
    }
}

/// The digits do not give the generation, since each series reused older chips.
fn geforce(number: u32, suffix: &str) -> &'static [u16] {
    let is_laptop = matches!(suffix, "M" | "A");
    match (number, suffix) {
        (8000..=9999, _) => &[100, 101],
        (260..=295, "") => &[103],
        (100..=399 | 405, _) => &[101, 102],
        (400..=599, _) => &[200, 201],
        (600..=629 | 670 | 675, "M") | (600..=629, _) => &[201],
        (730 | 735 | 740, _) if is_laptop => &[300, 305],
        (630..=645 | 705..=730, _) => &[201, 300, 305],
        (745, "") => &[500],
        (750, "") => &[300, 500, 502],
        (750, "TI") => &[300, 500],
        (780, "" | "TI") => &[305],
        (650..=690 | 740..=780 | 870 | 880, _) => &[300],
        (800..=825, _) => &[201, 305],
        (830..=850, _) => &[500],
        (860, _) => &[300, 500],
        (910 | 920, _) if is_laptop => &[305],
        (920..=945, _) => &[500],
        (950 | 960, _) if is_laptop => &[500],
        (950..=980, _) => &[502],
        (1030, _) => &[300, 601],
        (1010..=1080, _) => &[601],
        (1630..=1660 | 2060..=2080, _) => &[705],
        (2050 | 3050..=3090 | 4010, _) => &[806],
        (4050..=4090, _) => &[809],
        (5050..=5090, _) => &[1200],
        _ => &[],
    }
}

/// In these names the letters stand for the architecture.
fn lettered(Designation { letters, number, suffix }: Designation) -> &'static [u16] {
    match (letters, number, suffix) {
        ("MX", 110 | 130, _) => &[500],
        ("MX", 150..=350, _) => &[601],
        ("MX", 450 | 550, _) => &[705],
        ("MX", 570, _) => &[806],
        ("C" | "M" | "S", 1060 | 1070, _) => &[103],
        ("C" | "M" | "S" | "X", 2050..=2090, _) => &[200],
        ("K", 80, _) => &[307],
        ("K", 20 | 40, _) | ("K", 5200 | 6000, "") | ("K", 510 | 610, "M") => &[305],
        ("K", 620 | 1200 | 2200, _) => &[500],
        ("K", ..) => &[300],
        ("M", 10 | 500..=1200, _) | ("M", 2000, "M") => &[500],
        ("M", ..) => &[502],
        ("P" | "GP", 100, _) => &[600],
        ("P", ..) => &[601],
        ("V" | "GV", 100, _) => &[700],
        ("T", ..) => &[705],
        ("A", 30 | 100 | 800, _) => &[800],
        ("A", ..) => &[806],
        ("L", ..) => &[809],
        ("H" | "GH", ..) => &[900],
        ("GB", 10, _) => &[1201],
        ("B" | "GB", 100 | 200, _) => &[1000],
        ("B" | "GB", 300, _) => &[1003],
        _ => &[],
    }
}

/// The first driver of each CUDA version, which is packed as 1000 × major + 10 × minor.
#[rustfmt::skip]
const CUDA_BY_DRIVER: [(i64, u16); 31] = [
    (346, 7000), (352, 7050), (367, 8000), (384, 9000), (390, 9010), (396, 9020), (410, 10000), (418, 10010),
    (440, 10020), (450, 11000), (455, 11010), (460, 11020), (465, 11030), (470, 11040), (495, 11050),
    (510, 11060), (515, 11070), (520, 11080), (525, 12000), (530, 12010), (535, 12020), (545, 12030),
    (550, 12040), (555, 12050), (560, 12060), (565, 12070), (570, 12080), (575, 12090), (580, 13000),
    (590, 13010), (595, 13020),
];

/// The lowest and the highest that the driver may report.
pub fn cuda_versions(driver: i64) -> [f64; 2] {
    const FIRST_IN_STEP: i64 = 450;
    const LAST_KNOWN: i64 = 599;
    let branch = driver / 100;
    let next = CUDA_BY_DRIVER.partition_point(|&(first, _)| first <= branch);
    let version = |row: usize| CUDA_BY_DRIVER.get(row).map(|&(_, version)| f64::from(version));
    let lowest = next.checked_sub(1).and_then(version).unwrap_or(1000.0);
    match branch {
        // Some old branches came before their toolkit, and report the next version.
        ..FIRST_IN_STEP => [lowest, version(next).unwrap_or(lowest)],
        FIRST_IN_STEP..=LAST_KNOWN => [lowest, lowest],
        _ => [lowest, f64::INFINITY],
    }
}

#[test]
fn the_driver_narrows_a_name_and_an_unknown_name_stays_unknown() {
    assert_eq!(capabilities("NVIDIA GeForce GT 1030", Some(47_000)), [300, 601]);
    assert_eq!(capabilities("NVIDIA GeForce GT 1030", Some(53_599)), [601]);
    for unknown in
        ["NVIDIA GeForce RTX 6090", "NVIDIA Graphics Device", "NVIDIA R100", "RTX 5000", ""]
    {
        assert_eq!(capabilities(unknown, Some(57_000)), [0; 0], "{unknown}");
    }
    assert_eq!(
        [57_602, 44_500, 61_000].map(cuda_versions),
        [[12090.0; 2], [10020.0, 11000.0], [13020.0, f64::INFINITY]]
    );
}
