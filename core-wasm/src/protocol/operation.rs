use super::{DataKind, Place};
use serde::Serialize;
use ts_rs::TS;

/// What is computed. Each output follows from the inputs as described, and from nothing else.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
#[ts(export)]
pub enum OperationKind {
    /// `key`, `seed`: the seed's 16 B blocks, each encrypted with AES-128.
    Aes,
    Xor,
    /// `key`, `tweak`, and one data unit of AES-XTS.
    XtsEncrypt,
    XtsDecrypt,
    /// `key`, `tweak`, data: each 16 B block is XORed with the tweak's, before AES-128 and after.
    XexEncrypt,
    XexDecrypt,
    /// `key`, then the parts of a message: SipHash-2-4 of them, end to end.
    Mac,
    /// As `mac`, for a tree.
    Hash,
    /// As many of the first input's low bits as the second says, in whole bytes, little-endian.
    Truncate,
    /// 01 if its two inputs are equal, or else 00.
    Compare,
    /// One big-endian number, plus one.
    Increment,
    /// The second input if every byte of the first is 01, or else zeros.
    Gate,
    /// The second input, in place of the first.
    Replace,
    /// 01 if the first input occurs in one of the others, or else 00.
    Search,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct Operation {
    pub kind: OperationKind,
    pub inputs: Vec<Operand>,
    pub output: Operand,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct Operand {
    pub name: String,
    #[serde(rename = "hex", with = "as_hex")]
    #[ts(type = "string")]
    pub bytes: Vec<u8>,
    pub data: DataKind,
    /// How people write it, if not as bytes: "0x40".
    pub text: Option<String>,
    /// What it is made of, as a seed is of an address and a counter. For one hash of a node, the node.
    pub fields: Vec<OperandField>,
    /// Where it came from, as a sentence.
    pub origin: String,
    pub home: Option<Home>,
    /// What it replaces in a register, in hex.
    pub was: Option<String>,
    /// It must never be seen off chip.
    pub secret: bool,
    /// The bytes that the attacker changed, or that follow from such a byte.
    pub changed: Vec<u32>,
}

mod as_hex {
    pub fn serialize<S: serde::Serializer>(bytes: &[u8], out: S) -> Result<S::Ok, S::Error> {
        out.collect_str(&std::fmt::from_fn(|f| bytes.iter().try_for_each(|b| write!(f, "{b:02x}"))))
    }
}

/// Where a value is kept.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct Home {
    pub place: Place,
    /// Such as "T1.0" or "root register".
    pub name: String,
    /// In bytes or, for a counter, its position in its block.
    pub offset: usize,
    /// Off chip. An engine leaves this for the close-up to set.
    pub outside: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct OperandField {
    pub name: String,
    pub value: String,
    pub data: DataKind,
    pub origin: String,
    pub home: Option<Home>,
    /// Among its like, it is the one in use.
    pub current: bool,
    pub changed: bool,
}

/// A row of like registers: a tray, a block's counters, the pads of a cache's slots.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct Rack {
    pub name: String,
    pub note: String,
    pub data: DataKind,
    pub slots: Vec<RackSlot>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct RackSlot {
    pub name: String,
    /// Empty if the slot is.
    pub value: String,
    pub current: bool,
}

/// What one event computes. In `timing` it has no operations.
#[derive(Clone, Debug, PartialEq)]
pub struct Computation {
    /// As a sentence names it: "line 0x40". Work on one subject is drawn together.
    pub subject: String,
    pub operations: Vec<Operation>,
    pub racks: Vec<Rack>,
}

/// What `offchip explain --json` prints.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct Explanation {
    pub format: u32,
    pub operations: Vec<Explained>,
    /// The line computes more than is listed.
    pub truncated: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export)]
pub struct Explained {
    pub step: u64,
    pub subject: String,
    #[serde(flatten)]
    pub operation: Operation,
}
