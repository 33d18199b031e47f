//! All hosts of a table or an export, one after the other, whatever its size.

use super::delimited::Delimited;
use super::{Row, export, layouts};
use crate::error::{Error, Result};
use crate::source::TextStream;

/// It holds no name, address or account. Server 1.4 has no column `misc`.
pub const QUERY: &str = "\
SELECT id, rpc_time, expavg_credit, os_name, os_version, p_vendor, p_model,
       p_ncpus, p_fpops, m_nbytes, serialnum, misc
FROM host;";

/// Takes each row, or `None` for one that is damaged.
pub type Rows<'a> = &'a mut dyn FnMut(Option<&Row>);

enum Layout {
    Export,
    Delimited(Delimited),
    /// Boxed, or one column a line. Those are for reading on a screen, and never huge.
    Whole,
}

pub struct HostList {
    text: TextStream,
    layout: Layout,
}

impl HostList {
    /// `None` if the file is something else. `start` is the text of `head`, which must still be pushed.
    pub fn starting_with(head: &[u8], start: &str) -> Result<Option<Self>> {
        Ok(Layout::of(start)?.map(|layout| Self { text: TextStream::new(head), layout }))
    }

    pub fn push(&mut self, bytes: &[u8], rows: Rows) -> Result<()> {
        self.text.push(bytes, &mut |text| match &mut self.layout {
            Layout::Export => Ok(export::read_whole_hosts(text, rows)),
            Layout::Delimited(table) => Ok(table.read_whole_rows(text, rows)),
            Layout::Whole => Ok(0),
        })
    }

    pub fn finish(mut self, rows: Rows) -> Result<()> {
        let rest = self.text.pending();
        match &mut self.layout {
            Layout::Export => {
                let done = export::read_whole_hosts(rest, rows);
                if !rest[done..].contains("</hosts>") {
                    return Err(cut_off("export"));
                }
            }
            Layout::Delimited(table) => {
                let last_line = &rest[table.read_whole_rows(rest, rows)..];
                if table.read_last_line(last_line, rows) {
                    return Err(cut_off("table"));
                }
            }
            Layout::Whole => {
                let table = layouts::find(rest)?;
                for row in table.iter().flat_map(|table| &table.rows) {
                    rows(Some(row));
                }
                if table.is_some_and(|table| table.is_cut_off(rest)) {
                    return Err(cut_off("table"));
                }
            }
        }
        self.text.end()
    }
}

fn cut_off(what: &str) -> Error {
    Error::damaged(format!("the {what} is cut off, so some hosts are missing"))
}

impl Layout {
    fn of(head: &str) -> Result<Option<Self>> {
        if export::is_garbled(head) {
            return Err(Error::damaged(format!(
                "this export is from server 1.6.2, which garbles it and leaves out every GPU. \
                Give the output of this query instead, as mysql -B prints it:\n{QUERY}"
            )));
        }
        if layouts::starts_export(head) {
            return Ok(Some(Self::Export));
        }
        if let Some(table) = Delimited::find(head) {
            return Ok(Some(Self::Delimited(table)));
        }
        Ok(layouts::find(head)?.map(|_| Self::Whole))
    }
}
