use super::threads::{Thread, Threads};
use crate::protocol::{Problem, Site};

/// The traces that wait for a later `trace` line, with which they run.
#[derive(Default)]
pub struct Mix {
    /// The last line that said `with=next`.
    pub(super) line: Option<u32>,
    /// Each with whether it has a warm-up.
    pub(super) threads: Vec<(Thread, bool)>,
    pub(super) pages: u64,
}

impl Mix {
    pub(super) fn into_threads(mut self) -> Threads {
        if self.threads.iter().any(|(_, warms_up)| *warms_up) {
            let cold = self.threads.iter_mut().filter(|(_, warms_up)| !warms_up);
            cold.for_each(|(thread, _)| thread.hold_back());
        }
        Threads(self.threads.into_iter().map(|(thread, _)| thread).collect())
    }

    /// At the end of a script, nothing may be left waiting.
    pub fn check(&self) -> Option<Problem> {
        let problem =
            Problem::new("No `trace` line follows this one.", "Add one, or remove `with=next`.");
        Some(problem.at(Site::Script { line: self.line?, column: 1 }))
    }
}
