//! Asks each library and application about each of a host's GPUs.

use super::assignment::{Assigner, Assignment, is_same};
use super::hardware::{Card, Hardware};
use super::lookup::{Call, Generation, LookupResult, error_name, five_arguments, two_arguments};
use super::milkyway::{self, DeviceView, Precision, Release};
use super::{AppSettings, Apps, Comparison, Lookup, apple, apple_real_flops, gromacs};
use crate::host::{Coproc, Host};

/// `host` has been through a client's grouping, so its `coprocs` and `gpus` are filled.
pub fn predict(host: &Host, settings: &AppSettings) -> Apps {
    let hardware = Hardware::of(host);
    let assigner = Assigner { host, hardware: &hardware, app_device: settings.app_device };
    let by_card = assigner.by_card();
    let calls = match &host.task {
        Some(task) => vec![assigner.for_task(task)],
        None => assigner.by_coproc(&by_card),
    };
    let apple = host.all_cards().find(|coproc| coproc.is_apple());
    let mut apps = Apps {
        comparison: compare(&assigner, &by_card, settings),
        boinc_api: look_up(five_arguments, Generation::FiveArguments, &calls, &hardware, settings),
        boinc_api_two_argument: look_up(
            two_arguments,
            Generation::First,
            &calls,
            &hardware,
            settings,
        ),
        apple_lookup: apple.map(|coproc| apple::lookup_table(coproc.name())).unwrap_or_default(),
        ..Apps::default()
    };
    for card in hardware.cards.iter().filter(|card| card.is_gpu()) {
        let judge = |release| milkyway::judge(DeviceView { release, card }, &settings.nbody);
        apps.milkyway.push(judge(Release::Nbody193));
        apps.milkyway_older.extend([Release::Nbody100, Release::Separation102].map(judge));
    }
    for release in [gromacs::Release::V5_1, gromacs::Release::Current] {
        let run = gromacs::Run { release, build: &settings.gromacs, host };
        let listed = run.list(&hardware);
        apps.gromacs_chosen
            .extend(settings.gromacs_gpu_id.map(|id| run.choose(id, &listed, &hardware)));
        apps.gromacs.extend(listed);
    }
    Apps { assumed: hardware.assumed, ..apps }
}

fn look_up(
    form: fn(Generation, &Call, &Hardware) -> Option<LookupResult>,
    oldest: Generation,
    calls: &[Call],
    hardware: &Hardware,
    settings: &AppSettings,
) -> Vec<Lookup> {
    let mut rows = Vec::new();
    for call in calls {
        for library in Generation::ALL.into_iter().filter(|&library| library >= oldest) {
            let mut row = Lookup {
                library: library.first_release().to_string(),
                chosen: settings.library.and_then(Generation::of) == Some(library),
                gpu_type: call.gpu_type.clone(),
                result: None,
                error: None,
                device: None,
                platform: None,
                position: None,
                stderr: None,
            };
            if let Some(result) = form(library, call, hardware) {
                add_result(&mut row, result, hardware);
            }
            rows.push(row);
        }
    }
    rows
}

fn add_result(row: &mut Lookup, result: LookupResult, hardware: &Hardware) {
    match result {
        LookupResult::Found { card, position } => {
            let card = &hardware.cards[card];
            row.result = Some(0);
            row.device = Some(card.label.clone());
            if hardware.is_listing {
                row.platform = Some(card.platform as i64);
                row.position = Some(position as i64);
            }
        }
        LookupResult::Failed { code, stderr } => {
            row.result = Some(code);
            row.error = error_name(code).map(str::to_owned);
            row.stderr = stderr;
        }
    }
}

/// A row for each card, and then for each coprocessor that no card accounts for.
fn compare(
    assigner: &Assigner,
    by_card: &[Option<Assignment>],
    settings: &AppSettings,
) -> Vec<Comparison> {
    let Assigner { host, hardware, .. } = *assigner;
    let newest = |call: &Call| five_arguments(Generation::RenamesApple, call, hardware);
    let run = gromacs::Run { release: gromacs::Release::Current, build: &settings.gromacs, host };
    let mut rows = Vec::new();
    for (at, (card, assignment)) in hardware.cards.iter().zip(by_card).enumerate() {
        if !card.is_scheduled() {
            continue;
        }
        let assignment = assignment.as_ref();
        let mut row = as_client_sees(&card.label, assignment.map(|assignment| assignment.seen_as));
        row.library_finds = match assignment.and_then(|assignment| newest(&assignment.call)) {
            // Stand-ins of one vendor have no order by which to tell them apart.
            Some(LookupResult::Found { card, .. }) => Some(card == at || !hardware.is_listing),
            Some(LookupResult::Failed { .. }) => Some(false),
            None => None,
        };
        add_applications(&mut row, card, run);
        rows.push(row);
    }
    for (position, coproc) in host.coprocs.iter().enumerate() {
        let is_its_card = |card: &Card| card.stands_for == Some(position) || is_same(coproc, card);
        if hardware.cards.iter().any(is_its_card) {
            continue;
        }
        let mut row = as_client_sees(coproc.name(), Some(coproc));
        if let Some(LookupResult::Failed { .. }) = newest(&assigner.without_card(coproc)) {
            row.library_finds = Some(false);
        }
        rows.push(row);
    }
    rows
}

fn as_client_sees(name: &str, coproc: Option<&Coproc>) -> Comparison {
    let gflops = |flops: f64| flops / 1e9;
    Comparison {
        device: name.to_owned(),
        client_type: coproc.map(|coproc| coproc.type_name.clone()),
        client_gflops: coproc.and_then(|coproc| coproc.peak_flops.amount()).map(gflops),
        real_gflops: coproc.and_then(apple_real_flops).map(gflops),
        library_finds: None,
        milkyway_class: None,
        milkyway_gflops: None,
        gromacs_vendor: None,
        gromacs_compatible: None,
    }
}

fn add_applications(row: &mut Comparison, card: &Card, run: gromacs::Run) {
    let view = DeviceView { release: Release::Nbody193, card };
    row.milkyway_class = view.class().map(|class| class.name().to_owned());
    row.milkyway_gflops = view.gflops(Precision::Single);
    if card.is_gpu() {
        row.gromacs_vendor = run.vendor(card).map(str::to_owned);
        row.gromacs_compatible = run.is_compatible(card);
    } else {
        // GROMACS does not list accelerators.
        row.gromacs_compatible = Some(false);
    }
}
