//! Faults of a class that a log or state file shows, where the spec itself is not at hand.

use crate::findings::prelude::*;

pub fn booked_as_cpu(case: &Case, out: &mut Findings) {
    for (what, at) in events(case) {
        if let HostEvent::BookedOnCpu(class, gpu_type) = what {
            out.add(Error, format!("The scheduler's log shows that class {class} books the CPU, because its gpu_type is \"{gpu_type}\"."))
                .seen(at, format!("unknown GPU supplied: {gpu_type}"))
                .advice("Write nvidia, amd, intel_gpu or apple_gpu.")
                .stops_work(case.host.coprocs.is_empty());
        }
    }
}

pub fn misleading_name(case: &Case, out: &mut Findings) {
    for (what, at) in events(case) {
        if let HostEvent::MissingInterface(interface) = what {
            out.add(Error, format!("The client aborts a task because its class name suggests {interface}, which the GPU lacks."))
                .seen(at, format!("App version needs {interface}"))
                .advice("Rename the class: \"opencl\", \"cuda\" and \"ati\" (as in \"native\") each make the client demand an interface.")
                .stops_work(true);
        }
    }
}
