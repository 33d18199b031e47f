//! A change to the project, ready to be tried on each host.

use super::{Advice, Lead};
use crate::case::{Case, Resolved, Scenario};
use crate::findings::{Edit, Proposal, Severity};
use crate::fixes;
use crate::fleet::changes::{self, ComparedClass};
use crate::fleet::failures::{Failure, Kind};
use crate::fleet::survey::Side;
use crate::host::{AppVersion, Group};
use crate::plan::Rules;
use crate::plan::spec::{Field, Tag};
use crate::source::Sorting;
use crate::words::decapitalised;

const MOST_TRAPS: usize = 6;
const MOST_KEPT_OFF: usize = 6;

pub struct Trial {
    side: Side,
    compared: Vec<ComparedClass>,
    scope: Scope,
    /// Without its figures.
    pub advice: Advice,
}

/// What a change can touch, so that most hosts need no second look.
enum Scope {
    Class(String),
    Gpus(Group),
    Everything,
}

/// What a trial does to one host.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Effect {
    pub trial: usize,
    pub gained: Vec<Group>,
    pub loses: bool,
}

impl Trial {
    fn new(now: &Side, scenario: Scenario, scope: Scope, advice: Advice) -> Option<Self> {
        let side = Side::of(scenario).ok().filter(|side| !side.is_refused())?;
        Some(Self {
            compared: changes::pair_classes(now.class_names(), side.class_names()),
            side,
            scope,
            advice,
        })
    }

    fn of_edit(
        now: &Side,
        proposal: &Proposal,
        class: Option<&str>,
        advice: Advice,
    ) -> Option<Self> {
        let scope = class.map_or(Scope::Everything, |name| Scope::Class(name.to_owned()));
        Self::new(
            now,
            fixes::changed(&now.scenario, proposal),
            scope,
            advice.with_edits(&proposal.edits),
        )
    }

    /// By the same rules as a comparison.
    pub fn effect<'a>(&self, trial: usize, old: &'a Case<'a>, host: &Resolved) -> Option<Effect> {
        if !self.may_touch(old) {
            return None;
        }
        self.side.decide(host, |new| {
            let is_gained = |&group: &Group| {
                old.sends_task_for(group) == Some(false) && new.sends_task_for(group) == Some(true)
            };
            let gained: Vec<_> = Group::NAMED.into_iter().filter(is_gained).collect();
            let loses =
                changes::of_classes(old, new, &self.compared).iter().any(|change| change.is_loss());
            (loses || !gained.is_empty()).then_some(Effect { trial, gained, loses })
        })
    }

    fn may_touch<'a>(&self, old: &'a Case<'a>) -> bool {
        match &self.scope {
            Scope::Everything => true,
            Scope::Gpus(group) => {
                old.host.coproc(*group).is_some() && old.sends_task_for(*group) == Some(false)
            }
            Scope::Class(name) => {
                let standing = |rules: &Rules| {
                    let accepts = rules.decide(old.view).verdict.accepts();
                    (accepts, (accepts != Some(false)).then(|| rules.booking.resource()))
                };
                let before =
                    old.decisions.iter().map(|class| class.rules).find(|rules| rules.name == *name);
                before.map(standing)
                    != self.side.classes().iter().find(|rules| rules.name == *name).map(standing)
            }
        }
    }
}

pub fn propose(now: &Side, leads: &[Lead], failures: &[Failure]) -> Vec<Trial> {
    now.without_host(|case| {
        let of_lead = |lead: &Lead| match *lead {
            Lead::Relax { class, check, limit } => {
                relax(now, case, case.decisions.get(class)?.rules, check, limit)
            }
            Lead::Publish { group, ref platform, class } => {
                publish(now, case, group, platform, class)
            }
        };
        let clusters = failures.iter().filter(|failure| failure.kind == Kind::Cluster);
        let kept_off =
            clusters.filter_map(|failure| keep_off(now, case, failure)).take(MOST_KEPT_OFF);
        traps(now).into_iter().chain(leads.iter().filter_map(of_lead)).chain(kept_off).collect()
    })
}

fn traps(now: &Side) -> Vec<Trial> {
    let mut findings = now.lint();
    findings.order_by_key(|finding| std::cmp::Reverse(finding.severity));
    let trials =
        findings.iter().filter(|finding| finding.severity > Severity::Note).filter_map(|finding| {
            let proposal =
                finding.proposal.as_ref().filter(|proposal| proposal.rename.is_none())?;
            let class = finding.subject.class().filter(|_| !now.is_refused());
            let title =
                format!("{}: {}", class.unwrap_or("The spec"), decapitalised(&proposal.title));
            Trial::of_edit(now, proposal, class, Advice::new(title, &finding.message, ""))
        });
    trials.take(MOST_TRAPS).collect()
}

fn relax(
    now: &Side,
    case: &Case,
    rules: &Rules,
    check: usize,
    limit: Option<i64>,
) -> Option<Trial> {
    let (name, check) = (&rules.name, rules.checks.get(check)?);
    let class = case.spec?.class(name)?;
    let field = class
        .fields
        .iter()
        .find(|field| Some(field.at) == check.at && field.tag.name() == check.id)?;
    let Some(limit) = limit else {
        let advice = Advice::new(
            format!("{name}: remove {}", check.id),
            "",
            "Only if the app runs on those systems. Else widen the pattern.",
        );
        return Trial::of_edit(
            now,
            &Proposal::remove(case.project.spec.as_deref()?, field),
            Some(name),
            advice,
        );
    };
    let caveat = match field.tag {
        Tag::MinGpuRam if (limit as f64) < class.number(Tag::GpuRamUsed) => return None,
        Tag::MinGpuRam => "Only if the app fits into that.",
        Tag::MinCompcap | Tag::MaxCompcap => "Only if the app is built for those cards.",
        Tag::MinClient | Tag::MaxClient => "Only if the app runs under those clients.",
        _ => "Only if the app runs on those drivers.",
    };
    let advice = Advice::new(setting(name, field.tag, Some(field), limit), "", caveat);
    Trial::of_edit(now, &Proposal::set_value(field, &limit.to_string()), Some(name), advice)
}

fn setting(class: &str, tag: Tag, old: Option<&Field>, new: i64) -> String {
    match old {
        Some(old) => format!("{class}: {} {} -> {new}", tag.name(), old.number),
        None => format!("{class}: add {} {new}", tag.name()),
    }
}

/// For an app that has that class already, or else for one that has any GPU version.
fn publish(
    now: &Side,
    case: &Case,
    group: Group,
    platform: &str,
    class: Option<usize>,
) -> Option<Trial> {
    let (name, definition) = match class {
        Some(class) => (case.decisions.get(class)?.rules.name.clone(), None),
        None => fixes::first_class(case, group),
    };
    let is_for_gpu = |version: &AppVersion| now.group_of(&version.plan_class).is_some();
    let model = case
        .project
        .live_versions()
        .min_by_key(|version| (version.plan_class != name, !is_for_gpu(version)))?;
    let version = AppVersion {
        app: model.app.clone(),
        platform: platform.to_owned(),
        version_num: model.version_num.max(model.settings.min_version),
        plan_class: name.clone(),
        settings: model.settings,
        ..AppVersion::default()
    };
    let title = format!(
        "Publish {} with {}class {name} for {platform}",
        version.app,
        if definition.is_some() { "a new " } else { "" }
    );
    let mut scenario = definition
        .map_or_else(|| now.scenario.clone(), |edit| fixes::changed(&now.scenario, &edit));
    scenario.project.versions.as_mut()?.push(version);
    let advice = Advice::new(
        title,
        "",
        &format!("It needs a build for {}s on that platform.", group.log_name()),
    );
    Trial::new(now, scenario, Scope::Gpus(group), advice)
}

fn keep_off(now: &Side, case: &Case, failure: &Failure) -> Option<Trial> {
    let ((tag, limit), name) = (failure.limit?, &failure.plan_class);
    let class = case.spec?.class(name)?;
    let element = format!("<{0}>{limit}</{0}>", tag.name());
    let edit = match class.field(tag) {
        Some(field) => Edit::replace(field.value_at, &limit.to_string()),
        None => Edit::before(case.project.spec.as_deref()?, class.fields.last()?.at, &element),
    };
    let advice = Advice::of_failure(setting(name, tag, class.field(tag), limit), failure);
    Trial::of_edit(now, &Proposal::review("", [edit]), Some(name), advice)
}
