//! Asks each library and application about each of a host's GPUs.

use super::assignment::{Assigner, Assignment, is_same};
use super::hardware::{Card, Hardware};
use super::lookup::{Call, Generation, LookupResult, error_name, five_arguments, two_arguments};
use super::milkyway::{self, DeviceView, Precision, Release};
use super::{AppSettings, Apps, Comparison, Lookup, apple, apple_real_flops, gromacs};
use crate::host::{Coproc, DeviceKind, Host};

/// `host` has been through a client's grouping, so its `coprocs` and `gpus` are filled.
pub fn predict(host: &Host, settings: &AppSettings) -> Apps {
    let hardware = Hardware::of(host);
    let assigner = Assigner { host, hardware: &hardware, app_device: settings.app_device };
    let by_card = assigner.by_card();
    let calls = match &host.task {
        Some(task) => vec![assigner.for_task(task)],
        None => assigner.by_coproc(&by_card),
    };
    let apple = host
        .coprocs
        .iter()
        .chain(host.gpus.iter().map(|gpu| &gpu.card))
        .find(|coproc| coproc.is_apple());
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
            let (result, found, stderr) = match form(library, call, hardware) {
                Some(LookupResult::Found { card, position }) => {
                    (Some(0), hardware.cards.get(card).zip(Some(position)), None)
                }
                Some(LookupResult::Failed { code, stderr }) => (Some(code), None, stderr),
                None => (None, None, None),
            };
            let placed = found.filter(|_| hardware.is_listing);
            rows.push(Lookup {
                library: library.first_release().to_string(),
                chosen: settings.library.and_then(Generation::of) == Some(library),
                gpu_type: call.gpu_type.clone(),
                result,
                error: result.and_then(error_name).map(str::to_owned),
                device: found.map(|(card, _)| card.label.clone()),
                platform: placed.map(|(card, _)| card.platform as i64),
                position: placed.map(|(_, position)| position as i64),
                stderr,
            });
        }
    }
    rows
}

fn compare(
    assigner: &Assigner,
    by_card: &[Option<Assignment>],
    settings: &AppSettings,
) -> Vec<Comparison> {
    let Assigner { host, hardware, .. } = *assigner;
    let newest = |call: &Call| five_arguments(Generation::RenamesApple, call, hardware);
    let run = gromacs::Run { release: gromacs::Release::Current, build: &settings.gromacs, host };
    let row = |name: &str, seen_as: Option<&Coproc>, card: Option<&Card>, library_finds| {
        let view = card.map(|card| DeviceView { release: Release::Nbody193, card });
        // GROMACS does not list accelerators.
        let listed = card.filter(|card| card.is_gpu());
        Comparison {
            device: name.to_owned(),
            client_type: seen_as.map(|coproc| coproc.type_name.clone()),
            client_gflops: seen_as
                .and_then(|coproc| coproc.peak_flops.amount())
                .map(|flops| flops / 1e9),
            library_finds,
            milkyway_class: view.and_then(DeviceView::class).map(|class| class.name().to_owned()),
            milkyway_gflops: view.and_then(|view| view.gflops(Precision::Single)),
            gromacs_vendor: listed.and_then(|card| run.vendor(card)).map(str::to_owned),
            gromacs_compatible: card
                .and_then(|card| if card.is_gpu() { run.is_compatible(card) } else { Some(false) }),
            real_gflops: seen_as.and_then(apple_real_flops).map(|flops| flops / 1e9),
        }
    };
    let mut rows = Vec::new();
    for (at, (card, assignment)) in hardware.cards.iter().zip(by_card).enumerate() {
        if matches!(card.device.kind, DeviceKind::Gpu | DeviceKind::Accelerator) {
            let outcome = assignment.as_ref().and_then(|assignment| newest(&assignment.call));
            // Stand-ins of one vendor have no order by which to tell them apart.
            let finds = outcome.map(|outcome| match outcome {
                LookupResult::Found { card, .. } => card == at || !hardware.is_listing,
                LookupResult::Failed { .. } => false,
            });
            rows.push(row(
                &card.label,
                assignment.as_ref().map(|assignment| assignment.seen_as),
                Some(card),
                finds,
            ));
        }
    }
    for (position, coproc) in host.coprocs.iter().enumerate() {
        if !hardware
            .cards
            .iter()
            .any(|card| card.stands_for == Some(position) || is_same(coproc, card))
        {
            let outcome = newest(&assigner.without_card(coproc));
            let finds = matches!(outcome, Some(LookupResult::Failed { .. })).then_some(false);
            rows.push(row(coproc.name(), Some(coproc), None, finds));
        }
    }
    rows
}
