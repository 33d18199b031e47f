//! One version's row on `apps.php`. Its cells are known by their form, which no language changes.

use super::platforms;
use crate::host::AppVersion;

pub const BETA: &str = "(beta test)";

const MONTHS: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

pub struct Row {
    pub version: AppVersion,
    /// As on master's page of one app, where the class has a column of its own.
    pub has_id: bool,
}

pub fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

/// The words in front of a date such as `9 Oct 2025`, if the line has one.
pub fn before_date(line: &str) -> Option<String> {
    let words: Vec<_> = line.split_whitespace().collect();
    let is_date = |three: &[&str]| {
        is_number(three[0])
            && MONTHS.contains(&three[1])
            && is_number(three[2].trim_end_matches(','))
    };
    Some(words[..words.windows(3).position(is_date)?].join(" "))
}

/// `1.10` is 110.
pub fn version_number(word: &str) -> Option<i64> {
    let (major, minor) = word.split_once('.')?;
    if !is_number(major) || !is_number(minor) || minor.len() != 2 {
        return None;
    }
    format!("{major}{minor}").parse().ok()
}

/// Takes the cells in front of the date, and reads from the right: a platform's name holds numbers.
pub fn parse(cells: &str) -> Option<Row> {
    let is_beta = cells.contains(BETA);
    let cells = cells.replace(BETA, " ");
    let mut words: Vec<_> = cells.split_whitespace().collect();
    let mut has_id = is_number(words.first()?);
    let mut class = "";
    if version_number(words.last()?).is_none() {
        class = words.pop()?;
        if let Some(inner) = class.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) {
            class = inner;
            has_id = false;
        } else if !has_id {
            return None;
        }
    }
    let version_num = version_number(words.pop()?)?;
    let platform = words.get(usize::from(has_id)..)?.join(" ");
    if !platform.contains(char::is_alphabetic) {
        return None;
    }
    let on_platform = platforms::version_for(&platform);
    let version = AppVersion { version_num, plan_class: class.to_owned(), is_beta, ..on_platform };
    Some(Row { version, has_id })
}
