//! Whether the account that runs the client can use a card. The user's own access proves nothing.

use crate::host::{Barrier, DeviceGroup, Group};

const READ_AND_WRITE: u32 = 0o6;

pub struct Card {
    pub group: Group,
    pub kernel_driver: Option<String>,
    pub barrier: Option<Barrier>,
}

pub struct Account {
    pub id: u32,
    pub is_boinc: bool,
    pub groups: Vec<u32>,
    pub groups_after_restart: Vec<u32>,
}

#[derive(Default)]
pub struct DeviceFile {
    pub owner: u32,
    pub group: u32,
    pub usual_group: Option<DeviceGroup>,
    pub mode: u32,
    /// As Linux stores it.
    pub acl: Vec<u8>,
}

impl Card {
    pub fn new(
        group: Group,
        driver: Option<&str>,
        account: Option<&Account>,
        files: &[DeviceFile],
    ) -> Self {
        let barrier = match driver {
            None => Some(Barrier::NoKernelDriver),
            Some("nouveau") => Some(Barrier::Nouveau),
            Some("vfio-pci") => Some(Barrier::PassedThrough),
            Some(_) => account.and_then(|account| account.barrier(files)),
        };
        Self { group, kernel_driver: driver.map(str::to_owned), barrier }
    }
}

impl Account {
    fn barrier(&self, files: &[DeviceFile]) -> Option<Barrier> {
        let closed = |groups: &[u32]| files.iter().find(|file| !file.admits(self.id, groups));
        closed(&self.groups)?;
        Some(match closed(&self.groups_after_restart) {
            None => Barrier::JoinedLate,
            Some(file) => Barrier::Closed {
                owners: file.usual_group.filter(|_| file.admits(self.id, &[file.group])),
                is_boinc: self.is_boinc,
            },
        })
    }
}

impl DeviceFile {
    fn admits(&self, user: u32, groups: &[u32]) -> bool {
        const ROOT: u32 = 0;
        let rights = if user == self.owner {
            self.mode >> 6
        } else if groups.contains(&self.group) || self.acl_names(user, groups) {
            // With an ACL, these bits are the most that any of its entries gives.
            self.mode >> 3
        } else {
            self.mode
        };
        user == ROOT || rights & READ_AND_WRITE == READ_AND_WRITE
    }

    /// The desktop gives whoever sits at it such an entry.
    fn acl_names(&self, user: u32, groups: &[u32]) -> bool {
        const USER: u8 = 2;
        const GROUP: u8 = 8;
        let (entries, _) = self.acl.get(4..).unwrap_or_default().as_chunks::<8>();
        entries.iter().any(|&[tag, _, rights, _, id @ ..]| {
            let id = u32::from_le_bytes(id);
            let is_named = tag == USER && id == user || tag == GROUP && groups.contains(&id);
            is_named && u32::from(rights) & READ_AND_WRITE == READ_AND_WRITE
        })
    }
}

#[test]
fn an_entry_for_the_user_at_the_desk_does_not_admit_boinc() {
    let acl = [&[2, 0, 0, 0, 2, 0, 6, 0][..], &1000_u32.to_le_bytes()].concat();
    let file = DeviceFile { group: 105, mode: 0o660, acl, ..DeviceFile::default() };
    assert!(file.admits(1000, &[]) && file.admits(0, &[]) && file.admits(120, &[105]));
    assert!(!file.admits(120, &[44]));
    assert!(DeviceFile { mode: 0o666, ..DeviceFile::default() }.admits(120, &[]));
}
