//! The program's literal reads and writes of the disk.

use super::program::read_caption;
use super::{Command, CommandSpec, Next, Parsed, Plan, Role, Verdict, announce, info};
use crate::drive::parts::sector;
use crate::drive::settings::SIZE;
use crate::drive::{SECTOR_BYTES, ZERO_SECTOR};
use crate::kernel::text::{counted, glimpse, grouped, size};
use crate::kernel::{Draft, Moment, Time};
use crate::memory::parts::CORE;
use crate::nvme::Opcode;
use crate::protocol::{DataKind, EventKind, Outcome, Problem};
use crate::scenario::Words;
use crate::storage::{Content, Request};
use crate::world::World;
use std::rc::Rc;

pub const COMMANDS: &[CommandSpec] = &[
    CommandSpec {
        info: info(
            "Disk",
            "disk write LBA \"text\"",
            "disk write 5 \"balance=100\"",
            "Writes one 512 B sector through a buffer in memory, and waits for its completion.",
        ),
        role: Role::Program,
        parse: write,
    },
    CommandSpec {
        info: info(
            "Disk",
            "disk read LBA",
            "disk read 5",
            "Reads one sector from the drive, and grades it: ok, stale, corrupt or detected.",
        ),
        role: Role::Program,
        parse: read,
    },
    CommandSpec {
        info: info(
            "Disk",
            "disk sync",
            "disk sync",
            "Empties the drive's write buffer to its media, with D-Shield's dirty metadata.",
        ),
        role: Role::Program,
        parse: |_, plan| {
            plan.use_disk();
            let intro =
                announce(CORE, "The program asks that all its writes reach the drive's media.");
            literal(intro.label("sync"), Request::new(Opcode::Flush, 0, 0, Time::ZERO))
        },
    },
];

impl Plan<'_> {
    /// Gives the machine its queues and buffers, which it has only if the script needs them.
    pub fn use_disk(&mut self) {
        (self.needs.disk, self.needs.drive) = (true, true);
    }

    /// Reads the number of one of the program's sectors.
    pub fn lba(&mut self, words: &mut Words<'_>) -> Result<u64, Problem> {
        self.use_disk();
        let (lba, drive) = (words.number("The LBA")?, self.settings.whole(&SIZE));
        if lba >= drive / SECTOR_BYTES {
            return Err(words.problem(
                format!("Sector {} lies beyond the drive's {}.", grouped(lba), size(drive)),
                format!("Use an LBA below {}, or raise `drive.size`.", drive / SECTOR_BYTES),
            ));
        }
        Ok(lba)
    }
}

/// The verdict of a recovery that has brought memory back, but not all of the drive's metadata.
pub fn lost_metadata(world: &mut World) -> Option<Next> {
    let shield = world.machine.storage.as_mut()?.stack.shield.as_mut()?;
    let caption = "The machine is up, but D-Shield has lost metadata, with no attacker: neither `disk sync` nor a battery saved it.";
    (!shield.check_recovered(&mut world.k))
        .then(|| Verdict::end(Outcome::Detected, announce(CORE, caption)))
}

/// The end of a command whose requests give no grade. One can fail with no alarm, by a timeout.
pub fn end_of_requests(failed: u64) -> Next {
    let caption = format!("{} failed, and the program is told so.", counted(failed, "request"));
    if failed == 0 { Next::DONE } else { Verdict::end(Outcome::Detected, announce(CORE, caption)) }
}

fn by_the_core(lba: u64, caption: String) -> Draft {
    Draft::new(CORE, DataKind::Plaintext, caption).block(sector(lba))
}

fn write(words: &mut Words<'_>, plan: &mut Plan<'_>) -> Parsed {
    let (lba, text) = (plan.lba(words)?, words.text(SECTOR_BYTES as usize)?);
    plan.wants_real = true;
    let caption = format!("The program writes {} to sector {}.", glimpse(&text), grouped(lba));
    let request = Request::new(Opcode::Write, lba, 1, Time::ZERO);
    let request = Request { content: Content::Text(text.into()), ..request };
    literal(by_the_core(lba, caption).label("disk write"), request)
}

fn read(words: &mut Words<'_>, plan: &mut Plan<'_>) -> Parsed {
    let lba = plan.lba(words)?;
    plan.wants_real = true;
    let intro = by_the_core(lba, format!("The program reads sector {}.", grouped(lba)));
    literal(intro.label("disk read"), Request::new(Opcode::Read, lba, 1, Time::ZERO))
}

fn literal(intro: Draft, request: Request) -> Parsed {
    Ok(Box::new(Literal { intro, request, is_submitted: false }))
}

#[derive(Clone)]
struct Literal {
    intro: Draft,
    request: Request,
    is_submitted: bool,
}

/// What the read that has just ended gave, and its grade.
fn take_read(world: &mut World) -> (Option<Vec<u8>>, Outcome) {
    let (bytes, grade) = world.io.last_read.take().unwrap_or((None, Outcome::Detected));
    (bytes.map(|bytes| bytes.to_vec()), grade)
}

impl Command for Literal {
    fn intro(&self, _: &World) -> Draft {
        self.intro.clone()
    }

    fn step(&mut self, world: &mut World) -> Result<Next, Problem> {
        let failed = world.take_ended_io().iter().filter(|ended| ended.failed).count();
        if !std::mem::replace(&mut self.is_submitted, true) {
            world.submit_io(Request { arrival: world.k.now, ..self.request.clone() });
            return Ok(Next::when_io_ends(world));
        }
        if self.request.opcode != Opcode::Read {
            return Ok(end_of_requests(failed as u64));
        }
        let (lba, (bytes, grade)) = (self.request.lba, take_read(world));
        let latest = world.io.sectors.latest(Moment::NOW, lba).unwrap_or(&ZERO_SECTOR);
        let caption = read_caption(grade, bytes.as_deref(), latest);
        world.findings.last_read = bytes;
        Ok(Verdict::end(grade, by_the_core(lba, caption)))
    }
}

/// The part of `audit` that reads back every sector ever written.
#[derive(Clone, Default)]
pub struct SectorAudit {
    sectors: Option<Rc<Vec<u64>>>,
    begun: usize,
}

impl SectorAudit {
    /// Nothing once every sector is graded.
    pub fn step(&mut self, world: &mut World) -> Option<Next> {
        let sectors = self.sectors.get_or_insert_with(|| Rc::new(world.io.sectors.written()));
        world.take_ended_io();
        if let Some(&lba) = sectors[..self.begun].last() {
            let (bytes, grade) = take_read(world);
            world.observer.audit.edit(&world.k).get_or_insert_default().add(grade);
            world.k.emit(EventKind::Update, || {
                let found = bytes.map_or("an alarm".into(), |bytes| glimpse(&bytes));
                let caption = format!("Sector {} gives {found}: {}.", grouped(lba), grade.name());
                by_the_core(lba, caption).label(grade.name())
            });
        }
        let &lba = sectors.get(self.begun)?;
        self.begun += 1;
        world.k.emit(EventKind::Request, || {
            by_the_core(lba, format!("The audit reads sector {}.", grouped(lba))).label("audit")
        });
        world.submit_io(Request::new(Opcode::Read, lba, 1, world.k.now));
        Some(Next::when_io_ends(world))
    }
}
