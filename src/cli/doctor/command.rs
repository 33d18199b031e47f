//! Examines, offers the cures, and examines again.

use std::time::Duration;

use anyhow::Result;

use super::fix::{self, Consent};
use super::gather::gather;
use crate::cli::args::Doctor;
use crate::cli::formats::Format;
use crate::cli::{files, output};
use crate::doctor::Examination;
use crate::report::blocks::{self, Block};
use crate::report::offers::Request;
use crate::report::render;

/// The client acts on a call, and starts tasks, in its next few rounds of a second each.
const TIME_TO_ACT: Duration = Duration::from_secs(3);

pub fn run(arguments: &Doctor) -> Result<u8> {
    let all_gpus = arguments.use_all_gpus.then_some(Request::UseAllGpus);
    let requests = [all_gpus.as_slice(), &arguments.exclude, &arguments.tasks_per_gpu].concat();
    let (visit, patient) = gather(arguments)?;
    let mut examination = visit.examine()?;
    if arguments.fix || !requests.is_empty() {
        let consent = match (arguments.fix, arguments.yes) {
            (false, _) => Consent::Withheld,
            (true, false) => Consent::Asked,
            (true, true) => Consent::Given,
        };
        let (cures, is_running) = (examination.cures(&requests)?, patient.client.is_some());
        if cures.is_empty() {
            files::print_aside("There is nothing for it to change.\n\n");
        }
        if fix::offer(cures, patient, consent) {
            std::thread::sleep(if is_running { TIME_TO_ACT } else { Duration::ZERO });
            examination = gather(arguments)?.0.examine()?;
        }
    }
    print(&examination, arguments)
}

fn print(examination: &Examination, arguments: &Doctor) -> Result<u8> {
    let (Examination { report, input, .. }, output) = (examination, &arguments.output);
    if output.all || output.reply || matches!(output.format, Format::Json) {
        return output::print(report, input, Vec::new(), output);
    }
    let mut blocks = blocks::checklist(report);
    if !arguments.fix && report.exit_status() == 1 && !examination.cures(&[])?.is_empty() {
        let offer =
            "\"schedlens doctor --fix\" can do some of this. It shows each change, and asks first.";
        blocks.insert(1, Block::Paragraph(offer.to_owned()));
    }
    files::print(&render::blocks(&blocks, output.format.into(), true))?;
    Ok(report.exit_status())
}
