use super::explain::{self, VaultWork};
use super::small_tree::SmallTree;
use super::{Seal, captions, line_mac, mac_of_macs, seed};
use crate::drain::home::{Home, WORDS};
use crate::drain::{Context, Persistent, REGISTERS, RecoverTo, Shutdown, Stage, Staged};
use crate::integrity::word;
use crate::kernel::{Draft, Failure, Time};
use crate::memory::parts::CONTROLLER;
use crate::memory::{Block, Hierarchy, Line, Region};
use crate::protocol::{DataKind, EventKind, Operand, Operation, Violation};

/// A line that has been read and is not yet trusted.
#[derive(Clone)]
struct Held {
    position: u64,
    address: u64,
    bytes: Line,
    mac: u64,
}

/// Reads the vault back, the lines of one address block in each unit.
#[derive(Clone)]
pub struct Reader {
    seal: Seal,
    groups_read: u64,
    /// The MAC block last read, which serves eight groups under two levels.
    macs: Option<(u64, Line)>,
    held: Vec<Held>,
    tree: SmallTree,
}

fn read(context: &mut Context<'_, '_>, block: Block, data: DataKind) -> (Line, Time) {
    let to = if block.region == Region::VAULT { CONTROLLER } else { REGISTERS };
    let (k, port) = context.port();
    port.device.read(k, k.now, block, data, to)
}

fn compare(
    context: &mut Context<'_, '_>,
    at: Time,
    computed: u64,
    expected: u64,
    draft: impl FnOnce(&Persistent, &Hierarchy) -> Draft,
) -> Result<(), Failure> {
    let draft = || draft(context.persistent, context.ports.memory).time(at);
    let checked = context.k.check(Violation::Vault, computed == expected, draft);
    checked.map_err(Failure::at(at))
}

impl Reader {
    pub fn new(seal: Seal) -> Self {
        Self { seal, groups_read: 0, macs: None, held: Vec::new(), tree: SmallTree::default() }
    }

    fn read_group(&mut self, context: &mut Context<'_, '_>, group: u64) -> Result<Time, Failure> {
        let lines = context.persistent.vault.lines;
        let mut positions: Vec<u64> = (group * WORDS..lines.min((group + 1) * WORDS)).collect();
        let (addresses, mut done) =
            read(context, Block::new(Region::VAULT_ADDRESS, group), DataKind::Control);
        if let Some(block) = self.seal.mac_number(group * WORDS).map(|number| number / WORDS) {
            positions.reverse();
            if self.macs.is_none_or(|(held, _)| held != block) {
                let (macs, arrived) =
                    read(context, Block::new(Region::VAULT_MAC, block), DataKind::Mac);
                (self.macs, done) = (Some((block, macs)), done.max(arrived));
            }
        }
        let (known, macs) = (done, self.macs.map(|(_, macs)| macs));
        let stored = |number: u64| macs.map_or(0, |macs| word(&macs, (number % WORDS) as usize));

        for position in positions {
            let data = if self.seal.is_per_line() { DataKind::Ciphertext } else { DataKind::Tree };
            let (bytes, arrived) = read(context, Block::new(Region::VAULT, position), data);
            let address = word(&addresses, (position % WORDS) as usize);
            let (mac, hashed) = line_mac(context, arrived.max(known), position, &bytes, address);
            self.held.push(Held { position, address, bytes, mac });
            done = done.max(hashed.end);
            let explained = |persistent: &Persistent, memory: &Hierarchy| {
                let work = VaultWork { persistent, position };
                let address =
                    explain::address(address, memory.controller.layout(), memory.caches.len());
                (work.subject(), work.mac(&bytes, address, mac))
            };
            if self.seal == Seal::Macs {
                compare(context, hashed.end, mac, stored(position), |persistent, memory| {
                    let (subject, ours) = explained(persistent, memory);
                    let operations =
                        Operation::checked(ours, explain::stored_mac(position, stored(position)));
                    captions::line_checked(position, mac, stored(position))
                        .busy(hashed)
                        .computes(subject, operations)
                })?;
                done = done.max(self.release(context, hashed.end)?);
                continue;
            }
            context.k.emit(EventKind::Hash, || {
                let (subject, operations) = explained(context.persistent, context.ports.memory);
                captions::held(position, mac).busy(hashed).computes(subject, operations)
            });
            if self.seal == Seal::Tree {
                let root;
                (done, root) = self.tree.push(context, done, mac, position + 1 == lines);
                let Some(root) = root else { continue };
                let kept = context.persistent.vault.root;
                compare(context, done, root, kept, |_, _| {
                    let roots = [("computed now", root), ("root on chip", kept)];
                    let [ours, theirs] =
                        roots.map(|(name, root)| Operand::word(name, DataKind::Tree, root));
                    let compared = vec![Operation::compare(ours, theirs)];
                    captions::root_checked(root, kept).computes("the vault's MACs", compared)
                })?;
                done = self.release(context, done)?;
            }
        }
        if self.seal == Seal::MacsOfMacs {
            let macs: Vec<u64> = self.held.iter().rev().map(|held| held.mac).collect();
            let (mac, hashed) = mac_of_macs(context, done, &macs);
            compare(context, hashed.end, mac, stored(group), |persistent, _| {
                let ours = explain::mac_of_macs(persistent, &macs, mac);
                let operations =
                    Operation::checked(ours, explain::stored_mac(group, stored(group)));
                let name = format!(
                    "MACs of V{} to V{}",
                    group * WORDS,
                    group * WORDS + macs.len() as u64 - 1
                );
                let tray = explain::mac_tray(&name, macs.iter().copied(), true, "checked as one");
                captions::group_checked(group, macs.len() as u64, mac, stored(group))
                    .busy(hashed)
                    .computes("the vault's MACs", operations)
                    .racks([tray])
            })?;
            done = self.release(context, hashed.end)?;
        }
        Ok(done)
    }

    /// Decrypts the lines that have passed their check, and puts them where they belong.
    fn release(&mut self, context: &mut Context<'_, '_>, at: Time) -> Result<Time, Failure> {
        let mut done = at;
        let goes_home = self.seal.is_per_line() && context.recover_to == RecoverTo::Home;
        for Held { position, address, mut bytes, .. } in self.held.drain(..) {
            let mut ready = at;
            if self.seal.is_per_line() {
                let seed = seed(context, position);
                context.persistent.cipher.apply(seed, &mut bytes);
                let (k, port) = context.port();
                let pad = port.units.aes(k, k.now);
                let work = VaultWork { persistent: context.persistent, position };
                context.k.emit(EventKind::Cipher, || captions::decrypted(&work, &bytes).busy(pad));
                ready = ready.max(pad.end);
            }
            let memory = &context.ports.memory;
            done = done.max(
                match Home::from_word(address, memory.controller.layout(), memory.caches.len()) {
                    // A line that has passed its check names a place, unless its MAC was guessed.
                    None => {
                        let violation =
                            context.k.raise(Violation::Vault, || captions::no_address(position));
                        return Err(Failure { violation, at: ready });
                    }
                    // An interrupted recovery has already used these, and written them to their own places.
                    Some(Home::Metadata(_)) if context.persistent.status.metadata_in_use => ready,
                    Some(home @ Home::Data { line, .. }) if goes_home => {
                        let status = context.status();
                        (status.metadata_in_use, status.shutdown) = (true, Shutdown::Pending);
                        context.moved().count(home);
                        let memory = &mut *context.ports.memory;
                        let taken = memory.write_back(context.k, ready, line, &bytes);
                        if memory.controller.port.poison.holds(line) {
                            return Err(Failure { violation: Violation::Poison, at: taken });
                        }
                        taken
                    }
                    Some(home) => home.restore(context, ready, &bytes),
                },
            );
        }
        Ok(done)
    }
}

impl Stage for Reader {
    fn step(&mut self, context: &mut Context<'_, '_>) -> Staged {
        let groups = context.persistent.vault.lines.div_ceil(WORDS);
        if self.groups_read == groups {
            return Staged::Done(context.k.now);
        }
        // Horus reads backwards; the small tree is rebuilt in the order in which it was built.
        let group =
            if self.seal.is_per_line() { groups - 1 - self.groups_read } else { self.groups_read };
        self.groups_read += 1;
        self.read_group(context, group).map_or_else(Staged::Failed, Staged::At)
    }
}
