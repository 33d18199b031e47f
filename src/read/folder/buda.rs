//! `buda_apps/APP/desc.json` and `buda_apps/APP/VARIANT/variant.json`.

use serde_json::Value;

use super::Folder;
use crate::error::{Limit, Result};
use crate::host::{BudaApp, CpuType, Flaw, Variant};
use crate::source::prefix;

impl Folder {
    /// `None` if it has none. The web form writes them on the server, so a copy may well lack them.
    pub fn buda_apps(&self) -> Result<Option<Vec<BudaApp>>> {
        let mut apps = Vec::<BudaApp>::new();
        for (path, bytes) in &self.files {
            let parts: Vec<_> = path.split('/').collect();
            let [Self::BUDA_APPS, name, rest @ ..] = &parts[..] else { continue };
            if apps.last().is_none_or(|app| app.name != *name) {
                apps.push(BudaApp {
                    name: (*name).to_owned(),
                    flaw: Some(Flaw::Absent),
                    ..BudaApp::default()
                });
            }
            let Some(app) = apps.last_mut() else { continue };
            match rest {
                [folder, _] => app.variants.push(variant(folder, bytes)),
                _ => describe(app, bytes),
            }
        }
        Limit::APP_VERSIONS.check(apps.iter().map(|app| app.variants.len()).sum())?;
        Ok(Some(apps).filter(|apps| !apps.is_empty()))
    }
}

fn parse(bytes: &[u8]) -> std::result::Result<Value, Flaw> {
    let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    serde_json::from_slice(json).map_err(|error| Flaw::NotJson { line: error.line() as u32 })
}

/// The scheduler looks for all of the fields before it reads one.
fn flaw_in(file: &Value, fields: &[&str], has_type: fn(&Value) -> bool) -> Option<Flaw> {
    let missing = fields.iter().find(|&&field| file.get(field).is_none());
    let mistyped = || fields.iter().find(|&&field| !has_type(&file[field]));
    missing
        .map(|&field| Flaw::Lacks(field.to_owned()))
        .or_else(|| mistyped().map(|&field| Flaw::WrongType(field.to_owned())))
}

fn describe(app: &mut BudaApp, bytes: &[u8]) {
    match parse(bytes) {
        Err(flaw) => app.flaw = Some(flaw),
        Ok(file) => {
            let other_name = (file["name"] != *app.name).then_some(Flaw::OtherName);
            app.flaw = flaw_in(&file, &["name"], Value::is_string).or(other_name);
            let is_number = |value: &Value| value.is_number() || value.is_boolean();
            app.flaw_of_quorum = flaw_in(&file, &["min_nsuccess", "max_total"], is_number);
        }
    }
}

fn variant(folder: &str, bytes: &[u8]) -> Variant {
    let named = Variant { name: folder.to_owned(), ..Variant::default() };
    let file = match parse(bytes) {
        Ok(file) => file,
        Err(flaw) => return Variant { flaw: Some(flaw), ..named },
    };
    let text = |field| file[field].as_str().unwrap_or_default();
    Variant {
        class: prefix(text("plan_class"), 255).to_owned(),
        cpu_type: match text("cpu_type") {
            "intel" => CpuType::Intel,
            "arm" => CpuType::Arm,
            _ => CpuType::Other,
        },
        has_job_file: text("file_refs").contains(">job.toml<"),
        flaw: flaw_in(
            &file,
            &["file_infos", "file_refs", "cpu_type", "plan_class"],
            Value::is_string,
        ),
        ..named
    }
}
