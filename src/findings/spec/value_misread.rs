use super::example::one_class;
use super::subjects::{markup_in, tag_in};
use crate::findings::prelude::*;
use crate::plan::compile::missing_prerequisite;
use crate::plan::spec::{Field, Kind};

pub static RULE: Rule = Rule {
    code: "value-misread",
    actor: Actor::Admin,
    title: "A value does not do what it seems to",
    explanation: "\
        The server reads a value differently from how it looks. A leading zero makes a whole \
        number octal, so 012 is 10. An empty number is 0. Quotes, no-break spaces and hex \
        character references stay part of a text.\n\n\
        Some values have a surprising effect. A negative ngpus gives one task nearly the whole \
        GPU. <virtualbox/> without <is64bit/> rejects 64-bit platforms. min_libc_version with \
        <wsl/> rejects every Windows host. On master, a Docker GPU class needs <cuda/> or \
        <opencl/>.",
    example: Example {
        wrong: one_class!("<name>mt</name>", "<max_threads>012</max_threads>"),
        right: one_class!("<name>mt</name>", "<max_threads>12</max_threads>"),
    },
    source: "XML_PARSER::parse_int in lib/parse.cpp",
    check,
};

struct Misreading {
    /// Follows "reads the tag".
    how: String,
    meant: Option<String>,
}

fn check(case: &Case, out: &mut Findings) {
    for class in classes(case) {
        for field in &class.fields {
            let Some(Misreading { how, meant }) = misreading(field, &typed(case, field.value_at))
            else {
                continue;
            };
            let tag = field.tag.name();
            let message = format!("{} reads <{tag}> {how}", named(class));
            let finding = out.raise(Warning, markup_in(class, tag, "value"), message).at(field.at);
            match meant {
                Some(meant) => finding
                    .advice(format!("Write {meant}."))
                    .fix(Proposal { is_automatic: true, ..Proposal::set_value(field, &meant) }),
                None => finding.advice("Write the value that you mean, or remove the tag."),
            };
        }
        negative_gpus(case, class, out);
        virtual_box_for_32_bits(case, class, out);
        libc_with_wsl(case, class, out);
        docker_without_interface(case, class, out);
        empty_ranges(case, class, out);
    }
}

fn misreading(field: &Field, typed: &str) -> Option<Misreading> {
    match field.tag.kind() {
        Kind::Integer | Kind::Real if field.text.is_empty() => {
            Some(Misreading { how: "as 0. The tag is empty.".to_owned(), meant: None })
        }
        Kind::Integer => misread_integer(field),
        Kind::Real | Kind::Flag => None,
        Kind::Name | Kind::Word | Kind::Regex => misread_text(field, typed),
    }
}

fn misread_integer(field: &Field) -> Option<Misreading> {
    let decimal = field.text.parse::<f64>().ok().filter(|&decimal| decimal != field.number)?;
    let is_octal = field.text.trim_start_matches(['-', '+']).starts_with('0');
    let why = if is_octal {
        "A leading zero means octal."
    } else {
        "The number does not fit in 32 bits."
    };
    Some(Misreading {
        how: format!("as {}. {why}", field.number),
        meant: is_octal.then(|| decimal.to_string()),
    })
}

/// Names the first slip and mends them all, or the mended text would still be misread.
fn misread_text(field: &Field, typed: &str) -> Option<Misreading> {
    let is_quote = |c: char| "\"'\u{201c}\u{201d}".contains(c);
    let is_quoted =
        |text: &str| text.len() > 1 && text.starts_with(is_quote) && text.ends_with(is_quote);
    let is_odd_space =
        |c: char| c.is_whitespace() && !c.is_ascii() || c == '\u{200b}' || c == '\u{feff}';
    let has_hex = field.text.contains("&#x") && typed.contains("&#x") && !typed.starts_with("<![");
    let how = if is_quoted(typed) {
        "with the quotes as part of its value."
    } else if typed.contains(is_odd_space) {
        "with an invisible character as part of its value."
    } else if has_hex {
        "with a hex character reference left as typed."
    } else {
        return None;
    };
    let spaced = typed.replace(is_odd_space, " ");
    let mut plain = spaced.trim();
    if is_quoted(plain) {
        plain = plain.trim_matches(is_quote);
    }
    let meant = if has_hex { with_decimal_references(plain) } else { Some(plain.to_owned()) };
    Some(Misreading { how: how.to_owned(), meant: meant.filter(|meant| !meant.is_empty()) })
}

fn with_decimal_references(text: &str) -> Option<String> {
    let mut pieces = text.split("&#x");
    let mut decimal = pieces.next()?.to_owned();
    for piece in pieces {
        let (hex, rest) = piece.split_once(';')?;
        decimal += &format!("&#{};{rest}", u8::from_str_radix(hex, 16).ok()?);
    }
    Some(decimal)
}

/// A value that the server never uses has no effect, and `tag-ignored` says so.
fn is_used(case: &Case, class: &Class, field: &Field) -> bool {
    missing_prerequisite(class, &selector(case, class), field.tag).is_none()
}

fn negative_gpus(case: &Case, class: &Class, out: &mut Findings) {
    let Some(gpus) = class.field(Tag::Ngpus).filter(|gpus| gpus.number < 0.0) else { return };
    if !is_used(case, class, gpus) {
        return;
    }
    let message = format!(
        "{} reserves nearly the whole GPU for one task, or none of a small GPU. \
         Its ngpus is negative.",
        named(class)
    );
    out.raise(Warning, tag_in(class, gpus.tag), message)
        .at(gpus.at)
        .advice("To run several tasks on one GPU, write a fraction such as 0.5.");
}

fn virtual_box_for_32_bits(case: &Case, class: &Class, out: &mut Findings) {
    let Some(flag) = class.set(Tag::VirtualBox).filter(|_| !class.has(Tag::Is64Bit)) else {
        return;
    };
    let is_intended = class.name().contains("32");
    let message = format!("{} rejects every 64-bit platform. It has no <is64bit/>.", named(class));
    let finding =
        out.raise(if is_intended { Note } else { Warning }, tag_in(class, Tag::Is64Bit), message);
    finding.at(flag.at).advice("Add <is64bit/>, unless the class is for 32-bit hosts.");
    if !is_intended {
        finding.fix(Proposal::add_flag(spec_bytes(case), class, Tag::Is64Bit, flag.at));
    }
}

fn libc_with_wsl(case: &Case, class: &Class, out: &mut Findings) {
    let Some(libc) = class.set(Tag::MinLibcVersion).filter(|_| class.has(Tag::Wsl)) else { return };
    let message = format!(
        "{} rejects every Windows host. \
         The server checks min_libc_version on Windows itself, before it looks at WSL.",
        named(class)
    );
    out.raise(Error, tag_in(class, libc.tag), message)
        .at(libc.at)
        .advice("Remove min_libc_version.")
        .fix(Proposal::remove(spec_bytes(case), libc));
}

fn docker_without_interface(case: &Case, class: &Class, out: &mut Findings) {
    let Some(docker) = class.set(Tag::Docker) else { return };
    let needs_interface =
        case.server.traits().checks_wsl_gpu && has_device(case, class) && !is_for_apple(class);
    if !needs_interface || class.has(Tag::Cuda) || class.has(Tag::OpenCl) {
        return;
    }
    let flag = if vendor(case, class) == Some(Group::Nvidia) { Tag::Cuda } else { Tag::OpenCl };
    let message = format!(
        "{} rejects every Windows host. A Docker GPU class needs <cuda/> or <opencl/>.",
        named(class)
    );
    out.raise(Warning, tag_in(class, docker.tag), message)
        .at(docker.at)
        .advice("Add the flag for the interface that the app uses.")
        .fix(Proposal::add_flag(spec_bytes(case), class, flag, docker.at));
}

fn empty_ranges(case: &Case, class: &Class, out: &mut Findings) {
    for low in Tag::all().filter_map(|tag| class.field(tag)) {
        let Some(high) = low.tag.upper_limit().and_then(|tag| class.set(tag)) else { continue };
        if high.number < low.number && is_used(case, class, low) && is_used(case, class, high) {
            let message = format!(
                "{} rejects every host. Its {} is below its {}.",
                named(class),
                high.tag.name(),
                low.tag.name()
            );
            out.raise(Warning, tag_in(class, low.tag), message)
                .at(low.at)
                .at(high.at)
                .advice("Correct one of the two limits.");
        }
    }
}

#[test]
fn a_leading_zero_is_dropped() {
    RULE.fixes(edited("int_leading_zero"), "<max_threads>012</max_threads>", ">12<");
}

#[test]
fn stray_characters_are_taken_out_of_a_text() {
    RULE.fixes(edited("quoted_value"), "<gpu_type>\"nvidia\"</gpu_type>", ">nvidia<");
    RULE.fixes(edited("nbsp_in_value"), "<gpu_type>nvidia\u{a0}</gpu_type>", ">nvidia<");
    RULE.fixes(
        class("x cpu_model_regex=&#x41;pple"),
        "<cpu_model_regex>&#x41;pple</cpu_model_regex>",
        "&#65;pple",
    );
}

#[test]
fn virtualbox_gets_is64bit() {
    RULE.fixes(class("vbox64 virtualbox"), "<virtualbox/>", "<is64bit/>");
}

#[test]
fn wsl_takes_no_libc_limit() {
    RULE.fixes(
        class("wsl wsl min_libc_version=231"),
        "<min_libc_version>231</min_libc_version>",
        "<wsl/>\n</plan_class>",
    );
}

#[test]
fn a_docker_gpu_class_on_master_gets_its_interface() {
    RULE.fixes(on_master("cuda docker gpu_type=nvidia"), "<docker/>", "<cuda/>");
}

#[test]
fn an_empty_number_is_zero() {
    RULE.fires(edited("empty_number"), "as 0");
}

#[test]
fn a_negative_ngpus_is_no_share() {
    RULE.fires(class("cuda gpu_type=nvidia ngpus=-1"), "negative");
}

#[test]
fn a_hex_number_is_read_as_written() {
    RULE.spares(edited("int_hex"));
}

#[test]
fn a_docker_gpu_class_needs_no_interface_before_master() {
    RULE.spares(class("cuda docker gpu_type=nvidia"));
}

#[test]
fn one_fix_mends_every_slip_in_a_text() {
    RULE.fixes(
        class("x cpu_model_regex=\"&#x41;pple\u{a0}&#x4d;\""),
        "<cpu_model_regex>\"&#x41;pple\u{a0}&#x4d;\"</cpu_model_regex>",
        ">&#65;pple &#77;<",
    );
}

#[test]
fn a_maximum_below_its_minimum_rejects_every_host() {
    RULE.fires(class("x min_batch=9 max_batch=3"), "max_batch is below its min_batch");
    RULE.spares(class("x min_batch=3 max_batch=3"));
}

#[test]
fn a_value_that_the_server_never_uses_has_no_effect() {
    let limits = "min_cuda_version=12000 max_cuda_version=11000";
    RULE.fires(class(&format!("cuda gpu_type=nvidia cuda {limits}")), "rejects every host");
    RULE.spares(class(&format!("cuda gpu_type=nvidia {limits}")));
    RULE.spares(class("x ngpus=-1"));
}
