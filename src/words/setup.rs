//! Where things are on this computer, and the commands and menus that it has.
//!
//! What no source confirms for a system is said in general words, never as a command.

use crate::host::{ConfigFile, Coproc, Group, Host, HostEvent, Os, Packaging};

#[derive(Clone, Copy)]
pub struct Setup {
    os: Option<Os>,
    packaging: Option<Packaging>,
    distro: Option<Distro>,
    is_snap: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Distro {
    Debian,
    Ubuntu,
    Fedora,
    Arch,
    Suse,
    Nix,
}

const DISTROS: [(&str, Distro); 10] = [
    ("ubuntu", Distro::Ubuntu),
    ("mint", Distro::Ubuntu),
    ("pop!_os", Distro::Ubuntu),
    ("debian", Distro::Debian),
    ("fedora", Distro::Fedora),
    ("arch", Distro::Arch),
    ("manjaro", Distro::Arch),
    ("endeavouros", Distro::Arch),
    ("opensuse", Distro::Suse),
    ("nixos", Distro::Nix),
];

impl Setup {
    pub fn of(host: &Host) -> Self {
        let packaging = host.events.iter().find_map(|event| match event.what {
            HostEvent::InstalledAs(packaging) => Some(packaging),
            _ => None,
        });
        let system = [&host.machine.os_name, &host.machine.os_version]
            .map(|name| name.text().unwrap_or_default())
            .join(" ")
            .to_ascii_lowercase();
        let is_named = |name: &str| {
            system
                .split([' ', '-', ':'])
                .any(|word| word == name || word.strip_prefix("linux") == Some(name))
        };
        let distro = DISTROS.into_iter().find(|(name, _)| is_named(name)).map(|(_, distro)| distro);
        Self { os: host.os(), packaging, distro, is_snap: host.saw(&HostEvent::InSnap) }
    }

    /// The systemd unit, where the data directory shows that there is one.
    pub fn service(self) -> Option<&'static str> {
        let has_unit = matches!(self.packaging, Some(Packaging::Debian | Packaging::LinuxService));
        has_unit.then_some(if self.distro == Some(Distro::Nix) { "boinc" } else { "boinc-client" })
    }

    /// A clause that starts in lower case. Closing only the Manager often leaves the client running.
    pub fn restart(self) -> String {
        let how = match (self.service(), self.packaging, self.os) {
            (Some(unit), ..) => {
                return format!("restart BOINC with \"sudo systemctl restart {unit}\"");
            }
            (_, Some(Packaging::Container), _) => return "restart BOINC's container".to_owned(),
            (_, _, Some(Os::Windows)) => {
                ": choose File, Exit, tick \"Stop running tasks when exiting\", and open it again"
            }
            (_, _, Some(Os::Macos)) => ": quit BOINC Manager and open it again",
            _ if self.is_snap || self.packaging == Some(Packaging::Flatpak) => {
                ": exit BOINC Manager and open it again"
            }
            _ => "",
        };
        format!("restart BOINC{how}")
    }

    #[cfg(feature = "cli")]
    pub fn start(self) -> String {
        match self.service() {
            Some(unit) => format!("Start it with \"sudo systemctl start {unit}\"."),
            None => "Start it, for example by opening BOINC Manager.".to_owned(),
        }
    }

    /// `change` is one or more whole sentences.
    pub fn then_restart(self, change: &str) -> String {
        format!("{change} Then {}.", self.restart())
    }

    /// With its folder, where that is known.
    pub fn file(self, file: ConfigFile) -> &'static str {
        match (file, self.packaging, self.os) {
            (ConfigFile::Apps, ..) => "app_config.xml",
            (_, Some(Packaging::Debian), _) => "/etc/boinc-client/cc_config.xml",
            (_, Some(Packaging::LinuxService), _) => "/var/lib/boinc/cc_config.xml",
            (_, Some(Packaging::Flatpak), _) => "~/.var/app/edu.berkeley.BOINC/cc_config.xml",
            (_, Some(Packaging::Windows), _) => r"C:\ProgramData\BOINC\cc_config.xml",
            (_, _, Some(Os::Macos)) => "/Library/Application Support/BOINC Data/cc_config.xml",
            _ => "cc_config.xml",
        }
    }

    pub fn cc_config(self) -> &'static str {
        self.file(ConfigFile::Client)
    }

    fn install(self, package: &str) -> Option<String> {
        let command = match self.distro? {
            Distro::Debian | Distro::Ubuntu => "apt install",
            Distro::Fedora => "dnf install",
            Distro::Arch => "pacman -S",
            Distro::Suse => "zypper install",
            Distro::Nix => return None,
        };
        Some(format!("Run \"sudo {command} {package}\"."))
    }

    fn loader(self) -> &'static str {
        match self.distro {
            Some(Distro::Debian | Distro::Ubuntu) => "ocl-icd-libopencl1",
            Some(Distro::Suse) => "libOpenCL1",
            _ => "ocl-icd",
        }
    }

    pub fn install_loader(self) -> String {
        self.install(self.loader()).unwrap_or_else(|| self.install_driver(None))
    }

    pub fn install_with_loader(self, group: Option<Group>) -> String {
        let loader = self.install(self.loader()).unwrap_or_default();
        super::sentences(&[loader, self.install_opencl(group, None)])
    }

    pub fn install_opencl_for(self, gpu: Option<&Coproc>) -> String {
        let driver = gpu.and_then(|gpu| gpu.cuda.driver.value());
        self.install_opencl(gpu.map(|gpu| gpu.group), driver)
    }

    /// `driver` is the version of NVIDIA's that is installed, whose branch its packages must match.
    pub fn install_opencl(self, group: Option<Group>, driver: Option<i64>) -> String {
        use Distro::{Arch, Debian, Fedora, Nix, Ubuntu};
        let branch = driver.map(|packed| format!("libnvidia-compute-{}", packed / 100));
        let package = match (group, self.distro) {
            (_, Some(Nix)) => {
                return "Add pkgs.ocl-icd and the GPU's driver to services.boinc.extraEnvPackages."
                    .to_owned();
            }
            (Some(Group::Nvidia), Some(Debian)) => Some("nvidia-opencl-icd"),
            (Some(Group::Nvidia), Some(Ubuntu)) => branch.as_deref(),
            (Some(Group::Nvidia), Some(Fedora)) => Some("xorg-x11-drv-nvidia-cuda"),
            (Some(Group::Nvidia), Some(Arch)) => Some("opencl-nvidia"),
            (Some(Group::Amd), Some(Debian | Ubuntu)) => {
                return "Install rocm-opencl-icd, or AMD's own ROCm if your release has no such package.".to_owned();
            }
            (Some(Group::Amd), Some(Fedora)) => Some("rocm-opencl"),
            (Some(Group::Amd), Some(Arch)) => Some("rocm-opencl-runtime"),
            (Some(Group::IntelGpu), Some(Debian | Ubuntu)) => Some("intel-opencl-icd"),
            (Some(Group::IntelGpu), Some(Fedora)) => Some("intel-opencl"),
            (Some(Group::IntelGpu), Some(Arch)) => Some("intel-compute-runtime"),
            _ => None,
        };
        // NVIDIA's libraries without its kernel driver can break the display.
        let is_safe = group != Some(Group::Nvidia) || driver.is_some();
        package
            .filter(|_| is_safe)
            .and_then(|package| self.install(package))
            .unwrap_or_else(|| self.install_driver(group))
    }

    pub fn install_cuda(self) -> String {
        match self.os {
            Some(Os::Windows) => self.install_driver(Some(Group::Nvidia)),
            _ => {
                "Install NVIDIA's own driver with its CUDA part. On Linux, BOINC needs libcuda.so."
                    .to_owned()
            }
        }
    }

    pub fn install_driver(self, group: Option<Group>) -> String {
        let maker =
            group.filter(|&group| group != Group::Other).map_or("the GPU maker", Group::vendor);
        match self.os {
            Some(Os::Windows) => format!("Install the current driver from {maker}'s web site."),
            Some(Os::Macos) => "Update macOS, which brings the GPU's driver.".to_owned(),
            _ => format!("Install {maker}'s driver with its OpenCL part."),
        }
    }
}

#[test]
fn commands_are_those_of_the_system_and_none_is_made_up() {
    use crate::host::Fact;
    let setup = |name: &str, directory| {
        let mut host = Host::default();
        host.machine.os_name = Fact::inferred(name.to_owned());
        if let Some(packaging) = Packaging::of_directory(directory) {
            host.record(HostEvent::InstalledAs(packaging), None);
        }
        Setup::of(&host)
    };
    let nvidia = |setup: Setup| setup.install_opencl(Some(Group::Nvidia), Some(55099));
    assert!(nvidia(setup("Linux Debian", "")).contains("apt install nvidia-opencl-icd"));
    assert!(nvidia(setup("Linux Linuxmint", "")).contains("apt install libnvidia-compute-550"));
    assert!(nvidia(setup("Linux Arch Linux", "")).contains("pacman -S opencl-nvidia"));
    for unconfirmed in ["Linux openSUSE", "Linux Gentoo", "Microsoft Windows 11"] {
        assert!(!nvidia(setup(unconfirmed, "")).contains("sudo"), "{unconfirmed}");
    }
    assert!(!setup("Linux Debian", "").install_opencl(Some(Group::Nvidia), None).contains("sudo"));
    assert!(setup("Linux NixOS", "/var/lib/boinc").restart().ends_with("restart boinc\""));
    assert!(!setup("Linux Debian", "/home/jane/BOINC").restart().contains("systemctl"));
    assert_eq!(
        setup("Linux Debian", "/var/lib/boinc-client/").cc_config(),
        "/etc/boinc-client/cc_config.xml"
    );
}
