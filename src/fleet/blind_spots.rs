//! Where too little was seen to say that nobody loses. A gate fails on each.

use std::collections::BTreeSet;
use std::fmt;

use super::survey::Side;
use super::{Survey, Tally};
use crate::findings::Severity;
use crate::findings::allowed::LOSES;
use crate::host::Host;
use crate::words::{and_list, count};

/// Large tables and folders always hold a few damaged entries. This allows one in so many.
const ENTRIES_FOR_EACH_DAMAGED: usize = 100;

pub enum BlindSpot {
    /// A folder, file or table could not be read to its end.
    MissingHosts,
    DamagedHosts {
        damaged: usize,
        all: usize,
    },
    /// The same given files replace the differing ones of both folders.
    Configuration,
    /// A first spec switches them off, and versions that are not seen may use them.
    BuiltInClasses,
    /// These ask more than before, of a kind of host that is not simulated.
    RealHosts {
        classes: BTreeSet<String>,
    },
}

impl BlindSpot {
    pub fn all(survey: &Survey, tally: &Tally) -> Vec<Self> {
        let mut spots: Vec<_> = of_hosts(tally).into_iter().collect();
        let Some(before) = &survey.before else { return spots };
        if survey.hides_change_of_config {
            spots.push(Self::Configuration);
        }
        let [old, new] = [before, &survey.now].map(|side| &side.scenario.project);
        let is_first_spec = old.spec.is_none() && new.spec.is_some();
        let may_use_others = old.versions.is_some() && !old.shows_every_version();
        if is_first_spec && may_use_others && !survey.allowed.covers(LOSES, None) {
            spots.push(Self::BuiltInClasses);
        }
        if tally.is_simulated {
            let classes = lost_beyond_simulation(survey, before, tally);
            spots.extend((!classes.is_empty()).then_some(Self::RealHosts { classes }));
        }
        spots
    }

    pub fn lacks_hosts(&self) -> bool {
        matches!(self, Self::MissingHosts | Self::DamagedHosts { .. })
    }
}

/// What makes figures less exact, and hides no loss.
pub fn cautions(tally: &Tally) -> Vec<String> {
    let of_column = |(name, &rows): (&&str, &usize)| {
        format!("The column {name} could not be read in {}.", count(rows, "row"))
    };
    let mut cautions: Vec<_> = tally.unreadable_cells.iter().map(of_column).collect();
    if let Some(results) = &tally.results {
        if results.damaged_rows > 0 {
            cautions.push(format!(
                "{} of {} could not be read.",
                results.damaged_rows,
                count(results.rows, "result")
            ));
        }
        let unlisted =
            results.scores.iter().filter(|score| !tally.traits.contains_key(&score.host)).count();
        if 10 * unlisted > results.scores.len() {
            cautions.push("Many results are from hosts that no host table lists, so failing groups may be missed.".to_owned());
        }
    }
    cautions
}

fn of_hosts(tally: &Tally) -> Option<BlindSpot> {
    if tally.is_partial {
        return Some(BlindSpot::MissingHosts);
    }
    let damaged = tally.damaged_rows + tally.unreadable.len();
    let whole = tally.hosts().count();
    let tolerated = (whole / ENTRIES_FOR_EACH_DAMAGED).max(usize::from(whole > 1));
    (damaged > tolerated).then_some(BlindSpot::DamagedHosts { damaged, all: whole + damaged })
}

/// A host of which nothing is known may lose whatever any host may.
fn lost_beyond_simulation(survey: &Survey, before: &Side, tally: &Tally) -> BTreeSet<String> {
    let lost_in = |outcome| {
        let losses = survey.deciding(outcome).iter().filter(|change| change.shift.may_be_loss());
        losses.map(|change| change.class.clone())
    };
    let any_host = survey.examine(Host::default(), false).outcome;
    let mut classes: BTreeSet<_> = lost_in(&any_host).collect();
    for shown in tally.outcomes.keys().flat_map(lost_in) {
        classes.remove(&shown);
    }
    // Mending a class that served nobody as meant takes nothing away.
    for error in before.lint().iter().filter(|finding| finding.severity == Severity::Error) {
        classes.retain(|class| error.subject.class() != Some(class));
    }
    classes.retain(|class| !survey.allowed.covers(LOSES, Some(class)));
    classes
}

impl fmt::Display for BlindSpot {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::MissingHosts => {
                write!(out, "Hosts are missing: the data is cut off or could not be read.")
            }
            Self::DamagedHosts { damaged, all } => {
                write!(out, "{damaged} of {} could not be read.", count(*all, "host"))
            }
            Self::Configuration => write!(
                out,
                "The given configuration files apply to both sides, so the change to the folder's \
                 own is not seen. Compare without --config."
            ),
            Self::BuiltInClasses => write!(
                out,
                "The new spec switches off the built-in classes, which versions in the database may \
                 use. Give --app-versions, or accept that with --allow {LOSES}."
            ),
            Self::RealHosts { classes } => {
                let name = |class: &String| match class.as_str() {
                    "" => "a version without a class".to_owned(),
                    _ => class.clone(),
                };
                write!(
                    out,
                    "Real hosts may lose {}, though no simulated one does. \
                     Give --hosts, or accept that with --allow {LOSES}:CLASS.",
                    and_list(&classes.iter().map(name).collect::<Vec<_>>())
                )
            }
        }
    }
}
