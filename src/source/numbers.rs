//! Numbers as C's `strtol` and `strtod` read them, where the whole text must be the number.

/// Whether the number is negative, and what follows its sign.
fn signed(text: &str) -> (bool, &str) {
    (text.starts_with('-'), text.strip_prefix(['-', '+']).unwrap_or(text))
}

fn after_hex_mark(text: &str) -> Option<&str> {
    text.strip_prefix("0x").or_else(|| text.strip_prefix("0X"))
}

/// A leading zero means octal.
pub fn c_integer(text: &str) -> Option<i64> {
    let (is_negative, text) = signed(text);
    let (radix, digits) = match after_hex_mark(text) {
        Some(digits) => (16, digits),
        None if text.starts_with('0') => (8, text),
        None => (10, text),
    };
    // Rust would take a second sign here.
    if digits.starts_with(['-', '+']) {
        return None;
    }
    let number = i64::from_str_radix(digits, radix).ok()?;
    Some(if is_negative { -number } else { number })
}

pub fn c_real(text: &str) -> Option<f64> {
    let (is_negative, unsigned) = signed(text);
    if after_hex_mark(unsigned).is_some() {
        return c_integer(unsigned)
            .map(|number| (if is_negative { -number } else { number }) as f64);
    }
    // A figure too large for a double is a range error, unlike the word "inf".
    let has_digits = || text.bytes().any(|byte| byte.is_ascii_digit());
    text.parse().ok().filter(|number: &f64| number.is_finite() || !has_digits())
}

#[test]
fn numbers_read_as_in_c() {
    let integers = ["012", "0x10", "-7", "0", "08", "1e1", "9.0", "--1", ""].map(c_integer);
    assert_eq!(integers, [Some(10), Some(16), Some(-7), Some(0), None, None, None, None, None]);
    let reals = ["012", ".5", "1e3", "0x10", "0,5", "1e999"].map(c_real);
    assert_eq!(reals, [Some(12.0), Some(0.5), Some(1e3), Some(16.0), None, None]);
}
