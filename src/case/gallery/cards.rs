//! The simulated hosts' GPUs: several generations of each vendor.

#[derive(Clone, Copy)]
pub struct Card {
    pub model: &'static str,
    pub vendor: &'static str,
    pub opencl: &'static str,
    pub compute_units: i64,
    pub clock_mhz: i64,
    pub gigabytes: f64,
    pub has_doubles: bool,
    pub cuda: Option<Cuda>,
    /// 0 where there is no Metal.
    pub metal: i64,
}

#[derive(Clone, Copy)]
pub struct Cuda {
    pub major: i64,
    pub minor: i64,
    pub version: i64,
    pub driver: i64,
}

impl Card {
    /// Without the maker's names.
    pub fn short_name(&self) -> String {
        const MAKERS: [&str; 7] =
            ["Apple", "NVIDIA", "GeForce", "AMD", "Intel(R)", "Graphics", "r0p0"];
        let words: Vec<_> = self.model.split(' ').filter(|word| !MAKERS.contains(word)).collect();
        words.join(" ").replace("(R)", "").replace("(TM)", "")
    }
}

pub const M1: Card = Card {
    model: "Apple M1",
    vendor: "Apple",
    opencl: "OpenCL 1.2",
    compute_units: 8,
    clock_mhz: 1000,
    gigabytes: 5.33,
    has_doubles: false,
    cuda: None,
    metal: 3,
};
pub const M2: Card = Card { model: "Apple M2", compute_units: 10, gigabytes: 10.67, ..M1 };
pub const M3: Card = Card { model: "Apple M3", gigabytes: 16.0, ..M2 };
pub const M4: Card = Card { model: "Apple M4", gigabytes: 11.84, ..M2 };
pub const M5: Card = Card { model: "Apple M5", metal: 4, ..M4 };
pub const M4_MAX: Card = Card { model: "Apple M4 Max", compute_units: 40, gigabytes: 48.0, ..M5 };

pub const RTX_3060: Card = Card {
    model: "NVIDIA GeForce RTX 3060",
    vendor: "NVIDIA Corporation",
    opencl: "OpenCL 3.0 CUDA",
    compute_units: 28,
    clock_mhz: 1777,
    gigabytes: 12.0,
    has_doubles: true,
    cuda: Some(Cuda { major: 8, minor: 6, version: 12080, driver: 57099 }),
    metal: 0,
};
pub const GT_750M: Card = Card {
    model: "NVIDIA GeForce GT 750M",
    opencl: "OpenCL 1.2",
    compute_units: 2,
    clock_mhz: 925,
    gigabytes: 2.0,
    cuda: Some(Cuda { major: 3, minor: 0, version: 10010, driver: 41899 }),
    ..RTX_3060
};
pub const GT_710: Card = Card {
    model: "NVIDIA GeForce GT 710",
    opencl: "OpenCL 1.2 CUDA",
    compute_units: 1,
    cuda: Some(Cuda { major: 3, minor: 5, version: 10020, driver: 44036 }),
    ..GT_750M
};
pub const GTX_1060: Card = Card {
    model: "NVIDIA GeForce GTX 1060",
    compute_units: 10,
    gigabytes: 6.0,
    cuda: Some(Cuda { major: 6, minor: 1, version: 12020, driver: 53599 }),
    ..RTX_3060
};
pub const RTX_5090: Card = Card {
    model: "NVIDIA GeForce RTX 5090",
    compute_units: 170,
    clock_mhz: 2407,
    gigabytes: 32.0,
    cuda: Some(Cuda { major: 12, minor: 0, version: 13020, driver: 59579 }),
    ..RTX_3060
};
pub const ORIN: Card = Card {
    model: "NVIDIA Orin",
    compute_units: 16,
    clock_mhz: 1300,
    cuda: Some(Cuda { major: 8, minor: 7, version: 12060, driver: 54004 }),
    ..RTX_3060
};

pub const RX_6700: Card = Card {
    model: "AMD Radeon RX 6700 XT",
    vendor: "Advanced Micro Devices, Inc.",
    opencl: "OpenCL 2.0 AMD-APP (3617.0)",
    compute_units: 40,
    clock_mhz: 2424,
    gigabytes: 12.0,
    has_doubles: true,
    cuda: None,
    metal: 0,
};
pub const RX_580: Card = Card {
    model: "AMD Radeon RX 580",
    opencl: "OpenCL 1.2 AMD-APP (2906.10)",
    compute_units: 36,
    clock_mhz: 1340,
    gigabytes: 8.0,
    ..RX_6700
};
pub const RX_7900: Card = Card {
    model: "AMD Radeon RX 7900 XTX",
    opencl: "OpenCL 2.0 AMD-APP (3661.0)",
    compute_units: 96,
    gigabytes: 24.0,
    ..RX_6700
};
pub const RADEON_PRO: Card = Card {
    model: "AMD Radeon Pro 5500M",
    vendor: "AMD",
    opencl: "OpenCL 1.2",
    compute_units: 24,
    clock_mhz: 1450,
    gigabytes: 4.0,
    ..RX_6700
};

pub const IRIS_XE: Card = Card {
    model: "Intel(R) Iris(R) Xe Graphics",
    vendor: "Intel(R) Corporation",
    opencl: "OpenCL 3.0 NEO",
    compute_units: 96,
    clock_mhz: 1300,
    gigabytes: 6.0,
    has_doubles: false,
    cuda: None,
    metal: 0,
};
pub const UHD_630: Card = Card {
    model: "Intel(R) UHD Graphics 630",
    opencl: "OpenCL 1.2",
    compute_units: 24,
    gigabytes: 1.5,
    ..IRIS_XE
};
pub const ARC_B580: Card = Card {
    model: "Intel(R) Arc(TM) B580 Graphics",
    compute_units: 160,
    clock_mhz: 2850,
    gigabytes: 12.0,
    has_doubles: true,
    ..IRIS_XE
};

pub const MALI: Card = Card {
    model: "Mali-G710 r0p0",
    vendor: "ARM",
    opencl: "OpenCL 3.0",
    compute_units: 7,
    clock_mhz: 848,
    gigabytes: 7.0,
    ..IRIS_XE
};
