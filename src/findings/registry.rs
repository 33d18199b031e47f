//! Every rule, and running them all.

use super::finding::Findings;
use super::{
    Finding, Rule, Severity, app, buda, config, diagnosed, exchange, host, input, spec, whole,
};
use crate::case::Case;
use crate::diagnosis::Diagnosis;
use crate::source::Sorting;

/// Causes come before their effects.
pub static RULES: &[&Rule] = &[
    &host::detection_failed::RULE,
    &host::gpu_blocked::RULE,
    &host::gpu_disabled_by_config::RULE,
    &host::client_differs::RULE,
    &host::driver_unusable::RULE,
    &host::no_gpu::RULE,
    &host::kernel_failed::RULE,
    &host::gpu_suspended::RULE,
    &host::config_error::RULE,
    &host::config_pending::RULE,
    &host::software_device::RULE,
    &host::apple_model_type::RULE,
    &host::ungrouped_gpu::RULE,
    &host::stale_gpu_type::RULE,
    &host::bad_config_type::RULE,
    &host::duplicate_gpu::RULE,
    &host::gpu_not_used::RULE,
    &host::gpu_idle::RULE,
    &host::unequal_gpus::RULE,
    &host::no_opencl::RULE,
    &host::no_metal::RULE,
    &host::implausible_flops::RULE,
    &host::implausible_memory::RULE,
    &host::cuda_memory_cap::RULE,
    &host::driver_version_garbled::RULE,
    &host::apple_flops_underrated::RULE,
    &buda::scheduler_crashes::RULE,
    &buda::buda_misread::RULE,
    &spec::spec_refused::RULE,
    &spec::class_lost::RULE,
    &spec::value_misread::RULE,
    &spec::tag_ignored::RULE,
    &spec::still_active::RULE,
    &spec::duplicate_class::RULE,
    &spec::duplicate_tag::RULE,
    &spec::gpu_type_unmatchable::RULE,
    &spec::booked_as_cpu::RULE,
    &spec::ram_needs_opencl::RULE,
    &spec::metal_check_skipped::RULE,
    &spec::metal_undefined::RULE,
    &spec::regex_never_matches::RULE,
    &spec::wrong_unit::RULE,
    &spec::class_undefined::RULE,
    &spec::name_implies_other_resource::RULE,
    &spec::version_hidden::RULE,
    &whole::folder_misread::RULE,
    &whole::class_unreachable::RULE,
    &whole::version_misplaced::RULE,
    &whole::class_unused::RULE,
    &buda::buda_misses_hosts::RULE,
    &config::config_unreadable::RULE,
    &config::sending_off::RULE,
    &config::quota_unset::RULE,
    &config::room_taken::RULE,
    &config::redundancy_excludes_macs::RULE,
    &exchange::request_failed::RULE,
    &exchange::class_rejected::RULE,
    &exchange::platform_unsupported::RULE,
    &exchange::project_has_no_apps::RULE,
    &exchange::not_requesting::RULE,
    &exchange::no_work_sent::RULE,
    &app::library_misses_gpu::RULE,
    &app::app_refuses_gpu::RULE,
    &app::task_failed::RULE,
    &input::input_cut_off::RULE,
    &input::link_incomplete::RULE,
    &input::documents_disagree::RULE,
    &input::input_has_secret::RULE,
];

pub fn rule(code: &str) -> Option<&'static Rule> {
    RULES.iter().copied().find(|rule| rule.code == code)
}

impl Rule {
    /// The code that was probably meant, of the rules' and these others. One that holds what was
    /// typed comes first, since a single word is fewer edits away from any short code.
    pub fn nearest_code(typed: &str, others: &[&'static str]) -> &'static str {
        let codes = RULES.iter().map(|rule| rule.code).chain(others.iter().copied());
        let distance = |code: &&str| (!code.contains(typed), strsim::levenshtein(code, typed));
        codes.min_by_key(distance).unwrap_or_default()
    }
}

pub fn check(case: &Case) -> Vec<Finding> {
    check_diagnosis(&Diagnosis::of(case))
}

/// The verdict's cause first, and notes last.
pub fn check_diagnosis(diagnosis: &Diagnosis) -> Vec<Finding> {
    let mut all = Vec::new();
    for &rule in RULES {
        let mut findings = Findings::of(rule);
        diagnosed::raise(rule, diagnosis, &mut findings);
        (rule.check)(diagnosis.case, &mut findings);
        all.extend(findings.one_for_each_subject());
    }
    all.order_by_key(|finding| (finding.severity == Severity::Note, !finding.is_in_verdict));
    all
}

#[test]
fn each_example_raises_its_finding_and_what_to_write_instead_does_not() {
    use super::testing::{Server, example, findings};
    let mut failures = Vec::new();
    for rule in RULES {
        let raises = |text: &str, server| {
            findings(&example(text).server(server)).iter().any(|finding| finding.is_of(rule))
        };
        match [Server::V1_6, Server::V1_4, Server::Master]
            .into_iter()
            .find(|&server| raises(rule.example.wrong, server))
        {
            None => failures.push(format!("the example of {} raises nothing", rule.code)),
            Some(server) if raises(rule.example.right, server) => {
                failures.push(format!("{} stays", rule.code))
            }
            Some(_) => assert!(!rule.source.is_empty(), "{} names no source", rule.code),
        }
    }
    assert_eq!(failures, [""; 0]);
}
