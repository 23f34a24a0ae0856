use super::Time;
use crate::protocol::{DataKind, MetricInfo, MetricValues, Unit};
use std::fmt::Display;

/// Collects metrics. One call both declares a metric and gives its value, so an engine lists its
/// metrics once, in a function that takes `Option<&Self>`: `None` declares them without values.
#[derive(Default)]
pub struct Metrics {
    group: &'static str,
    declarations: Option<Vec<MetricInfo>>,
    values: MetricValues,
}

/// `part / whole`, where there is a whole.
pub fn ratio(part: f64, whole: f64) -> Option<f64> {
    (whole > 0.0).then(|| part / whole)
}

impl Metrics {
    pub fn values(list: impl FnOnce(&mut Self)) -> MetricValues {
        let mut metrics = Self::default();
        list(&mut metrics);
        metrics.values
    }

    pub fn declarations(list: impl FnOnce(&mut Self)) -> Vec<MetricInfo> {
        let mut metrics = Self { declarations: Some(Vec::new()), ..Self::default() };
        list(&mut metrics);
        metrics.declarations.unwrap_or_default()
    }

    /// Names the group of the metrics that follow.
    pub fn group(&mut self, group: &'static str) {
        self.group = group;
    }

    pub fn add(
        &mut self,
        key: impl Display,
        label: impl Display,
        help: impl Display,
        unit: Unit,
        value: Option<f64>,
    ) -> &mut Self {
        self.add_any([&key, &label, &help], unit, value)
    }

    /// Not generic, so that there is one copy of it.
    #[inline(never)]
    fn add_any(&mut self, texts: [&dyn Display; 3], unit: Unit, value: Option<f64>) -> &mut Self {
        let [key, label, help] = texts;
        if let Some(declarations) = &mut self.declarations {
            let (key, label, help) = (key.to_string(), label.to_string(), help.to_string());
            declarations.push(MetricInfo { key, label, group: self.group, unit, help, data: None });
        } else if let Some(value) = value.filter(|value| value.is_finite()) {
            self.values.insert(key.to_string(), value);
        }
        self
    }

    pub fn count(
        &mut self,
        key: impl Display,
        label: impl Display,
        help: impl Display,
        value: Option<u64>,
    ) -> &mut Self {
        self.add(key, label, help, Unit::Count, value.map(|count| count as f64))
    }

    pub fn bytes(&mut self, key: &str, label: &str, help: &str, value: Option<u64>) -> &mut Self {
        self.add(key, label, help, Unit::Bytes, value.map(|bytes| bytes as f64))
    }

    pub fn time(&mut self, key: &str, label: &str, help: &str, value: Option<Time>) -> &mut Self {
        self.add(key, label, help, Unit::Ns, value.map(Time::ns))
    }

    /// Colours the metric just added.
    pub fn colour(&mut self, data: DataKind) {
        if let Some(last) = self.declarations.as_mut().and_then(|all| all.last_mut()) {
            last.data = Some(data);
        }
    }
}
