use crate::kernel::Divisor;
use std::ops::Range;

/// A block of the tree. Level 0 is the leaves, and level 1 their parents.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Node {
    pub level: u8,
    pub index: u64,
}

impl Node {
    pub fn leaf(index: u64) -> Self {
        Self { level: 0, index }
    }
}

#[derive(Debug)]
pub struct TreeShape {
    /// Of the nodes of level 1, and of those above.
    arities: [Divisor; 2],
    /// How many blocks each level has, from the leaves to the single top node.
    widths: Vec<u64>,
    /// The number of each level's first node, when nodes are numbered from level 1 upwards.
    firsts: Vec<u64>,
    /// A second tree with a root of its own. On each level, and in the numbering, its blocks
    /// follow this one's.
    annex: Option<Box<Self>>,
}

impl TreeShape {
    pub fn new(leaves: u64, arity: u64) -> Self {
        Self::tapered(leaves, [arity; 2])
    }

    pub fn tapered(leaves: u64, arities: [u64; 2]) -> Self {
        Self::at_least(1, leaves, arities)
    }

    /// With an annex over so many more leaves, if any, which is at least as tall as this tree.
    pub fn with_annex(self, leaves: u64) -> Self {
        let annex = || {
            Box::new(Self::at_least(self.height(), leaves, [1, 2].map(|level| self.arity(level))))
        };
        Self { annex: (leaves > 0).then(annex), ..self }
    }

    fn at_least(height: u8, leaves: u64, arities: [u64; 2]) -> Self {
        let (mut widths, mut firsts) = (vec![leaves], vec![0]);
        let (mut width, mut nodes) = (leaves, 0);
        while width > 1 || widths.len() <= height.into() {
            width = width.div_ceil(arities[usize::from(widths.len() > 1)]);
            widths.push(width);
            firsts.push(nodes);
            nodes += width;
        }
        Self { arities: arities.map(Divisor::new), widths, firsts, annex: None }
    }

    /// The annex, if a block is in it, and the block as the annex knows it.
    #[inline(always)]
    fn in_annex(&self, block: Node) -> Option<(&Self, Node)> {
        let annex = self.annex.as_deref()?;
        Some((annex, Node { index: block.index.checked_sub(self.width(block.level))?, ..block }))
    }

    fn after_own(&self, block: Node) -> Node {
        Node { index: self.width(block.level) + block.index, ..block }
    }

    /// This tree, and its annex.
    pub fn trees(&self) -> impl Iterator<Item = &Self> {
        [self].into_iter().chain(self.annex.as_deref())
    }

    /// The top node of each of `trees`.
    pub fn tops(&self) -> impl Iterator<Item = Node> {
        let top = |tree: &Self| Node { level: tree.height(), index: 0 };
        [top(self)]
            .into_iter()
            .chain(self.annex.iter().map(move |annex| self.after_own(top(annex))))
    }

    pub fn greatest_height(&self) -> u8 {
        self.annex.as_deref().unwrap_or(self).height()
    }

    /// Which of `trees` a block is in.
    pub fn tree_of(&self, block: Node) -> usize {
        self.in_annex(block).is_some().into()
    }

    /// The indexes of one tree's blocks on a level.
    pub fn span(&self, tree: usize, level: u8) -> Range<u64> {
        match self.annex.as_deref().filter(|_| tree > 0) {
            Some(annex) => self.width(level)..self.width(level) + annex.width(level),
            None => 0..self.width(level),
        }
    }

    /// How many children a node of this level has room for.
    #[inline(always)]
    pub fn arity(&self, level: u8) -> u64 {
        self.arities[usize::from(level > 1)].get()
    }

    /// The blocks below a node, in the order of their positions.
    pub fn children(&self, node: Node) -> impl Iterator<Item = Node> + Clone + use<> {
        let (level, arity) = (node.level - 1, self.arity(node.level));
        let (own, below) =
            (self.span(self.tree_of(node), node.level), self.span(self.tree_of(node), level));
        let first = below.start + (node.index - own.start) * arity;
        let indexes = first..(first + arity).min(below.end);
        indexes.map(move |index| Node { level, index })
    }

    /// The top node's level. This and `width` leave the annex out.
    pub fn height(&self) -> u8 {
        self.widths.len() as u8 - 1
    }

    pub fn width(&self, level: u8) -> u64 {
        self.widths.get(level as usize).copied().unwrap_or(0)
    }

    /// How many nodes lie above the leaves.
    pub fn nodes(&self) -> u64 {
        self.trees().map(Self::own_nodes).sum()
    }

    fn own_nodes(&self) -> u64 {
        self.firsts[self.height() as usize] + 1
    }

    /// The node that holds this block's hash, and the hash's position in it. The top node's hash
    /// is in the root register.
    #[inline(always)]
    pub fn parent(&self, child: Node) -> Option<(Node, usize)> {
        match self.in_annex(child) {
            Some((annex, child)) => {
                annex.own_parent(child).map(|(node, at)| (self.after_own(node), at))
            }
            None => self.own_parent(child),
        }
    }

    #[inline(always)]
    fn own_parent(&self, child: Node) -> Option<(Node, usize)> {
        let index = self.arities[usize::from(child.level > 0)].quotient(child.index);
        let position = (child.index - index * self.arity(child.level + 1)) as usize;
        (child.level < self.height()).then_some((Node { level: child.level + 1, index }, position))
    }

    /// The leaves below a block.
    pub fn leaves_under(&self, block: Node) -> Range<u64> {
        if let Some((annex, block)) = self.in_annex(block) {
            let Range { start, end } = annex.leaves_under(block);
            return self.widths[0] + start..self.widths[0] + end;
        }
        let span =
            (1..=block.level).fold(1u64, |span, level| span.saturating_mul(self.arity(level)));
        block.index * span..(block.index + 1).saturating_mul(span).min(self.widths[0])
    }

    /// A node's number among all nodes above the leaves.
    #[inline(always)]
    pub fn number(&self, node: Node) -> u64 {
        match self.in_annex(node) {
            Some((annex, node)) => {
                self.own_nodes() + annex.firsts[node.level as usize] + node.index
            }
            None => self.firsts[node.level as usize] + node.index,
        }
    }

    pub fn numbered(&self, number: u64) -> Node {
        if let Some((annex, number)) =
            self.annex.as_deref().zip(number.checked_sub(self.own_nodes()))
        {
            return self.after_own(annex.numbered(number));
        }
        let level = self.firsts[1..].iter().take_while(|&&first| first <= number).count();
        Node { level: level as u8, index: number - self.firsts[level] }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thirty_two_gib_take_eight_levels_of_arity_eight() {
        assert_eq!(TreeShape::new((32 << 30) / 4096, 8).height(), 8);
    }

    #[test]
    fn an_annex_leaves_the_first_tree_as_it_is() {
        for more in [1, 5, 700] {
            let (alone, both) = (TreeShape::new(20, 3), TreeShape::new(20, 3).with_annex(more));
            for number in 0..both.nodes() {
                let node = both.numbered(number);
                assert_eq!(both.number(node), number);
                for (position, child) in both.children(node).enumerate() {
                    assert_eq!(both.parent(child), Some((node, position)));
                }
                if number < alone.nodes() {
                    assert_eq!(
                        (node, both.parent(node)),
                        (alone.numbered(number), alone.parent(node))
                    );
                }
            }
            let leaves: Vec<_> = both.tops().map(|top| both.leaves_under(top)).collect();
            assert_eq!(leaves, [0..20, 20..20 + more]);
            assert!(
                both.tops().all(|top| both.parent(top).is_none() && top.level >= alone.height())
            );
        }
    }

    #[test]
    fn numbers_name_each_node_once_in_a_ragged_tree() {
        let shape = TreeShape::new(100, 3);
        assert_eq!(shape.nodes(), 34 + 12 + 4 + 2 + 1);
        for number in 0..shape.nodes() {
            let node = shape.numbered(number);
            assert!(node.index < shape.width(node.level));
            assert_eq!(shape.number(node), number);
        }
    }
}
