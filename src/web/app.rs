//! The frame of the page: header, panels and footer.

use gloo::storage::{LocalStorage, Storage};
use leptos::prelude::*;

use super::store::{Store, Tab};
use super::ui::{self, button, leaf, live, node, nothing};
use super::{boxes, browser, builder, findings, fleet, result, share};

const THEME_KEY: &str = "schedlens.theme";

/// Mounts the page. The worker runs this too, and has no window.
pub fn main() {
    if web_sys::window().is_none() {
        return;
    }
    // A panic's own message could quote the paste.
    std::panic::set_hook(Box::new(|panic| {
        browser::fail(&format!(
            "a fault at {}",
            panic.location().map(ToString::to_string).unwrap_or_default()
        ))
    }));
    leptos::mount::mount_to_body(app);
}

fn app() -> AnyView {
    let store = Store::new();
    store.analyse_on_change();
    share::open_links(store);
    let panel = move |tabs: &'static [Tab], content: AnyView| {
        view! { <div hidden=move || !tabs.contains(&store.tab.get())>{content}</div> }.into_any()
    };
    let panels = [
        panel(&[Tab::Input, Tab::Result], result::view(store)),
        panel(&[Tab::Build], builder::view(store)),
        panel(&[Tab::Fleet], fleet::view(store)),
        panel(&[Tab::Reference], findings::reference()),
    ];
    let showing = move || if store.tab.get() == Tab::Input { "input" } else { "output" };
    let main = view! { <main data-showing=showing>{boxes::view(store)}{node("div", "output", panels)}</main> };
    let notice = view! { <div class="notice" role="status">{store.notice}</div> };
    node("div", "app", [header(store), main.into_any(), footer(), notice.into_any()])
}

fn header(store: Store) -> AnyView {
    let tab = move |(tab, label): (Tab, &'static str)| {
        let class = move || match (tab, store.tab.get()) {
            (Tab::Input, _) => "narrow-only",
            // On a wide screen the boxes stand beside the result.
            (Tab::Result, Tab::Input) => "wide-current",
            _ => "",
        };
        let current = move || (store.tab.get() == tab).then_some("page");
        view! { <button type="button" class=class aria-current=current on:click=move |_| store.tab.set(tab)>{label}</button> }.into_any()
    };
    let tabs = [
        (Tab::Input, "Input"),
        (Tab::Result, "Result"),
        (Tab::Build, "Build a class"),
        (Tab::Fleet, "Fleet"),
        (Tab::Reference, "Reference"),
    ];
    let undo = view! { <button type="button" disabled=move || store.history.with(Vec::is_empty) on:click=move |_| store.undo()>"Undo"</button> };
    let clear = button("Clear", "", move || {
        store.replace_all(Default::default(), Default::default());
        store.tab.set(Tab::Input);
        let _ = window().history().map(|history| {
            history.replace_state_with_url(
                &wasm_bindgen::JsValue::NULL,
                "",
                Some(&browser::address()),
            )
        });
    });
    let title = node(
        "div",
        "title",
        [leaf("h1", "", "schedlens"), leaf("span", "quiet", "Nothing leaves this page")],
    );
    node(
        "header",
        "",
        [
            title,
            node("nav", "", tabs.map(tab)),
            node("div", "actions", [share::view(store), undo.into_any(), clear, theme()]),
        ],
    )
}

fn theme() -> AnyView {
    let theme = RwSignal::new(
        document()
            .document_element()
            .and_then(|root| root.get_attribute("data-theme"))
            .unwrap_or("system".to_owned()),
    );
    let choices = [("system", "System"), ("light", "Light"), ("dark", "Dark")]
        .map(|(value, label)| (value.to_owned(), label.to_owned()));
    ui::select("Theme", choices.to_vec(), theme.into(), move |choice| {
        let _ = document().document_element().map(|root| root.set_attribute("data-theme", &choice));
        // gloo throws where storage is switched off.
        if window().local_storage().is_ok_and(|storage| storage.is_some()) {
            let _ = LocalStorage::raw().set_item(THEME_KEY, &format!("\"{choice}\""));
        }
        theme.set(choice);
    })
}

fn footer() -> AnyView {
    let about = concat!(
        "schedlens ",
        env!("CARGO_PKG_VERSION"),
        ". Follows BOINC servers 1.4.7, 1.6.2 and master (c5c6cb79), and clients up to 8.2.15. An independent tool, not part of BOINC. "
    );
    let download = live(|| {
        match browser::address().starts_with("file:") {
        true => nothing(),
        false => view! { <a href="schedlens.html" download="schedlens.html">"Download this page for offline use"</a> }.into_any(),
    }
    });
    node("footer", "quiet", [ui::text(about), download])
}
