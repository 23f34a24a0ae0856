//! Queued block I/O in fio's words. Each option defaults to the `fio.` setting of its name.

use super::disk::end_of_requests;
use super::{Command, CommandSpec, Next, Parsed, Plan, Role, announce, info};
use crate::kernel::Draft;
use crate::kernel::text::grouped;
use crate::memory::parts::CORE;
use crate::nvme::sector_range;
use crate::protocol::{EventKind, Problem};
use crate::scenario::{Settings, Words};
use crate::storage::fio::{Generator, SETTINGS, STAND_INS};
use crate::world::World;

pub const COMMANDS: &[CommandSpec] = &[
    CommandSpec {
        info: info(
            "Disk",
            "fio [rw=PATTERN] [bs=SIZE] [iodepth=N] [numjobs=N] [size=SIZE] [rwmixread=N] [number_ios=N]",
            "fio rw=randrw bs=1k iodepth=3 number_ios=12",
            "Keeps block requests in flight, as fio does. It also takes offset, zipf, thinktime and verify.",
        ),
        role: Role::Program,
        parse: |words, plan| parse(words, plan, "fio", plan.settings.clone()),
    },
    CommandSpec {
        info: info(
            "Disk",
            "stand-in WORKLOAD [number_ios=N] [size=SIZE]",
            "stand-in database number_ios=10",
            "Our stand-in for a `database`, `document` or `graph` server: `fio` with other defaults.",
        ),
        role: Role::Program,
        parse: |words, plan| {
            let (name, options) =
                STAND_INS[words.one_of("The workload", &STAND_INS.map(|s| s.0))?];
            let settings = Words::new(options, 0).options(SETTINGS.settings, plan.settings)?;
            parse(words, plan, &format!("A stand-in for a {name} server"), settings)
        },
    },
];

fn parse(words: &mut Words<'_>, plan: &mut Plan<'_>, name: &str, base: Settings) -> Parsed {
    let settings = words.options(SETTINGS.settings, &base)?;
    plan.use_disk();
    let generator = Generator::new(&settings, plan.seed, plan.random())?;
    let intro = announce(CORE, format!("{name} makes {generator}.")).label("fio");
    Ok(Box::new(Fio { intro, generator, failed: 0 }))
}

#[derive(Clone)]
struct Fio {
    intro: Draft,
    generator: Generator,
    failed: u64,
}

impl Command for Fio {
    fn intro(&self, _: &World) -> Draft {
        self.intro.clone()
    }

    fn step(&mut self, world: &mut World) -> Result<Next, Problem> {
        for ended in world.take_ended_io() {
            self.generator.ended(ended.thread);
            self.failed += u64::from(ended.failed);
        }
        while let Some(request) = self.generator.next(world.k.now) {
            world.k.emit(EventKind::Request, || {
                let (issued, total) = self.generator.progress();
                let caption = format!(
                    "Request {} of {}: the program asks to {} {}, and does not wait.",
                    grouped(issued),
                    grouped(total),
                    request.opcode.name(),
                    sector_range(request.lba, request.sectors)
                );
                announce(CORE, caption).label(request.opcode.name())
            });
            world.submit_io(request);
        }
        Ok(if world.outstanding_io() > 0 {
            Next::when_io_ends(world)
        } else {
            end_of_requests(self.failed)
        })
    }

    fn progress(&self, _: &World) -> f64 {
        let (issued, total) = self.generator.progress();
        issued as f64 / total as f64
    }
}
