//! The project's app versions: `mysql -B` output, boxed `mysql` output, or CSV.

mod column;
mod header;

use std::ops::Range;

use strum::VariantNames;

use self::column::Column;
use self::header::Header;
use super::{Kind, other_kind, public_versions};
use crate::error::{Error, Limit, Result};
use crate::host::{AppVersion, Listing};
use crate::source::{Lines, SourceId, Text, end_in, offset_in};

pub const QUERY: &str = "\
SELECT app.name AS app, platform.name AS platform, av.version_num, av.plan_class,
       av.min_core_version, av.max_core_version, av.beta,
       (av.deprecated OR app.deprecated OR platform.deprecated) AS deprecated,
       app.id AS app_id, app.beta AS app_beta, app.min_version AS app_min_version,
       app.homogeneous_redundancy, app.homogeneous_app_version, app.non_cpu_intensive
FROM app_version av
JOIN app ON app.id = av.appid
JOIN platform ON platform.id = av.platformid
ORDER BY av.id;";

/// A box's rules, the client's closing line, and a spreadsheet's empty rows.
fn is_decoration(line: &str) -> bool {
    line.chars().all(|c| "+-|:,;\t \"".contains(c))
        || line.contains(" in set")
        || line.starts_with('#')
        || line.contains(")]>")
        || line.starts_with("mysql>")
}

/// Where a table stands in a paste: its header line and the rows below it.
pub fn find(text: &str) -> Option<Range<usize>> {
    if !text.contains("version_num") {
        return None;
    }
    let named = text.lines().filter(|line| line.contains("version_num"));
    // A table that lacks only its apps is found, so that its error is seen.
    let is_table = |header: &Header| header.missing().all(|column| column == Column::App);
    let header = named.filter_map(Header::of).find(is_table)?;
    let start = offset_in(text, header.line);
    let belongs = |line: &&str| {
        line.trim_start().starts_with("+-")
            || header.is_row(line)
                && header.row(line).len() >= Column::REQUIRED.len()
                && !line.contains(':')
    };
    let last = text[start..].lines().skip(1).take_while(belongs).last().unwrap_or(header.line);
    Some(start..end_in(text, last))
}

pub fn read(bytes: &[u8]) -> Result<Vec<AppVersion>> {
    Limit::DOCUMENT.check(bytes.len())?;
    let text = Text::clean(SourceId::AppVersions, bytes).readable()?;
    if let Some(versions) = public_versions::read_file(bytes, &text)? {
        return Ok(versions);
    }
    let fail = |line: &str, cause: String| {
        let number = Lines::new(bytes).number(text.span_of(line).start);
        Error::damaged(format!("line {number}: {cause}"))
    };
    let lines = text.as_str().lines().filter(|line| !is_decoration(line));
    // The query itself may stand above the table, and names some of the columns.
    let mut headers = lines.clone().filter_map(Header::of);
    let whole = headers.clone().find(|header| header.missing().next().is_none());
    let required = Column::REQUIRED.map(Column::name).join(", ");
    let expected = format!("Expected the columns {required}, from:\n{QUERY}");
    if whole.is_none() {
        other_kind::refuse(bytes, Kind::AppVersions, &expected)?;
    }
    let Some(header) = whole.or_else(|| headers.next()) else {
        let is_xml = text.as_str().trim_start().starts_with('<');
        let cause = if is_xml { "this file is XML" } else { "this file has no header row" };
        return Err(Error::wrong_kind(format!("{cause}. {expected}")));
    };
    if let Some(column) = header.missing().next().map(Column::name) {
        return Err(fail(header.line, format!("the column {column} is missing. Use:\n{QUERY}")));
    }
    let rows = rows_below(&header, lines);
    Limit::APP_VERSIONS.check(rows.len())?;
    let mut versions = Vec::new();
    for line in rows {
        let version = header.version(line).map_err(|cause| fail(line, cause))?;
        versions.push(AppVersion { at: Some(text.span_of(line.trim())), ..version });
    }
    Ok(versions)
}

fn rows_below<'a>(header: &Header, lines: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let below = lines.skip_while(|line| *line != header.line);
    let mut rows: Vec<_> = below.filter(|line| *line != header.line).collect();
    // A prompt or a greeting may follow the table.
    if let Some(last) = rows.iter().rposition(|line| header.is_row(line)) {
        rows.truncate(last + 1);
    }
    rows
}

/// The rows as `mysql -B` would print them, or as a public page if that is where they are from.
pub fn write(versions: &[AppVersion]) -> String {
    if versions.first().is_some_and(|version| version.listing != Listing::Database) {
        return public_versions::write(versions);
    }
    let mut table = Column::VARIANTS.join("\t") + "\n";
    for version in versions {
        let settings = version.settings;
        let numbers = [
            version.min_client,
            version.max_client,
            version.is_beta.into(),
            version.is_deprecated.into(),
            settings.id.unwrap_or_default(),
            settings.is_beta.into(),
            settings.min_version,
            settings.redundancy,
            settings.keeps_one_version.into(),
            settings.is_non_cpu_intensive.into(),
        ];
        let AppVersion { app, platform, version_num, plan_class, .. } = version;
        let numbers = numbers.map(|number: i64| number.to_string()).join("\t");
        table += &format!("{app}\t{platform}\t{version_num}\t{plan_class}\t{numbers}\n");
    }
    table
}

#[cfg(test)]
mod tests {
    use super::{QUERY, find, read, write};

    #[test]
    fn every_layout_gives_the_same_rows() {
        let tabs = "app\tplatform\tversion_num\tplan_class\tbeta\nsieve\tarm\t100\t\t0\nsieve\tarm\t110\tmt\t1\n";
        let boxed = "mysql> SELECT av.version_num, av.plan_class;\n+---+\n| app | platform | version_num | plan_class | beta |\n+---+\n\
            | sieve | arm | 100 |  | 0 |\n| sieve | arm | 110 | mt | 1 |\n+---+\n2 rows in set (0.00 sec)\n";
        let csv = "\u{feff}Versions\r\n\"App\";\"Beta\";platform;version_num;plan_class\r\n\"sieve\";0;arm;100;NULL\r\n;;;;\r\nsieve;TRUE;arm;110;\"mt\"\r\n";
        let rows = |text: &str| write(&read(text.as_bytes()).unwrap());
        let defaults = "\t0".repeat(6);
        assert!(rows(tabs).ends_with(&format!(
            "sieve\tarm\t100\t\t0\t0\t0\t0{defaults}\nsieve\tarm\t110\tmt\t0\t0\t1\t0{defaults}\n"
        )));
        assert_eq!([rows(boxed), rows(csv)], [rows(tabs), rows(tabs)]);
    }

    #[test]
    fn a_header_may_keep_the_tables_names() {
        let table = include_bytes!("../../tests/data/faults/av-prefixed-header.tsv");
        assert!(read(table).unwrap()[0].is_deprecated);
    }

    #[test]
    fn the_query_above_and_a_prompt_below_are_no_rows() {
        let table = include_str!("../../tests/data/faults/av-trailing-prompt.tsv");
        assert_eq!(read(format!("{QUERY}\n{table}").as_bytes()).unwrap().len(), 2);
    }

    #[test]
    fn tabs_may_have_become_spaces() {
        let tabs = include_str!("../../tests/data/faults/av-trailing-prompt.tsv");
        let rows = |text: &str| write(&read(text.as_bytes()).unwrap());
        for spaces in [" ", "    "] {
            let pasted = format!("Our app and platform:\n{QUERY}\n{}", tabs.replace('\t', spaces));
            assert_eq!(rows(&pasted), rows(tabs));
            assert_eq!(rows(&pasted[find(&pasted).unwrap()]), rows(tabs));
        }
    }

    #[test]
    fn spaces_do_not_hide_a_missing_number() {
        let error = read(b"app platform version_num plan_class beta\na b 100 mt").unwrap_err();
        assert_eq!(error.to_string(), "line 2: beta must be a whole number");
    }

    #[test]
    fn errors_name_line_and_cause() {
        let error = |rows: &str| {
            read(format!("app,platform,version_num,plan_class\n{rows}").as_bytes())
                .unwrap_err()
                .to_string()
        };
        assert_eq!(error("a,b,100,\n\na,b,1.10,mt"), "line 4: version_num must be a whole number");
        assert_eq!(error("a,b"), "line 2: 2 columns where the header has 4");
        assert!(
            read(b"app,platform,plan_class")
                .unwrap_err()
                .to_string()
                .starts_with("line 1: the column version_num is missing")
        );
    }
}
