use crate::kernel::Divisor;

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
}

impl TreeShape {
    pub fn new(leaves: u64, arity: u64) -> Self {
        Self::tapered(leaves, [arity; 2])
    }

    pub fn tapered(leaves: u64, arities: [u64; 2]) -> Self {
        let (mut widths, mut firsts) = (vec![leaves], vec![0]);
        let (mut width, mut nodes) = (leaves, 0);
        while width > 1 || widths.len() == 1 {
            width = width.div_ceil(arities[usize::from(widths.len() > 1)]);
            widths.push(width);
            firsts.push(nodes);
            nodes += width;
        }
        Self { arities: arities.map(Divisor::new), widths, firsts }
    }

    /// How many children a node of this level has room for.
    #[inline(always)]
    pub fn arity(&self, level: u8) -> u64 {
        self.arities[usize::from(level > 1)].get()
    }

    /// The blocks below a node, in the order of their positions.
    pub fn children(&self, node: Node) -> impl Iterator<Item = Node> + Clone + use<> {
        let (level, arity) = (node.level - 1, self.arity(node.level));
        let indexes = node.index * arity..((node.index + 1) * arity).min(self.width(level));
        indexes.map(move |index| Node { level, index })
    }

    /// The top node's level.
    pub fn height(&self) -> u8 {
        self.widths.len() as u8 - 1
    }

    pub fn width(&self, level: u8) -> u64 {
        self.widths[level as usize]
    }

    /// How many nodes lie above the leaves.
    pub fn nodes(&self) -> u64 {
        self.widths[1..].iter().sum()
    }

    /// The node that holds this block's hash, and the hash's position in it. The top node's hash
    /// is in the root register.
    #[inline(always)]
    pub fn parent(&self, child: Node) -> Option<(Node, usize)> {
        let index = self.arities[usize::from(child.level > 0)].quotient(child.index);
        let position = (child.index - index * self.arity(child.level + 1)) as usize;
        (child.level < self.height()).then_some((Node { level: child.level + 1, index }, position))
    }

    /// The leaves below a block.
    pub fn leaves_under(&self, block: Node) -> std::ops::Range<u64> {
        let span =
            (1..=block.level).fold(1u64, |span, level| span.saturating_mul(self.arity(level)));
        block.index * span..(block.index + 1).saturating_mul(span).min(self.widths[0])
    }

    /// A node's number among all nodes above the leaves.
    #[inline(always)]
    pub fn number(&self, node: Node) -> u64 {
        self.firsts[node.level as usize] + node.index
    }

    pub fn numbered(&self, number: u64) -> Node {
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
