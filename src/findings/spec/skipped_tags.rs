//! The half of `tag-ignored` that the server's reader drops.

use crate::findings::prelude::*;
use crate::host::Version;
use crate::plan::Server;
use crate::plan::spec::{Fault, Form, Item, Kind};
use crate::source::{Span, prefix};

pub fn check(case: &Case, out: &mut Findings) {
    for fault in faults(case) {
        let class = class_of(case, fault);
        let (tag, cause, advice, fix) = match &fault.kind {
            FaultKind::UnknownTag { name, end } => {
                unknown(case, fault, name.trim_end_matches('/'), *end, out);
                continue;
            }
            FaultKind::Unreadable { tag, text } => {
                let kind = if tag.kind() == Kind::Real { "a number" } else { "a whole number" };
                let octal = if text.starts_with('0') && text.parse::<u64>().is_ok() {
                    ": a leading zero means octal"
                } else {
                    ""
                };
                let shown =
                    if text.len() > 24 { "its value".to_owned() } else { format!("\"{text}\"") };
                (
                    tag,
                    format!("{shown} is not {kind}{octal}"),
                    "Write the bare number, with a point for decimals; a flag is <tag/> or 1.",
                    plain_number(*tag, text, fault.at),
                )
            }
            FaultKind::TooLong(tag) => (
                tag,
                "its value is longer than 255 bytes".to_owned(),
                "Shorten it, or split the class.",
                None,
            ),
            FaultKind::NoValue(tag) | FaultKind::TagAsValue(tag) if tag.kind() == Kind::Flag => {
                let flag = format!("<{}/>", tag.name());
                let cause = if matches!(fault.kind, FaultKind::NoValue(_)) {
                    "an empty pair does not set a flag"
                } else {
                    "it is not closed, and it swallows the next tag too"
                };
                (
                    tag,
                    cause.to_owned(),
                    "Write the flag as <tag/>.",
                    Some(Proposal::automatic(
                        format!("Write {flag}"),
                        [Edit::replace(fault.at, &flag)],
                    )),
                )
            }
            FaultKind::NoValue(tag) => {
                (tag, "it has no value".to_owned(), "Give it a number, or remove it.", None)
            }
            FaultKind::TagAsValue(tag) => (
                tag,
                "a tag stands where its value belongs, and is lost too".to_owned(),
                "Give it a value and an end tag.",
                None,
            ),
            FaultKind::WrongEnd { tag, end, value } => {
                wrong_end(case, fault, *tag, end, *value, out);
                continue;
            }
            _ => continue,
        };
        out.add(Warning, format!("{class} loses <{}>, because {cause}.", tag.name()))
            .at(fault.at)
            .advice(advice)
            .fix(fix);
    }
}

fn unknown(case: &Case, fault: &Fault, name: &str, end: Option<Span>, out: &mut Findings) {
    let (class, name) = (class_of(case, fault), prefix(name, 60));
    if let Some(tag) = Tag::named(name) {
        let servers: Vec<_> = Server::ALL
            .iter()
            .filter(|&&server| tag.is_known_to(server))
            .map(Server::to_string)
            .collect();
        let effect = if tag == Tag::GpuTypeRegex {
            "; without a gpu_type it is a CPU class for every host"
        } else {
            ", and the restriction with it"
        };
        out.add(
            Warning,
            format!("{class} loses <{name}>, which server {} does not know{effect}.", case.server),
        )
        .at(fault.at)
        .advice(format!("The tag works on server {}.", servers.join(" and ")));
        return;
    }
    let plain = name.to_ascii_lowercase().replace('-', "_");
    let distance = |tag: &Tag| strsim::damerau_levenshtein(&plain, tag.name());
    let nearest =
        Tag::all().filter(|tag| tag.name().len().abs_diff(plain.len()) <= 8).min_by_key(distance);
    let nearest = nearest.filter(|tag| {
        name != "metal"
            && (distance(tag) <= plain.len() / 3
                || tag.name().starts_with(&plain) && plain.len() > 6)
    });
    let advice = match nearest {
        Some(tag) => format!("Did you mean <{}>?", tag.name()),
        None if name == "metal" => "There is no Metal flag. Select Apple GPUs with gpu_type apple_gpu; without one this is a CPU class for every host.".to_owned(),
        None => "Remove it, or turn it into a comment.".to_owned(),
    };
    let fix = nearest.map(|tag| {
        let renamed = |at: Span| Edit::replace(at, &typed(case, at).replacen(name, tag.name(), 1));
        let edits: Vec<_> = [Some(fault.at), end].into_iter().flatten().map(renamed).collect();
        Proposal {
            is_automatic: distance(&tag) == 0,
            ..Proposal::review(format!("Write <{}>", tag.name()), edits)
        }
    });
    out.add(Warning, format!("{class} has <{name}>, which is no tag, so the server skips it."))
        .at(fault.at)
        .advice(advice)
        .fix(fix);
}

fn wrong_end(case: &Case, fault: &Fault, tag: Tag, end: &Item, value: Span, out: &mut Findings) {
    let (class, name) = (class_of(case, fault), tag.name());
    let end_tag = format!("</{name}>");
    let is_tag = end.form == Form::Tag;
    let is_meant_as_end = is_tag
        && (end.text.starts_with('/') && end.text != "/plan_class"
            || end.text.trim_end_matches('/') == name);
    let (cause, fix) =
        if typed(case, end.at).ends_with(&end_tag) && end.at.range().len() > end_tag.len() {
            (
                "a raw < in its value starts a tag",
                Some(Proposal::automatic(
                    "Write &lt;",
                    [Edit::replace(Span { end: end.at.start + 1, ..end.at }, "&lt;")],
                )),
            )
        } else if is_meant_as_end {
            (
                "its end tag is wrong",
                Some(Proposal::automatic(
                    format!("Write {end_tag}"),
                    [Edit::replace(end.at, &end_tag)],
                )),
            )
        } else if is_tag {
            (
                "it has no end tag, and it swallows the next tag",
                Some(Proposal::automatic(format!("Add {end_tag}"), [Edit::after(value, &end_tag)])),
            )
        } else {
            ("its value is broken in two", None)
        };
    // Names keep their text whatever the end tag is.
    let (severity, message) = match tag.kind() {
        Kind::Name if is_meant_as_end => (
            Note,
            format!(
                "{class} has a wrong end tag on <{name}>, which the server forgives for this tag."
            ),
        ),
        Kind::Name => (Warning, format!("{class} is misread behind <{name}>, because {cause}.")),
        _ => (Warning, format!("{class} loses <{name}>, because {cause}.")),
    };
    out.add(severity, message)
        .at(fault.at)
        .advice(format!("End the value with {end_tag}, and write < in it as &lt;."))
        .fix(fix);
}

/// The number that the text plainly stands for. Where it could mean two things, the fix is for review.
fn plain_number(tag: Tag, text: &str, at: Span) -> Option<Proposal> {
    let lower = text.trim_matches(['"', '\'', '\u{a0}']).to_ascii_lowercase();
    let version = Version::parse(&lower)
        .filter(|_| lower.contains('.'))
        .map(|Version(a, b, c)| [a, b, c].map(f64::from));
    let with_unit =
        [("gib", 1024.0), ("gb", 1024.0), ("g", 1024.0), ("mib", 1.0), ("mb", 1.0), ("m", 1.0)]
            .into_iter()
            .find_map(|(unit, size)| {
                Some(lower.strip_suffix(unit)?.trim().parse::<f64>().ok()? * size)
            });
    let (number, is_plain) = match (tag, version) {
        _ if tag.kind() == Kind::Flag => {
            let words = [
                ("true", 1.0),
                ("yes", 1.0),
                ("on", 1.0),
                ("false", 0.0),
                ("no", 0.0),
                ("off", 0.0),
            ];
            (words.into_iter().find(|(word, _)| *word == lower)?.1, true)
        }
        (
            Tag::MinClient
            | Tag::MaxClient
            | Tag::MinVboxVersion
            | Tag::MaxVboxVersion
            | Tag::ExcludeVboxVersion,
            Some([a, b, c]),
        )
        | (Tag::MinAndroidVersion | Tag::MaxAndroidVersion, Some([a, b, c])) => {
            (a * 1e4 + b * 100.0 + c, true)
        }
        (Tag::MinOsVersion | Tag::MaxOsVersion, Some([a, b, c])) => {
            (a * 1e4 + b * 100.0 + c, false)
        }
        (
            Tag::MinCompcap
            | Tag::MaxCompcap
            | Tag::MinOpenClVersion
            | Tag::MaxOpenClVersion
            | Tag::MinLibcVersion,
            Some([a, b, _]),
        ) if a < 100.0 => (a * 100.0 + b, true),
        (Tag::MinCudaVersion | Tag::MaxCudaVersion, Some([a, b, _])) if a < 100.0 => {
            (a * 1000.0 + b * 10.0, true)
        }
        (Tag::MinDriver | Tag::MaxDriver, Some([a, b, _])) if a < 1000.0 => {
            (a * 100.0 + b.min(99.0), false)
        }
        _ if tag.name().ends_with("_mb") && with_unit.is_some() => (with_unit?, true),
        _ => match lower.split_once(',') {
            Some((whole, thousands)) if thousands.len() == 3 && whole != "0" => {
                (lower.replace(',', "").parse().ok()?, false)
            }
            _ => (lower.replace(',', ".").parse().ok()?, true),
        },
    };
    let is_usable = number.is_finite() && (tag.kind() == Kind::Real || number.fract() == 0.0);
    is_usable.then(|| Proposal {
        is_automatic: is_plain,
        ..Proposal::review(format!("Write {number}"), [Edit::replace(at, &number.to_string())])
    })
}
