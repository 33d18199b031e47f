use crate::findings::prelude::*;
use crate::host::{DeviceKind, Inventory};

pub static RULE: Rule = Rule {
    code: "kernel-failed",
    actor: Actor::Volunteer,
    title: "A listed device cannot run an OpenCL kernel",
    explanation: "\
        The client only asks the driver to describe a device, so it reports one whose compiler is \
        missing or broken. Projects then send OpenCL tasks, and each of them fails. \
        `schedlens probe --run` tries a small kernel, and checks its results.\n\n\
        Update or reinstall the driver. Until then, exclude the GPU in cc_config.xml.",
    example: Example {
        wrong: "\
            schedlens probe 1\n\
            [platform] [device] CL_DEVICE_TYPE = \"GPU\" CL_DEVICE_NAME = \"gfx1100\"\n\
            [trial] device = \"0\" building = !error -11\n\
            [outcome] listing = \"whole\" [end]",
        right: "\
            schedlens probe 1\n\
            [platform] [device] CL_DEVICE_TYPE = \"GPU\" CL_DEVICE_NAME = \"gfx1100\"\n\
            [trial] device = \"0\" fp32_flops = \"30e12\"\n\
            [outcome] listing = \"whole\" [end]",
    },
    source: "none, as the client never builds a kernel",
    check,
};

fn check(case: &Case, out: &mut Findings) {
    for (_, device) in case.host.inventory.iter().flat_map(Inventory::devices) {
        let Some(trial) = &device.trial else { continue };
        let Some(fault) = &trial.fault else { continue };
        let (name, is_double) = (device.name(), trial.single_flops.is_some());
        let (severity, tasks) = match (device.kind, is_double) {
            (_, true) => (Warning, "OpenCL tasks in double precision"),
            (DeviceKind::Cpu, false) => (Warning, "OpenCL tasks"),
            (_, false) => (Error, "OpenCL tasks"),
        };
        let message = format!("{tasks} would fail on {name}: {}.", words::trial_fault(fault));
        out.raise(severity, Subject::Gpu(name.to_owned()), message)
            .seen(device.at, name)
            .advice("Update or reinstall its OpenCL driver, then run the probe again.");
    }
}

#[cfg(test)]
fn tried(outcome: &str) -> Input {
    let device = "[platform] [device] CL_DEVICE_TYPE = \"GPU\" CL_DEVICE_NAME = \"gfx1100\"";
    probe(&format!("{device} [trial] device = \"0\" {outcome}"))
}

#[test]
fn it_gives_the_drivers_reason() {
    let failed = tried("building = !error -11 reason = \"no device library\"");
    assert_eq!(RULE.fires(failed, "(OpenCL error -11): no device library").severity, Error);
    RULE.fires(tried("hung_in = \"running\""), "hung while running");
    let in_doubles = tried("fp32_flops = \"1e12\" result = \"wrong\"");
    assert_eq!(RULE.fires(in_doubles, "in double precision").severity, Warning);
}

#[test]
fn a_kernel_that_ran_is_no_finding() {
    RULE.spares(tried("fp32_flops = \"1e12\""));
}
