//! For each project and GPU: when tasks came, ran and failed, and when each problem began and ended.

use serde::{Deserialize, Serialize};

use crate::diagnosis::{Diagnosis, GpuDiagnosis, Problem};
use crate::host::{Actor, Attachment, Milestone, Time};
use crate::report::{Place, Places};
use crate::source::Span;
use crate::words::{self, Audience, capitalised, count};

/// The steps of time that a strip is wide. Marks within one are shown as one.
pub const STEPS: usize = 60;

#[derive(Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct Timeline {
    /// The times at its two ends.
    pub ends: [String; 2],
    pub strips: Vec<Strip>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Strip {
    pub title: String,
    pub lanes: Vec<Lane>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Lane {
    pub title: String,
    pub tone: String,
    /// The first and the last step of a problem.
    pub lasting: Option<[usize; 2]>,
    pub dots: Vec<Dot>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Dot {
    pub step: usize,
    pub words: String,
    /// The tasks may have been the CPU's.
    pub is_unsure: bool,
    pub at: Option<Place>,
}

struct Scale<'a> {
    start: Time,
    end: Time,
    places: &'a Places<'a>,
}

fn minute(time: Time) -> String {
    let whole = time.to_string().replace('T', " ");
    whole.rsplit_once(':').map_or(whole.clone(), |(minute, _)| minute.to_owned())
}

fn is_shown(problem: &&Problem) -> bool {
    problem.times.first.is_some()
}

impl Timeline {
    /// Without strips where the input has no times, or only one.
    pub fn of(diagnosis: &Diagnosis, places: &Places) -> Self {
        let of_tasks = diagnosis
            .projects
            .iter()
            .flat_map(|own| &own.attachment.history.marks.all)
            .map(|mark| mark.time);
        let problems =
            diagnosis.gpus().flat_map(|(_, gpu)| &gpu.problems).map(|problem| problem.times);
        let of_problems = problems
            .flat_map(|times| [times.first, times.last, times.ended.and_then(|line| line.time)]);
        let times: Vec<_> = of_tasks.chain(of_problems.flatten()).collect();
        let (Some(&start), Some(&end)) = (times.iter().min(), times.iter().max()) else {
            return Self::default();
        };
        let ends = [start, end].map(minute);
        if ends[0] == ends[1] {
            return Self::default();
        }
        let scale = Scale { start, end, places };
        let mut strips = Vec::new();
        for (project, gpu) in diagnosis.gpus() {
            let name = project.attachment.label().unwrap_or("The project");
            let title = gpu.gpu.map_or(name.to_owned(), |gpu| format!("{name}: {}", gpu.name()));
            let mut lanes = scale.tasks(project.attachment, gpu);
            for problem in gpu.problems.iter().filter(is_shown) {
                let account = words::problem(
                    diagnosis.case,
                    project.attachment,
                    gpu,
                    problem,
                    Audience::Report,
                );
                lanes.extend(scale.problem(problem, capitalised(&account.why.brief)));
            }
            strips.extend((!lanes.is_empty()).then_some(Strip { title, lanes }));
        }
        Self { ends, strips }
    }
}

impl Scale<'_> {
    fn step(&self, time: Time) -> usize {
        let seconds = |time: Time| time.duration_since(self.start).as_secs() as f64;
        ((seconds(time) / seconds(self.end) * STEPS as f64) as usize).min(STEPS - 1)
    }

    fn dot(&self, time: Time, what: &str, at: Option<Span>) -> Dot {
        Dot {
            step: self.step(time),
            words: format!("{}: {what}", minute(time)),
            is_unsure: false,
            at: self.places.place(at),
        }
    }

    fn tasks(&self, project: &Attachment, gpu: &GpuDiagnosis) -> Vec<Lane> {
        let kinds = [
            (Milestone::Came, "came", "accent"),
            (Milestone::Ran, "started", "good"),
            (Milestone::Failed, "failed", "error"),
        ];
        let lane = |(milestone, verb, tone): (Milestone, &str, &str)| {
            let marks = project.history.marks.all.iter();
            let own: Vec<_> = marks
                .filter(|mark| {
                    mark.milestone == milestone && mark.processor.is_none_or(|own| own.is(gpu.gpu))
                })
                .collect();
            let dot = |step| {
                let within = || own.iter().filter(|mark| self.step(mark.time) == step);
                // What is surely the GPU's comes before what may be.
                let first = within().min_by_key(|mark| mark.processor.is_none())?;
                let is_unsure = first.processor.is_none();
                let alike = within().filter(|mark| mark.processor.is_none() == is_unsure);
                let tasks = alike.map(|mark| mark.tasks).fold(0, i64::saturating_add) as usize;
                let what = match is_unsure {
                    true => format!("{} {verb}, for the CPU or a GPU", count(tasks, "task")),
                    false => format!("{} {verb}", count(tasks, "GPU task")),
                };
                Some(Dot { is_unsure, ..self.dot(first.time, &what, Some(first.at)) })
            };
            let dots: Vec<_> = (0..STEPS).filter_map(dot).collect();
            (!dots.is_empty()).then(|| Lane {
                title: format!("Tasks {verb}"),
                tone: tone.to_owned(),
                lasting: None,
                dots,
            })
        };
        kinds.into_iter().filter_map(lane).collect()
    }

    fn problem(&self, problem: &Problem, title: String) -> Option<Lane> {
        let times = problem.times;
        let first = self.dot(times.first?, "first seen", times.first_at);
        let ended = times
            .ended
            .filter(|_| problem.is_past)
            .and_then(|line| Some(self.dot(line.time?, "over", Some(line.at))));
        let state =
            if problem.is_past { "last seen, and now over" } else { "last seen, and not yet over" };
        let last = ended.unwrap_or(self.dot(times.last?, state, times.last_at));
        let tone = match problem.actor {
            _ if problem.is_past => "note",
            Actor::Nobody => "warning",
            _ => "error",
        };
        let lasting = Some([first.step, if problem.is_past { last.step } else { STEPS - 1 }]);
        let dots = if last.step > first.step { vec![first, last] } else { vec![first] };
        let title = if problem.is_past { format!("{title} (over)") } else { title };
        Some(Lane { title, tone: tone.to_owned(), lasting, dots })
    }
}

#[test]
fn each_dot_leads_to_the_line_that_it_tells_of() {
    let mut lanes = 0;
    for host in ["l01", "l03", "l07", "l12", "l21"] {
        let log = crate::fixtures::data(&format!("lifelike/{host}/data/stdoutdae.txt"));
        let input = crate::case::Input::new().document("log", log.clone());
        let timeline =
            super::analysis::Computed::of(&input, crate::report::Depth::Full).unwrap().timeline;
        for lane in timeline.strips.iter().flat_map(|strip| &strip.lanes) {
            lanes += 1;
            assert!(
                lane.dots.is_sorted_by_key(|dot| dot.step)
                    && lane.lasting.is_none_or(|[from, to]| from <= to)
            );
            for dot in &lane.dots {
                let line = log.lines().nth(dot.at.as_ref().unwrap().line as usize - 1).unwrap();
                assert!(line.contains(&dot.words[11..16]), "{}: {line}", dot.words);
                let word = match &*lane.title {
                    "Tasks came" => "new tasks",
                    "Tasks started" => "tarting task",
                    _ => "",
                };
                assert!(line.contains(word), "{}: {line}", lane.title);
            }
        }
    }
    assert!(lanes > 20);
}
