//! Debian's client with a planted fault: the doctor names it, it is cured, and a task then runs.
//!
//! Each client has a network of its own with loopback alone, which the doctor joins.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;

use crate::common::command::split;
use crate::common::path;
use crate::probe::drivers::MOCK_OPENCL;

const URL: &str = "https://pulsar.example.org/";
const PROJECT: &str = "projects/pulsar.example.org";
const PROGRAM: &str = "#!/bin/sh\nexec sleep 600\n";
const RUNS: &str = "1 GPU task of Pulsar Survey is running.";

/// What is planted in the state file, and in `cc_config.xml`.
#[derive(Default)]
struct Planted {
    of_client: &'static str,
    of_project: &'static str,
    of_task: &'static str,
    options: &'static str,
}

struct Computer {
    directory: TempDir,
    opencl_drivers: PathBuf,
    client: Option<Child>,
}

fn state(Planted { of_client, of_project, of_task, .. }: &Planted) -> String {
    let size = PROGRAM.len();
    let elements = format!(
        "<client_state><project><master_url>{URL}</master_url><project_name>Pulsar Survey</project_name>\
         <hostid>1</hostid><scheduler_url>{URL}cgi</scheduler_url><min_rpc_time>0</min_rpc_time>{of_project}</project>\
         <app><name>search</name></app>\
         <file><name>search</name><nbytes>{size}</nbytes><status>1</status><executable/></file>\
         <app_version><app_name>search</app_name><version_num>100</version_num>\
         <platform>x86_64-pc-linux-gnu</platform><plan_class>opencl_ati</plan_class>\
         <avg_ncpus>0.1</avg_ncpus><flops>1e11</flops>\
         <file_ref><file_name>search</file_name><main_program/></file_ref>\
         <coproc><type>ATI</type><count>1</count></coproc></app_version>\
         <workunit><name>search_1</name><app_name>search</app_name><version_num>100</version_num>\
         <rsc_fpops_est>1e14</rsc_fpops_est><rsc_fpops_bound>1e17</rsc_fpops_bound>\
         <rsc_memory_bound>1e7</rsc_memory_bound><rsc_disk_bound>1e7</rsc_disk_bound></workunit>\
         <result><name>search_1_0</name><wu_name>search_1</wu_name><state>2</state>\
         <platform>x86_64-pc-linux-gnu</platform><version_num>100</version_num><plan_class>opencl_ati</plan_class>\
         <report_deadline>4e9</report_deadline>{of_task}</result>{of_client}</client_state>"
    );
    elements.replace("><", ">\n<") + "\n"
}

impl Computer {
    fn with(planted: Planted) -> Self {
        let computer = Self {
            directory: tempfile::tempdir().unwrap(),
            opencl_drivers: MOCK_OPENCL.clone(),
            client: None,
        };
        fs::create_dir_all(computer.directory.path().join(PROJECT)).unwrap();
        let program = computer.put(&format!("{PROJECT}/search"), PROGRAM);
        fs::set_permissions(program, fs::Permissions::from_mode(0o755)).unwrap();
        computer.put("client_state.xml", &state(&planted));
        computer.put("account_pulsar.example.org.xml", &format!("<account>\n<master_url>{URL}</master_url>\n<authenticator>placeholder</authenticator>\n</account>\n"));
        computer.put(
            "global_prefs_override.xml",
            "<global_preferences>\n<run_on_batteries>1</run_on_batteries>\n<suspend_cpu_usage>0</suspend_cpu_usage>\n\
             <run_gpu_if_user_active>1</run_gpu_if_user_active>\n<disk_min_free_gb>0</disk_min_free_gb>\n</global_preferences>\n",
        );
        computer.put(
            "cc_config.xml",
            &format!(
                "<cc_config>\n<options>\n<no_info_fetch>1</no_info_fetch>\n\
                 <dont_contact_ref_site>1</dont_contact_ref_site>\n{}\n</options>\n</cc_config>\n",
                planted.options
            ),
        );
        computer
    }

    fn put(&self, name: &str, text: &str) -> PathBuf {
        let file = self.directory.path().join(name);
        fs::write(&file, text).unwrap();
        file
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .env("OCL_ICD_VENDORS", &self.opencl_drivers)
            .env("MOCK_ICD_FILE", path("client/machines/amd-rocm.ini"))
            .env("CUDA_VISIBLE_DEVICES", "")
            .stdin(Stdio::null());
        command
    }

    /// As a package does it: without a log file.
    fn restart(&mut self) {
        self.stop();
        let options = fs::read_to_string(self.directory.path().join("cc_config.xml")).unwrap();
        assert!(
            options.contains("<no_info_fetch>1<") && options.contains("<dont_contact_ref_site>1<")
        );
        let unpacked = std::env::var("SCHEDLENS_BOINC").expect("scripts/test gets the client");
        let script = "ip link set lo up && exec \"$0\"/usr/bin/boinc --skip_cpu_benchmarks --allow_multiple_clients";
        let mut client = self.command("unshare");
        client
            .args([
                "--map-root-user",
                "--net",
                "--pid",
                "--fork",
                "--kill-child",
                "sh",
                "-c",
                script,
                &unpacked,
            ])
            .env(
                "LD_LIBRARY_PATH",
                Path::new(&unpacked).join(format!("usr/lib/{}-linux-gnu", std::env::consts::ARCH)),
            )
            .current_dir(self.directory.path())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        let process = self.client.insert(client.spawn().unwrap()).id();
        // Before that, the doctor would join this computer's own network.
        let network = |process: &str| fs::read_link(format!("/proc/{process}/ns/net")).unwrap();
        while network(&process.to_string()) == network("self") {
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    fn stop(&mut self) {
        if let Some(mut client) = self.client.take() {
            client.kill().unwrap();
            client.wait().unwrap();
        }
    }

    /// It is given no directory, and must find it.
    fn doctor(&self, words: &[&str]) -> (i32, String, String) {
        let process = self.client.as_ref().unwrap().id().to_string();
        let mut doctor = self.command("nsenter");
        doctor.args([
            "--target",
            &process,
            "--user",
            "--net",
            "--preserve-credentials",
            env!("CARGO_BIN_EXE_schedlens"),
            "doctor",
        ]);
        split(doctor.args(words).output().unwrap())
    }

    /// The first checklist of the running client that says so, and its status.
    fn says(&self, words: &str) -> (i32, String) {
        let deadline = Instant::now() + Duration::from_secs(60);
        loop {
            let (status, checklist, error) = self.doctor(&[]);
            if checklist.contains(words)
                && checklist.contains(" is running.")
                && !checklist.contains("not running")
            {
                return (status, checklist);
            }
            assert!(Instant::now() < deadline, "no {words:?} in:\n{checklist}{error}");
            std::thread::sleep(Duration::from_millis(300));
        }
    }

    fn shows_fault(&mut self, words: &str) {
        self.restart();
        let (status, checklist) = self.says(words);
        let is_fault =
            checklist.lines().any(|line| line.starts_with("[!!]") && line.contains(words));
        assert!(status == 1 && is_fault && !checklist.contains(RUNS), "{checklist}");
        assert!(!checklist.contains("disagree"), "{checklist}");
    }

    fn fix(&self) -> String {
        let (_, checklist, told) = self.doctor(&["--fix", "--yes"]);
        assert!(told.contains("Done.") && !told.contains("did not work"), "{told}");
        checklist
    }

    fn runs_a_task(&self) {
        let (_, checklist) = self.says(RUNS);
        // Its project's server does not exist.
        let is_fault = |line: &&str| {
            line.starts_with("[!!]")
                && !line.contains("got no answer")
                && !line.contains("failed request")
        };
        assert_eq!(checklist.lines().find(is_fault), None, "{checklist}");
    }

    fn gets_cured_by_fix_and_restart(mut self, words: &str) {
        self.shows_fault(words);
        let checklist = self.fix();
        assert!(
            checklist.contains(RUNS) || checklist.to_lowercase().contains("restart boinc"),
            "{checklist}"
        );
        self.restart();
        self.runs_a_task();
    }

    fn gets_cured_by_fix(mut self, words: &str) {
        self.shows_fault(words);
        self.fix();
        self.runs_a_task();
    }
}

impl Drop for Computer {
    fn drop(&mut self) {
        self.stop();
    }
}

#[test]
fn an_ignored_card() {
    let options = "<ignore_ati_dev>0</ignore_ati_dev>";
    Computer::with(Planted { options, ..Planted::default() })
        .gets_cured_by_fix_and_restart("is ignored");
}

#[test]
fn an_excluded_card() {
    let options = "<exclude_gpu>\n<url>https://pulsar.example.org/</url>\n</exclude_gpu>";
    Computer::with(Planted { options, ..Planted::default() })
        .gets_cured_by_fix_and_restart("is excluded");
}

#[test]
fn a_gpu_usage_of_two() {
    let computer = Computer::with(Planted::default());
    let shares =
        "<gpu_versions>\n<gpu_usage>2</gpu_usage>\n<cpu_usage>0.1</cpu_usage>\n</gpu_versions>";
    computer.put(
        &format!("{PROJECT}/app_config.xml"),
        &format!("<app_config>\n<app>\n<name>search</name>\n{shares}\n</app>\n</app_config>\n"),
    );
    computer.gets_cured_by_fix_and_restart("gpu_usage to 2");
}

#[test]
fn a_suspended_project() {
    let of_project = "<suspended_via_gui/>";
    Computer::with(Planted { of_project, ..Planted::default() })
        .gets_cured_by_fix("project is suspended");
}

#[test]
fn a_suspended_task() {
    let of_task = "<suspended_via_gui/>";
    Computer::with(Planted { of_task, ..Planted::default() })
        .gets_cured_by_fix("tasks is suspended");
}

#[test]
fn the_gpu_set_to_never() {
    let of_client = "<user_gpu_request>3</user_gpu_request>";
    Computer::with(Planted { of_client, ..Planted::default() })
        .gets_cured_by_fix("suspended by hand");
}

#[test]
fn a_driver_that_came_after_the_client() {
    let mut computer = Computer::with(Planted::default());
    let no_drivers = tempfile::tempdir().unwrap();
    computer.opencl_drivers = no_drivers.path().to_owned();
    computer.shows_fault("found none at its last start");
    computer.opencl_drivers = MOCK_OPENCL.clone();
    let (_, checklist) = computer.says("BOINC did not find it at its start");
    assert!(checklist.contains("Restart BOINC"), "{checklist}");
    computer.restart();
    computer.runs_a_task();
}
