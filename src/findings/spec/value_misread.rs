use crate::findings::prelude::*;
use crate::plan::spec::{Field, Kind};

pub static RULE: Rule = Rule {
    code: "value-misread",
    stage: Stage::PlanClass,
    actor: Actor::Admin,
    title: "The server reads a value otherwise than meant",
    explanation: "\
        Integers are read as in C, so a leading zero means octal. An empty number is 0. Quotes, \
        no-break spaces and hex character references stay part of a text.\n\n\
        Some values do something other than they seem to: a negative ngpus gives one job nearly \
        the whole GPU; <virtualbox/> without <is64bit/> rejects 64-bit platforms; \
        min_libc_version with <wsl/> rejects every Windows host; and on master a Docker GPU \
        class needs <cuda/> or <opencl/>.",
    example: Example { wrong: "", right: "" },
    source: "",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    for class in classes(case) {
        for field in &class.fields {
            if let Some((reading, meant)) = misreading(field, &typed(case, field.value_at)) {
                let fix = meant.map(|meant| Proposal {
                    is_automatic: true,
                    ..Proposal::set_value(field, &meant)
                });
                out.add(
                    Warning,
                    format!("{} has its <{}> read {reading}.", named(class), field.tag.name()),
                )
                .at(field.at)
                .advice("Write the plain value.")
                .fix(fix);
            }
        }
        surprises(case, class, out);
    }
}

fn misreading(field: &Field, typed: &str) -> Option<(String, Option<String>)> {
    let is_quote = |c: char| "\"'\u{201c}\u{201d}".contains(c);
    let is_odd_space =
        |c: char| c.is_whitespace() && !c.is_ascii() || c == '\u{200b}' || c == '\u{feff}';
    match field.tag.kind() {
        Kind::Integer | Kind::Real if field.text.is_empty() => {
            Some(("as 0, because it is empty".to_owned(), None))
        }
        Kind::Integer => {
            let decimal =
                field.text.parse::<f64>().ok().filter(|&decimal| decimal != field.number)?;
            let is_octal = field.text.trim_start_matches(['-', '+']).starts_with('0');
            let why =
                if is_octal { "a leading zero means octal" } else { "it does not fit in 32 bits" };
            Some((
                format!("as {}, because {why}", field.number),
                is_octal.then(|| decimal.to_string()),
            ))
        }
        Kind::Real | Kind::Flag => None,
        _ if typed.len() > 1 && typed.starts_with(is_quote) && typed.ends_with(is_quote) => Some((
            "with the quotes as part of it".to_owned(),
            Some(typed.trim_matches(is_quote).to_owned()),
        )),
        _ if typed.contains(is_odd_space) => Some((
            "with an invisible character as part of it".to_owned(),
            Some(typed.replace(is_odd_space, " ").trim().to_owned()),
        )),
        _ if field.text.contains("&#x") && !typed.starts_with("<![") => {
            let (before, rest) = typed.split_once("&#x")?;
            let decimal = rest.split_once(';').and_then(|(hex, after)| {
                Some(format!("{before}&#{};{after}", u8::from_str_radix(hex, 16).ok()?))
            });
            Some(("with a hex character reference left as typed".to_owned(), decimal))
        }
        _ => None,
    }
}

fn surprises(case: &Case, class: &Class, out: &mut Findings) {
    let (name, bytes) = (named(class), spec_bytes(case));
    if let Some(gpus) = class.field(Tag::Ngpus).filter(|gpus| gpus.number < 0.0) {
        out.add(Warning, format!("{name} has a negative ngpus, so one job takes nearly the whole GPU, or none of a small one."))
            .at(gpus.at)
            .advice("To run several jobs on a GPU, write a fraction such as 0.5.");
    }
    if let Some(flag) = class.set(Tag::VirtualBox).filter(|_| !class.has(Tag::Is64Bit)) {
        let is_meant = class.name().contains("32");
        out.add(
            if is_meant { Note } else { Warning },
            format!("{name} rejects every 64-bit platform, because it lacks <is64bit/>."),
        )
        .at(flag.at)
        .advice("Add <is64bit/>, unless the class is for 32-bit hosts.")
        .fix((!is_meant).then(|| Proposal::add_flag(bytes, class, Tag::Is64Bit, flag.at)));
    }
    if let Some(libc) = class.set(Tag::MinLibcVersion).filter(|_| class.has(Tag::Wsl)) {
        out.add(Error, format!("{name} rejects every Windows host: min_libc_version is tested on Windows itself before WSL.")).at(libc.at).advice("Drop the limit.").fix(Proposal::remove(bytes, libc));
    }
    let lacks_interface = has_device(case, class)
        && !is_for_apple(class)
        && !class.has(Tag::Cuda)
        && !class.has(Tag::OpenCl);
    if let Some(docker) =
        class.set(Tag::Docker).filter(|_| lacks_interface && case.server.traits().checks_wsl_gpu)
    {
        let flag = if vendor(case, class) == Some(Group::Nvidia) { Tag::Cuda } else { Tag::OpenCl };
        out.add(Warning, format!("{name} rejects every Windows host, because a Docker GPU class needs <cuda/> or <opencl/>.")).at(docker.at).advice("Add the flag for the interface that the app uses.").fix(Proposal::add_flag(bytes, class, flag, docker.at));
    }
    for low in class.fields.iter().filter(|field| field.tag.name().starts_with("min_")).take(64) {
        let high =
            Tag::named(&low.tag.name().replacen("min", "max", 1)).and_then(|tag| class.set(tag));
        if let Some(high) = high.filter(|high| high.number < class.number(low.tag)) {
            out.add(
                Warning,
                format!(
                    "{name} rejects every host, because {} is below {}.",
                    high.tag.name(),
                    low.tag.name()
                ),
            )
            .at(low.at)
            .at(high.at)
            .advice("Correct one of the two limits.");
        }
    }
}

#[test]
fn cases() {
    RULE.fixes(edited("int_leading_zero"), "<max_threads>012</max_threads>", ">12<");
    RULE.fixes(edited("quoted_value"), "<gpu_type>\"nvidia\"</gpu_type>", ">nvidia<");
    RULE.fixes(edited("nbsp_in_value"), "<gpu_type>nvidia\u{a0}</gpu_type>", ">nvidia<");
    RULE.fixes(
        class("x cpu_model_regex=&#x41;pple"),
        "<cpu_model_regex>&#x41;pple</cpu_model_regex>",
        "&#65;pple",
    );
    RULE.fixes(class("vbox64 virtualbox"), "<virtualbox/>", "<is64bit/>");
    RULE.fixes(
        class("wsl wsl min_libc_version=231"),
        "<min_libc_version>231</min_libc_version>",
        "<wsl/>\n</plan_class>",
    );
    RULE.fixes(on_master("cuda docker gpu_type=nvidia"), "<docker/>", "<cuda/>");
    RULE.fires(edited("empty_number"), "as 0");
    RULE.fires(class("cuda gpu_type=nvidia ngpus=-1"), "negative");
    RULE.spares(edited("int_hex"));
    RULE.spares(class("cuda docker gpu_type=nvidia"));
}
