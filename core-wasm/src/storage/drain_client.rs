//! What a drain saves for storage: D-Shield's dirty metadata.

use super::Storage;
use super::shield::{ENGINE, Shield};
use crate::drain::{Client, ClientLine};
use crate::drive::Drive;
use crate::kernel::{Kernel, Time};
use crate::memory::{Hierarchy, Line};
use crate::nvme::Bus;
use crate::protocol::Place;

impl Client for Storage {
    fn dirty_lines(&self) -> Vec<ClientLine> {
        self.stack.shield.iter().flat_map(Shield::dirty_lines).collect()
    }

    fn save_to_drive(
        &mut self,
        k: &mut Kernel,
        memory: &mut Hierarchy,
        drive: &mut Drive,
    ) -> Option<Time> {
        let bus = &mut Bus { k, memory, drive, fabric: &mut self.fabric };
        self.stack.shield.as_mut()?.save_next(bus)
    }

    fn restore(&mut self, k: &Kernel, tag: u64, bytes: &Line) -> Place {
        self.stack.shield.as_mut().map_or(ENGINE, |shield| shield.restore(k, tag, bytes))
    }

    fn erase(&mut self, k: &Kernel) {
        self.stack.shield.iter_mut().for_each(|shield| shield.erase(k));
        self.fabric.link.cancel_all();
    }
}
