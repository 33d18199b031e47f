//! The graphics cards on Linux's PCI bus, and who may open them. All of it is readable without root.

use std::fs;
use std::path::{Path, PathBuf};

use crate::doctor::{Account, Card, DeviceFile};
use crate::host::Group;

const VENDORS: [(&str, Group); 3] =
    [("0x10de", Group::Nvidia), ("0x1002", Group::Amd), ("0x8086", Group::IntelGpu)];
const DISPLAY_CLASS: &str = "0x03";

/// `root` is `/`. Where the client does not run, the owner of `state_file` stands for its account.
pub fn cards(root: &Path, state_file: Option<&Path>) -> Vec<Card> {
    let groups = table(root, "etc/group");
    let account = account(root, state_file, &groups);
    let card = |device: PathBuf| {
        let vendor = text(&device.join("vendor"));
        let (_, group) = VENDORS.into_iter().find(|(id, _)| *id == vendor.trim())?;
        let driver = fs::read_link(device.join("driver")).ok();
        let driver = driver.as_deref().and_then(name_of);
        let files = device_files(root, &device, group);
        let files: Vec<_> = files.iter().filter_map(|path| device_file(path, &groups)).collect();
        Some(Card::new(group, driver, account.as_ref(), &files))
    };
    let devices = entries(&root.join("sys/bus/pci/devices")).into_iter();
    devices
        .filter(|device| text(&device.join("class")).starts_with(DISPLAY_CLASS))
        .filter_map(card)
        .collect()
}

fn text(path: &Path) -> String {
    fs::read_to_string(path).unwrap_or_default()
}

fn name_of(path: &Path) -> Option<&str> {
    path.file_name()?.to_str()
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let found = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<_> = found.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// A line of `/etc/passwd` or `/etc/group`.
struct Named {
    name: String,
    id: u32,
    /// A user's first group, or a group's members.
    fourth: String,
}

fn table(root: &Path, file: &str) -> Vec<Named> {
    let row = |line: &str| match line.split(':').collect::<Vec<_>>()[..] {
        [name, _, id, fourth, ..] => {
            Some(Named { name: name.to_owned(), id: id.parse().ok()?, fourth: fourth.to_owned() })
        }
        _ => None,
    };
    text(&root.join(file)).lines().filter_map(row).collect()
}

fn account(root: &Path, state_file: Option<&Path>, groups: &[Named]) -> Option<Account> {
    let is_client =
        |process: &PathBuf| matches!(text(&process.join("comm")).trim(), "boinc" | "boinc_client");
    let process = entries(&root.join("proc")).into_iter().find(is_client);
    let status = process.map(|process| text(&process.join("status")));
    let numbers = |label: &str| -> Option<Vec<u32>> {
        let line = status.as_ref()?.lines().find_map(|line| line.strip_prefix(label))?;
        line.split_whitespace().map(|number| number.parse().ok()).collect()
    };
    let running = numbers("Uid:").and_then(|ids| ids.last().copied());
    let id = running.or_else(|| Some(device_file(state_file?, groups)?.owner))?;
    let user = table(root, "etc/passwd").into_iter().find(|user| user.id == id);
    let listed = user.as_ref().map(|user| {
        let has_member = |group: &&Named| group.fourth.split(',').any(|member| member == user.name);
        groups
            .iter()
            .filter(has_member)
            .map(|group| group.id)
            .chain(user.fourth.parse())
            .collect::<Vec<_>>()
    });
    let held = numbers("Gid:").zip(numbers("Groups:")).map(|(own, more)| [own, more].concat());
    Some(Account {
        id,
        is_boinc: user.is_some_and(|user| user.name == "boinc"),
        groups: held.or_else(|| listed.clone())?,
        groups_after_restart: listed.unwrap_or_default(),
    })
}

/// Those that computing on this card needs.
fn device_files(root: &Path, device: &Path, group: Group) -> Vec<PathBuf> {
    if group == Group::Nvidia {
        return ["dev/nvidiactl", "dev/nvidia0", "dev/nvidia-uvm"]
            .map(|path| root.join(path))
            .into();
    }
    let nodes = entries(&device.join("drm"));
    let names =
        nodes.iter().filter_map(|node| name_of(node)).filter(|name| name.starts_with("renderD"));
    let mut paths: Vec<_> = names.map(|name| root.join("dev/dri").join(name)).collect();
    paths.extend((group == Group::Amd).then(|| root.join("dev/kfd")));
    paths
}

#[cfg(unix)]
fn device_file(path: &Path, groups: &[Named]) -> Option<DeviceFile> {
    use std::os::unix::fs::MetadataExt;
    let metadata = fs::metadata(path).ok()?;
    let group = groups.iter().find(|group| group.id == metadata.gid());
    Some(DeviceFile {
        owner: metadata.uid(),
        group: metadata.gid(),
        usual_group: group.and_then(|group| group.name.parse().ok()),
        mode: metadata.mode(),
        acl: xattr::get(path, "system.posix_acl_access").ok().flatten().unwrap_or_default(),
    })
}

#[cfg(not(unix))]
fn device_file(_: &Path, _: &[Named]) -> Option<DeviceFile> {
    None
}

#[cfg(unix)]
#[test]
fn the_running_clients_own_groups_decide() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};

    use crate::host::{Barrier, DeviceGroup};
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    let put = |path: &str, text: &str| {
        fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
        fs::write(root.join(path), text).unwrap();
    };
    for (slot, class, vendor) in
        [(1, "0x030000", "0x1002"), (2, "0x040300", "0x1002"), (3, "0x030200", "0x10de")]
    {
        put(&format!("sys/bus/pci/devices/{slot}/class"), class);
        put(&format!("sys/bus/pci/devices/{slot}/vendor"), vendor);
    }
    symlink("../../drivers/amdgpu", root.join("sys/bus/pci/devices/1/driver")).unwrap();
    put("dev/kfd", "");
    fs::set_permissions(root.join("dev/kfd"), fs::Permissions::from_mode(0o660)).unwrap();
    let render = fs::metadata(root.join("dev/kfd")).unwrap().gid();
    put("etc/passwd", "boinc:x:60001:60001::/var/lib/boinc:/bin/false\n");
    put("proc/7/comm", "boinc\n");
    let barriers = |members: &str, held: &str| {
        put("etc/group", &format!("render:x:{render}:{members}\n"));
        put("proc/7/status", &format!("Uid:\t60001\t60001\nGid:\t60001\nGroups:\t{held}\n"));
        cards(root, None).iter().map(|card| card.barrier).collect::<Vec<_>>()
    };
    let closed = Barrier::Closed { owners: Some(DeviceGroup::Render), is_boinc: true };
    assert_eq!(barriers("jane", ""), [Some(closed), Some(Barrier::NoKernelDriver)]);
    assert_eq!(barriers("jane,boinc", "")[0], Some(Barrier::JoinedLate));
    assert_eq!(barriers("jane,boinc", &render.to_string())[0], None);
}
