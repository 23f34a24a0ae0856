use super::{Draft, Moment, Time};
use crate::protocol::{Busy, Event, EventKind};
use std::collections::VecDeque;

/// How many of the latest events a frame carries.
pub const WINDOW: u64 = 96;
const ALARMS_KEPT: usize = 200;

/// What is wanted of the events to come.
#[derive(Clone, Copy, PartialEq)]
pub enum Listener {
    Nobody,
    /// Whole events and journalled state, from this step on.
    From(u64),
    /// Only the steps of this kind.
    Kind(EventKind),
}

/// Numbers the events, and builds those that someone listens to.
#[derive(Clone)]
pub struct Recorder {
    steps: u64,
    steps_before_unit: u64,
    totals: [u64; EventKind::COUNT],
    /// The script line that causes the events.
    pub line: u32,
    /// What an event adds to the steps: 0 while events are folded, when only alarms are steps.
    weight: u64,
    /// From this step on, events need more than counting.
    attention: u64,
    first_heard: u64,
    journalling: bool,
    sought: Option<EventKind>,
    found: Vec<u64>,
    alarms: Vec<u64>,
    /// Each event, and whether its engine gave it a time.
    window: VecDeque<(Event, bool)>,
}

impl Default for Recorder {
    fn default() -> Self {
        Self {
            steps: 0,
            steps_before_unit: 0,
            totals: [0; EventKind::COUNT],
            line: 0,
            weight: 1,
            attention: u64::MAX,
            first_heard: u64::MAX,
            journalling: false,
            sought: None,
            found: Vec::new(),
            alarms: Vec::new(),
            window: VecDeque::new(),
        }
    }
}

impl Recorder {
    pub fn listen(&mut self, listener: Listener) {
        (self.first_heard, self.sought) = match listener {
            Listener::Nobody => (u64::MAX, None),
            Listener::From(step) => (step, None),
            Listener::Kind(kind) => (u64::MAX, Some(kind)),
        };
        self.attention = if self.sought.is_some() { 0 } else { self.first_heard };
        self.journalling = self.steps >= self.first_heard;
        if self.first_heard > self.steps + 1 {
            self.window.clear();
        }
        self.found.clear();
    }

    #[inline]
    pub fn begin_unit(&mut self) {
        self.steps_before_unit = self.steps;
        while self.window.len() > WINDOW as usize {
            self.window.pop_front();
        }
    }

    /// Says whether events were folded until now.
    #[inline]
    pub(super) fn fold(&mut self, folded: bool) -> bool {
        std::mem::replace(&mut self.weight, u64::from(!folded)) == 0
    }

    /// Counts an event, and says whether to `attend` to it.
    #[inline(always)]
    pub(super) fn count(&mut self, kind: EventKind) -> bool {
        let weight = if kind == EventKind::Alarm { 1 } else { self.weight };
        self.totals[kind as usize] += weight;
        self.steps += weight;
        kind == EventKind::Alarm || self.steps >= self.attention
    }

    /// Notes the event just counted, and says whether it is wanted whole.
    #[inline(never)]
    pub(super) fn attend(&mut self, kind: EventKind) -> bool {
        if kind != EventKind::Alarm && self.weight == 0 {
            return false;
        }
        if kind == EventKind::Alarm && self.alarms.len() < ALARMS_KEPT {
            self.alarms.push(self.steps);
        }
        if self.sought == Some(kind) {
            self.found.push(self.steps);
        }
        self.journalling = self.steps >= self.first_heard;
        self.journalling
    }

    #[cold]
    #[inline(never)]
    pub(super) fn record(&mut self, kind: EventKind, now: Time, draft: Draft) {
        let event = Event {
            step: self.steps,
            unit: self.steps_before_unit + 1,
            line: self.line,
            kind,
            data: draft.data,
            at: draft.at,
            from: draft.from,
            block: draft.block,
            time_ns: draft.time.unwrap_or(now).ns(),
            busy: draft.span.map(|span| Busy {
                lane: span.lane,
                start_ns: span.start.ns(),
                end_ns: span.end.ns(),
            }),
            label: draft.label,
            caption: draft.caption.replace("….", "…"),
            check: draft.check,
            outcome: draft.outcome,
            message: draft.message,
            computation: draft.computation,
        };
        self.window.push_back((event, draft.time.is_some()));
    }

    #[inline(always)]
    pub fn is_journalling(&self) -> bool {
        self.journalling
    }

    /// Whether an event within the next window's length could be wanted whole.
    #[inline(always)]
    pub fn may_be_heard(&self) -> bool {
        self.steps + WINDOW >= self.first_heard
    }

    pub fn steps(&self) -> u64 {
        self.steps
    }

    pub fn steps_before_unit(&self) -> u64 {
        self.steps_before_unit
    }

    pub fn total(&self, kind: EventKind) -> u64 {
        self.totals[kind as usize]
    }

    /// How many events of a kind had happened by a step of the latest unit.
    pub fn total_at(&self, kind: EventKind, moment: Moment) -> u64 {
        let later = self.window.iter().filter(|(event, _)| event.step > moment.0);
        self.total(kind) - later.filter(|(event, _)| event.kind == kind).count() as u64
    }

    /// The steps that `Listener::Kind` has found.
    pub fn found(&self) -> &[u64] {
        &self.found
    }

    pub fn first_alarms(&self) -> &[u64] {
        &self.alarms
    }

    fn window_until(&self, moment: Moment) -> impl Iterator<Item = &(Event, bool)> {
        let wanted = moment.0.saturating_sub(WINDOW) + 1..=moment.0;
        self.window.iter().filter(move |entry| wanted.contains(&entry.0.step))
    }

    pub fn events_until(&self, moment: Moment) -> Vec<Event> {
        Self::timed(self.window_until(moment))
    }

    /// Those of the latest unit, however many.
    pub fn unit_events(&self) -> Vec<Event> {
        Self::timed(self.window.iter().filter(|entry| entry.0.step > self.steps_before_unit))
    }

    fn timed<'a>(entries: impl Iterator<Item = &'a (Event, bool)>) -> Vec<Event> {
        let mut events: Vec<Event> = Vec::new();
        for (event, is_timed) in entries {
            let before = events.last().filter(|before| !is_timed && before.unit == event.unit);
            events.push(Event { time_ns: before.unwrap_or(event).time_ns, ..event.clone() });
        }
        events
    }

    pub(super) fn time_at(&self, moment: Moment) -> Time {
        let latest = self.window_until(moment).map(|entry| entry.0.time_ns).fold(0.0, f64::max);
        Time((latest * 1e3).round() as u64)
    }
}
