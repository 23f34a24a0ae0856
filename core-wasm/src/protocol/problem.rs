use serde::Serialize;
use std::collections::BTreeMap;
use ts_rs::TS;

/// Bad input: where it is, why it is refused, and how to mend it.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export)]
pub struct Problem {
    pub site: Site,
    pub cause: String,
    pub fix: String,
    /// Settings that mend it, for the page to apply in one click.
    pub remedy: BTreeMap<String, String>,
}

/// Where a problem lies. Lines and columns count from 1.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(tag = "in", rename_all = "kebab-case")]
#[ts(export)]
pub enum Site {
    /// The input as a whole.
    Whole,
    /// A line of the file being read.
    File {
        line: u64,
    },
    Script {
        line: u32,
        column: u32,
    },
    Setting {
        key: String,
    },
    /// A top-level field of the scenario, such as `preset`.
    Field {
        key: String,
    },
    Link,
}

impl Problem {
    pub fn new(cause: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { site: Site::Whole, cause: cause.into(), fix: fix.into(), remedy: BTreeMap::new() }
    }

    /// Gives the problem a site, unless it has one already.
    pub fn at(mut self, site: Site) -> Self {
        if self.site == Site::Whole {
            self.site = site;
        }
        self
    }

    pub fn at_setting(self, key: &str) -> Self {
        self.at(Site::Setting { key: key.into() })
    }

    pub fn with_remedy(mut self, key: &str, value: impl Into<String>) -> Self {
        self.remedy.insert(key.into(), value.into());
        self
    }
}
