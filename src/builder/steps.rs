//! The folders of the new versions, and the steps to publish them.

use super::Built;
use crate::words::and_list;

/// One version's folder.
pub struct Target {
    #[cfg(feature = "cli")]
    pub platform: &'static str,
    /// From the project's folder, without a slash at its end.
    pub folder: String,
    /// A file's name may never be used for other content, so it holds all of the version's.
    pub program: String,
}

impl Target {
    pub fn version_file(&self) -> String {
        format!(
            "<version>\n    <file>\n        <physical_name>{}</physical_name>\n        \
             <main_program/>\n    </file>\n    <beta/>\n</version>\n",
            self.program
        )
    }
}

impl Built {
    pub fn targets(&self) -> Vec<Target> {
        let Self { app, version, .. } = self;
        let mut targets = Vec::new();
        for class in &self.classes {
            for &platform in &class.platforms {
                let name = format!("{platform}__{}", class.name);
                let ending = if platform.starts_with("windows") { ".exe" } else { "" };
                targets.push(Target {
                    #[cfg(feature = "cli")]
                    platform,
                    folder: format!("apps/{app}/{version}/{name}"),
                    program: format!("{app}_{version}_{name}{ending}"),
                });
            }
        }
        targets
    }

    /// The classes of a Docker app's variants.
    pub fn variants(&self) -> impl Iterator<Item = &str> {
        self.classes
            .iter()
            .filter(|class| class.platforms.is_empty())
            .map(|class| class.name.as_str())
    }

    /// Once the spec and each `version.xml` are in place.
    pub fn steps(&self, needs_xadd: bool) -> Vec<String> {
        let mut steps = Vec::new();
        let paths: Vec<_> =
            self.targets().iter().map(|own| format!("{}/{}", own.folder, own.program)).collect();
        if !paths.is_empty() {
            let program =
                if self.docker_app.is_some() { "BOINC's docker_wrapper" } else { "the program" };
            steps.push(format!("Put {program} at {}.", and_list(&paths)));
            steps.push(
                "Sign each, on a computer without a network: `sign_executable FILE code_sign_private > FILE.sig`. \
                 Put the .sig file beside it."
                    .to_owned(),
            );
        }
        let caution = if self.is_first_spec {
            " A first spec switches off the built-in classes, so give the database's versions with --app-versions."
        } else {
            ""
        };
        let server = if self.docker_app.is_some() { " --server master" } else { "" };
        steps.push(format!("Run `schedlens check .{server}` in the project's folder.{caution}"));
        steps.push(
            "Put the spec on the server first. A FastCGI scheduler reads it only after a restart."
                .to_owned(),
        );
        if !paths.is_empty() {
            let xadd = if needs_xadd { "`bin/xadd` and " } else { "" };
            steps.push(format!("Run {xadd}`bin/update_versions` there."));
        }
        if let Some(app) = &self.docker_app {
            steps.push(format!(
                "On the project's BUDA page, give the app {app} a variant with the CPU type intel for the plan class {}. \
                 Among its files must be a job.toml that holds `use_gpu = true`. Then check the folder again.",
                and_list(&self.variants().collect::<Vec<_>>())
            ));
        }
        if !paths.is_empty() {
            steps.push(
                "Only hosts that allow test applications get the new version. Once its tasks validate, \
                 take it out of beta in html/ops/manage_app_versions.php, and run `touch reread_db`."
                    .to_owned(),
            );
        }
        steps
    }
}
