//! The supply: it runs a scheme's stages, and charges a drain to the battery.

use super::in_place::listed_lines;
use super::meter::Meter;
use super::settings::{BATTERY, ORDER, RECOVERY, REMANENCE};
use super::stages::{CheckShutdown, FlushMetadata, SaveGuest};
use super::{
    Context, Figures, Order, Persistent, Ports, RecoverTo, Saves, Scheme, Shutdown, Stage, Staged,
    Stages, Status, captions, chosen,
};
use crate::crypto::{Authenticator, Keys, PadCipher};
use crate::kernel::{Failure, Fingerprint, Kernel, Moment, Time, Tracked};
use crate::memory::{Block, Hierarchy, LineAddr, Port, Region};
use crate::protocol::{EventKind, Field, PowerPhase as Phase, Violation};
use crate::scenario::Settings;
use std::collections::VecDeque;

pub enum Step {
    At(Time),
    Done,
    /// Recovery found that what was saved cannot be trusted.
    Failed(Violation),
}

#[derive(Clone)]
pub struct Power {
    pub scheme: &'static Scheme,
    pub phase: Tracked<Phase>,
    /// In joules: what it can hold, and what it held at the latest cut.
    capacity: f64,
    pub battery: f64,
    /// The latest drain stopped for lack of energy.
    pub went_flat: Tracked<bool>,
    /// The dirty data lines that the latest full drain had to save.
    pub dirty_lines: Tracked<u64>,
    order: Order,
    recover_to: RecoverTo,
    remanence: Time,
    keys: Keys,
    persistent: Persistent,
    stages: VecDeque<Box<dyn Stage>>,
    pub(super) drain: Meter,
    pub(super) recovery: Meter,
    /// When unpowered DRAM loses its bytes.
    fades_at: Option<Time>,
}

impl Power {
    pub fn new(settings: &Settings, keys: Keys) -> Self {
        Self {
            scheme: chosen(settings),
            phase: Tracked::default(),
            capacity: settings.quantity(&BATTERY),
            battery: settings.quantity(&BATTERY),
            went_flat: Tracked::default(),
            dirty_lines: Tracked::default(),
            order: settings.pick(&ORDER),
            recover_to: settings.pick(&RECOVERY),
            remanence: settings.time(&REMANENCE),
            keys,
            // The memory's own key: the pad domains keep the pads apart.
            persistent: Persistent {
                status: Tracked::default(),
                vault: Tracked::default(),
                in_place: Tracked::default(),
                cipher: PadCipher::new(&keys, "memory"),
                authenticator: Authenticator::new(&keys, "vault MAC"),
            },
            stages: VecDeque::new(),
            drain: Meter::new(settings, settings.quantity(&BATTERY)),
            recovery: Meter::new(settings, f64::INFINITY),
            fades_at: None,
        }
    }

    pub fn status(&self, moment: Moment) -> &Status {
        self.persistent.status.at(moment)
    }

    pub fn registers(&self, moment: Moment) -> Vec<Field> {
        (self.scheme.registers)(&self.persistent, moment)
    }

    /// What the latest drain has left in memory: the lines at their own addresses, then the vault's.
    pub fn saved_blocks(&self, memory: &Hierarchy) -> impl Iterator<Item = Block> {
        let vault =
            (0..self.persistent.vault.lines).map(|position| Block::new(Region::VAULT, position));
        listed_lines(memory, &self.persistent.in_place).map(LineAddr::block).chain(vault)
    }

    /// All that decides what happens next, while no drain or recovery is under way.
    pub fn fingerprint(&self, hasher: &mut Fingerprint) {
        let Persistent { status, vault, in_place, .. } = &self.persistent;
        hasher.add((*self.phase as u8, self.keys.generation, **status, **vault, **in_place));
    }

    pub fn drain_figures(&self, port: &Port, moment: Moment, now: Time) -> Option<Figures> {
        self.drain.figures(port, moment, now)
    }

    pub fn recovery_figures(&self, port: &Port, moment: Moment, now: Time) -> Option<Figures> {
        self.recovery.figures(port, moment, now)
    }

    fn with_context<T>(
        &mut self,
        k: &mut Kernel,
        ports: &mut Ports<'_>,
        act: impl FnOnce(&mut Context<'_, '_>, &mut VecDeque<Box<dyn Stage>>) -> T,
    ) -> T {
        let meter =
            if *self.phase == Phase::Draining { &mut self.drain } else { &mut self.recovery };
        let mut context = Context {
            k,
            ports,
            order: self.order,
            recover_to: self.recover_to,
            seed: self.keys.seed,
            persistent: &mut self.persistent,
            moved: &mut meter.moved,
        };
        act(&mut context, &mut self.stages)
    }

    /// The mains fail. `step` then drains until the chip is dark. `charge` is what the battery
    /// holds this time, if not all that it can.
    pub fn cut(&mut self, k: &mut Kernel, ports: &mut Ports<'_>, charge: Option<f64>) {
        self.battery = self.capacity.min(charge.unwrap_or(f64::INFINITY));
        self.drain.battery = self.battery;
        let (scheme, status, port) =
            (self.scheme, *self.persistent.status, &ports.memory.controller.port);
        self.recovery.close(k, port);
        self.drain.open(k, port);
        self.phase.set(k, Phase::Draining);
        let queued = port.device.queue.len() as u64;
        if !status.unrecovered {
            self.went_flat.set(k, false);
            self.dirty_lines.set(k, ports.memory.dirty_line_count());
            self.persistent.status.edit(k).unrecovered = true;
        }
        k.emit(EventKind::Power, || {
            captions::cut(
                (scheme.saves, scheme.lines),
                *self.dirty_lines,
                queued,
                status.unrecovered,
            )
        });
        self.with_context(k, ports, |context, stages| {
            let next: Stages = match status {
                Status { unrecovered: false, .. } => (scheme.drain)(context),
                Status { metadata_in_use: true, .. } => vec![Box::new(FlushMetadata::default())],
                _ => Vec::new(),
            };
            *stages = next.into();
            if scheme.saves == Saves::Caches && !context.port().1.device.persistent {
                stages.push_front(Box::new(SaveGuest));
            }
        });
        if scheme.saves >= Saves::Queue {
            self.enforce_battery(k, ports, k.now);
        } else {
            self.darken(k, ports, false, 0);
        }
    }

    /// The mains return. `step` then recovers.
    pub fn boot(&mut self, k: &mut Kernel, ports: &mut Ports<'_>) {
        let controller = &mut ports.memory.controller;
        let is_persistent = controller.port.device.persistent;
        if *self.phase == Phase::Off && self.persistent.status.shutdown == Shutdown::Pending {
            self.persistent.status.edit(k).shutdown = Shutdown::Missed;
        }
        let has_tree = controller.design.tree.is_some();
        self.recovery.open(k, &controller.port);
        self.phase.set(k, Phase::Recovering);
        (controller.port.poison.is_total, self.fades_at) = (false, None);
        if !is_persistent {
            self.keys.generation += 1;
            controller.rekey(k, &self.keys);
            self.persistent.cipher = PadCipher::new(&self.keys, "memory");
            self.persistent.forget_saved(k);
        }
        k.emit(EventKind::Power, || captions::boot(is_persistent));
        let recover = self.scheme.recover;
        self.with_context(k, ports, |context, stages| *stages = recover(context).into());
        // Whatever did not reach memory leaves an older state there that every hash agrees with.
        let is_guarded = has_tree || self.scheme.seal.is_per_line();
        if is_persistent && is_guarded && self.scheme.saves >= Saves::Queue {
            self.stages.push_front(Box::new(CheckShutdown));
        }
    }

    /// One unit of the drain or the recovery under way.
    pub fn step(&mut self, k: &mut Kernel, ports: &mut Ports<'_>) -> Step {
        if matches!(*self.phase, Phase::On | Phase::Off) {
            return Step::Done;
        }
        let staged =
            self.with_context(k, ports, |context, stages| Some(stages.front_mut()?.step(context)));
        let next = match staged {
            Some(Staged::At(time)) => time,
            Some(Staged::Done(time)) => {
                self.stages.pop_front();
                time
            }
            Some(Staged::Failed(failure)) => return self.refuse(k, ports, failure),
            None => return self.finish(k, ports),
        };
        if *self.phase == Phase::Draining {
            self.enforce_battery(k, ports, next);
        }
        Step::At(next)
    }

    /// Stops the drain if the battery cannot finish all that has been started by `until`. The
    /// queued writes that it can still pay for land.
    fn enforce_battery(&mut self, k: &mut Kernel, ports: &mut Ports<'_>, until: Time) {
        let port = &mut ports.memory.controller.port;
        port.device.issue_writes(k);
        // The slack forgives the rounding in a battery copied from `drain.energy_j`.
        let affords = |port: &Port, until: Time| {
            let done = port.device.queue_empty_at().max(until);
            self.drain
                .figures(port, Moment::NOW, done)
                .is_none_or(|figures| figures.demand() <= self.battery * (1.0 + 1e-9))
        };
        if self.battery.is_infinite() || affords(port, until) {
            return;
        }
        let mut lost = 0;
        while !port.device.queue.is_empty() && (lost == 0 || !affords(port, k.now)) {
            port.device.lose_newest(k);
            lost += 1;
        }
        k.now = k.now.max(port.device.queue_empty_at());
        port.device.retire_due(k);
        self.went_flat.set(k, true);
        self.darken(k, ports, true, lost);
    }

    fn finish(&mut self, k: &mut Kernel, ports: &mut Ports<'_>) -> Step {
        if let Some(time) = ports.memory.busy_until(k) {
            return Step::At(time);
        }
        if *self.phase == Phase::Draining {
            if self.persistent.status.shutdown == Shutdown::Pending {
                self.persistent.status.edit(k).shutdown = Shutdown::Complete;
            }
            self.darken(k, ports, false, 0);
        } else {
            self.recovery.close(k, &ports.memory.controller.port);
            self.phase.set(k, Phase::On);
        }
        Step::Done
    }

    /// Erases everything volatile.
    fn darken(&mut self, k: &mut Kernel, ports: &mut Ports<'_>, is_flat: bool, lost_writes: u64) {
        let memory = &mut *ports.memory;
        let lost_lines = memory.dirty_line_count() + memory.controller.dirty_metadata_blocks();
        let lost_writes = lost_writes + memory.lose_power(k);
        ports.client.iter_mut().for_each(|client| client.erase(k));
        ports.drive.lose_power(k);
        let port = &memory.controller.port;
        self.stages.clear();
        self.drain.close(k, port);
        self.phase.set(k, Phase::Off);
        self.fades_at = (!port.device.persistent).then(|| k.now + self.remanence);
        let (now, figures) = (k.now, self.drain.figures(port, Moment::NOW, k.now));
        if let Some(figures) = figures {
            k.emit(EventKind::Power, || {
                captions::dark(&figures, is_flat, lost_lines, lost_writes).time(now)
            });
        }
        self.fade(k, memory);
    }

    /// A failed recovery keeps nothing that it read, and the chip then trusts no memory. What the
    /// drain saved stays as it is, for another try.
    fn refuse(&mut self, k: &mut Kernel, ports: &mut Ports<'_>, failure: Failure) -> Step {
        k.now = k.now.max(failure.at);
        self.stages.clear();
        ports.memory.erase(k);
        ports.client.iter_mut().for_each(|client| client.erase(k));
        let controller = &mut ports.memory.controller;
        if !self.persistent.status.metadata_in_use {
            controller.erase_metadata(k);
        }
        controller.port.poison.is_total = true;
        self.recovery.close(k, &controller.port);
        self.phase.set(k, Phase::On);
        Step::Failed(failure.violation)
    }

    /// Wipes DRAM that has been without power for its remanence time.
    pub fn fade(&mut self, k: &mut Kernel, memory: &mut Hierarchy) {
        if let Some(time) = self.fades_at.take_if(|time| *time <= k.now) {
            memory.controller.port.device.store.reset(k, None);
            k.emit(EventKind::Power, || captions::faded(self.remanence).time(time));
        }
    }
}
