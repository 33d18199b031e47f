//! What is to be written into the project's folder, and who would then get the tasks.

use super::Built;
use crate::case::gallery::gallery;
use crate::case::{Input, Project, Resolved};
use crate::error::{Error, Result};
use crate::findings::line_end;
use crate::host::{BudaApp, CpuType, Variant};
use crate::read::{Folder, stock_platform_name};

/// Of one file, by its path in the project's folder.
pub struct Change {
    pub path: String,
    /// `None` for a new file.
    pub old: Option<Vec<u8>>,
    pub new: Vec<u8>,
}

impl Built {
    /// The spec comes last, so that a failure on the way leaves the server's choices as they were.
    pub fn changes(&self, folder: &Folder, project: &Project) -> Result<Vec<Change>> {
        let mut changes = Vec::new();
        for target in self.targets() {
            let path = format!("{}/version.xml", target.folder);
            changes.push(Change { path, old: None, new: target.version_file().into_bytes() });
        }
        changes.extend(self.listed_in(folder));
        let new = match &project.spec {
            Some(old) => self.added_to(old, project.server).map_err(Error::bad_option)?,
            None => self.spec().into_bytes(),
        };
        changes.push(Change { path: Folder::SPEC.to_owned(), old: project.spec.clone(), new });
        Ok(changes)
    }

    /// Adds to `project.xml` the app and the platforms that it lacks.
    fn listed_in(&self, folder: &Folder) -> Option<Change> {
        let old = folder.files.get(Folder::PROJECT_LIST)?;
        let list = folder.project_list();
        let mut entries = Vec::new();
        for target in self.targets() {
            let app = list.lacks_app(&self.app).then_some(("app", &*self.app, "Docker apps"));
            let platform = list
                .platform_problem(target.platform)
                .map(|_| ("platform", target.platform, stock_platform_name(target.platform)));
            for entry in app.into_iter().chain(platform) {
                if !entries.contains(&entry) {
                    entries.push(entry);
                }
            }
        }
        let end = memchr::memmem::rfind(old, b"</boinc>").filter(|_| !entries.is_empty())?;
        let element = |(tag, name, long_name)| {
            format!(
                "    <{tag}>\n        <name>{name}</name>\n        \
                 <user_friendly_name>{long_name}</user_friendly_name>\n    </{tag}>\n"
            )
        };
        let added =
            entries.into_iter().map(element).collect::<String>().replace('\n', line_end(old));
        let new = [&old[..end], added.as_bytes(), &old[end..]].concat();
        Some(Change { path: Folder::PROJECT_LIST.to_owned(), old: Some(old.clone()), new })
    }

    /// The simulated hosts that would be sent it, were all steps taken and beta work allowed.
    pub fn takers(&self, input: &Input, changes: &[Change]) -> Result<Vec<&'static str>> {
        let mut folder = input.folder.clone().unwrap_or_default();
        for Change { path, new, .. } in changes {
            folder.files.insert(path.clone(), new.clone());
        }
        let programs =
            self.targets().into_iter().map(|own| format!("{}/{}", own.folder, own.program));
        folder.listing.extend(programs);
        let mut input = Input { is_whole_project: true, ..input.clone() };
        input.files.spec = None;
        let (mut scenario, _) = input.with_folder(folder).read()?;
        let project = &mut scenario.project;
        project.preferences.get_or_insert_default().switch("allow_beta_work", true);
        if let Some(name) = self.docker_app.clone() {
            let variant = |class: &str| Variant {
                class: class.to_owned(),
                cpu_type: CpuType::Intel,
                ..Variant::default()
            };
            let app = BudaApp {
                name,
                variants: self.variants().map(variant).collect(),
                ..BudaApp::default()
            };
            project.buda_apps.get_or_insert_default().push(app);
        }
        let (compiled, context) = (scenario.project.compile()?, scenario.context());
        let gets_it = |host: Resolved| {
            scenario.decide_for(Some(&host), &compiled, &context, |case| {
                let mut rows = case.dispatch.iter().flat_map(|dispatch| &dispatch.rows);
                rows.any(|row| {
                    (row.is_run() == Some(true) || row.is_chance)
                        && self.classes.iter().any(|class| class.name == row.version.plan_class)
                })
            })
        };
        let takers = gallery()
            .iter()
            .filter(|one| gets_it(Resolved { host: one.host.clone(), ..Resolved::default() }));
        Ok(takers.map(|one| one.name.as_str()).collect())
    }
}
