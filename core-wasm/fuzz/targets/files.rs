//! Scenario, study, paper and assignment files. What is read must survive being printed.
#![no_main]

use offchip_core::scenario::{assignment, file, study};
use offchip_fuzz::check_refusal;

libfuzzer_sys::fuzz_target!(|text: &str| {
    match file::parse(text) {
        Ok(read) => {
            let again = file::parse(&file::to_toml(&read.scenario));
            assert_eq!(again.map(|file| file.scenario), Ok(read.scenario));
        }
        Err(problem) => check_refusal(&problem),
    }
    match study::parse(text) {
        Ok(read) => {
            let again = study::parse(&study::to_toml(&read.study));
            assert_eq!(again.map(|file| file.study), Ok(read.study));
        }
        Err(problem) => check_refusal(&problem),
    }
    study::paper::parse(text).err().iter().for_each(check_refusal);
    assignment::parse(text).err().iter().for_each(check_refusal);
});
