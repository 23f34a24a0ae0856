//! Any text as a script, on a small machine that has every part.
#![no_main]

use offchip_core::protocol::Scenario;
use offchip_core::scenario::file;
use offchip_core::simulation::analyse;
use offchip_core::trace::TraceLine;
use offchip_fuzz::{RUN_ONE_IN, check_refusal, exercise, without_refused_lines};

const MACHINES: [&str; 2] = [
    "drain.scheme='horus-dlm'\nstorage.protection='d-shield-pro'\ndrive.encryption='fessd'",
    "memory.protection='tme-mk'\nstorage.protection='dm-integrity'\nvm.page_size=256",
];

libfuzzer_sys::fuzz_target!(|script: &str| {
    TraceLine::all_in(script);
    let machine = format!("format = 1\n[set]\n{}", MACHINES[script.len() % 2]);
    let scenario = Scenario { script: script.into(), ..file::parse(&machine).unwrap().scenario };
    let problems = analyse(&scenario).problems;
    problems.iter().for_each(check_refusal);
    if script.len().is_multiple_of(RUN_ONE_IN) {
        exercise(&without_refused_lines(scenario, &problems), script.len() as u64);
    }
});
