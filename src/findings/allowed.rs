//! `--allow`: the findings that the user knows of and accepts.

use super::{Finding, Rule, rule};
use crate::error::{Error, Result};

/// What a comparison can do to hosts may be accepted like a finding.
pub const LOSES: &str = "loses";
pub const REBOOKS: &str = "rebooks";
const CHANGES: [&str; 2] = [LOSES, REBOOKS];

#[derive(Default)]
pub struct Allowed(Vec<Allowance>);

struct Allowance {
    code: String,
    class: Option<String>,
}

impl Allowed {
    /// Each is `CODE` or `CODE:CLASS`.
    pub fn parse(given: &[String]) -> Result<Self> {
        let mut allowances = Vec::new();
        for text in given {
            let (code, class) = match text.split_once(':') {
                Some((code, class)) => (code, Some(class.to_owned())),
                None => (text.as_str(), None),
            };
            if rule(code).is_none() && !CHANGES.contains(&code) {
                return Err(Error::bad_option(format!(
                    "no finding has the code \"{}\". Did you mean {}?",
                    code.escape_debug(),
                    Rule::nearest_code(code, &CHANGES)
                )));
            }
            allowances.push(Allowance { code: code.to_owned(), class });
        }
        Ok(Self(allowances))
    }

    pub fn covers(&self, code: &str, class: Option<&str>) -> bool {
        self.0
            .iter()
            .any(|one| one.code == code && (one.class.is_none() || one.class.as_deref() == class))
    }

    pub fn accepts(&self, finding: &Finding) -> bool {
        self.covers(finding.rule.code, finding.subject.class())
    }
}
