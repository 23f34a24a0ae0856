//! A workload's copies: one on each of several cores, or in each of several VMs.

use super::threads::{Thread, Threads, check_cores};
use super::virtualisation::tenants::in_vms;
use super::{Parsed, Plan};
use crate::kernel::random::rng;
use crate::kernel::text::counted;
use crate::memory::settings::SIZE;
use crate::memory::{LINE_BYTES, PAGE_BYTES};
use crate::protocol::Problem;
use crate::scenario::Settings;
use crate::vm::Name;
use crate::vm::settings::PAGE_SIZE;
use crate::workload::{CORES, FOOTPRINT, Footprint, Placement, START, VMS};

pub struct Copies {
    /// With a footprint of `all` made one copy's equal share of memory.
    pub settings: Settings,
    /// Of each copy.
    pub footprint: Footprint,
    count: u64,
    /// Whether its pages go to random frames even outside a VM.
    is_virtual: bool,
}

impl Copies {
    /// A workload that names physical addresses, and runs on one core unless it is told otherwise.
    pub fn physical(settings: Settings) -> Result<Self, Problem> {
        Self::new(settings, 1, false)
    }

    /// A program with virtual addresses, which runs on every core unless it is told otherwise.
    pub fn program(settings: Settings) -> Result<Self, Problem> {
        let cores = settings.whole(&crate::memory::hierarchy::settings::CORES);
        Self::new(settings, cores, true)
    }

    fn new(mut settings: Settings, usual: u64, is_virtual: bool) -> Result<Self, Problem> {
        let cores = Some(settings.whole(&CORES)).filter(|_| !settings.is_word(&CORES));
        let (count, noun, page) = match settings.whole(&VMS) {
            0 => (cores.unwrap_or(usual), "core", LINE_BYTES),
            vms if cores.is_none() => (vms, "VM", settings.whole(&PAGE_SIZE)),
            _ => {
                return Err(Problem::new(
                    "`vms` and `cores` were both given.",
                    "Give one: each VM has a core of its own.",
                ));
            }
        };
        let (memory, start) = (settings.whole(&SIZE), settings.whole(&START));
        let share = match noun {
            "VM" => (memory / count / page * page).saturating_sub(start),
            _ => memory.saturating_sub(start) / count / page * page,
        };
        if noun == "core" {
            check_cores(count, &settings)?;
        }
        if noun == "VM" || count > 1 {
            let whom = counted(count, noun);
            if share == 0 {
                let cause = format!("Memory is too small to give {whom} a page each.");
                return Err(Problem::new(
                    cause,
                    "Raise `memory.size`, or lower `vm.page_size` or `vms`.",
                ));
            } else if settings.is_word(&FOOTPRINT) {
                settings = settings.with(&FOOTPRINT, &share.to_string())?;
            } else if noun == "core" && settings.whole(&FOOTPRINT) > share {
                let cause = format!("Memory is too small to give {whom} that footprint each.");
                return Err(Problem::new(cause, "Lower `footprint`, or raise `memory.size`."));
            }
        }
        Ok(Self { footprint: Footprint::new(&settings)?, settings, count, is_virtual })
    }

    /// Runs the command that `work` makes for each copy. A VM is called `vm1`, `vm2` and so on.
    pub fn run(
        &self,
        plan: &mut Plan<'_>,
        work: impl Fn(&mut Plan<'_>, Placement) -> Parsed,
    ) -> Parsed {
        let Self { ref settings, footprint, count, is_virtual } = *self;
        if settings.whole(&VMS) > 0 {
            let names: Vec<Name> = (1..=count).map(|number| format!("vm{number}").into()).collect();
            let thread = |(name, number): (&Name, u64)| {
                let placement = Placement::within(footprint, &mut rng(plan.seed, "frames", number));
                Ok(Thread::new(work(plan, placement)?, Some(name.clone())))
            };
            let threads = names.iter().zip(1..).map(thread).collect::<Result<_, Problem>>()?;
            return in_vms(plan, settings, footprint, names, Threads(threads));
        }
        let thread = |copy: u64| {
            let mut placement = Placement::shifted(copy * footprint.lines);
            if is_virtual {
                let pages = 0..settings.whole(&SIZE) / PAGE_BYTES;
                placement = placement.scattered(pages, &mut rng(plan.seed, "frames", 0));
            }
            Ok(Thread::new(work(plan, placement)?, None))
        };
        Ok(Box::new(Threads((0..count).map(thread).collect::<Result<_, Problem>>()?)))
    }
}
