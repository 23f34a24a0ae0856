//! No protection: lines cross the bus as they are.

use super::{Features, Fetched, Protection, Scheme};
use crate::kernel::{Failure, Kernel, Time};
use crate::memory::parts::CONTROLLER;
use crate::memory::{Line, LineAddr, Port};
use crate::protocol::{Choice, DataKind};

pub static NONE: Scheme = Scheme {
    choice: Choice { value: "none", label: "Unprotected", help: "Memory holds plaintext." },
    promises: &[],
    features: Features::NONE,
    settings: None,
    build: |_, _, _| Box::new(Plain),
};

#[derive(Clone)]
struct Plain;

impl Protection for Plain {
    fn read(&mut self, k: &mut Kernel, port: &mut Port, at: Time, line: LineAddr) -> Fetched {
        let (bytes, ready) = port.device.read(k, at, line.block(), DataKind::Plaintext, CONTROLLER);
        Fetched { bytes: Ok(bytes), ready }
    }

    fn write(
        &mut self,
        k: &mut Kernel,
        port: &mut Port,
        at: Time,
        line: LineAddr,
        bytes: &Line,
    ) -> Result<Time, Failure> {
        Ok(port.device.write(k, at, line.block(), bytes, DataKind::Plaintext, CONTROLLER))
    }
}
