//! The frame of the page.

use leptos::prelude::*;

use super::builder::Builder;
use super::files::DropAnywhere;
use super::fleet::Fleet;
use super::header::Header;
use super::inputs::Inputs;
use super::reference::Reference;
use super::result::Outcome;
use super::store::{Store, Tab, use_store};
use super::{analysis, browser, navigation};

/// Mounts the page. The worker runs this too, and has no window.
pub fn main() {
    if web_sys::window().is_none() {
        return;
    }
    // A panic's own message could quote the paste.
    std::panic::set_hook(Box::new(|panic| {
        let place = panic.location().map(ToString::to_string).unwrap_or_default();
        browser::fail(&format!("a fault at {place}"));
    }));
    leptos::mount::mount_to_body(App);
}

#[component]
fn App() -> impl IntoView {
    let store = Store::new();
    provide_context(store);
    navigation::start(store);
    analysis::analyse_on_change(store);
    let showing = move || if store.tab.get() == Tab::Input { "input" } else { "output" };
    view! {
        <Header/>
        <main data-showing=showing aria-busy=move || store.is_busy().to_string()>
            <Inputs/>
            <div id="output" class="output">
                <div hidden=move || !matches!(store.tab.get(), Tab::Input | Tab::Result)><Outcome/></div>
                <Panel tab=Tab::Build><Builder/></Panel>
                <Panel tab=Tab::Fleet><Fleet/></Panel>
                <Panel tab=Tab::Reference><Reference/></Panel>
                <Footer/>
            </div>
        </main>
        <DropAnywhere/>
        <div class="notice" role="status">{store.notice}</div>
    }
}

/// Made when it is first shown, and then kept as the user left it.
#[component]
fn Panel(tab: Tab, children: ChildrenFn) -> impl IntoView {
    let store = use_store();
    let was_shown = Memo::new(move |was| was == Some(&true) || store.tab.get() == tab);
    view! {
        <div hidden=move || store.tab.get() != tab>{move || was_shown.get().then(|| children())}</div>
    }
}

#[component]
fn Footer() -> impl IntoView {
    const ABOUT: &str = concat!(
        "schedlens ",
        env!("CARGO_PKG_VERSION"),
        ". Follows BOINC servers 1.4.7, 1.6.2 and master (c5c6cb79), and clients up to 8.2.15. An independent tool, not part of BOINC. "
    );
    view! {
        <footer class="quiet">
            {ABOUT}
            <a href="schedlens.html" download="schedlens.html" hidden=browser::address().starts_with("file:")>
                "Download this page for offline use"
            </a>
        </footer>
    }
}
