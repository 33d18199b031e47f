use crate::client::Curb;
use crate::findings::prelude::*;

pub static RULE: Rule = Rule {
    code: "gpu-idle",
    actor: Actor::Volunteer,
    title: "A setting leaves a GPU idle",
    explanation: "\
        Tasks are on hand, and a card has none to run, or fewer than app_config.xml asks for. An \
        exclusion keeps it from the only project that feeds it, a gpu_usage cannot be met, or \
        max_concurrent or the preferences for CPUs and memory remove its tasks.\n\n\
        The client gives out the cards first and applies its limits afterwards, so the first card \
        fills before the second gets anything. It logs none of this. The limits are judged only \
        beside client_state.xml, which lists the tasks.",
    example: Example {
        wrong: "\
            CUDA: NVIDIA GPU 0: GeForce RTX 4060 (driver version 555.99, CUDA version 12.5, compute capability 8.9, 8188MB, 8188MB available, 15114 GFLOPS peak)\n\
            CUDA: NVIDIA GPU 1: GeForce RTX 4060 (driver version 555.99, CUDA version 12.5, compute capability 8.9, 8188MB, 8188MB available, 15114 GFLOPS peak)\n\
            [Alpha] Config: excluded GPU.  Type: all.  App: all.  Device: 1\n\
            [Alpha] Requesting new tasks for NVIDIA GPU\n\
            [Alpha] Scheduler request completed: got 2 new tasks",
        right: "<cc_config><options></options></cc_config>",
    },
    source: "COPROCS::assign_coprocs in client/coproc_sched.cpp, and APP_CONFIGS::config_app_versions in client/app_config.cpp",
    check,
};

/// A limit that leaves a card wholly idle is the diagnosis's to raise. These are the lesser cases.
fn check(case: &Case, out: &mut Findings) {
    for load in &case.loads {
        let severity = match load.curb {
            Some(
                Curb::Cpus { .. } | Curb::Memory | Curb::ShareJustOver(_) | Curb::LacksInterface,
            ) => Warning,
            Some(Curb::Excluded { hits_other_vendors: true }) => Warning,
            Some(Curb::Excluded { .. })
                if case.loads.iter().any(|other| other.curb == Some(Curb::LeftOut)) =>
            {
                Warning
            }
            Some(Curb::MaxConcurrent(_)) => Note,
            _ => continue,
        };
        out.explain(
            severity,
            Subject::device(load.device),
            words::curbed(load, case.host),
            load.at,
        );
    }
}
