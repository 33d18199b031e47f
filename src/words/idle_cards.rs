//! Why one card idles while another works.

use super::steps::read_config_files;
use super::{Why, count};
use crate::diagnosis::IdleCard;
use crate::host::{Gpu, Group, Host};

pub fn idle_card(card: IdleCard, host: &Host) -> Why {
    match card {
        IdleCard::LeftOut(gpu) => left_out(gpu, host),
        IdleCard::Excluded { device } => Why::new(
            format!("GPU {device} is excluded"),
            format!(
                "GPU {device} is idle: cc_config.xml excludes it for this project, \
                 and no other project sends it tasks."
            ),
            "If that is not intended, remove that <exclude_gpu> entry, then restart BOINC.",
        ),
        IdleCard::Limited { max_concurrent, devices } => Why::new(
            "max_concurrent leaves a GPU idle",
            format!(
                "A GPU is idle: the project's app_config.xml allows {} for {}.",
                count(max_concurrent as usize, "running task"),
                count(devices as usize, "GPU")
            ),
            format!("Raise the limit, or set it to 0 for none. {}", read_config_files()),
        ),
    }
}

fn left_out(gpu: &Gpu, host: &Host) -> Why {
    let card = &gpu.card;
    let (reason, step) = match host.coproc(card.group) {
        _ if card.group == Group::Other => (
            "the client has room for only seven coprocessors".to_owned(),
            "Remove OpenCL drivers that are not needed.",
        ),
        Some(best) => (
            format!("the client takes {} for the better one", best.name()),
            "In cc_config.xml, put <use_all_gpus>1</use_all_gpus> inside <options>. \
             Then restart BOINC.",
        ),
        None => (
            "the client has left it out".to_owned(),
            "Look for a \"Config: ignoring\" line in the whole log. \
             If there is none, set use_all_gpus in cc_config.xml.",
        ),
    };
    Why::new(
        format!("{} {} is not used", card.group.log_name(), gpu.number),
        format!("{} is not used, because {reason}.", card.name()),
        step,
    )
}
