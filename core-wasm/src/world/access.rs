//! The program's accesses: through the page table and access control, and then graded.

use super::World;
use crate::kernel::Time;
use crate::machine::Machine;
use crate::memory::design::Access;
use crate::memory::hierarchy::Patch;
use crate::memory::{Line, LineAddr, ZERO_LINE};
use crate::protocol::{Misread, Outcome, Problem, Violation};
use crate::vm::Reached;

impl World {
    /// Where an address of whoever runs leads, unless access control refuses the access.
    #[inline]
    pub fn reach(&mut self, line: LineAddr, is_store: bool) -> Result<Option<Reached>, Problem> {
        let reached = self.machine.hypervisor.translate(&mut self.k, line)?;
        Ok(self.admit(reached, is_store))
    }

    /// A refusal makes the script line end `blocked`.
    #[inline]
    pub fn admit(&mut self, reached: Reached, is_store: bool) -> Option<Reached> {
        let verdict = self.machine.admit(&mut self.k, reached, is_store);
        verdict
            .map_err(|refusal| self.findings.refusal = Some(refusal.reason()))
            .ok()
            .map(|()| reached)
    }

    /// The program loads a line. Gives its bytes, or the check that they failed, and its grade.
    #[inline]
    pub fn load(&mut self, reached: Reached) -> (Result<Line, Violation>, Outcome) {
        let bytes =
            self.machine.cpu.access(&mut self.k, &mut self.machine.memory, reached.line, None);
        (bytes, self.grade(reached, &bytes))
    }

    /// Grades and counts what a read of a line gave.
    #[inline]
    pub fn grade(&mut self, reached: Reached, bytes: &Result<Line, Violation>) -> Outcome {
        let corrected = self.machine.memory.controller.port.take_corrected(reached.line);
        let (ledger, index) = self.observer.ledger(reached);
        let grade = match ledger.grade(index, bytes.as_ref().ok()) {
            Outcome::Ok if corrected => Outcome::Corrected,
            Outcome::Stale if self.is_withheld(reached, bytes) => Outcome::Blocked,
            grade => grade,
        };
        self.count_read(grade);
        grade
    }

    /// Whether the host has read the zeros that an owner bit gives it.
    fn is_withheld(&self, reached: Reached, bytes: &Result<Line, Violation>) -> bool {
        let tables = self.machine.page_tables();
        self.machine.design().access == Access::OwnerBit
            && !reached.is_private
            && *bytes == Ok(ZERO_LINE)
            && (tables.as_owned(reached.line).is_private
                || tables.is_abandoned(reached.line.index()))
    }

    #[inline]
    pub(super) fn count_read(&mut self, grade: Outcome) {
        self.observer.grades.edit(&self.k).add(grade);
        if matches!(grade, Outcome::Stale | Outcome::Corrupt) {
            let (line, misreads) = (self.k.recorder.line, &mut self.findings.misreads);
            let mut of_line = misreads.iter().rev().take_while(|known| known.line == line);
            if of_line.all(|known| known.grade != grade) {
                misreads.push(Misread { line, grade });
            }
        }
    }

    /// The program stores into a line. A store that is refused never happened.
    #[inline]
    pub fn store(&mut self, reached: Reached, patch: Patch<'_>) {
        let Machine { cpu, memory, hypervisor, .. } = &mut self.machine;
        if cpu.access(&mut self.k, memory, reached.line, Some(patch)).is_ok() {
            self.observer.note_store(&self.k, &hypervisor.tables, reached, patch);
        }
    }

    /// Writes a whole line below the caches, as DMA does. Gives the time at which it was taken.
    #[inline]
    pub fn store_below(&mut self, reached: Reached, bytes: &Line) -> Time {
        let Self { k, machine: Machine { memory, hypervisor, .. }, observer, .. } = self;
        observer.write_below(k, (memory, &hypervisor.tables), k.now, (reached, bytes))
    }

    /// A workload loads the line at one of its addresses, or stores a new value into all of it.
    #[inline]
    pub fn touch(&mut self, line: LineAddr, is_store: bool) -> Result<(), Problem> {
        match self.reach(line, is_store)? {
            Some(reached) if is_store => {
                let payload = self.payload();
                self.store(reached, (0, &payload));
            }
            Some(reached) => _ = self.load(reached),
            None => {}
        }
        Ok(())
    }
}
