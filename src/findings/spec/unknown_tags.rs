//! The part of `tag-ignored` that the server has no name for.

use strsim::damerau_levenshtein;

use super::subjects::markup_at;
use crate::findings::Finding;
use crate::findings::prelude::*;
use crate::plan::Server;
use crate::plan::check::Bound;
use crate::plan::spec::Fault;
use crate::source::{Span, prefix};

pub fn report(case: &Case, fault: &Fault, name: &str, end: Option<Span>, out: &mut Findings) {
    const LONGEST_SHOWN: usize = 60;
    let name = prefix(name, LONGEST_SHOWN);
    let class = class_of(case, fault);
    let subject = markup_at(case, fault, name, "start tag");
    if let Some(tag) = Tag::named(name) {
        let mut message =
            format!("{class} ignores <{name}>. Server {} does not know that tag.", case.server);
        let has_type = home_of(case, fault).is_some_and(|class| has_device(case, class));
        if tag == Tag::GpuTypeRegex && !has_type {
            message += " Without a gpu_type, it is a CPU class for every host.";
        }
        out.raise(Warning, subject, message).at(fault.at).advice(where_it_works(tag));
        return;
    }
    let message = format!("{class} ignores <{name}>. BOINC has no such tag.");
    let finding = out.raise(Warning, subject, message).at(fault.at);
    if name == "metal" {
        finding.advice(
            "Remove it, and select Apple GPUs with gpu_type apple_gpu. \
             A class without a gpu_type is a CPU class for every host.",
        );
    } else if selects_gpu_model(name) {
        finding.advice(
            "No tag tests a GPU's model. Remove it, and select GPUs by gpu_type, memory, \
             compute capability or OpenCL version.",
        );
    } else {
        suggest_nearest(case, fault, name, end, finding);
    }
}

fn selects_gpu_model(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    name.contains("gpu") && (name.contains("model") || name.contains("name"))
}

fn suggest_nearest(
    case: &Case,
    fault: &Fault,
    name: &str,
    end: Option<Span>,
    finding: &mut Finding,
) {
    let plain = name.to_ascii_lowercase().replace('-', "_");
    let Some(tag) = nearest(&plain) else {
        finding.advice("Remove it, or turn it into a comment.");
        return;
    };
    let meant = tag.name();
    let is_given = home_of(case, fault).is_some_and(|class| class.field(tag).is_some());
    if !tag.is_known_to(case.server) {
        finding.advice(format!("Did you mean <{meant}>? {}", where_it_works(tag)));
    } else if is_given && !tag.is_repeatable() {
        finding.advice(format!("Remove it. The class already has <{meant}>."));
    } else {
        let renamed = |at: Span| Edit::replace(at, &typed(case, at).replacen(name, meant, 1));
        let mut edits = vec![renamed(fault.at)];
        edits.extend(end.map(renamed));
        finding.advice(format!("Did you mean <{meant}>?")).fix(Proposal {
            is_automatic: plain == meant,
            ..Proposal::review(format!("Write <{meant}>"), edits)
        });
    }
}

fn where_it_works(tag: Tag) -> String {
    let servers = Server::ALL.into_iter().filter(|&server| tag.is_known_to(server));
    let names: Vec<_> = servers.map(|server| server.to_string()).collect();
    format!("The tag works only on server {}.", names.join(" and "))
}

/// The tag that was probably meant. One that is spelt alike and means something else is not.
fn nearest(name: &str) -> Option<Tag> {
    let distance = |tag: &Tag| damerau_levenshtein(name, tag.name());
    let tag = Tag::all()
        .filter(|tag| tag.name().len().abs_diff(name.len()) <= 8)
        .min_by_key(|tag| (distance(tag), contradicts(name, *tag)))?;
    let is_shortened = name.len() > 6 && tag.name().starts_with(name);
    let is_near = distance(&tag) <= name.len() / 3 || is_shortened;
    (is_near && !contradicts(name, tag)).then_some(tag)
}

fn contradicts(name: &str, tag: Tag) -> bool {
    let digits = |name: &str| name.matches(|c: char| c.is_ascii_digit()).collect::<String>();
    bound_in(name).is_some_and(|bound| tag.bound() != Some(bound))
        || is_negated(name) != is_negated(tag.name())
        || processor_in(name).zip(processor_in(tag.name())).is_some_and(|(own, its)| own != its)
        || !digits(name).is_empty() && digits(name) != digits(tag.name())
}

fn processor_in(name: &str) -> Option<&'static str> {
    ["cpu", "gpu"].into_iter().find(|processor| name.contains(processor))
}

/// Allows for one slip of the finger, unless that leaves both open, as in "mix".
fn bound_in(name: &str) -> Option<Bound> {
    name.split('_').find_map(|word| {
        let resembles =
            |bound: &str| word.starts_with(bound) || damerau_levenshtein(word, bound) <= 1;
        match (resembles("min"), resembles("max")) {
            (true, false) => Some(Bound::Min),
            (false, true) => Some(Bound::Max),
            _ => None,
        }
    })
}

fn is_negated(name: &str) -> bool {
    name.split('_').any(|word| {
        ["no", "non", "not"].contains(&word)
            || ["without", "exclude"]
                .iter()
                .any(|negation| damerau_levenshtein(word, negation) <= 1)
    })
}
