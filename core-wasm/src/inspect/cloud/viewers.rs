//! "View as": what a load of a line would give each party at this step. Looking changes nothing.

use super::foremost;
use crate::inspect::Scene;
use crate::inspect::in_use::line_in_use;
use crate::inspect::sections::field;
use crate::integrity::word;
use crate::kernel::text::{as_text, hex};
use crate::memory::{Line, LineAddr, sideband_of, to_line};
use crate::protocol::{DataKind, Inspection, Place, Seen, ViewerView};
use crate::vm::owners::Owners;
use crate::vm::{Actor, Reached};

const MOST_DRAWN: usize = 6;

/// Nothing stands for a probe on the memory bus.
pub struct Viewer(Option<Actor>);

impl Viewer {
    /// The VMs come last, so that a new one moves no other's place.
    fn all(scene: &Scene<'_>) -> Vec<Self> {
        let vms = scene.tables().vms.values().map(|vm| Some(Actor::Vm(vm.name.clone())));
        [None, Some(Actor::Kernel), Some(Actor::Hypervisor)]
            .into_iter()
            .chain(vms)
            .map(Self)
            .collect()
    }

    pub fn numbered(scene: &Scene<'_>, index: Option<u64>) -> Self {
        let nth =
            |index: u64| Self::all(scene).into_iter().nth((index % (1 << VIEWER_BITS)) as usize);
        index.and_then(nth).unwrap_or(Self(None))
    }

    pub fn name(&self) -> &str {
        self.0.as_ref().map_or("bus probe", Actor::word)
    }

    /// How this viewer would reach a physical line, if it does and access control lets it.
    fn reach(&self, scene: &Scene<'_>, line: LineAddr) -> Option<Reached> {
        let reached = match self.0.as_ref()? {
            Actor::Vm(name) => {
                let mut owners = scene.tables().holding(line.0..line.0 + 1);
                owners.find(|entry| entry.vm == *name)?.reach(line.0)
            }
            host => scene.tables().resolve(host, line).ok()?,
        };
        let admits = |owners: Owners| {
            let entry = owners.entry(
                scene.tables(),
                scene.device(),
                scene.moment,
                line.0 / owners.page_lines,
            );
            owners.judge(entry, reached, false).is_ok()
        };
        scene.world.machine.owners.is_none_or(admits).then_some(reached)
    }

    fn bytes(&self, scene: &Scene<'_>, line: LineAddr) -> Option<Line> {
        let (device, moment) = (scene.device(), scene.moment);
        let aliased = device.aliases.at(moment).iter().find(|alias| alias.0 == line.0);
        let cells = aliased.map_or(line, |alias| LineAddr(alias.1)).block();
        let stored = device.store.at(moment, cells).0;
        if self.0.is_none() {
            return Some(stored);
        }
        let alias = self.reach(scene, line)?.line;
        let cached = scene.data_caches().iter().find_map(|cache| {
            let then = cache.at(moment);
            Some(to_line(then.bytes(then.find(alias.0)?.0)))
        });
        let queued = device.queue.at(moment).iter().rfind(|pending| pending.block == cells);
        let (stored, (block, position)) =
            (queued.map_or(stored, |pending| pending.bytes), sideband_of(cells));
        let word = queued
            .and_then(|pending| pending.sideband)
            .unwrap_or_else(|| word(&device.store.at(moment, block).0, position));
        cached.or_else(|| {
            scene.tme().map_or(Some(stored), |tme| tme.table.at(moment).opened(alias, stored, word))
        })
    }

    pub fn sees(&self, scene: &Scene<'_>, line: LineAddr) -> Option<Seen> {
        let bytes = self.bytes(scene, line)?;
        let (value, plain) = match as_text(&bytes) {
            _ if !scene.world.is_real() => (String::new(), !scene.design().encrypts()),
            Some("") => ("zeros".into(), true),
            Some(text) => (text.into(), true),
            None => (hex(&bytes[..4]), false),
        };
        Some(Seen { value, data: if plain { DataKind::Plaintext } else { DataKind::Ciphertext } })
    }
}

/// A viewer's place also holds the line that the user chose, above these bits, so that to pick a
/// viewer is not to lose the line.
const VIEWER_BITS: u32 = 20;
const MOST_LINES: u64 = 1 << 32;

pub fn chosen_line(index: u64) -> Option<LineAddr> {
    (index >> VIEWER_BITS).checked_sub(1).map(LineAddr)
}

pub fn views(
    scene: &Scene<'_>,
    line: LineAddr,
    is_chosen: bool,
    chosen: &Viewer,
) -> Vec<ViewerView> {
    let kept = if is_chosen && line.0 < MOST_LINES { (line.0 + 1) << VIEWER_BITS } else { 0 };
    let view = |(viewer, index): (Viewer, u64)| ViewerView {
        place: Place::at("viewer", kept | index),
        name: viewer.name().into(),
        key_id: viewer
            .reach(scene, line)
            .filter(|_| scene.has_key_ids())
            .map(|reached| reached.line.key_id()),
        seen: viewer.sees(scene, line),
        chosen: viewer.0 == chosen.0,
    };
    let all: Vec<ViewerView> = Viewer::all(scene).into_iter().zip(0..).map(view).collect();
    let mut views = foremost(all, MOST_DRAWN, |view| (!view.chosen, view.seen.is_none()));
    // From the VMs outwards to the bus.
    views.rotate_left(3);
    let vms = views.len() - 3;
    views[vms..].reverse();
    views
}

pub(super) fn inspect(scene: &Scene<'_>, index: Option<u64>) -> Inspection {
    let chosen = index.and_then(chosen_line).filter(|line| line.0 < scene.layout().program_lines());
    let line = chosen.or_else(|| line_in_use(scene)).unwrap_or(LineAddr(0));
    let viewer = Viewer::numbered(scene, index);
    let summary = match &viewer.0 {
        _ if index.is_none() => "Choose a viewer to see all of memory as it would read it.",
        None => "A probe on the bus gets the bytes that memory holds, and has no key.",
        Some(Actor::Vm(_)) => {
            "A VM reaches only its own pages, each with the KeyID in its page table."
        }
        Some(Actor::Hypervisor) if scene.design().access.is_confidential() => {
            "The hypervisor cannot use a VM's private key, only its own."
        }
        Some(Actor::Hypervisor) => {
            "The hypervisor can use any KeyID, so it reads every VM's pages."
        }
        Some(_) => "The kernel's direct map reaches every page, but always with KeyID 0.",
    };
    let mut inspection = Inspection::new(format!("View as {}", viewer.name()), summary);
    let heading = format!("At line {line} it gets");
    let decodable = scene.world.is_real() && scene.map().is_none();
    match viewer.bytes(scene, line).filter(|_| decodable) {
        Some(bytes) if as_text(&bytes).is_some() => inspection.plaintext(&heading, &bytes),
        Some(bytes) => inspection.bytes(&heading, &bytes, DataKind::Ciphertext, None),
        None if decodable => inspection.fields(&heading, [field("A fault", "no access")]),
        None => {}
    }
    inspection
}
