//! What there is to attack on a machine: each declared target that it has, at the program's spots.

use super::moves::Spot;
use crate::attacker::{Aim, Snapshot};
use crate::commands::Plan;
use crate::commands::targets::{self, Locate, TargetSpec};
use crate::machine::Machine;
use crate::protocol::ArgumentKind;
use crate::scenario::Words;
use std::rc::Rc;

/// Of a tall tree, the lowest levels are attacked, and the top.
const LOWEST_LEVELS: u64 = 2;
const MOST_LEVELS: u64 = 40;
/// How many of a numbered target's blocks are attacked.
const NUMBERS: u64 = 2;

pub enum Reach {
    /// Its bytes are always the same ones.
    Fixed(Aim),
    /// Only a drain says where it lies.
    Found(Locate),
    Whole(&'static str, fn(&Machine) -> Rc<dyn Snapshot>),
}

pub struct Target {
    /// As a script writes it.
    pub text: String,
    /// Two targets of one kind can be spliced.
    pub kind: &'static str,
    /// Nothing reads it but a recovery.
    pub is_drained: bool,
    pub reach: Reach,
}

impl Target {
    pub fn aim(&self, machine: &Machine) -> Option<Aim> {
        match &self.reach {
            Reach::Fixed(aim) => Some(aim.clone()),
            Reach::Found(locate) => locate(machine).ok(),
            Reach::Whole(..) => None,
        }
    }

    pub fn aim_if_fixed(&self) -> Option<&Aim> {
        if let Reach::Fixed(aim) = &self.reach { Some(aim) } else { None }
    }

    /// As a sentence names it.
    pub fn name(&self) -> String {
        match &self.reach {
            Reach::Fixed(aim) => aim.name.clone(),
            Reach::Found(_) => format!("what the drain left as `{}`", self.text),
            Reach::Whole(name, _) => (*name).into(),
        }
    }
}

/// The ways to fill in a target's arguments. Each list differs only in its level.
fn spellings(spec: &TargetSpec, spots: &[Spot]) -> Vec<Vec<String>> {
    let (name, clauses) = (spec.info.name, spec.info.clauses());
    let kinds: Vec<ArgumentKind> =
        clauses.iter().flat_map(|clause| &clause.arguments).map(|argument| argument.kind).collect();
    let place = |spot: &Spot| match (kinds.last(), spot) {
        (Some(ArgumentKind::Address), Spot::Line(line)) => Some(line.to_string()),
        (Some(ArgumentKind::Sector), Spot::Sector(lba)) => Some(lba.to_string()),
        _ => None,
    };
    let at = |place: String| match kinds.first() {
        Some(ArgumentKind::Level) => {
            (1..=MOST_LEVELS).map(|level| format!("{name} {level} {place}")).collect()
        }
        _ => vec![format!("{name} {place}")],
    };
    let numbers =
        (0..NUMBERS).filter(|_| kinds == [ArgumentKind::Number]).map(|number| number.to_string());
    spots.iter().filter_map(place).chain(numbers).map(at).chain([vec![name.into()]]).collect()
}

fn parse(spec: &TargetSpec, text: String, machine: &Machine) -> Option<Target> {
    let (mut plan, is_drained) = (Plan::new(&machine.settings, 0), spec.info.group == "Vault");
    let reach = match targets::Target::parse(&mut Words::new(&text, 0), &mut plan).ok()? {
        targets::Target::Whole(name, copy) => Reach::Whole(name, copy),
        targets::Target::Block(locate) => match locate(machine) {
            Ok(aim) => Reach::Fixed(aim),
            // A refusal with a remedy means that these settings have no such thing.
            Err(problem) if is_drained && problem.remedy.is_empty() => Reach::Found(locate),
            Err(_) => return None,
        },
    };
    Some(Target { text, kind: spec.info.name, is_drained, reach })
}

/// `groups` are those of the targets' declarations. No two of the result are the same bytes.
pub fn all(machine: &Machine, spots: &[Spot], groups: &[&str]) -> Vec<Target> {
    let mut all: Vec<Target> = Vec::new();
    for spec in targets::all().filter(|spec| groups.contains(&spec.info.group)) {
        for levels in spellings(spec, spots) {
            let mut found: Vec<Target> =
                levels.into_iter().map_while(|text| parse(spec, text, machine)).collect();
            let top = found.pop();
            found.truncate(LOWEST_LEVELS as usize);
            for target in found.into_iter().chain(top) {
                let is_same = |known: &Target| matches!((&known.reach, &target.reach), (Reach::Fixed(a), Reach::Fixed(b)) if a.extents == b.extents);
                if !all.iter().any(is_same) {
                    all.push(target);
                }
            }
        }
    }
    all
}
