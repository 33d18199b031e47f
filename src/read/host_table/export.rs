//! `stats/host.gz`, the public export that `db_dump` writes.

use std::borrow::Cow;

use quick_xml::Reader;
use quick_xml::events::Event;

use super::list::Rows;
use super::row::{Column, Row};
use crate::read::unescape;

const END: &str = "</host>";
const ESCAPED: [Column; 4] =
    [Column::OsName, Column::OsVersion, Column::CpuVendor, Column::CpuModel];
/// Server 1.4 parts `serialnum` into these, which are listed in the order of that column.
const SERIALNUM_PARTS: [&str; 3] = ["boinc_version", "coprocs", "vbox_version"];

/// A stray comma in release 1.6.2 writes a format string where the CPU's vendor belongs.
pub fn is_garbled(text: &str) -> bool {
    text.contains("<misc><![CDATA[%s]]></misc>")
}

/// Says how many bytes it is done with.
pub fn read_whole_hosts(text: &str, rows: Rows) -> usize {
    let mut start = 0;
    for at in memchr::memmem::find_iter(text.as_bytes(), END) {
        read_host(&text[start..at], rows);
        start = at + END.len();
    }
    start
}

fn read_host(element: &str, rows: Rows) {
    let mut row = Row::default();
    let mut parts = [""; SERIALNUM_PARTS.len()];
    let is_well_formed = each_field(element, |name, value| {
        if let Some(column) = Column::named(name) {
            row.set(column, value);
        } else if let Some(place) = SERIALNUM_PARTS.iter().position(|part| *part == name) {
            parts[place] = value;
        }
    });
    let serialnum = parts.concat();
    let serialnum = unescape(&serialnum);
    row.set(Column::Serialnum, &serialnum);
    let texts: [Cow<str>; 4] = ESCAPED.map(|column| unescape(row.get(column).unwrap_or_default()));
    for (column, text) in ESCAPED.into_iter().zip(&texts) {
        row.set(column, text);
    }
    rows(is_well_formed.then_some(&row));
}

/// Returns whether the element is well-formed.
fn each_field<'a>(element: &'a str, mut take: impl FnMut(&str, &'a str)) -> bool {
    let mut reader = Reader::from_str(element);
    let settings = reader.config_mut();
    settings.check_end_names = false;
    settings.allow_dangling_amp = true;
    let mut value_start = 0;
    loop {
        let at = reader.buffer_position() as usize;
        match reader.read_event() {
            Ok(Event::Start(_)) => value_start = reader.buffer_position() as usize,
            Ok(Event::End(tag)) => {
                let value = element.get(value_start..at).unwrap_or_default();
                let data =
                    value.strip_prefix("<![CDATA[").and_then(|data| data.strip_suffix("]]>"));
                take(tag.name().0, data.unwrap_or(value));
            }
            Ok(Event::Eof) => return true,
            Ok(_) => {}
            Err(_) => return false,
        }
    }
}
