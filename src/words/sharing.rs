//! What a link lacks, for its sender and its reader alike.

use crate::stored::LeftOut;

pub fn left_out(part: LeftOut) -> &'static str {
    match part {
        LeftOut::ProjectFiles => "the project's files",
        LeftOut::ProjectFolder => "the checks of the project's folder",
        LeftOut::UserId => "the user id",
        LeftOut::OtherAccounts => "a document that disagreed with the others",
    }
}
