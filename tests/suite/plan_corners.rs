//! Corners of the plan class check that the measured tables do not reach.

use crate::common::*;
use schedlens::Input;

fn is_accepted(host: Input, tags: &str) -> bool {
    let spec =
        format!("<plan_classes><plan_class><name>x</name>{tags}</plan_class></plan_classes>");
    let report = analyze(&host.spec(spec).class("x"));
    let class = report.plan_classes.iter().find(|class| class.name == "x").unwrap();
    assert_ne!(class.verdict, ClassAnswer::Unknown);
    class.verdict == ClassAnswer::Accepted
}

#[test]
fn limits_on_job_id_and_batch_have_64_bits() {
    for key in ["wu_id", "batch"] {
        let host = || paste(bytes("plan-classes/hosts/win_rtx3080.xml")).set(key, "5000");
        // Cut to 32 bits, this would be 1.
        let limit = |bound| format!("<{bound}_{key}>4294967297</{bound}_{key}>");
        assert!(is_accepted(host(), &limit("max")), "{key}");
        assert!(!is_accepted(host(), &limit("min")), "{key}");
    }
}

#[test]
fn an_estimated_speed_takes_the_compute_capability_of_opencl_first() {
    let is_above_2_teraflops = |major: u8, minor: u8| {
        let request = format!(
            "<scheduler_request><coprocs><coproc_cuda><count>1</count><name>Card</name>\
             <have_cuda>1</have_cuda><have_opencl>1</have_opencl><peak_flops>0</peak_flops>\
             <major>8</major><minor>6</minor><clockRate>1000000</clockRate>\
             <multiProcessorCount>10</multiProcessorCount><coproc_opencl><name>Card</name>\
             <nv_compute_capability_major>{major}</nv_compute_capability_major>\
             <nv_compute_capability_minor>{minor}</nv_compute_capability_minor>\
             </coproc_opencl></coproc_cuda></coprocs></scheduler_request>"
        );
        let tags = "<gpu_type>nvidia</gpu_type><min_gpu_peak_flops>2e12</min_gpu_peak_flops>";
        is_accepted(paste(request), tags)
    };
    // 7.5 has 64 cores in a multiprocessor, and 8.6 has 128. A part that is 0 is CUDA's.
    assert!(!is_above_2_teraflops(7, 5));
    assert!(is_above_2_teraflops(0, 0));
    assert!(is_above_2_teraflops(8, 0));
}
