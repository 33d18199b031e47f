//! How a rule's tests give it input and look at what it finds.

use super::{Finding, Rule, apply, check};
pub use crate::case::Input;
pub use crate::fixtures::data;
pub use crate::plan::Server;
use crate::read::Folder;
use crate::source::SourceId;

pub fn text(paste: &str) -> Input {
    Input::new().document("paste", paste)
}

pub fn whole(input: Input) -> Input {
    Input { is_whole_project: true, ..input }
}

/// A rule's example: a paste, or the paths of a project's folder, some with their file's text.
pub fn example(example: &str) -> Input {
    if !Folder::lists(example) {
        return whole(text(example));
    }
    let mut folder = Folder::default();
    for line in example.lines() {
        match line.split_once(": ") {
            Some((path, text)) => _ = folder.files.insert(path.to_owned(), text.into()),
            None => _ = folder.listing.insert(line.to_owned()),
        }
    }
    Input::new().with_folder(folder)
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

/// A whole saved probe, with these sections after `[opencl]`.
pub fn probe(sections: &str) -> Input {
    text(&format!("schedlens probe 1\n[opencl]\n{sections}\n[outcome]\nlisting = \"whole\"\n[end]"))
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

pub fn findings(input: &Input) -> Vec<Finding> {
    input.read().unwrap().0.decide(check).unwrap()
}

fn messages(found: &[Finding]) -> Vec<&str> {
    found.iter().map(|finding| finding.message.as_str()).collect()
}

impl Rule {
    fn found(&self, input: &Input) -> Vec<Finding> {
        let mut found = findings(input);
        found.retain(|finding| finding.is_of(self));
        found
    }

    /// Fires, with these words in its message, and says what to do.
    #[track_caller]
    pub fn fires(&self, input: Input, words: &str) -> Finding {
        let found = self.found(&input);
        let Some(finding) = found.iter().find(|finding| finding.message.contains(words)) else {
            panic!("no {} with {words:?} in {:#?}", self.code, messages(&found));
        };
        assert!(!finding.advice.is_empty());
        finding.clone()
    }

    #[track_caller]
    pub fn spares(&self, input: Input) {
        assert_eq!(messages(&self.found(&input)), [""; 0]);
    }

    /// Underlines this text, and its fix gives a spec that holds `result` and is rid of the finding.
    #[track_caller]
    pub fn fixes(&self, input: Input, underlined: &str, result: &str) {
        let (found, before) = (self.found(&input), input.files.spec.clone().unwrap());
        let underlines = |finding: &&Finding| {
            let mut places = finding.evidence.iter().filter_map(|evidence| evidence.at);
            places.any(|at| {
                at.source == SourceId::Spec && before[at.range()] == *underlined.as_bytes()
            })
        };
        let Some(finding) = found.iter().find(underlines) else {
            panic!("nothing underlines {underlined}: {:#?}", messages(&found));
        };
        let after = apply(&before, &finding.proposal.as_ref().expect("no fix").edits);
        let shown = String::from_utf8_lossy(&after).into_owned();
        assert!(shown.contains(result), "{shown}");
        assert!(self.found(&input.spec(after)).iter().all(|left| !left.is_same_as(finding)));
    }
}
