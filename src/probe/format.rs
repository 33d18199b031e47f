//! Writes the saved probe, which `read::saved_probe` reads.

use std::fmt::Display;

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use crate::host::{DisplayAdapter, Host};

const HEADING: &str = "schedlens probe 1\n";
/// What a forum or a mail program might change.
#[rustfmt::skip]
const MARKUP: &AsciiSet = &CONTROLS
    .add(b'"').add(b'\'').add(b'%').add(b'<').add(b'>').add(b'&').add(b'[').add(b']')
    .add(b'`').add(b'\\').add(b'~').add(b'*').add(b'=');

/// Whether a file holds a saved probe, even a cut-off one, and nobody's notes around it.
pub fn is_only_a_probe(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    let mut lines = text.trim_end().lines();
    lines.next() == Some(HEADING.trim_end())
        && lines.skip_while(|line| *line != "[end]").nth(1).is_none()
}

#[derive(Default)]
pub struct Writer {
    pub text: String,
}

impl Writer {
    pub fn with_heading() -> Self {
        Self { text: HEADING.to_owned() }
    }

    pub fn section(&mut self, name: &str) {
        self.text += &format!("\n[{name}]\n");
    }

    pub fn pair(&mut self, key: &str, value: impl Display) {
        self.text += &format!("{key} = \"{}\"\n", escaped(&value.to_string()));
    }

    pub fn known(&mut self, key: &str, value: Option<impl Display>) {
        if let Some(value) = value {
            self.pair(key, value);
        }
    }

    pub fn failure(&mut self, key: &str, code: i32) {
        self.text += &format!("{key} = !error {code}\n");
    }

    pub fn displays(&mut self, displays: &[DisplayAdapter]) {
        self.section("system_profiler");
        for display in displays {
            self.section("display");
            self.pair("model", &display.model);
            self.known("vendor", display.vendor.as_ref());
            self.known("cores", display.cores);
            self.known("metal", display.metal);
            self.known("memory", display.memory);
        }
    }

    pub fn last_reported(&mut self, host: &Host) {
        self.section("client");
        self.known("version", host.machine.client.value());
        for coproc in &host.coprocs {
            self.section("coproc");
            self.pair("group", coproc.group.vendor());
            self.pair("type", &coproc.type_name);
            self.known("model", coproc.model.text());
            self.known("count", coproc.count.value());
            self.known("peak_flops", coproc.peak_flops.amount());
            self.known("has_opencl", coproc.has_opencl.value());
            self.known("opencl_name", coproc.opencl.name.text());
            self.known("opencl_driver", coproc.opencl.driver_version.text());
            self.known("opencl_memory", coproc.opencl.global_memory.amount());
        }
    }
}

/// Only single spaces between words are left bare, so that wrapping loses nothing.
fn escaped(value: &str) -> String {
    let words: Vec<_> =
        value.split(' ').map(|word| utf8_percent_encode(word, MARKUP).to_string()).collect();
    words.join(if words.iter().any(String::is_empty) { "%20" } else { " " })
}
