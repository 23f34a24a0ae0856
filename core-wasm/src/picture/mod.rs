//! A picture in memory, as an attacker finds it under no encryption, XTS and counter mode.
//!
//! The machine is one of the three. For the other two, a twin memory controller with default
//! settings gets the same writes, so that every panel shows a real engine's bytes.

pub mod drawing;

use crate::kernel::{Kernel, Time, Tracked};
use crate::machine::{Machine, REGIONS};
use crate::memory::design::{Design, PROTECTION};
use crate::memory::protection::{Protection, Wiring};
use crate::memory::{Controller, LINE_BYTES, Layout, Line, LineAddr};
use crate::setting_groups;
use std::collections::BTreeMap;
use std::rc::Rc;

/// The protection of each panel's twin, and its title.
pub const PANELS: [(&str, &str); 3] =
    [("none", "No encryption"), ("tme", "AES-XTS"), ("ctr", "Counter mode")];

/// Which of `PANELS` a protection belongs to.
pub fn panel_of(design: &Design) -> usize {
    usize::from(design.encrypts()) + usize::from(design.counters.is_some())
}

#[derive(Clone)]
pub struct Canvas {
    pub lines: Vec<LineAddr>,
    /// For each panel, what memory held before the latest picture began.
    pub before: [Vec<Line>; 3],
    /// What the twins hold now.
    pub twins: [Vec<Line>; 3],
}

#[derive(Clone, Default)]
pub struct Gallery {
    twins: Vec<(Kernel, Controller)>,
    pub canvas: Tracked<Option<Rc<Canvas>>>,
}

fn twin(machine: &Machine, protection: &str) -> (Kernel, Controller) {
    let set = BTreeMap::from([(PROTECTION.key.into(), protection.into())]);
    let settings = setting_groups::resolve(&BTreeMap::new(), &set, &mut Vec::new());
    let mut layout = Layout::new(machine.device().layout.program_lines() * LINE_BYTES, REGIONS);
    let protection = Protection::new(&settings, &machine.keys, Wiring::BelowCaches, &mut layout);
    (Kernel::new(true), Controller::new(&settings, &machine.keys, protection, layout))
}

fn held(controller: &Controller, lines: &[LineAddr]) -> Vec<Line> {
    lines.iter().map(|line| controller.port.device.store.get(line.block())).collect()
}

impl Gallery {
    /// The attacker photographs these lines before a picture is written over them.
    pub fn begin(&mut self, k: &Kernel, machine: &Machine, lines: Vec<LineAddr>) {
        if self.twins.is_empty() {
            self.twins = PANELS.iter().map(|panel| twin(machine, panel.0)).collect();
        }
        let twins: [Vec<Line>; 3] = std::array::from_fn(|n| held(&self.twins[n].1, &lines));
        let (mut before, own) = (twins.clone(), machine.controller());
        before[panel_of(&own.design)] = held(own, &lines);
        self.canvas.set(k, Some(Rc::new(Canvas { lines, before, twins })));
    }

    pub fn write(&mut self, k: &Kernel, line: LineAddr, bytes: &Line) {
        let Some(canvas) = self.canvas.edit(k).as_mut().map(Rc::make_mut) else { return };
        for ((own_k, twin), now) in self.twins.iter_mut().zip(&mut canvas.twins) {
            twin.write(own_k, Time::ZERO, line.with_key(0), bytes);
            while !twin.port.device.queue.is_empty() {
                twin.port.device.retire_oldest(own_k);
            }
            *now = held(twin, &canvas.lines);
        }
    }
}
