//! The drive on its own, and then in scripts.

mod durability;
mod gate;
mod replay;
mod secrecy;
mod timing;

use crate::support::scenario;
use offchip_core::commands::script::Script;
use offchip_core::crypto::{Fidelity, Keys};
use offchip_core::drive::{Drive, Provision, Sector, ZERO_SECTOR};
use offchip_core::kernel::{Kernel, Time};

const ENCRYPTIONS: [&str; 4] = ["none", "plain-buffer", "encrypted-buffer", "fessd"];

const TABLE_1: &str = "preset=fessd drive.encryption=none";

/// A drive with the run's loop around it.
struct Bench {
    k: Kernel,
    drive: Drive,
    wakes: Vec<Time>,
}

impl Bench {
    fn new(set: &str, fidelity: Fidelity) -> Self {
        Self::provided(set, fidelity, Provision::default())
    }

    fn provided(set: &str, fidelity: Fidelity, provision: Provision) -> Self {
        let script = Script::compile(&scenario(set, ""));
        assert_eq!(script.analysis.problems, [], "{set}");
        let keys = Keys { fidelity, ..script.keys };
        let drive = Drive::new(&script.settings, &keys, provision);
        Self { k: Kernel::new(true), drive, wakes: Vec::new() }
    }

    /// Lets the background flush work until `time`.
    fn run_until(&mut self, time: Time) {
        loop {
            self.wakes.extend(self.drive.take_wake());
            self.wakes.sort_by_cached_key(|&wake| std::cmp::Reverse(wake));
            let Some(wake) = self.wakes.pop_if(|wake| *wake <= time) else { break };
            self.k.now = self.k.now.max(wake);
            self.drive.wake(&mut self.k);
        }
        self.k.now = self.k.now.max(time);
    }

    /// Waits for the acknowledgement, and gives the response time.
    fn write(&mut self, lba: u64, data: &[Sector]) -> Time {
        let now = self.k.now;
        let done = self.drive.write(&mut self.k, now, lba, data);
        self.run_until(done);
        done - now
    }

    fn read(&mut self, lba: u64, count: usize) -> (Vec<Sector>, Time) {
        let (now, mut sectors) = (self.k.now, vec![ZERO_SECTOR; count]);
        let done = self.drive.read(&mut self.k, now, lba, &mut sectors);
        self.run_until(done);
        (sectors, done - now)
    }

    fn sync(&mut self) {
        let mut at = self.k.now;
        while let Some(next) = self.drive.sync_step(&mut self.k, at) {
            self.run_until(next);
            at = next;
        }
    }
}

fn sector(text: &str) -> Sector {
    let mut bytes = ZERO_SECTOR;
    bytes[..text.len()].copy_from_slice(text.as_bytes());
    bytes
}
