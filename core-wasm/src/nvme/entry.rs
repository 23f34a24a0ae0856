//! Ring entries, byte for byte as the NVM Express base specification lays them out.

use super::SECTOR_BYTES;

pub const COMMAND_BYTES: u64 = 64;
pub const COMPLETION_BYTES: u64 = 16;
const NAMESPACE: u32 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opcode {
    Flush = 0,
    Write = 1,
    Read = 2,
}

impl Opcode {
    pub fn name(self) -> &'static str {
        ["flush", "write", "read"][self as usize]
    }
}

/// The status code type above the status code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Status(pub u16);

impl Status {
    pub const SUCCESS: Self = Self(0);
    pub const INVALID_OPCODE: Self = Self(0x1);
    pub const INVALID_FIELD: Self = Self(0x2);
    pub const TRANSFER_ERROR: Self = Self(0x4);
    pub const INVALID_NAMESPACE: Self = Self(0xb);
    pub const INVALID_PRP_OFFSET: Self = Self(0x13);
    pub const LBA_OUT_OF_RANGE: Self = Self(0x80);
    pub const GUARD_CHECK_ERROR: Self = Self(0x282);

    /// Whether the command failed one of the drive's own checks. The two other errors only pass on
    /// what went wrong on the chip.
    pub fn is_refusal(self) -> bool {
        ![Self::SUCCESS, Self::TRANSFER_ERROR, Self::GUARD_CHECK_ERROR].contains(&self)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::SUCCESS => "success",
            Self::INVALID_OPCODE => "invalid opcode",
            Self::INVALID_FIELD => "invalid field",
            Self::TRANSFER_ERROR => "data transfer error",
            Self::INVALID_NAMESPACE => "invalid namespace",
            Self::INVALID_PRP_OFFSET => "invalid PRP offset",
            Self::LBA_OUT_OF_RANGE => "LBA out of range",
            Self::GUARD_CHECK_ERROR => "integrity error",
            _ => "an unknown error",
        }
    }
}

fn field<const N: usize>(bytes: &[u8], offset: usize) -> [u8; N] {
    std::array::from_fn(|n| bytes[offset + n])
}

/// A submission queue entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Command {
    pub opcode: Opcode,
    pub id: u16,
    pub prp1: u64,
    pub prp2: u64,
    pub lba: u64,
    /// From 1; a flush has none.
    pub sectors: u64,
}

impl Command {
    pub fn bytes(self) -> u64 {
        self.sectors * SECTOR_BYTES as u64
    }

    pub fn encode(self) -> [u8; COMMAND_BYTES as usize] {
        let mut entry = [0; COMMAND_BYTES as usize];
        entry[0] = self.opcode as u8;
        entry[2..4].copy_from_slice(&self.id.to_le_bytes());
        entry[4..8].copy_from_slice(&NAMESPACE.to_le_bytes());
        entry[24..32].copy_from_slice(&self.prp1.to_le_bytes());
        entry[32..40].copy_from_slice(&self.prp2.to_le_bytes());
        entry[40..48].copy_from_slice(&self.lba.to_le_bytes());
        entry[48..50].copy_from_slice(&(self.sectors.saturating_sub(1) as u16).to_le_bytes());
        entry
    }

    /// The identifier, which even an entry that is no command has.
    pub fn id_of(entry: &[u8]) -> u16 {
        u16::from_le_bytes(field(entry, 2))
    }

    pub fn decode(entry: &[u8]) -> Result<Self, Status> {
        let opcode = match entry[0] {
            0 => Opcode::Flush,
            1 => Opcode::Write,
            2 => Opcode::Read,
            _ => return Err(Status::INVALID_OPCODE),
        };
        if u32::from_le_bytes(field(entry, 4)) != NAMESPACE {
            return Err(Status::INVALID_NAMESPACE);
        }
        let sectors = u64::from(u16::from_le_bytes(field(entry, 48))) + 1;
        Ok(Self {
            opcode,
            id: Self::id_of(entry),
            prp1: u64::from_le_bytes(field(entry, 24)),
            prp2: u64::from_le_bytes(field(entry, 32)),
            lba: u64::from_le_bytes(field(entry, 40)),
            sectors: if opcode == Opcode::Flush { 0 } else { sectors },
        })
    }
}

/// A completion queue entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Completion {
    pub submission_head: u16,
    /// From 1: queue 0 is the admin queue.
    pub queue_id: u16,
    pub id: u16,
    /// Flips on each lap of the ring, which is how the driver tells a new entry from an old one.
    pub phase: bool,
    pub status: Status,
}

impl Completion {
    pub fn encode(self) -> [u8; COMPLETION_BYTES as usize] {
        let mut entry = [0; COMPLETION_BYTES as usize];
        let status = self.status.0 << 1 | u16::from(self.phase);
        for (n, value) in [self.submission_head, self.queue_id, self.id, status].iter().enumerate()
        {
            entry[8 + 2 * n..][..2].copy_from_slice(&value.to_le_bytes());
        }
        entry
    }

    pub fn decode(entry: &[u8]) -> Self {
        let [submission_head, queue_id, id, status] =
            [8, 10, 12, 14].map(|offset| u16::from_le_bytes(field(entry, offset)));
        Self { submission_head, queue_id, id, phase: status & 1 == 1, status: Status(status >> 1) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use hex_literal::hex;

    /// The offsets are those of `nvme_rw_command` and `nvme_completion` in Linux's nvme.h.
    #[test]
    fn entries_have_the_layout_of_the_specification() {
        let command = Command {
            opcode: Opcode::Read,
            id: 0x1234,
            prp1: 0x1_0000_2000,
            prp2: 0x3000,
            lba: 0x0abc_def0,
            sectors: 16,
        };
        let bytes = hex!(
            "02 00 3412 01000000 0000000000000000 0000000000000000 0020000001000000"
            "0030000000000000 f0debc0a00000000 0f00 0000 00000000 00000000 0000 0000"
        );
        assert_eq!((command.encode(), Command::decode(&bytes)), (bytes, Ok(command)));

        let status = Status::LBA_OUT_OF_RANGE;
        let completion = Completion { submission_head: 3, queue_id: 1, id: 7, phase: true, status };
        let bytes = hex!("0000000000000000 0300 0100 0700 0101");
        assert_eq!((completion.encode(), Completion::decode(&bytes)), (bytes, completion));
    }
}
