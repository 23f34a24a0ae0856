//! A generator of queued block requests that takes fio's words.

use super::Request;
use crate::drive::{self, SECTOR_BYTES};
use crate::kernel::Time;
use crate::kernel::random::{Random, Shuffle, rng};
use crate::kernel::text::{counted, size};
use crate::nvme::Opcode;
use crate::protocol::{Choice, Problem};
use crate::scenario::{Setting, SettingGroup, Settings, units};
use rand::RngExt;
use rand_distr::{Distribution, Zipf};
use std::fmt;

/// Ours: the slides name their applications, and give no request size, mix or footprint.
pub const STAND_INS: [(&str, &str); 3] = [
    ("database", "rw=randrw rwmixread=70 bs=8k zipf=0.99 thinktime=100us numjobs=4 iodepth=1"),
    ("document", "rw=randrw rwmixread=50 bs=4k zipf=0.8 thinktime=20us numjobs=4 iodepth=1"),
    ("graph", "rw=randread bs=4k zipf=0 thinktime=2us numjobs=4 iodepth=4"),
];

static RW: Setting =
    Setting::new("fio.rw", "Pattern", "randread", "The order and kind of the requests.").choices(
        || {
            let choice = |value, label, help| Choice { value, label, help };
            vec![
                choice("read", "Sequential reads", "One block after another."),
                choice("write", "Sequential writes", "One block after another."),
                choice(
                    "rw",
                    "Sequential mix",
                    "Reads and writes by `rwmixread`, each from its own position.",
                ),
                choice("randread", "Random reads", "Every block once before any comes again."),
                choice("randwrite", "Random writes", "Every block once before any comes again."),
                choice("randrw", "Random mix", "Reads and writes, by `rwmixread`."),
            ]
        },
    );
static BS: Setting = Setting::new("fio.bs", "Block size", "4 KiB", "The length of each request.")
    .size(SECTOR_BYTES, 64 << 20, SECTOR_BYTES);
static IODEPTH: Setting =
    Setting::new("fio.iodepth", "I/O depth", "1", "The requests that each job keeps in flight.")
        .count(1, 1024);
static NUMJOBS: Setting = Setting::new(
    "fio.numjobs",
    "Jobs",
    "1",
    "Threads. Each has a core, a queue and an equal share of the blocks.",
)
.count(1, 64);
static SIZE: Setting =
    Setting::new("fio.size", "Footprint", "all", "How much of the drive the jobs use together.")
        .size(SECTOR_BYTES, 16 << 40, SECTOR_BYTES)
        .or_word("all");
static OFFSET: Setting = Setting::new("fio.offset", "Offset", "0 B", "Where the footprint begins.")
    .size(0, 16 << 40, SECTOR_BYTES);
static RWMIXREAD: Setting =
    Setting::new("fio.rwmixread", "Reads in a mix", "50", "The percentage of a mix that reads.")
        .count(0, 100);
static NUMBER_IOS: Setting = Setting::new(
    "fio.number_ios",
    "Requests",
    "1000",
    "How many each job makes. With `once`, as many as it has blocks.",
)
.count(1, 1 << 40)
.or_word("once");
static ZIPF: Setting = Setting::new(
    "fio.zipf",
    "Skew",
    "0",
    "Above 0, random requests favour a few scattered blocks, by Zipf's law with this exponent.",
)
.quantity(units::PLAIN, "0", "4");
static THINKTIME: Setting =
    Setting::new("fio.thinktime", "Think time", "0", "A core's work before each request.").time();
static VERIFY: Setting = Setting::new(
    "fio.verify",
    "Load what is read",
    "true",
    "Whether the program loads, and so grades, what it reads. It always fills what it writes.",
);

pub static SETTINGS: SettingGroup = SettingGroup {
    name: "Disk workload",
    manual: "storage#commands",
    settings: &[
        &RW,
        &BS,
        &IODEPTH,
        &NUMJOBS,
        &SIZE,
        &OFFSET,
        &RWMIXREAD,
        &NUMBER_IOS,
        &ZIPF,
        &THINKTIME,
        &VERIFY,
    ],
    check: |_| Ok(()),
};

#[derive(Clone, Copy, Default)]
struct Thread {
    issued: u64,
    in_flight: u64,
    /// How many writes and reads it has made: in sequence, each kind has its own position.
    positions: [u64; 2],
}

#[derive(Clone)]
pub struct Generator {
    threads: Vec<Thread>,
    /// All but its kind, place, time and thread.
    template: Request,
    /// The blocks, and the requests, that each thread has.
    blocks: u64,
    count: u64,
    depth: u64,
    read_percent: u64,
    shuffle: Option<Shuffle>,
    zipf: Option<Zipf<f64>>,
    random: Random,
}

/// The first sector, and how many blocks each job has.
fn footprint(settings: &Settings) -> Result<(u64, u64), Problem> {
    let (drive, offset) = (settings.whole(&drive::settings::SIZE), settings.whole(&OFFSET));
    let room = drive.saturating_sub(offset);
    let bytes = if settings.is_word(&SIZE) { room } else { settings.whole(&SIZE) };
    if bytes > room || room == 0 {
        let cause = format!(
            "The footprint from offset {} runs past the drive's {}.",
            size(offset),
            size(drive)
        );
        return Err(Problem::new(cause, "Lower `size` or `offset`, or raise `drive.size`."));
    }
    let (block, jobs) = (settings.whole(&BS), settings.whole(&NUMJOBS));
    if bytes < block * jobs {
        let cause =
            format!("{} is less than a block of {} for each job.", size(bytes), size(block));
        return Err(Problem::new(cause, "Lower `bs` or `numjobs`, or raise `size`."));
    }
    Ok((offset / SECTOR_BYTES, bytes / block / jobs))
}

impl Generator {
    /// The shuffle depends only on `seed`, so that one line can warm up for another.
    pub fn new(settings: &Settings, seed: u64, random: Random) -> Result<Self, Problem> {
        let ((first, blocks), pattern) = (footprint(settings)?, settings.choice(&RW));
        let (is_random, skew) = (pattern.starts_with("rand"), settings.quantity(&ZIPF));
        let request =
            Request::new(Opcode::Read, first, settings.whole(&BS) / SECTOR_BYTES, Time::ZERO);
        Ok(Self {
            threads: vec![Thread::default(); settings.whole(&NUMJOBS) as usize],
            template: Request {
                verify: settings.flag(&VERIFY),
                think: settings.time(&THINKTIME),
                ..request
            },
            blocks,
            count: if settings.is_word(&NUMBER_IOS) { blocks } else { settings.whole(&NUMBER_IOS) },
            depth: settings.whole(&IODEPTH),
            read_percent: match pattern.trim_start_matches("rand") {
                "read" => 100,
                "write" => 0,
                _ => settings.whole(&RWMIXREAD),
            },
            shuffle: is_random.then(|| Shuffle::new(blocks, &mut rng(seed, "fio layout", 0))),
            zipf: Zipf::new(blocks as f64, skew).ok().filter(|_| is_random && skew > 0.0),
            random,
        })
    }

    /// The requests made so far, and in all.
    pub fn progress(&self) -> (u64, u64) {
        (
            self.threads.iter().map(|thread| thread.issued).sum(),
            self.count * self.threads.len() as u64,
        )
    }

    pub fn ended(&mut self, thread: usize) {
        self.threads[thread].in_flight -= 1;
    }

    /// The next request of the thread with the fewest in flight, if any may make one.
    pub fn next(&mut self, now: Time) -> Option<Request> {
        let able = self.threads.iter_mut().enumerate();
        let able = able.filter(|(_, t)| t.issued < self.count && t.in_flight < self.depth);
        let (number, thread) = able.min_by_key(|(_, thread)| thread.in_flight)?;
        let rank = self.zipf.map_or(thread.issued, |zipf| zipf.sample(&mut self.random) as u64 - 1);
        let is_read = self.random.random_range(0..100) < self.read_percent;
        let position = &mut thread.positions[usize::from(is_read)];
        let block = self.shuffle.as_ref().map_or(*position % self.blocks, |order| order.at(rank));
        *position += 1;
        (thread.issued, thread.in_flight) = (thread.issued + 1, thread.in_flight + 1);
        Some(Request {
            opcode: if is_read { Opcode::Read } else { Opcode::Write },
            lba: self.template.lba + (number as u64 * self.blocks + block) * self.template.sectors,
            arrival: now,
            thread: number,
            ..self.template.clone()
        })
    }
}

impl fmt::Display for Generator {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (threads, block) = (self.threads.len() as u64, self.template.sectors * SECTOR_BYTES);
        let order = if self.shuffle.is_some() { "random" } else { "sequential" };
        write!(
            out,
            "{} of {} within {}, {}% of them reads, {} at a time",
            counted(self.progress().1, &format!("{order} request")),
            size(block),
            size(block * self.blocks * threads),
            self.read_percent,
            self.depth * threads
        )
    }
}
