use crate::findings::prelude::*;

pub static RULE: Rule = Rule {
    code: "gpu-idle",
    actor: Actor::Volunteer,
    title: "A setting leaves a GPU idle",
    explanation: "\
        Tasks come, and a card has none to run. An exclusion in cc_config.xml keeps it from the \
        only project that feeds it, or app_config.xml lets too few tasks run at once, or its \
        gpu_usage makes each task wait for more GPUs than there are.\n\n\
        The client does not log that a card is idle, and its cache may well be full. The limits \
        of app_config.xml are judged only beside client_state.xml, which lists the tasks.",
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
    check: from_diagnosis,
};
