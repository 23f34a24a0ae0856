//! What limits a run, read off its metrics.

use crate::kernel::Time;
use crate::kernel::text::capitalised;
use crate::machine::RESOURCES;
use crate::memory::hierarchy::MISS_PARTS;
use crate::protocol::{Bottleneck, MetricValues};

/// Queues grow steeply at a resource that is busier than this.
const SATURATED: f64 = 0.6;

fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

/// The busiest resource if it is saturated, or else the latency that the program waits for.
pub fn bottleneck(metrics: &MetricValues) -> Option<Bottleneck> {
    let of = |key: String| metrics.get(&key).copied();
    let shares = RESOURCES.iter().filter_map(|r| Some((r, of(format!("utilisation.{}", r.name))?)));
    // A full memory fills the slots for misses too, so they are the cause only if nothing else is.
    let rank =
        |(name, share): (&str, f64)| if name == "misses" { share.min(SATURATED) } else { share };
    let (busiest, share) =
        shares.max_by(|a, b| rank((a.0.name, a.1)).total_cmp(&rank((b.0.name, b.1))))?;
    if share >= SATURATED {
        let text = format!("{} are busy for {} of the time.", busiest.noun, percent(share));
        return Some(Bottleneck { name: busiest.name, text: capitalised(&text) });
    }
    let waited = |key: &str| Some(Time((metrics.get(key)? * 1e3) as u64));
    let text = match (waited("io.mean_response_ns"), waited("cache.mean_miss_ns")) {
        (Some(response), _) => format!("A disk request takes {response}"),
        (None, miss) => {
            let parts = MISS_PARTS.iter().filter_map(|(name, label, ..)| {
                Some((waited(&format!("cache.mean_miss_ns.{name}"))?, label.to_lowercase()))
            });
            let (time, longest) = parts.max()?;
            format!("A miss takes {}, and its longest part is {longest}, at {time}", miss?)
        }
    };
    let text = format!(
        "Latency. {text}. Nothing is saturated: the busiest are {}, at {}.",
        busiest.noun,
        percent(share)
    );
    Some(Bottleneck { name: "latency", text })
}
