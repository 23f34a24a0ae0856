use super::setting::Value;
use super::{Choices, Setting, SettingGroup};
use crate::kernel::Time;
use crate::kernel::text::{nearest, quoted};
use crate::protocol::{Problem, SettingState};
use std::collections::BTreeMap;
use std::rc::Rc;

/// Declared here because every time in cycles depends on it.
pub static FREQUENCY: Setting = Setting::new(
    "core.frequency",
    "Clock",
    "4 GHz",
    "The length of a cycle, for every time given in cycles.",
)
.quantity(&[("GHz", 1e9), ("MHz", 1e6)], "1 MHz", "100 GHz")
.source("Horus, Table I");

/// The value of every setting: its default, then the preset's, then the scenario's.
#[derive(Clone)]
pub struct Settings {
    resolved: Rc<BTreeMap<&'static str, Resolved>>,
    /// What one script line says instead.
    options: Vec<(&'static str, Value)>,
}

struct Resolved {
    setting: &'static Setting,
    value: Value,
    text: String,
    preset_text: String,
}

impl Settings {
    /// A value that is refused keeps the preset's, so that the rest can still be checked.
    pub fn resolve(
        groups: &[&SettingGroup],
        preset: &BTreeMap<String, String>,
        set: &BTreeMap<String, String>,
        problems: &mut Vec<Problem>,
    ) -> Self {
        let mut resolved = BTreeMap::new();
        for &setting in groups.iter().flat_map(|group| group.settings) {
            let preset_text = preset.get(setting.key).map_or(setting.default, String::as_str);
            let text = set.get(setting.key).map_or(preset_text, String::as_str);
            let value = setting.parse(text).unwrap_or_else(|problem| {
                problems.push(problem);
                setting.parse(preset_text).unwrap_or(Value::Word)
            });
            let (text, preset_text) = (text.into(), preset_text.into());
            resolved.insert(setting.key, Resolved { setting, value, text, preset_text });
        }
        let unknown = preset.keys().chain(set.keys()).filter(|key| !resolved.contains_key(&***key));
        for key in unknown.take(20) {
            let fix = match nearest(key, resolved.keys().copied()) {
                Some(near) => format!("Did you mean `{near}`?"),
                None => {
                    "Remove it, or find its name under “All settings” or in the manual's reference."
                        .into()
                }
            };
            let cause = format!("There is no setting {}.", quoted(key));
            problems.push(Problem::new(cause, fix).at_setting(key));
        }
        let settings = Self { resolved: Rc::new(resolved), options: Vec::new() };
        if problems.is_empty() {
            problems.extend(groups.iter().filter_map(|group| (group.check)(&settings).err()));
        }
        settings
    }

    /// These settings with one changed.
    pub fn with(mut self, setting: &Setting, text: &str) -> Result<Self, Problem> {
        self.options.push((setting.key, setting.parse(text)?));
        Ok(self)
    }

    pub fn states(&self) -> BTreeMap<String, SettingState> {
        let state = |resolved: &Resolved| SettingState {
            value: match resolved.value {
                Value::Choice(_) => resolved.text.trim().to_lowercase(),
                Value::Flag(flag) => flag.to_string(),
                _ => resolved.text.clone(),
            },
            preset_value: resolved.preset_text.clone(),
            applies: self.applies(resolved.setting),
        };
        self.resolved.iter().map(|(key, resolved)| (key.to_string(), state(resolved))).collect()
    }

    /// Whether it applies, and the scenario gives it another value than it would have.
    pub fn is_changed(&self, setting: &Setting) -> bool {
        let Resolved { value, preset_text, .. } = &self.resolved[setting.key];
        self.applies(setting) && setting.parse(preset_text).is_ok_and(|preset| preset != *value)
    }

    pub fn applies(&self, setting: &Setting) -> bool {
        (setting.applies)(self)
    }

    fn value(&self, setting: &Setting) -> Value {
        let option = self.options.iter().rfind(|option| option.0 == setting.key);
        option.map_or_else(|| self.resolved[setting.key].value, |option| option.1)
    }

    /// Whether the setting has its `or_word`. The getters then give their largest value.
    pub fn is_word(&self, setting: &Setting) -> bool {
        self.value(setting) == Value::Word
    }

    /// A setting's value as it was written.
    pub fn text(&self, setting: &Setting) -> &str {
        self.resolved.get(setting.key).map_or("", |resolved| &resolved.text)
    }

    /// The label of a choice setting's value.
    pub fn label(&self, setting: &Setting) -> &'static str {
        let mut choices = setting.info("").choices.into_iter();
        choices
            .find(|choice| choice.value == self.choice(setting))
            .map_or("", |choice| choice.label)
    }

    pub fn choice(&self, setting: &Setting) -> &'static str {
        match self.value(setting) {
            Value::Choice(choice) => choice,
            other => unreachable!("{} is not a choice: {other:?}", setting.key),
        }
    }

    pub fn pick<T: Choices>(&self, setting: &Setting) -> T {
        let value = self.choice(setting);
        let found = T::ALL.iter().find(|(_, choice)| choice.value == value);
        found.unwrap_or_else(|| unreachable!("{} has another type", setting.key)).0
    }

    pub fn flag(&self, setting: &Setting) -> bool {
        self.value(setting) == Value::Flag(true)
    }

    /// A count, or a size in bytes.
    pub fn whole(&self, setting: &Setting) -> u64 {
        match self.value(setting) {
            Value::Whole(number) => number,
            Value::Word => u64::MAX,
            other => unreachable!("{} is not a count or size: {other:?}", setting.key),
        }
    }

    pub fn time(&self, setting: &Setting) -> Time {
        match self.value(setting) {
            Value::Time(duration) => duration.at(self.quantity(&FREQUENCY)),
            Value::Word => Time::NEVER,
            other => unreachable!("{} is not a time: {other:?}", setting.key),
        }
    }

    pub fn quantity(&self, setting: &Setting) -> f64 {
        match self.value(setting) {
            Value::Quantity(number) => number,
            Value::Word => f64::INFINITY,
            other => unreachable!("{} is not a quantity: {other:?}", setting.key),
        }
    }
}
