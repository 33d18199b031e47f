//! Which hosts gain or lose a class through a fix.

use crate::case::{Case, gallery::gallery};
use crate::findings::Proposal;
use crate::host::Host;
use crate::plan::{Context, Rules, Server, ServerView};

/// A class's answer to a host that an edit changes.
pub struct Flip {
    pub host: String,
    pub class: String,
    pub before: &'static str,
    pub after: &'static str,
}

/// One word for what a class does with a host.
fn standing(rules: Option<&Rules>, view: &ServerView) -> &'static str {
    match rules.map(|rules| (rules.decide(view).verdict.accepts(), rules.booking.resource())) {
        Some((Some(true), resource)) => resource.key(),
        Some((None, _)) => "unknown",
        _ => "rejected",
    }
}

/// Who gains or loses a class: the pasted host, and the simulated ones.
pub fn flips(before: &Case, after: &Case, proposal: &Proposal) -> Vec<Flip> {
    const MOST: usize = 400;
    let renamed = |name: &'_ str| {
        proposal.rename.iter().find(|(old, _)| old == name).map_or(name, |(_, new)| new).to_owned()
    };
    let mut pairs = std::collections::BTreeMap::<String, [Option<&Rules>; 2]>::new();
    for decision in before.decisions {
        pairs.entry(renamed(&decision.rules.name)).or_default()[0] = Some(decision.rules);
    }
    for decision in after.decisions {
        pairs.entry(decision.rules.name.clone()).or_default()[1] = Some(decision.rules);
    }
    let context = Context::default();
    let own = before.has_host().then_some(("this host", before.host, before.view.context));
    let hosts = own.into_iter().chain(
        gallery().iter().map(|simulated| (simulated.name.as_str(), &simulated.host, &context)),
    );
    let on_host =
        |(name, host, context): (&str, &Host, &Context), server: Server, flips: &mut Vec<Flip>| {
            let view = ServerView::new(host, server, context);
            for (class, pair) in &pairs {
                let [before, after] = pair.map(|rules| standing(rules, &view));
                if before != after && flips.len() < MOST {
                    flips.push(Flip { host: name.to_owned(), class: class.clone(), before, after });
                }
            }
        };
    let mut flips = Vec::new();
    hosts.for_each(|host| on_host(host, before.server, &mut flips));
    flips
}
