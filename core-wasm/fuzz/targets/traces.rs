//! Any bytes as a trace. How they are cut into slices must not matter, and what is read must run.
#![no_main]

use offchip_core::protocol::Scenario;
use offchip_core::trace::{Keep, TraceLine, TraceReader, shelf};
use offchip_fuzz::{RUN_ONE_IN, check_refusal, exercise};

const LINES: [&str; 8] = [
    "trace t",
    "trace t bad=skip",
    "trace t unit=s",
    "trace t enters=controller",
    "trace t format=blkparse bad=skip",
    "trace t format=fio bad=skip",
    "trace t columns=gap,op,hex-address,bytes bad=skip",
    "trace t columns=volume,sector,sectors,op,time bad=skip",
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let script = LINES[bytes.len() % LINES.len()];
    let reference = TraceLine::all_in(script).remove(0).reference;
    let whole = TraceReader::read_all(bytes, &reference.options);

    let mut reader = TraceReader::new(&reference.options, Keep::Records).unwrap();
    let pushed = bytes.chunks(1 + bytes.len() % 97).try_for_each(|slice| reader.push(slice));
    let sliced = pushed.and_then(|()| reader.finish());
    reader.preview();
    assert_eq!(
        sliced.ok().map(|t| t.summary.clone()),
        whole.as_ref().ok().map(|t| t.summary.clone())
    );

    match whole {
        Ok(trace) => shelf::supply(reference, trace),
        Err(problem) => return check_refusal(&problem),
    }
    if !bytes.len().is_multiple_of(RUN_ONE_IN) {
        return;
    }
    let (preset, seed) = ("classroom".into(), "1".into());
    exercise(&Scenario { preset, seed, script: script.into(), ..Scenario::default() }, 9);
});
