//! Writes classes from an application's needs, and adds them to the spec.

use std::sync::Arc;

use leptos::prelude::*;

use super::blocks::{Blocks, Code, Remarks};
use super::controls::{Checkbox, Choice, Select, TextField};
use super::result::{MatrixView, ServerChoice};
use super::store::{Tab, use_store};
use super::{browser, navigation};
use crate::builder::{Built, Interface, Needs, build};
use crate::case::Project;
use crate::host::Group;
use crate::report::blocks::Block;
use crate::workbench::matrix::Matrix;
use crate::workbench::{Desk, Role};

const INTERFACES: [(&str, &[Interface]); 5] = [
    ("OpenCL", &[Interface::OpenCl]),
    ("Metal", &[Interface::Metal]),
    ("CUDA", &[Interface::Cuda]),
    ("Metal, and else OpenCL", &[Interface::Metal, Interface::OpenCl]),
    ("OpenCL, and else Metal", &[Interface::OpenCl, Interface::Metal]),
];

#[component]
pub fn Builder() -> impl IntoView {
    let store = use_store();
    let needs = RwSignal::new(Needs {
        groups: vec![Group::AppleGpu],
        interfaces: vec![Interface::OpenCl],
        ..Needs::default()
    });
    let server = Memo::new(move |_| store.server());
    let built = Memo::new(move |_| {
        // The spec in force may also lie inside a paste.
        let mut input = store.desk.with(Desk::project_input).server(server.get());
        input.files.spec = input.files.spec.or_else(|| store.computed()?.spec.clone());
        let read = input.read_any().map(|(scenario, _)| scenario.project);
        let project = read.unwrap_or(Project { server: server.get(), ..Project::default() });
        needs.with(|needs| build(needs, &project))
    });
    let remarks = Signal::derive(move || {
        built.get().remarks.into_iter().map(str::to_owned).collect::<Vec<_>>()
    });
    let matrix = Signal::derive(move || {
        Arc::new(Matrix::of_spec(built.get().spec().as_bytes(), server.get()))
    });
    let publishing = Signal::derive(move || built.with(publishing));
    let is_empty = move || built.with(|built| built.classes.is_empty());
    view! {
        <section class="stack">
            <h2 class="page-title">"Build a class"</h2>
            <Form needs/>
            <div role="alert"><Remarks texts=Signal::derive(move || built.get().problems)/></div>
            <div><Remarks texts=remarks/></div>
            <p hidden=move || !is_empty() || !built.get().problems.is_empty()>"No class can meet these needs. Choose a vendor, or relax them."</p>
            <div class="stack" hidden=is_empty>
                {move || view! { <Code text=built.get().spec()/> }}
                <AddToSpec built/>
                <section>
                    <h3>"To publish it"</h3>
                    {move || view! { <Blocks blocks=publishing.get()/> }}
                </section>
                <MatrixView id="built" trace_id="built-trace" title="Who is eligible" matrix/>
            </div>
        </section>
    }
}

fn publishing(built: &Built) -> Vec<Block> {
    let mut blocks = Vec::new();
    for target in built.targets() {
        blocks.push(Block::Paragraph(format!("{}/version.xml", target.folder)));
        blocks.push(Block::Code(target.version_file()));
    }
    let steps = built.steps(false).into_iter().zip(1..);
    blocks.extend(steps.map(|(step, number)| Block::Paragraph(format!("{number}. {step}"))));
    blocks
}

#[component]
fn Form(needs: RwSignal<Needs>) -> impl IntoView {
    let text = |field: fn(&mut Needs) -> &mut String| {
        Callback::new(move |typed| needs.update(|needs| *field(needs) = typed))
    };
    let vendor = |group: Group| {
        let on_change = Callback::new(move |is_on| {
            needs.update(|needs| {
                if is_on {
                    needs.groups.push(group)
                } else {
                    needs.groups.retain(|&other| other != group)
                }
            });
        });
        view! { <Checkbox label=group.vendor().to_owned() is_on=Signal::derive(move || needs.get().groups.contains(&group)) on_change/> }
    };
    let interface = Signal::derive(move || {
        INTERFACES
            .iter()
            .find(|(_, own)| *own == needs.get().interfaces)
            .map(|(name, _)| (*name).to_owned())
            .unwrap_or_default()
    });
    let on_interface = Callback::new(move |chosen: String| {
        let interfaces =
            INTERFACES.iter().find(|(name, _)| *name == chosen).map(|(_, own)| own.to_vec());
        needs.update(|needs| needs.interfaces = interfaces.unwrap_or_default());
    });
    view! {
        <div class="card stack">
            <fieldset><legend>"The app runs on"</legend>{Group::NAMED.into_iter().map(vendor).collect_view()}</fieldset>
            <div class="form-grid">
                <Select label="Interface" choices=INTERFACES.map(|(name, _)| Choice::plain(name)).to_vec() current=interface on_change=on_interface/>
                <TextField label="GPU memory, MB" placeholder="no limit" on_input=text(|needs| &mut needs.memory_mb)/>
                <TextField label="Share of work on the CPU (cpu_frac)" placeholder="0.1" on_input=text(|needs| &mut needs.cpu_fraction)/>
                <TextField label="App's name" placeholder="sieve" on_input=text(|needs| &mut needs.app)/>
                <TextField label="Class's own name" placeholder="none" on_input=text(|needs| &mut needs.name)/>
                <ServerChoice/>
            </div>
            <div>
                <Checkbox label="It runs in Docker, as a BUDA variant".to_owned() is_on=Signal::derive(move || needs.get().is_in_docker)
                    on_change=Callback::new(move |is_on| needs.update(|needs| needs.is_in_docker = is_on))/>
                <Checkbox label="It needs double precision".to_owned() is_on=Signal::derive(move || needs.get().needs_doubles)
                    on_change=Callback::new(move |is_on| needs.update(|needs| needs.needs_doubles = is_on))/>
                <Checkbox label="Also serve Macs whose GPU cannot be reserved, as a CPU task".to_owned()
                    is_on=Signal::derive(move || needs.get().includes_old_macs)
                    on_change=Callback::new(move |is_on| needs.update(|needs| needs.includes_old_macs = is_on))/>
            </div>
        </div>
    }
}

#[component]
fn AddToSpec(built: Memo<Built>) -> impl IntoView {
    let store = use_store();
    // The spec in force may also lie inside a paste.
    let spec = move || {
        let own = store.desk.with(|desk| desk.in_force(Role::Spec).map(|spec| spec.bytes.to_vec()));
        own.or_else(|| store.computed()?.spec.clone())
            .filter(|bytes| !bytes.trim_ascii().is_empty())
    };
    let joined = Memo::new(move |_| match spec() {
        Some(spec) => built.get().added_to(&spec, store.server()),
        None => Ok(built.get().spec().into_bytes()),
    });
    let add = move |_| {
        let Ok(bytes) = joined.get() else { return };
        let notice = "Added to the spec. Download saves the file.";
        store.change(|desk| desk.add_classes(bytes).telling(notice));
        navigation::go_to(store, Tab::Result);
        browser::focus_soon("verdict");
    };
    let note = move || match joined.get() {
        Err(problem) => problem,
        Ok(_) if spec().is_none() => {
            "A spec replaces all built-in classes, so add any others that you use.".to_owned()
        }
        Ok(_) => "The rest of your spec stays as it is.".to_owned(),
    };
    view! {
        <div class="actions">
            <button type="button" class="primary" disabled=move || joined.with(Result::is_err) on:click=add>"Add to the spec"</button>
            <span class=move || if joined.with(Result::is_err) { "problem" } else { "quiet" }>{note}</span>
        </div>
    }
}
