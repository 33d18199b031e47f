//! Draws blocks as one HTML file, which has no script and loads nothing. Whatever they hold stays text.

use super::blocks::{Block, Chart, ChartRow};
use super::render::{checklist, printable};

const STYLE: &str = include_str!("html.css");

fn text(words: &str) -> String {
    quick_xml::escape::escape(printable(words)).into_owned()
}

fn each<T>(items: impl IntoIterator<Item = T>, draw: impl Fn(T) -> String) -> String {
    items.into_iter().map(draw).collect()
}

pub fn document(title: &str, blocks: &[Block]) -> String {
    let (title, body) = (text(title), each(blocks, |block| draw(block) + "\n"));
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{title}</title>\n<style>\n{STYLE}</style>\n<main>\n<h1>{title}</h1>\n{body}</main>\n</html>\n"
    )
}

fn draw(block: &Block) -> String {
    match block {
        Block::Heading(words) => format!("<h2>{}</h2>", text(words)),
        Block::Lead(severity, words) => {
            format!(
                "<p class=\"lead {}\">{}</p>",
                severity.map_or("", |severity| severity.word()),
                text(words)
            )
        }
        Block::Paragraph(words) => format!("<p>{}</p>", text(words)),
        Block::List(items) => {
            format!("<ul>{}</ul>", each(items, |item| format!("<li>{}</li>", text(item))))
        }
        Block::Table { header, rows } => table(header, &each(rows, |cells| row(cells, ""))),
        Block::Code(code) => format!("<pre>{}</pre>", each(code.lines(), |line| text(line) + "\n")),
        Block::Checklist(lines) => draw(&Block::Code(checklist(lines, false))),
        Block::Chart(chart) if chart.is_over_time => columns(chart),
        Block::Chart(chart) => {
            table(&chart.header, &each(&chart.rows, |own| row(&own.texts(), &bar(chart, own))))
        }
    }
}

fn table(header: &[String], rows: &str) -> String {
    let titles = each(header, |title| format!("<th>{}</th>", text(title)));
    format!("<div class=\"table\"><table>\n<tr>{titles}</tr>\n{rows}</table></div>")
}

fn row(cells: &[String], more: &str) -> String {
    format!("<tr>{}{more}</tr>\n", each(cells, |cell| format!("<td>{}</td>", text(cell))))
}

fn bar(chart: &Chart, row: &ChartRow) -> String {
    let parts = each(chart.segments(row), |part| {
        format!(
            "<rect class=\"{}\" x=\"{:.2}\" width=\"{}\" height=\"1\"/>",
            part.tone, part.start, part.length
        )
    });
    format!(
        "<td class=\"bar\"><svg viewBox=\"0 0 100 1\" preserveAspectRatio=\"none\" aria-hidden=\"true\">{parts}</svg></td>"
    )
}

fn columns(chart: &Chart) -> String {
    let column = |(place, row): (usize, &ChartRow)| {
        let parts = each(chart.segments(row), |part| {
            let top = 100.0 - part.start - part.length;
            format!(
                "<rect class=\"{}\" x=\"{place}\" y=\"{top:.2}\" width=\"0.9\" height=\"{}\"/>",
                part.tone, part.length
            )
        });
        format!("<g><title>{}</title>{parts}</g>", text(&row.label))
    };
    let legend = each(chart.legend(), |(name, tone)| {
        format!("<span class=\"key {tone}\">{}</span> ", text(name))
    });
    format!(
        "<figure><svg viewBox=\"0 0 {} 100\" preserveAspectRatio=\"none\" aria-hidden=\"true\">{}</svg>\n\
         <figcaption>{legend}{}</figcaption></figure>\n<details><summary>As a table</summary>{}</details>",
        chart.rows.len(),
        each(chart.rows.iter().enumerate(), column),
        text(&chart.caption()),
        draw(&chart.table())
    )
}
