//! DRAM's channels and banks.

use super::Scene;
use super::sections::field;
use crate::kernel::text::grouped;
use crate::memory::Region;
use crate::memory::dram::Dram;
use crate::protocol::{BankRequest, ChannelView, DataKind, DramView, Inspection, Place, RowView};

fn row(scene: &Scene<'_>, region: Region) -> RowView {
    let is_clear = region == Region::DATA && !scene.design().encrypts();
    let data = if is_clear { DataKind::Plaintext } else { region.info().data };
    RowView { label: region.info().label, data }
}

/// "Channel 1", or "Channel 0b" for the second bus of a channel.
fn channel_name(dram: &Dram, bus: u64) -> String {
    match dram.standard.subchannels {
        1 => format!("Channel {bus}"),
        buses => format!("Channel {}{}", bus / buses, char::from(b'a' + (bus % buses) as u8)),
    }
}

fn bank_name(dram: &Dram, bank: u64) -> String {
    let banks = dram.standard.banks();
    format!("{}, bank {}", channel_name(dram, bank / banks), bank % banks)
}

pub fn view(scene: &Scene<'_>) -> Option<DramView> {
    let dram = scene.device().dram()?;
    let (rows, banks) = (dram.rows(scene.moment), dram.standard.banks());
    let channels = rows.chunks(banks as usize).zip(0..).map(|(rows, bus)| ChannelView {
        label: channel_name(dram, bus),
        banks: rows.iter().map(|open| Some(row(scene, open.as_ref()?.1).data)).collect(),
    });
    let latest = dram.stats.at(scene.moment).latest.map(|(place, found)| {
        let bank = u64::from(place.channel) * banks + u64::from(place.bank);
        BankRequest {
            bank,
            label: bank_name(dram, bank),
            outcome: found.outcome,
            opened: row(scene, place.region),
            closed: found.closed.map(|region| row(scene, region)),
            time: found.time.to_string(),
        }
    });
    Some(DramView { standard: dram.standard.name, channels: channels.collect(), latest })
}

pub fn inspect(scene: &Scene<'_>, place: &Place) -> Option<Inspection> {
    let dram = scene.device().dram().filter(|_| place.part == "bank")?;
    let summary = "A bank keeps one row open. A request for that row is quick; one for another must first close it.";
    let Some(bank) = place.index else {
        let (stats, mut inspection) =
            (dram.stats.at(scene.moment), Inspection::new("Banks", summary));
        let counts = [
            ("Row was open", stats.hits),
            ("No row was open", stats.misses),
            ("Another row was open", stats.conflicts),
            ("Data rows closed by metadata", stats.closed_by_metadata),
        ];
        inspection
            .fields("Requests so far", counts.map(|(name, count)| field(name, grouped(count))));
        return Some(inspection);
    };
    let open = *dram.rows(scene.moment).get(bank as usize)?;
    let mut inspection = Inspection::new(bank_name(dram, bank), summary);
    let fields = open.map(|(number, region)| {
        [field("Row last opened", grouped(number)), field("It holds", region.info().label)]
    });
    inspection.fields("State", fields.map_or(vec![field("Row last opened", "none")], Vec::from));
    Some(inspection)
}
