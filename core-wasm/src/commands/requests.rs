//! Generated block requests that arrive whether or not the drive keeps up.

use super::trace_block::{Source, replay_source};
use super::{CommandSpec, Parsed, Plan, Role, info};
use crate::drive::{SECTOR_BYTES, settings};
use crate::kernel::text::{counted, significant, size};
use crate::protocol::Problem;
use crate::scenario::{Settings, Words};
use crate::workload::arrivals::{
    Arrivals, COUNT, FOOTPRINT, Profile, RATE, SIZE, STAND_INS, WRITES,
};

pub const COMMANDS: &[CommandSpec] = &[
    CommandSpec {
        info: info(
            "Workloads",
            "requests poisson [count=N] [rate=X] [size=SIZE] [writes=SHARE] [footprint=SIZE]",
            "requests poisson count=200 rate=2000 size=1KiB",
            "Sends block requests to random places at random times, whether or not the drive keeps up.",
        ),
        role: Role::Program,
        parse: |words, plan| {
            let settings =
                words.options(&[&COUNT, &RATE, &SIZE, &WRITES, &FOOTPRINT], plan.settings)?;
            let (bytes, room) = (settings.whole(&SIZE), footprint(&settings)?);
            if bytes > room {
                let [bytes, room] = [bytes, room].map(size);
                let cause = format!("A request of {bytes} does not fit in a footprint of {room}.");
                return Err(Problem::new(cause, "Lower `size`, or raise `footprint`."));
            }
            let what = format!("of {} at random", size(bytes));
            generate(plan, &settings, Profile::poisson(&settings), &what)
        },
    },
    CommandSpec {
        info: info(
            "Workloads",
            "requests stand-in NAME [count=N] [footprint=SIZE]",
            "requests stand-in financial count=200",
            "Generates a stand-in for a trace that FESSD used: exchange, cello, financial or tpc-h.",
        ),
        role: Role::Program,
        parse: stand_in,
    },
];

fn stand_in(words: &mut Words<'_>, plan: &mut Plan<'_>) -> Parsed {
    let (_, kind, profile) =
        STAND_INS[words.one_of("The stand-in", &STAND_INS.map(|known| known.0))?];
    let settings = words.options(&[&COUNT, &FOOTPRINT], plan.settings)?;
    generate(plan, &settings, profile, &format!("generated to stand in for {kind}"))
}

fn footprint(settings: &Settings) -> Result<u64, Problem> {
    let drive = settings.whole(&settings::SIZE);
    let bytes = if settings.is_word(&FOOTPRINT) { drive } else { settings.whole(&FOOTPRINT) };
    if bytes > drive {
        let [bytes, drive] = [bytes, drive].map(size);
        let cause = format!("A footprint of {bytes} runs past the end of the drive of {drive}.");
        return Err(Problem::new(cause, "Lower `footprint`, or raise `drive.size`."));
    }
    Ok(bytes)
}

fn generate(plan: &mut Plan<'_>, settings: &Settings, profile: Profile, what: &str) -> Parsed {
    let count = settings.whole(&COUNT);
    let arrivals =
        Arrivals::new(profile, footprint(settings)? / SECTOR_BYTES, count, plan.random());
    let rate = significant(profile.rate * settings.quantity(&crate::workload::arrivals::LOAD));
    let caption =
        format!("The drive gets {} {what}, about {rate} a second.", counted(count, "request"));
    replay_source(Source::Generated(Box::new(arrivals)), count as f64 / profile.rate, caption, plan)
}
