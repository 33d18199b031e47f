use super::mirror::Mirror;
use super::{file, v2};
use crate::host::{Attachment, Host};

/// A host without its places in the input, for comparing what two texts say.
pub fn as_json(host: &Host) -> serde_json::Value {
    serde_json::to_value(file::freeze_host(host)).unwrap()
}

/// The same in the working types.
pub fn unplaced(host: &Host, attachments: &[Attachment]) -> (Host, Vec<Attachment>) {
    let attachments =
        attachments.iter().map(|attachment| v2::Attachment::freeze(attachment).thaw());
    (file::thaw_host(file::freeze_host(host)), attachments.collect())
}
