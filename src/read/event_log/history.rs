//! What a line adds to its project's history, and to the tally of what came for each GPU.

use super::project_line::{ProjectLine, Stance};
use crate::host::{
    Attachment, Episode, Exchange, HoldReason, Milestone, Processor, ServerMessage, Sighting,
    Supply, Times, Trouble,
};

/// For a line that the project's state has already taken in.
pub fn note(project: &mut Attachment, line: &ProjectLine, seen: impl Fn() -> Sighting) {
    project.history.end(|episode| ends(line, episode), &seen);
    match line {
        ProjectLine::NotRequesting(stances) => {
            for stance in stances {
                note_stance(project, stance, &seen);
            }
        }
        ProjectLine::Stands(stance) => note_stance(project, stance, &seen),
        ProjectLine::Excluded(exclusion)
            if exclusion.device.is_none() && exclusion.is_for_all_apps =>
        {
            let processor = exclusion.gpu_type.as_deref().map(Processor::of_type);
            project.history.note(Trouble::Held(HoldReason::Excluded), processor, seen());
        }
        ProjectLine::Failed(failure) => {
            project.history.note(Trouble::Failed(*failure), None, seen())
        }
        ProjectLine::Server(message) => note_message(project, message, &seen),
        &ProjectLine::Completed { tasks: Some(tasks) } => note_reply(project, tasks, &seen),
        &ProjectLine::Brought { processor, has_tasks: true } => note_tasks(project, processor),
        _ => {}
    }
}

fn ends(line: &ProjectLine, episode: &Episode) -> bool {
    match (&episode.trouble, line) {
        (Trouble::Held(reason), ProjectLine::Lifted(lifted)) => reason == lifted,
        (Trouble::Held(_), ProjectLine::Requesting { processors, .. }) => episode
            .processor
            .is_none_or(|held| processors.iter().flatten().any(|&asked| asked == held)),
        (Trouble::Failed(_), ProjectLine::Completed { .. }) => true,
        (Trouble::Said(_), ProjectLine::Completed { tasks }) => *tasks > Some(0),
        _ => false,
    }
}

pub fn note_tasks(project: &mut Attachment, processor: Processor) {
    if processor != Processor::Cpu {
        *project.supply_mut(processor) = Supply { has_come: true, ..Supply::new(processor) };
    }
}

fn note_stance(project: &mut Attachment, stance: &Stance, seen: impl Fn() -> Sighting) {
    if let Some(reason) = stance.hold.filter(|&reason| reason <= HoldReason::NoApps)
        && stance.processor != Some(Processor::Cpu)
    {
        project.history.note(Trouble::Held(reason), stance.processor, seen());
    }
}

fn gpus_asked_for(exchange: Option<&Exchange>) -> Vec<Processor> {
    let asked = exchange.iter().flat_map(|exchange| exchange.asked.iter().flatten());
    asked.copied().filter(|&processor| processor != Processor::Cpu).collect()
}

fn note_reply(project: &mut Attachment, tasks: i64, seen: impl Fn() -> Sighting) {
    let last = project.exchanges.last();
    let is_for_one = last.is_some_and(|last| matches!(last.asked.as_deref(), Some([_])));
    let gpus = gpus_asked_for(last);
    let is_for_cpu = gpus.is_empty() && last.is_some_and(|last| last.asked.is_some());
    if tasks > 0 && !is_for_cpu {
        let processor = gpus.first().copied().filter(|_| is_for_one);
        project.history.marks.note(Milestone::Came, processor, tasks, &seen);
    }
    for gpu in gpus {
        let supply = project.supply_mut(gpu);
        if tasks <= 0 {
            supply.empty_replies.add(Times::once(seen()));
            supply.mixed_replies = 0;
        } else if is_for_one {
            note_tasks(project, gpu);
        } else {
            supply.mixed_replies += 1;
        }
    }
}

/// Beside tasks a message is only a warning, and stops nothing.
fn note_message(project: &mut Attachment, message: &ServerMessage, seen: impl Fn() -> Sighting) {
    let last = project.exchanges.last();
    if message.is_aside() || last.and_then(Exchange::tasks) > Some(0) {
        return;
    }
    let asked = gpus_asked_for(last);
    let mut note =
        |processor| project.history.note(Trouble::Said(message.clone()), processor, seen());
    match message.processor() {
        _ if message.turns_host_away() => note(None),
        Some(named) => note(Some(named)),
        None => asked.iter().for_each(|&gpu| note(Some(gpu))),
    }
    // A refusal with a reason ends when the reason does, so it says nothing of later replies.
    for gpu in asked {
        project.supply_mut(gpu).empty_replies = Times::default();
    }
}
