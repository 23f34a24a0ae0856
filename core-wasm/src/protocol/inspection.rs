use super::DataKind;
use serde::Serialize;
use ts_rs::TS;

/// What the inspector shows for one place.
#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct Inspection {
    pub title: String,
    /// What this thing is, in a sentence.
    pub summary: String,
    /// The topic of the manual that says more, such as `timing#dram`.
    pub manual: &'static str,
    pub sections: Vec<Section>,
    pub actions: Vec<ScriptAction>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(tag = "kind", rename_all = "kebab-case")]
#[ts(export)]
pub enum Section {
    Text {
        heading: String,
        text: String,
        data: DataKind,
    },
    /// `marked` lists the bytes to point out, such as those that an attack changed.
    Bytes {
        heading: String,
        hex: String,
        data: DataKind,
        marked: Vec<u32>,
    },
    Fields {
        heading: String,
        fields: Vec<Field>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct Field {
    pub name: String,
    pub value: String,
}

impl Field {
    pub fn new(name: impl ToString, value: impl ToString) -> Self {
        Self { name: name.to_string(), value: value.to_string() }
    }
}

/// A button that adds lines to the script.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct ScriptAction {
    pub label: String,
    pub script: String,
    pub attack: bool,
    /// The user types a text, which goes in place of the `""` in the script.
    pub typed: bool,
}
