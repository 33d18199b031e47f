//! The project's app versions: `mysql -B` output, boxed `mysql` output, or CSV.

use crate::error::{Error, Limit, Result};
use crate::host::AppVersion;
use crate::source::{Lines, SourceId, Text};

pub const QUERY: &str = "\
SELECT app.name AS app, platform.name AS platform, av.version_num, av.plan_class,
       av.min_core_version, av.max_core_version, av.beta, av.deprecated
FROM app_version av
JOIN app ON app.id = av.appid
JOIN platform ON platform.id = av.platformid
ORDER BY av.id;";

const COLUMNS: [&str; 8] = [
    "app",
    "platform",
    "version_num",
    "plan_class",
    "min_core_version",
    "max_core_version",
    "beta",
    "deprecated",
];
const REQUIRED: usize = 4;

fn cells(line: &str, separator: u8) -> Vec<String> {
    let line = match separator {
        b'|' => line
            .trim()
            .strip_prefix('|')
            .map_or(line, |inner| inner.strip_suffix('|').unwrap_or(inner)),
        _ => line,
    };
    if !line.contains('"') {
        return line.split(char::from(separator)).map(|cell| cell.trim().to_owned()).collect();
    }
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .from_reader(line.as_bytes());
    let record = reader.records().next().and_then(|record| record.ok()).unwrap_or_default();
    record.iter().map(|cell| cell.trim().trim_matches('"').to_owned()).collect()
}

fn column_name(cell: &str) -> String {
    match cell.to_ascii_lowercase().replace([' ', '-'], "_").as_str() {
        "app_name" => "app".to_owned(),
        "platform_name" => "platform".to_owned(),
        other => other.to_owned(),
    }
}

/// A box's rules, the client's closing line, and a spreadsheet's empty rows.
fn is_decoration(line: &str) -> bool {
    line.chars().all(|c| "+-|:,;\t \"".contains(c))
        || line.contains(" in set")
        || line.starts_with(['#'])
        || line.contains(")]>")
        || line.starts_with("mysql>")
}

pub fn read(bytes: &[u8]) -> Result<Vec<AppVersion>> {
    Limit::SPEC.check(bytes.len())?;
    let text = Text::clean(SourceId::AppVersions, bytes).readable()?;
    let numbers = Lines::new(bytes);
    let fail = |line: &str, cause: String| {
        Error::damaged(format!("line {}: {cause}", numbers.number(text.span_of(line).start)))
    };
    let mut lines = text.as_str().lines().filter(|line| !is_decoration(line));
    let first = lines.clone().next().unwrap_or(text.as_str());
    let header = lines.find_map(|line| {
        [b'\t', b'|', b',', b';'].into_iter().find_map(|separator| {
            let names: Vec<_> =
                cells(line, separator).iter().map(|cell| column_name(cell)).collect();
            let known = COLUMNS.iter().filter(|column| names.iter().any(|name| name == *column));
            (known.count() >= 2).then_some((line, separator, names))
        })
    });
    let Some((header, separator, names)) = header else {
        let columns = COLUMNS.join(", ");
        return Err(fail(
            first,
            format!("no header row. Expected the columns {columns}, from:\n{QUERY}"),
        ));
    };
    let places = COLUMNS.map(|column| names.iter().position(|name| name == column));
    if let Some(missing) = places[..REQUIRED].iter().position(Option::is_none) {
        return Err(fail(
            header,
            format!("the column {} is missing. Use:\n{QUERY}", COLUMNS[missing]),
        ));
    }
    let needed = places.iter().flatten().max().map_or(0, |last| last + 1);
    let mut versions = Vec::new();
    for line in lines.filter(|line| *line != header) {
        let row = cells(line, separator);
        // An editor may have trimmed the tab before an empty last column.
        let is_short = row.len() + usize::from(places[3] == Some(needed - 1)) < needed;
        if is_short || row.iter().skip(names.len()).any(|cell| !cell.is_empty()) {
            return Err(fail(
                line,
                format!("{} columns where the header has {}", row.len(), names.len()),
            ));
        }
        let version = version(&row, places).map_err(|cause| fail(line, cause))?;
        versions.push(AppVersion { at: Some(text.span_of(line.trim())), ..version });
        Limit::APP_VERSIONS.check(versions.len())?;
    }
    Ok(versions)
}

fn version(row: &[String], places: [Option<usize>; 8]) -> std::result::Result<AppVersion, String> {
    let cell = |column: usize| {
        let cell = places[column].and_then(|place| row.get(place)).map_or("", String::as_str);
        if ["NULL", "\\N"].contains(&cell) { "" } else { cell }
    };
    let number = |column: usize| match cell(column).to_ascii_lowercase().as_str() {
        "" if column >= REQUIRED => Ok(0),
        "false" if column >= 6 => Ok(0),
        "true" if column >= 6 => Ok(1),
        digits => digits
            .strip_suffix(".0")
            .unwrap_or(digits)
            .parse::<i64>()
            .map_err(|_| format!("{} must be a whole number", COLUMNS[column])),
    };
    if let Some(empty) = (0..2).find(|&column| cell(column).is_empty()) {
        return Err(format!("{} is empty", COLUMNS[empty]));
    }
    Ok(AppVersion {
        app: cell(0).to_owned(),
        platform: cell(1).to_owned(),
        version_num: number(2)?,
        plan_class: cell(3).to_owned(),
        min_client: number(4)?,
        max_client: number(5)?,
        is_beta: number(6)? != 0,
        is_deprecated: number(7)? != 0,
        at: None,
    })
}

/// The rows as `mysql -B` would print them.
pub fn write(versions: &[AppVersion]) -> String {
    let row = |v: &AppVersion| {
        let (beta, deprecated) = (u8::from(v.is_beta), u8::from(v.is_deprecated));
        format!(
            "{}\t{}\t{}\t{}\t{}\t{}\t{beta}\t{deprecated}\n",
            v.app, v.platform, v.version_num, v.plan_class, v.min_client, v.max_client
        )
    };
    versions.iter().map(row).fold(COLUMNS.join("\t") + "\n", |table, row| table + &row)
}

#[cfg(test)]
mod tests {
    use super::{read, write};

    #[test]
    fn every_layout_gives_the_same_rows() {
        let tabs = "app\tplatform\tversion_num\tplan_class\tbeta\nsieve\tarm\t100\t\t0\nsieve\tarm\t110\tmt\t1\n";
        let boxed = "mysql> SELECT av.version_num, av.plan_class;\n+---+\n| app | platform | version_num | plan_class | beta |\n+---+\n\
            | sieve | arm | 100 |  | 0 |\n| sieve | arm | 110 | mt | 1 |\n+---+\n2 rows in set (0.00 sec)\n";
        let csv = "\u{feff}Versions\r\n\"App\";\"Beta\";platform;version_num;plan_class\r\n\"sieve\";0;arm;100;NULL\r\n;;;;\r\nsieve;TRUE;arm;110;\"mt\"\r\n";
        let rows = |text: &str| write(&read(text.as_bytes()).unwrap());
        assert!(
            rows(tabs)
                .ends_with("sieve\tarm\t100\t\t0\t0\t0\t0\nsieve\tarm\t110\tmt\t0\t0\t1\t0\n")
        );
        assert_eq!([rows(boxed), rows(csv)], [rows(tabs), rows(tabs)]);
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
