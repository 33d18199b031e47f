//! The Apple guide and every finding, searchable.

use leptos::prelude::*;

use super::blocks::Blocks;
use super::controls::{Fold, TextField};
use crate::workbench::guide::{self, Article};

#[component]
pub fn Reference() -> impl IntoView {
    let search = RwSignal::new(String::new());
    view! {
        <section class="stack">
            <h2 class="page-title">"Reference"</h2>
            <TextField label="Search" placeholder="a tag, a code or any words" on_input=Callback::new(move |typed| search.set(typed))/>
            <Articles title="Apple GPUs in BOINC" articles=guide::apple() search/>
            <Articles title="Findings, causes before effects" articles=guide::findings() search/>
        </section>
    }
}

#[component]
fn Articles(
    title: &'static str,
    articles: Vec<Article>,
    search: RwSignal<String>,
) -> impl IntoView {
    let all = articles.clone();
    let found = Memo::new(move |_| {
        search.with(|search| all.iter().map(|article| article.matches(search)).collect::<Vec<_>>())
    });
    let entry = |(index, Article { code, title, blocks }): (usize, Article)| {
        let title = code.map_or(title.clone(), |code| format!("{code}: {title}"));
        view! {
            <div class="section" hidden=move || !found.with(|found| found[index])>
                <Fold title><Blocks blocks/></Fold>
            </div>
        }
    };
    view! {
        <section class="articles">
            <h3>{title}</h3>
            <p class="quiet" hidden=move || found.get().contains(&true)>"Nothing here has those words."</p>
            {articles.into_iter().enumerate().map(entry).collect_view()}
        </section>
    }
}
