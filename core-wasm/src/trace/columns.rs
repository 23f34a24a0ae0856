//! The column mapper: reads any delimited file, given what each column holds.

use super::fields::{Fields, Parsed};
use super::formats::{Line, Request, SCSI_OPS, When};
use super::options::pick;
use super::record::Op;
use super::summary::Entry;
use crate::protocol::Problem;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Unused,
    Time,
    Gap,
    Op,
    IsRead,
    IsWrite,
    Scsi,
    Address,
    HexAddress,
    Offset,
    Sector,
    Bytes,
    Sectors,
    Volume,
}

pub const ROLES: [(Role, &str, &str); 14] = [
    (Role::Unused, "-", "Not used"),
    (Role::Time, "time", "Time stamp"),
    (Role::Gap, "gap", "Instructions since the last"),
    (Role::Op, "op", "Read or write, in words"),
    (Role::IsRead, "is-read", "1 for a read, 0 for a write"),
    (Role::IsWrite, "is-write", "1 for a write, 0 for a read"),
    (Role::Scsi, "scsi", "SCSI opcode in hex"),
    (Role::Address, "address", "Memory address"),
    (Role::HexAddress, "hex-address", "Memory address, hex without 0x"),
    (Role::Offset, "offset", "Drive offset in bytes"),
    (Role::Sector, "sector", "Drive sector (512 B)"),
    (Role::Bytes, "bytes", "Size in bytes"),
    (Role::Sectors, "sectors", "Size in sectors"),
    (Role::Volume, "volume", "Volume, disk or file"),
];

impl Role {
    pub fn name(self) -> &'static str {
        ROLES[self as usize].1
    }

    pub fn is_held_in(self, fields: &Fields, at: usize) -> bool {
        self.read(fields, at, &mut Request::default()).is_ok()
    }

    #[inline]
    fn read<'a>(self, fields: &Fields<'a>, at: usize, request: &mut Request<'a>) -> Parsed<()> {
        match self {
            Self::Unused => {}
            Self::Time => request.when = When::At(fields.time(at)?),
            Self::Gap => request.when = When::AfterInstructions(fields.integer(at)?),
            Self::Op => request.op = fields.word(at, "a word for read or write", &OPS)?,
            Self::Scsi => {
                request.op = fields.word(at, "a SCSI opcode such as 28 or 2a", &SCSI_OPS)?
            }
            Self::IsRead | Self::IsWrite => {
                let is_read = fields.word(at, "0 or 1", &FLAGS)? == (self == Self::IsRead);
                request.op = if is_read { Op::Read } else { Op::Write };
            }
            Self::Address | Self::Offset => request.address = fields.address(at)?,
            Self::HexAddress => request.address = fields.hex(at)?,
            Self::Sector => request.address = fields.sectors(at)?,
            Self::Bytes => request.bytes = fields.integer(at)?,
            Self::Sectors => request.bytes = fields.sectors(at)?,
            Self::Volume => request.volume[0] = fields.text(at),
        }
        Ok(())
    }

    /// Roles of one kind say the same thing in different ways.
    pub fn kind(self) -> Self {
        match self {
            Self::Gap => Self::Time,
            Self::IsRead | Self::IsWrite | Self::Scsi => Self::Op,
            Self::HexAddress | Self::Offset | Self::Sector => Self::Address,
            Self::Sectors => Self::Bytes,
            other => other,
        }
    }
}

const OPS: [(&str, Op); 14] = [
    ("r", Op::Read),
    ("w", Op::Write),
    ("read", Op::Read),
    ("write", Op::Write),
    ("rd", Op::Read),
    ("wr", Op::Write),
    ("ld", Op::Read),
    ("st", Op::Write),
    ("l", Op::Read),
    ("s", Op::Write),
    ("load", Op::Read),
    ("store", Op::Write),
    ("rs", Op::Read),
    ("ws", Op::Write),
];
const FLAGS: [(&str, bool); 4] = [("1", true), ("0", false), ("true", true), ("false", false)];

#[derive(Clone)]
pub struct Columns(Vec<Role>);

impl Columns {
    pub fn parse(list: &str) -> Result<Self, Problem> {
        let names = ROLES.map(|(role, name, _)| (name, role));
        let roles = list.split(',').map(|name| pick("column role", name, &names));
        let columns = Self(roles.collect::<Result<_, _>>()?);
        for (index, role) in columns.0.iter().enumerate() {
            let twin = columns.0[..index].iter().find(|other| other.kind() == role.kind());
            if let Some(twin) = twin.filter(|_| *role != Role::Unused) {
                return Err(Problem::new(
                    format!("Two columns say the same thing: {} and {}.", twin.name(), role.name()),
                    "Mark one of them as not used (-).",
                ));
            }
        }
        let (cause, fix) = match columns.entry() {
            _ if !columns.has(Role::Address) => (
                "No column holds the address.",
                "Mark one as address or hex-address (memory), or as offset or sector (a drive).",
            ),
            Entry::Drive if !columns.has(Role::Bytes) => {
                ("No column holds the size of a request.", "Mark one as bytes or sectors.")
            }
            Entry::Drive if columns.0.contains(&Role::Gap) => (
                "A block trace has no instruction gaps.",
                "Mark that column as time, or as not used (-).",
            ),
            Entry::Core if columns.has(Role::Volume) => (
                "A memory trace has no volumes.",
                "Mark the address as offset or sector, or the volume as not used (-).",
            ),
            _ => return Ok(columns),
        };
        Err(Problem::new(cause, fix))
    }

    pub fn has(&self, kind: Role) -> bool {
        self.0.iter().any(|role| role.kind() == kind)
    }

    pub fn position(&self, role: Role) -> Option<usize> {
        self.0.iter().position(|other| *other == role)
    }

    pub fn entry(&self) -> Entry {
        let on_drive = self.0.iter().any(|role| matches!(role, Role::Offset | Role::Sector));
        if on_drive { Entry::Drive } else { Entry::Core }
    }

    pub fn layout(&self) -> String {
        self.0.iter().map(|role| role.name()).collect::<Vec<_>>().join(",")
    }

    pub fn read<'a>(&self, fields: &Fields<'a>) -> Parsed<Line<'a>> {
        let mut request = Request::access(Op::Read, 0);
        for (at, &role) in self.0.iter().enumerate() {
            role.read(fields, at, &mut request)?;
        }
        Ok(Line::Request(request))
    }
}
