//! A small project's folder, to edit and to check.

use std::fs;
use std::path::PathBuf;

use serde_json::Value;
use tempfile::TempDir;

use crate::common::command::*;

pub const SPEC: &str = "<plan_classes>
<plan_class><name>opencl_apple_gpu</name><gpu_type>apple_gpu</gpu_type><opencl/><min_gpu_ram_mb>0</min_gpu_ram_mb><gpu_ram_used_mb>512</gpu_ram_used_mb></plan_class>
<plan_class><name>cuda</name><gpu_type>nvidia</gpu_type><cuda/><min_driver_version>53000</min_driver_version></plan_class>
<plan_class><name>mt</name><min_ncpus>2</min_ncpus><max_threads>16</max_threads></plan_class>
</plan_classes>";
pub const CONFIG: &str = "<boinc><config><db_passwd>planted-secret</db_passwd><daily_result_quota>500</daily_result_quota></config></boinc>";
pub const APPLE: &str = "apps/sieve/1.10/arm64-apple-darwin__opencl_apple_gpu";
pub const CUDA: &str = "apps/sieve/1.10/windows_x86_64__cuda";

pub struct Project(pub TempDir);

impl Project {
    pub fn correct() -> Self {
        let platforms = ["arm64-apple-darwin", "windows_x86_64"]
            .map(|name| format!("<platform><name>{name}</name></platform>"));
        let main = "<version><file><physical_name>sieve.exe</physical_name><main_program/></file></version>";
        Self(tempfile::tempdir().unwrap())
            .with("plan_class_spec.xml", SPEC)
            .with("config.xml", CONFIG)
            .with(
                "project.xml",
                &format!("<boinc>{}<app><name>sieve</name></app></boinc>", platforms.concat()),
            )
            .with(&format!("{APPLE}/sieve"), "")
            .with(&format!("{APPLE}/sieve.sig"), "")
            .with(&format!("{APPLE}/.DS_Store"), "")
            .with(&format!("{CUDA}/sieve.exe"), "")
            .with(&format!("{CUDA}/cudart.dll"), "")
            .with(&format!("{CUDA}/version.xml"), main)
            .with("apps/sieve/1.05/windows_x86_64__mt/sieve_mt.exe", "")
    }

    pub fn at(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn with(self, path: &str, text: &str) -> Self {
        fs::create_dir_all(self.at(path).parent().unwrap()).unwrap();
        fs::write(self.at(path), text).unwrap();
        self
    }

    pub fn edited(self, old: &str, new: &str) -> Self {
        assert!(SPEC.contains(old));
        self.with("plan_class_spec.xml", &SPEC.replace(old, new))
    }

    pub fn moved(self, old: &str, new: &str) -> Self {
        fs::create_dir_all(self.at(new).parent().unwrap()).unwrap();
        fs::rename(self.at(old), self.at(new)).unwrap();
        self
    }

    pub fn check(&self, words: &str) -> (i32, String) {
        let (status, out, error) =
            split(command(format!("check {words}").trim()).arg(self.0.path()).output().unwrap());
        (status, out + &error)
    }

    pub fn against(&self, old: &Self, words: &str) -> (i32, String) {
        self.check(format!("--against {} {words}", old.0.path().display()).trim())
    }

    /// The status, and the codes of warnings and errors.
    pub fn problems(&self) -> (i32, Vec<String>) {
        let (status, out) = self.check("--format json");
        let report: Value = serde_json::from_str(&out).expect(&out);
        let findings = report["findings"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|finding| finding["severity"] != "note");
        (status, findings.map(|finding| finding["code"].as_str().unwrap().to_owned()).collect())
    }
}

pub fn first_line(out: &str) -> &str {
    out.lines().next().unwrap()
}
