//! A project's `result` table, row by row, whatever its size.

use strum::{EnumCount, EnumString};

use super::records::{Records, find_header};
use crate::error::{Error, Result};
use crate::source::TextStream;

/// It holds no user, team, task name or stderr.
pub const QUERY: &str = "\
SELECT r.hostid, r.workunitid, app.name AS app, platform.name AS platform,
       av.version_num, av.plan_class, r.app_version_id,
       r.outcome, r.validate_state, r.client_state, r.exit_status,
       r.received_time, ROUND(r.elapsed_time) AS elapsed_time
FROM result r
JOIN app ON app.id = r.appid
LEFT JOIN app_version av ON av.id = r.app_version_id
LEFT JOIN platform ON platform.id = av.platformid
WHERE r.server_state = 5 AND r.hostid > 0;";

#[derive(Clone, Copy, EnumCount, EnumString)]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
enum Column {
    Hostid,
    Workunitid,
    App,
    VersionNum,
    PlanClass,
    Outcome,
    ValidateState,
    ExitStatus,
    /// The only one that may be missing.
    ReceivedTime,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    Exit(i32),
    /// It finished, and disagrees with the accepted result.
    Invalid,
    /// The validator could not use its output.
    Unusable,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    Valid,
    Failed(Fault),
    /// It ran to its end, and has not been judged.
    Unchecked,
    /// Aborted, lost or never run, which says nothing of the program.
    Other,
}

pub struct TaskRow<'a> {
    pub host: i64,
    pub workunit: i64,
    pub app: &'a str,
    /// `None` for a volunteer's own program, and for a version that was deleted.
    pub version: Option<i64>,
    pub plan_class: &'a str,
    pub ending: Ending,
    pub received: u32,
}

/// Takes each row, or `None` for one that is damaged.
pub type Rows<'a> = &'a mut dyn FnMut(Option<TaskRow>);

pub struct ResultTable {
    text: TextStream,
    header: Header,
}

struct Header {
    delimiter: u8,
    width: usize,
    places: [Option<usize>; Column::COUNT],
    has_begun: bool,
}

impl ResultTable {
    /// `start` is the text of `head`, which must still be pushed.
    pub fn starting_with(head: &[u8], start: &str) -> Result<Option<Self>> {
        let recognise = |names: &[&str]| {
            let mut places = [None; Column::COUNT];
            for (place, name) in names.iter().enumerate() {
                if let Ok(column) = name.parse::<Column>() {
                    places[column as usize] = Some(place);
                }
            }
            places[Column::Hostid as usize]
                .and(places[Column::Outcome as usize])
                .map(|_| (places, names.len()))
        };
        let Some((delimiter, (places, width))) = find_header(start, recognise) else {
            return Ok(None);
        };
        if places[..Column::ReceivedTime as usize].contains(&None) {
            return Err(Error::damaged(format!(
                "this result table lacks columns. Give the output of this query:\n{QUERY}"
            )));
        }
        Ok(Some(Self {
            text: TextStream::new(head),
            header: Header { delimiter, width, places, has_begun: false },
        }))
    }

    pub fn push(&mut self, bytes: &[u8], rows: Rows) -> Result<()> {
        self.text.push(bytes, &mut |text| Ok(self.header.read(text, rows)))
    }

    pub fn finish(mut self, rows: Rows) -> Result<()> {
        self.header.read(&format!("{}\n", self.text.pending()), rows);
        self.text.end()
    }
}

impl Header {
    /// Says how many bytes it is done with.
    fn read(&mut self, text: &str, rows: Rows) -> usize {
        let mut records = Records::new(text, self.delimiter);
        while let Some(cells) = records.next_whole() {
            if self
                .cell(&cells, Column::Hostid)
                .is_some_and(|name| name.eq_ignore_ascii_case("hostid"))
            {
                self.has_begun = true;
            } else if self.has_begun && cells.len() > 1 && cells.iter().any(|cell| !cell.is_empty())
            {
                rows(self.row(&cells));
            }
        }
        records.done
    }

    fn cell<'a>(&self, cells: &[&'a str], column: Column) -> Option<&'a str> {
        Some(cells.get(self.places[column as usize]?)?.trim_ascii())
    }

    fn row<'a>(&self, cells: &[&'a str]) -> Option<TaskRow<'a>> {
        let cell = |column| self.cell(cells, column).filter(|_| cells.len() == self.width);
        let number = |column| cell(column)?.parse::<i64>().ok();
        Some(TaskRow {
            host: number(Column::Hostid)?,
            workunit: number(Column::Workunitid)?,
            app: cell(Column::App)?,
            version: number(Column::VersionNum),
            plan_class: cell(Column::PlanClass)?,
            ending: ending(
                number(Column::Outcome)?,
                number(Column::ValidateState)?,
                number(Column::ExitStatus)? as i32,
            ),
            received: number(Column::ReceivedTime).unwrap_or_default() as u32,
        })
    }
}

/// The scheduler marks every error as invalid, aborts included, so the outcome comes first.
fn ending(outcome: i64, validate_state: i64, exit_status: i32) -> Ending {
    const NOT_THE_PROGRAMS: [i32; 12] =
        [199, 200, 201, 202, 203, 209, -186, -187, -197, -221, -232, -233];
    match (outcome, validate_state) {
        (1, 1) => Ending::Valid,
        (1, 2) => Ending::Failed(Fault::Invalid),
        (1, _) => Ending::Unchecked,
        (6, _) => Ending::Failed(Fault::Unusable),
        (3, _) if !NOT_THE_PROGRAMS.contains(&exit_status) => {
            Ending::Failed(Fault::Exit(exit_status))
        }
        _ => Ending::Other,
    }
}
