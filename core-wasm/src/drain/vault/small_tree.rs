use super::{captions, explain, mac_of_macs};
use crate::drain::Context;
use crate::drain::home::WORDS;
use crate::kernel::Time;
use crate::protocol::EventKind;

/// An 8-ary hash tree built as its leaves stream by. It needs one register a level, and stores
/// nothing but its root.
#[derive(Clone, Default)]
pub struct SmallTree {
    levels: Vec<Vec<u64>>,
}

impl SmallTree {
    /// Adds a leaf. After the last, gives the root too.
    pub fn push(
        &mut self,
        context: &mut Context<'_, '_>,
        mut at: Time,
        mut hash: u64,
        is_last: bool,
    ) -> (Time, Option<u64>) {
        for level in 0.. {
            if level == self.levels.len() {
                if is_last {
                    break;
                }
                self.levels.push(Vec::new());
            }
            self.levels[level].push(hash);
            if !is_last && self.levels[level].len() < WORDS as usize {
                return (at, None);
            }
            let children = std::mem::take(&mut self.levels[level]);
            let span;
            (hash, span) = mac_of_macs(context, at, &children);
            at = span.end;
            context.k.emit(EventKind::Hash, || {
                let operations = explain::mac_of_macs(context.persistent, &children, hash);
                captions::folded(children.len(), hash, "a node of the small tree")
                    .busy(span)
                    .computes("the vault's MACs", operations)
            });
        }
        (at, Some(hash))
    }
}
