//! Which hosts gain or lose a class through a fix.

use std::collections::BTreeMap;

use crate::case::{Case, gallery::gallery};
use crate::findings::Proposal;
use crate::plan::{Context, Rules, ServerView};

/// A class's answer to a host that an edit changes.
pub struct Flip {
    pub host: String,
    pub class: String,
    pub before: &'static str,
    pub after: &'static str,
}

/// One word for what a class does with a host.
fn standing(rules: Option<&Rules>, view: &ServerView) -> &'static str {
    let Some(rules) = rules else { return "rejected" };
    match rules.decide(view).verdict.accepts() {
        Some(true) => rules.booking.resource().key(),
        Some(false) => "rejected",
        None => "unknown",
    }
}

#[derive(Default)]
struct Pair<'a> {
    before: Option<&'a Rules>,
    after: Option<&'a Rules>,
}

/// Who gains or loses a class: the pasted host, and the simulated ones.
pub fn flips(before: &Case, after: &Case, proposal: &Proposal) -> Vec<Flip> {
    const MOST: usize = 400;
    let mut classes = BTreeMap::<&str, Pair>::new();
    for decision in before.decisions {
        let name = proposal.name_after(&decision.rules.name);
        classes.entry(name).or_default().before = Some(decision.rules);
    }
    for decision in after.decisions {
        classes.entry(&decision.rules.name).or_default().after = Some(decision.rules);
    }
    let mut flips = Vec::new();
    let mut compare = |host: &str, view: &ServerView| {
        for (&class, pair) in &classes {
            let (before, after) = (standing(pair.before, view), standing(pair.after, view));
            if before != after && flips.len() < MOST {
                flips.push(Flip { host: host.to_owned(), class: class.to_owned(), before, after });
            }
        }
    };
    if before.has_host() {
        let view = ServerView::new(before.host, before.server, before.view.context);
        compare("this host", &view);
    }
    let no_context = Context::default();
    for simulated in gallery() {
        let view = ServerView::new(&simulated.host, before.server, &no_context);
        compare(&simulated.name, &view);
    }
    flips
}
