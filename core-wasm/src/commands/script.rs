//! Turns a scenario into commands that are ready to run, or into everything wrong with it.

use super::mix::Mix;
use super::{Command, CommandSpec, Role};
use crate::attacker::side_channel::Probes;
use crate::crypto::fidelity::FIDELITY;
use crate::crypto::{Fidelity, Keys};
use crate::kernel::random::{Random, rng};
use crate::kernel::text::{nearest, quoted, size, suggestion};
use crate::memory::LineAddr;
use crate::memory::hierarchy::settings::LLC_SIZE;
use crate::memory::settings::SIZE;
use crate::memory::{design, design_parts};
use crate::protocol::Promise;
use crate::protocol::{Analysis, Cue, ParsedLine, Problem, Scenario, Site};
use crate::scenario::{SCENARIO_LIMIT, Settings, Words, preset, remedy, too_long, units};
use crate::setting_groups;
use crate::world::Needs;
use crate::{drain, drive, promises, storage};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::LazyLock;

const REAL_LLC_LIMIT: u64 = 128 << 20;
const MOST_PROBLEMS: usize = 50;

/// Longest name first, so that `flush all` is tried before `flush`.
static SPECS: LazyLock<Vec<&CommandSpec>> = LazyLock::new(|| {
    let mut specs: Vec<&CommandSpec> = super::all().collect();
    specs.sort_by_cached_key(|spec| u64::MAX - spec.info.name.len() as u64);
    specs
});

/// What the commands know and ask for while the script is being read.
pub struct Plan<'a> {
    pub settings: &'a Settings,
    pub seed: u64,
    pub needs: Needs,
    /// Whether `auto` fidelity must be real.
    pub wants_real: bool,
    /// Whether an earlier line is the program's.
    pub has_program: bool,
    pub captures: BTreeSet<String>,
    pub probes: Probes,
    /// Those that were on while the latest victim ran.
    pub watched: Option<Probes>,
    pub traces: Vec<String>,
    pub cues: Vec<Cue>,
    /// The command that the line being read arms.
    pub timed: Option<&'static str>,
    pub mix: Mix,
    streams: u64,
}

impl<'a> Plan<'a> {
    pub fn new(settings: &'a Settings, seed: u64) -> Self {
        Self {
            settings,
            seed,
            needs: Needs::default(),
            wants_real: false,
            has_program: false,
            captures: BTreeSet::new(),
            probes: Probes::default(),
            watched: None,
            traces: Vec::new(),
            cues: Vec::new(),
            timed: None,
            mix: Mix::default(),
            streams: 0,
        }
    }

    /// Reads one line that is no part of a script.
    pub fn line(&mut self, source: &str) -> Result<ScriptLine, Problem> {
        read_line(&mut Words::new(source, 0), self)
    }

    /// A fresh stream for one command. Comments, narration and attacks do not change it.
    pub fn random(&mut self) -> Random {
        self.streams += 1;
        rng(self.seed, "command", self.streams)
    }

    /// Asks for `real` fidelity, for a command that has no meaning without it.
    pub fn require_real(&mut self, command: &str) -> Result<(), Problem> {
        self.wants_real = true;
        if self.settings.choice(&FIDELITY) != "timing" {
            return Ok(());
        }
        let cause = format!("`{command}` needs real bytes, and `timing` fidelity has none.");
        Err(FIDELITY.refuse(cause, "auto"))
    }

    /// Reads a program address, and gives the line that holds it.
    pub fn address(&self, words: &mut Words<'_>) -> Result<LineAddr, Problem> {
        let (address, memory) = (words.number("The address")?, self.settings.whole(&SIZE));
        if address >= memory {
            return Err(words.problem(
                format!("Address {address:#x} lies beyond the {} of memory.", size(memory)),
                format!("Use an address below {memory:#x}, or raise `memory.size`."),
            ));
        }
        Ok(LineAddr::holding(address))
    }
}

#[derive(Clone)]
pub struct ScriptLine {
    pub number: u32,
    /// The command as written, without its comment.
    pub text: String,
    pub spec: &'static CommandSpec,
    pub timed: Option<&'static str>,
    pub command: Box<dyn Command>,
}

pub struct Script {
    pub settings: Settings,
    pub keys: Keys,
    pub needs: Needs,
    pub lines: Rc<[ScriptLine]>,
    /// The lines that only give a lesson a cue.
    directions: Vec<ScriptLine>,
    pub cues: Vec<Cue>,
    pub analysis: Analysis,
}

impl Script {
    /// The script can run only if `analysis.problems` is empty.
    pub fn compile(scenario: &Scenario) -> Self {
        let mut script = Self::read(scenario);
        remedy::complete(&mut script.analysis, scenario, |mended| Self::read(mended).analysis);
        script
    }

    /// Every command, with its arguments.
    pub fn parsed_lines(&self) -> Vec<ParsedLine> {
        let mut forms = BTreeMap::new();
        let parsed = self.lines.iter().chain(&self.directions).map(|line| {
            let info = line.spec.info;
            let values =
                info.values(forms.entry(info.name).or_insert_with(|| info.clauses()), &line.text);
            let arguments = values.iter().map(|words| words.join(" ")).collect();
            ParsedLine {
                line: line.number,
                command: info.name,
                group: info.group,
                timed: line.timed,
                arguments,
            }
        });
        let mut parsed: Vec<ParsedLine> = parsed.collect();
        parsed.sort_by_cached_key(|parsed| u64::from(parsed.line));
        parsed
    }

    /// Whether a line only speaks or checks, and leaves the machine alone.
    pub fn is_silent(&self, number: u32) -> bool {
        let found = self.lines.binary_search_by_key(&number, |line| line.number);
        found.is_ok_and(|at| {
            let info = &self.lines[at].spec.info;
            info.group == "Narration"
                || info.name.starts_with("expect")
                || info.name == "metrics reset"
        })
    }

    fn read(scenario: &Scenario) -> Self {
        let mut problems = Vec::new();
        let preset = preset::load(&scenario.preset)
            .map_err(|problem| problems.push(problem))
            .unwrap_or_default();
        let seed =
            read_seed(&scenario.seed).map_err(|problem| problems.push(problem)).unwrap_or_default();
        let settings = setting_groups::resolve(&preset.set, &scenario.set, &mut problems);
        let mut plan = Plan::new(&settings, seed);
        let read = read_lines(&scenario.script, &mut plan, &mut problems);
        let (directions, lines) =
            read.into_iter().partition(|line| line.spec.role == Role::Direction);

        let Plan { needs, wants_real, traces, cues, .. } = plan;
        let fidelity = match settings.choice(&FIDELITY) {
            "real" => Fidelity::Real,
            "auto" if wants_real => Fidelity::Real,
            _ => Fidelity::Timing,
        };
        if fidelity == Fidelity::Real && settings.whole(&LLC_SIZE) > REAL_LLC_LIMIT {
            let cause = "The last-level cache is over its limit of 128 MiB for `real` fidelity; `timing` allows 512 MiB.";
            problems.push(LLC_SIZE.refuse(cause, &size(REAL_LLC_LIMIT)));
        }
        let states = settings.states();
        let idle =
            scenario.set.keys().filter(|key| states.get(*key).is_some_and(|state| !state.applies));
        let notes = idle
            .map(|key| format!("`{key}` is ignored: it does not apply with the other settings."))
            .chain(design::chosen(&settings).note(&settings))
            .collect();
        let unused = [
            (&drain::settings::SCHEME, needs.power),
            (&storage::PROTECTION, needs.drive),
            (&drive::settings::ENCRYPTION, needs.drive),
            (&drive::settings::MODEL, needs.drive),
        ];
        let unused = unused
            .iter()
            .filter(|(setting, needed)| !needed && settings.choice(setting) == setting.default)
            .map(|(setting, _)| setting.key)
            .collect();
        let kept = promises::power_loss(&settings).into_iter();
        let durable = kept
            .filter(|promise| matches!(promise, Promise::Durability | Promise::FlushDurability));
        let promises = promises::memory(&settings).into_iter().chain(durable).collect();
        let analysis = Analysis {
            problems,
            notes,
            settings: states,
            traces,
            unused,
            promises,
            parts: design_parts(&settings),
            lines: Vec::new(),
        };
        Self {
            settings,
            keys: Keys { seed, fidelity, generation: 0 },
            needs,
            lines: Vec::into(lines),
            directions,
            cues,
            analysis,
        }
    }
}

fn read_seed(text: &str) -> Result<u64, Problem> {
    units::whole(text.trim()).ok_or_else(|| {
        Problem::new(
            format!("The seed cannot be {}.", quoted(text)),
            "Use a whole number, such as 1.",
        )
        .at(Site::Field { key: "seed".into() })
    })
}

fn read_lines(script: &str, plan: &mut Plan<'_>, problems: &mut Vec<Problem>) -> Vec<ScriptLine> {
    if script.len() > SCENARIO_LIMIT {
        problems.push(too_long("script").at(Site::Field { key: "script".into() }));
        return Vec::new();
    }
    let mut lines = Vec::new();
    for (source, number) in script.lines().zip(1..) {
        let mut words = Words::new(source, number);
        if words.is_done() || problems.len() >= MOST_PROBLEMS {
            continue;
        }
        match read_line(&mut words, plan) {
            Ok(line) => lines.push(line),
            Err(problem) if problem.site == Site::Whole => problems.push(words.place(problem)),
            Err(problem) => problems.push(problem),
        }
    }
    problems.extend(plan.mix.check());
    lines
}

fn read_line(words: &mut Words<'_>, plan: &mut Plan<'_>) -> Result<ScriptLine, Problem> {
    let Some(&spec) = SPECS.iter().find(|spec| words.accept(spec.info.name)) else {
        return Err(unknown_command(words));
    };
    if spec.role == Role::Attack || spec.role.forges() {
        plan.require_real(spec.info.name).map_err(|problem| words.place(problem))?;
    }
    words.usage = spec.info.usage;
    let command = (spec.parse)(words, plan)?;
    words.finish()?;
    plan.has_program |= spec.role.is_work();
    Ok(ScriptLine {
        number: words.line(),
        text: words.consumed().into(),
        spec,
        timed: plan.timed.take(),
        command,
    })
}

fn unknown_command(words: &mut Words<'_>) -> Problem {
    let first = words.word("The command").unwrap_or_default();
    let names =
        || super::all().map(|spec| spec.info.name.split_once(' ').unwrap_or((spec.info.name, "")));
    let seconds: Vec<&str> =
        names().filter(|name| name.0.eq_ignore_ascii_case(first)).map(|name| name.1).collect();
    if !seconds.is_empty() {
        let second = words.word("").unwrap_or_default();
        let cause = format!("There is no command {}.", quoted(format!("{first} {second}").trim()));
        return words.problem(cause, suggestion(second, &seconds));
    }
    let fix = match nearest(first, names().map(|name| name.0)) {
        Some(near) => format!("Did you mean `{near}`?"),
        None => "Begin with a command such as `read`, `write` or `say`, or with `#` for a comment."
            .into(),
    };
    words.problem(format!("There is no command {}.", quoted(first)), fix)
}
