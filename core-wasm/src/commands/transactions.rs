//! Transactions on a persistent data structure.

use super::copies::Copies;
use super::{Command, CommandSpec, Next, Parsed, Plan, Role, announce, info};
use crate::kernel::Draft;
use crate::kernel::text::{counted, grouped, size};
use crate::memory::parts::CORE;
use crate::memory::{LINE_BYTES, LineAddr};
use crate::protocol::{DataKind, EventKind, Problem};
use crate::scenario::Words;
use crate::workload::persistent::{Structure, Transactions, WordAccess};
use crate::workload::{
    CORES, COUNT, FOOTPRINT, Footprint, GAP, Placement, START, TRANSACTION, VMS,
};
use crate::world::World;

macro_rules! structure {
    ($name:literal, $structure:ident, $noun:literal, $help:literal) => {
        CommandSpec {
            info: info(
                "Workloads",
                concat!(
                    "workload ",
                    $name,
                    " [transaction=SIZE] [count=N] [footprint=SIZE] [start=ADDR] [gap=N] [cores=N] [vms=N]"
                ),
                concat!("workload ", $name, " transaction=64 count=10"),
                $help,
            ),
            role: Role::Program,
            parse: |words, plan| parse(words, plan, Structure::$structure, $noun),
        }
    };
}

pub const COMMANDS: &[CommandSpec] = &[
    structure!(
        "array",
        Array,
        "an array",
        "Each transaction swaps two random elements of an array."
    ),
    structure!(
        "queue",
        Queue,
        "a queue",
        "Each transaction adds to a ring buffer or takes from it, at random."
    ),
    structure!(
        "btree",
        BTree,
        "a B-tree",
        "Each transaction puts a value under a random key in a B-tree."
    ),
    structure!(
        "hash",
        Hash,
        "a hash table",
        "Each transaction puts a value under a random key in a chained hash table."
    ),
    structure!(
        "rbtree",
        RbTree,
        "a red-black tree",
        "Each transaction puts a value under a random key in a red-black tree."
    ),
];

fn parse(
    words: &mut Words<'_>,
    plan: &mut Plan<'_>,
    structure: Structure,
    noun: &'static str,
) -> Parsed {
    let known = [&TRANSACTION, &COUNT, &FOOTPRINT, &START, &GAP, &CORES, &VMS];
    let copies = Copies::physical(words.options(&known, plan.settings)?)?;
    copies.run(plan, |plan, placement| build(plan, &copies, placement, structure, noun))
}

fn build(
    plan: &mut Plan<'_>,
    Copies { settings, footprint, .. }: &Copies,
    placement: Placement,
    structure: Structure,
    noun: &'static str,
) -> Parsed {
    let (Footprint { first, lines }, value_bytes) = (*footprint, settings.whole(&TRANSACTION));
    let transactions = Transactions::new(
        structure,
        first * LINE_BYTES,
        lines * LINE_BYTES,
        value_bytes,
        plan.random(),
    )
    .ok_or_else(|| {
        let cause = format!(
            "A footprint of {} is too small for {noun} of {} values.",
            size(lines * LINE_BYTES),
            size(value_bytes)
        );
        Problem::new(cause, "Raise `footprint`, or lower `transaction`.")
    })?;
    Ok(Box::new(Run {
        transactions,
        placement,
        noun,
        gap: settings.whole(&GAP),
        count: settings.whole(&COUNT),
        begun: 0,
    }))
}

#[derive(Clone)]
struct Run {
    transactions: Transactions,
    placement: Placement,
    noun: &'static str,
    gap: u64,
    count: u64,
    begun: u64,
}

impl Command for Run {
    fn intro(&self, _: &World) -> Draft {
        let (count, bytes) =
            (counted(self.count, "transaction"), size(self.transactions.heap.value_bytes));
        announce(
            CORE,
            format!("The program runs {count} of {bytes} on {}, which starts empty.", self.noun),
        )
        .label("workload")
    }

    fn step(&mut self, world: &mut World) -> Result<Next, Problem> {
        if self.transactions.heap.accesses.is_empty() && self.begun < self.count {
            self.begun += 1;
            self.transactions.run();
        }
        let Some(WordAccess { address, store }) = self.transactions.heap.accesses.pop_front()
        else {
            return Ok(Next::DONE);
        };
        let line = self.placement.place(LineAddr::holding(address));
        let address = line.0 * LINE_BYTES + address % LINE_BYTES;
        let hypervisor = &mut world.machine.hypervisor;
        world.k.emit(EventKind::Request, || {
            let verb = if store.is_some() { "write" } else { "read" };
            let caption = format!(
                "Transaction {} of {} {verb}s the 8 B word at {address:#x}.",
                grouped(self.begun),
                grouped(self.count)
            );
            Draft::new(CORE, DataKind::Plaintext, caption)
                .block(hypervisor.locate(line))
                .label(verb)
        });
        match (world.reach(line, store.is_some())?, store) {
            (Some(reached), Some(word)) => {
                let word = if world.is_real() { word } else { 0 };
                world.store(reached, ((address % LINE_BYTES) as usize, &word.to_le_bytes()));
            }
            (Some(reached), None) => {
                _ = world.load(reached);
                world.machine.cpu.wait_for_misses();
            }
            (None, _) => {}
        }
        world.machine.cpu.compute(&world.k, self.gap);
        Ok(Next::At(world.machine.cpu.next_issue()))
    }

    fn progress(&self, _: &World) -> f64 {
        self.begun as f64 / self.count as f64
    }
}
