//! Faults of a class that a log or state file shows, where the spec itself is not at hand.

use crate::findings::prelude::*;
use crate::host::Detail;

pub fn booked_as_cpu(case: &Case, out: &mut Findings) {
    for detail in last_details(case) {
        if let Detail::ReservesNoGpu { class, gpu_type } = &detail.what {
            out.explain(
                Error,
                Subject::Class(class.clone()),
                words::reserves_no_gpu(class, gpu_type),
                detail.at,
            );
        }
    }
}
