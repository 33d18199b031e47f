//! How a rule's tests give it input and look at what it finds.

use super::Rule;
use crate::report::Finding;
use crate::{Input, Server};

pub fn data(path: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/data/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

pub fn text(paste: &str) -> Input {
    Input::new().document("paste", paste)
}

pub fn paste(name: &str) -> Input {
    text(&data(&format!("pastes/{name}.txt")))
}

pub fn capture(path: &str) -> Input {
    text(&data(&format!("client/captures/{path}")))
}

pub fn host(name: &str) -> Input {
    text(&data(&format!("plan-classes/hosts/{name}.xml")))
}

pub fn edited(name: &str) -> Input {
    Input::new().spec(data(&format!("plan-classes/specs/edit_{name}.xml")))
}

/// `"name gpu_type=apple opencl"` as a spec. A `~` in a value is a space.
pub fn spec(shorthand: &str) -> String {
    let element = |word: &str| match word.split_once('=') {
        Some((tag, value)) => format!("  <{tag}>{}</{tag}>\n", value.replace('~', " ")),
        None => format!("  <{word}/>\n"),
    };
    let elements: String = format!("name={shorthand}").split(' ').map(element).collect();
    format!("<plan_classes>\n<plan_class>\n{elements}</plan_class>\n</plan_classes>\n")
}

pub fn class(shorthand: &str) -> Input {
    Input::new().spec(spec(shorthand))
}

pub fn on_master(shorthand: &str) -> Input {
    class(shorthand).server(Server::Master)
}

pub fn versions(name: &str) -> String {
    data(&format!("dispatch/app-versions/{name}.tsv"))
}

impl Rule {
    fn found(&self, input: &Input) -> Vec<Finding> {
        let mut findings = crate::analyze(input).unwrap().findings;
        findings.retain(|finding| finding.code == self.code);
        findings
    }

    /// Fires, with these words in its message, and says what to do.
    #[track_caller]
    pub fn fires(&self, input: Input, words: &str) -> Finding {
        let found = self.found(&input);
        let finding = found.iter().find(|finding| finding.message.contains(words));
        let finding =
            finding.unwrap_or_else(|| panic!("no {} with {words:?} in {found:#?}", self.code));
        assert!(!finding.advice.is_empty());
        finding.clone()
    }

    #[track_caller]
    pub fn spares(&self, input: Input) {
        assert_eq!(self.found(&input), []);
    }

    /// Underlines this text, and its fix gives a spec that holds `result` and is rid of the finding.
    #[track_caller]
    pub fn fixes(&self, input: Input, underlined: &str, result: &str) {
        let (found, before) = (self.found(&input), input.spec.clone().unwrap());
        let underlines = |finding: &&Finding| {
            let in_spec = finding
                .evidence
                .iter()
                .filter_map(|evidence| evidence.at.as_ref())
                .filter(|at| at.source == "spec");
            in_spec
                .into_iter()
                .any(|at| before[at.start as usize..at.end as usize] == *underlined.as_bytes())
        };
        let finding = found
            .iter()
            .find(underlines)
            .unwrap_or_else(|| panic!("nothing underlines {underlined}: {found:#?}"));
        let after =
            finding.fix.as_ref().unwrap_or_else(|| panic!("no fix in {finding:#?}")).apply(&before);
        let shown = String::from_utf8_lossy(&after).into_owned();
        assert!(shown.contains(result), "{shown}");
        assert!(self.found(&input.spec(after)).iter().all(|left| left.message != finding.message));
    }
}
