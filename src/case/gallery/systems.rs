//! The simulated hosts' systems and CPUs.

#[derive(Clone, Copy)]
pub struct System {
    /// What a host's name calls it.
    pub label: &'static str,
    pub os_name: &'static str,
    pub os_version: &'static str,
    pub platform: &'static str,
    pub alt_platforms: &'static [&'static str],
}

pub const APPLE_SILICON: System = System {
    label: "macOS",
    os_name: "Darwin",
    os_version: "24.1.0",
    platform: "arm64-apple-darwin",
    alt_platforms: &["x86_64-apple-darwin"],
};

pub const NEWEST_APPLE_SILICON: System = System { os_version: "25.2.0", ..APPLE_SILICON };

pub const INTEL_MAC: System = System {
    label: "an Intel Mac",
    os_name: "Darwin",
    os_version: "22.6.0",
    platform: "x86_64-apple-darwin",
    alt_platforms: &[],
};

/// The last macOS with CUDA, and one that still runs 32-bit programs.
pub const HIGH_SIERRA: System =
    System { os_version: "17.7.0", alt_platforms: &["i686-apple-darwin"], ..INTEL_MAC };

pub const WINDOWS: System = System {
    label: "Windows",
    os_name: "Microsoft Windows 11",
    os_version: "Core x64 Edition, (10.00.26200.00)",
    platform: "windows_x86_64",
    alt_platforms: &["windows_intelx86"],
};

pub const LINUX: System = System {
    label: "Linux",
    os_name: "Linux Ubuntu",
    os_version: "Ubuntu 25.10 [6.17.0-5-generic|libc 2.42]",
    platform: "x86_64-pc-linux-gnu",
    alt_platforms: &["i686-pc-linux-gnu"],
};

pub const ARM_LINUX: System = System {
    label: "ARM Linux",
    platform: "aarch64-unknown-linux-gnu",
    alt_platforms: &["arm-unknown-linux-gnueabihf"],
    ..LINUX
};

pub const ANDROID: System = System {
    label: "Android",
    os_name: "Android",
    os_version: "6.1.99 (Android 16)",
    platform: "aarch64-android-linux-gnu",
    alt_platforms: &["arm-android-linux-gnu"],
};

#[derive(Clone, Copy)]
pub struct Cpu {
    pub vendor: &'static str,
    /// `None` where CPU and GPU are one chip, with one name.
    pub model: Option<&'static str>,
    pub features: &'static str,
    pub threads: i64,
    pub gigabytes: f64,
    /// Its owner has installed VirtualBox.
    pub has_virtualisation: bool,
}

pub const APPLE: Cpu = Cpu {
    vendor: "Apple",
    model: None,
    features: "arm64 neon fpu sse sse2 pni ssse3 sse4_1 sse4_2",
    threads: 8,
    gigabytes: 16.0,
    has_virtualisation: false,
};

pub const APPLE_MAX: Cpu = Cpu { threads: 16, gigabytes: 64.0, has_virtualisation: true, ..APPLE };

pub const CORE_I7: Cpu = Cpu {
    vendor: "GenuineIntel",
    model: Some("Intel(R) Core(TM) i7-9700"),
    features: "fpu sse sse2 pni ssse3 sse4_1 sse4_2 fma avx avx2 vmx",
    ..APPLE
};

/// The Mac client reads only `machdep.cpu.features`, which never lists avx2.
pub const MAC_CORE_I7: Cpu = Cpu {
    features: "fpu sse sse2 pni ssse3 sse4_1 sse4_2 fma avx vmx",
    has_virtualisation: true,
    ..CORE_I7
};

pub const RYZEN: Cpu = Cpu {
    vendor: "AuthenticAMD",
    model: Some("AMD Ryzen Threadripper 7970X 32-Cores"),
    features: "fpu sse sse2 pni ssse3 sse4_1 sse4_2 fma avx avx2 avx512f avx512dq avx512vl svm",
    threads: 64,
    gigabytes: 96.0,
    has_virtualisation: true,
};

pub const ARM: Cpu =
    Cpu { vendor: "ARM", model: Some("ARMv8 Processor"), features: "fp asimd neon vfp", ..APPLE };

pub const ARM_BOARD: Cpu = Cpu { has_virtualisation: true, ..ARM };
