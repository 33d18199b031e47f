//! Which devices count.

use crate::host::{ClientOptions, Coproc, Fact, Gpu, Group, Use};

/// The client's table has eight slots, and the CPU takes one.
pub const MOST_COPROCS: usize = 7;

/// Compared field by field, and greater is better. Without CUDA or CAL, a weak GPU with more memory
/// beats a fast one.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Merit {
    /// The compute capability or OpenCL version. Any GPU with CUDA or CAL is above all without.
    generation: f64,
    cuda_version: f64,
    memory: f64,
    flops: f64,
}

fn merit(card: &Coproc) -> Merit {
    const NATIVE: f64 = 1e6;
    let number = |fact: &Fact<i64>| fact.value().unwrap_or_default() as f64;
    let has_cuda = card.cuda.present.is_true();
    let generation = if has_cuda {
        NATIVE + number(&card.cuda.major) * 100.0 + number(&card.cuda.minor)
    } else if card.cal.present.is_true() {
        NATIVE
    } else {
        card.opencl.version().value().unwrap_or_default()
    };
    Merit {
        generation,
        cuda_version: if has_cuda { number(&card.cuda.version) } else { 0.0 },
        memory: card.available_ram.amount().unwrap_or_default(),
        flops: card.peak_flops.amount().unwrap_or_default(),
    }
}

impl Merit {
    fn is_on_a_par_with(self, best: Self) -> bool {
        self.generation == best.generation
            && self.cuda_version == best.cuda_version
            && (0.7 * best.memory..=1.4 * best.memory).contains(&self.memory)
    }
}

/// The earlier device wins a tie.
pub fn best<'a>(gpus: impl Iterator<Item = &'a Gpu>) -> Option<&'a Gpu> {
    gpus.reduce(|best, gpu| {
        let (ours, theirs) = (merit(&gpu.card), merit(&best.card));
        if ours > theirs || ours == theirs && gpu.number < best.number { gpu } else { best }
    })
}

/// Decides for each device that no log has already decided.
pub fn select(gpus: &mut [Gpu], options: &ClientOptions) {
    let is_ignored = |gpu: &Gpu| options.leaves_out(gpu.card.group, gpu.number);
    let best_of =
        |group| best(gpus.iter().filter(|gpu| gpu.card.group == group && !is_ignored(gpu)));
    let bests: Vec<_> = Group::NAMED.into_iter().filter_map(best_of).collect();
    let mut room = MOST_COPROCS - bests.len();
    let mut states = Vec::new();
    for gpu in &*gpus {
        let counts = if is_ignored(gpu) {
            false
        } else if let Some(best) = bests.iter().find(|best| best.card.group == gpu.card.group) {
            options.uses_all_gpus || merit(&gpu.card).is_on_a_par_with(merit(&best.card))
        } else if room > 0 {
            room -= 1;
            true
        } else {
            false
        };
        states.push(if counts { Use::Used } else { Use::Unused });
    }
    for (gpu, state) in gpus.iter_mut().zip(states) {
        if gpu.state == Use::Undecided {
            gpu.state = state;
        }
    }
}
