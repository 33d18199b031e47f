//! Writes a spec from an application's needs.

use std::sync::Arc;

use leptos::prelude::*;

use super::store::{Slot, Store, Tab};
use super::ui::{self, button, checkbox, leaf, live, node};
use super::{browser, matrix, what_if};
use crate::fixes::builder::{Needs, build};
use crate::host::Group;

pub fn view(store: Store) -> AnyView {
    let is_shown =
        Memo::new(move |was_shown| was_shown == Some(&true) || store.tab.get() == Tab::Build);
    live(move || if is_shown.get() { form(store) } else { ui::nothing() })
}

fn form(store: Store) -> AnyView {
    let needs = RwSignal::new(Needs { groups: vec![Group::AppleGpu], ..Needs::default() });
    let server = Memo::new(move |_| store.server());
    let built = Memo::new(move |_| needs.with(|needs| build(needs, server.get())));
    let spec = move || built.with(|built| built.spec.clone().into_bytes());
    let vendor = move |group: Group| {
        checkbox(
            group.vendor(),
            Signal::derive(move || needs.with(|needs| needs.groups.contains(&group))),
            move |is_on| {
                needs.update(|needs| {
                    if is_on {
                        needs.groups.push(group)
                    } else {
                        needs.groups.retain(|&other| other != group)
                    }
                });
            },
        )
    };
    let switch = move |label: &str, field: fn(&mut Needs) -> &mut bool| {
        checkbox(label, Signal::derive(move || *field(&mut needs.get())), move |is_on| {
            needs.update(|needs| *field(needs) = is_on)
        })
    };
    let interfaces = ["OpenCL", "Metal"].map(|name| (name.to_owned(), name.to_owned())).to_vec();
    let interface =
        Signal::derive(move || if needs.get().uses_metal { "Metal" } else { "OpenCL" }.to_owned());
    let memory = view! {
        <input type="number" min="0" step="256" placeholder="none" on:input=move |event| needs.update(|needs| needs.memory_mb = event_target_value(&event).parse().unwrap_or(0))/>
    };
    let fields = [
        ui::select("Interface", interfaces, interface, move |name| {
            needs.update(|needs| needs.uses_metal = name == "Metal")
        }),
        node("label", "field", [leaf("span", "", "GPU memory, MB"), memory.into_any()]),
        what_if::server(store),
    ];
    let columns = Memo::new(move |_| Arc::new(matrix::simulated(Some(spec()), None, server.get())));
    let has_classes = Memo::new(move |_| !spec().is_empty());
    let outcome = live(move || {
        if !has_classes.get() {
            return leaf("p", "", "No class can meet these needs. Choose a vendor, or relax them.");
        }
        let try_it = button("Put it in the spec box", "primary", move || {
            store.put(Slot::Spec, untrack(spec));
            store.tab.set(Tab::Result);
        });
        let actions = node(
            "div",
            "actions",
            [
                try_it,
                button("Download", "", move || {
                    browser::download("plan_class_spec.xml", &untrack(spec))
                }),
            ],
        );
        let naming = leaf(
            "p",
            "quiet",
            "Publish each app version under its class's name. A spec file replaces all built-in classes, so add any others that you use.",
        );
        let table = matrix::table(store, "built", columns, Signal::stored(None));
        node(
            "div",
            "stack",
            [
                live(move || ui::code(&built.get().spec)),
                actions,
                naming,
                leaf("h3", "", "Who is eligible"),
                table,
            ],
        )
    });
    node(
        "section",
        "stack",
        [
            leaf("h2", "", "Build a class"),
            node(
                "fieldset",
                "actions",
                std::iter::once(leaf("legend", "", "The app runs on"))
                    .chain(Group::NAMED.map(vendor)),
            ),
            node("div", "actions", fields),
            node(
                "div",
                "actions",
                [
                    switch("It needs double precision", |needs| &mut needs.needs_doubles),
                    switch(
                        "Also serve Macs whose GPU cannot be reserved, as a CPU task",
                        |needs| &mut needs.includes_old_macs,
                    ),
                ],
            ),
            live(move || {
                node(
                    "div",
                    "",
                    built.get().remarks.into_iter().map(|remark| leaf("p", "remark", remark)),
                )
            }),
            outcome,
        ],
    )
}
