//! Two programs on a small-world graph in compressed sparse rows. Each vertex has 16 edges: twelve
//! to its neighbours on a ring, and four to anywhere.

use super::{Array, Iteration, Program, arrays, mixed};
use crate::kernel::SparseMap;
use crate::kernel::random::Random;
use rand::RngExt;
use std::collections::VecDeque;

const DEGREE: u64 = 16;
const NEAR: u64 = 12;

#[derive(Clone, Copy)]
struct Graph {
    offsets: Array,
    edges: Array,
    vertices: u64,
    key: u64,
}

impl Graph {
    /// With two arrays of 4 B for each vertex.
    fn new(bytes: u64, names: [&'static str; 2], mut random: Random) -> (Self, [Array; 2]) {
        let elements = [("offsets", 8), ("edges", 4 * DEGREE), (names[0], 4), (names[1], 4)];
        let ([offsets, edges, first, second], vertices) = arrays(bytes, elements);
        (Self { offsets, edges, vertices, key: random.random() }, [first, second])
    }

    fn neighbours(self, vertex: u64) -> impl Iterator<Item = u64> {
        let behind = vertex + self.vertices - NEAR / 2;
        let near = (0..=NEAR).filter(|&step| step != NEAR / 2).map(move |step| behind + step);
        let far = (NEAR..DEGREE).map(move |edge| mixed(self.key, vertex * DEGREE + edge));
        near.chain(far).map(move |neighbour| neighbour % self.vertices)
    }
}

/// Breadth-first search, which begins again when it has found every vertex.
#[derive(Clone)]
pub struct Bfs {
    graph: Graph,
    parents: Array,
    queue: Array,
    /// A bit for each vertex.
    found: SparseMap<u64>,
    frontier: VecDeque<u64>,
    /// How many vertices have left the queue.
    head: u64,
}

impl Bfs {
    pub fn new(bytes: u64, random: Random) -> Self {
        let (graph, [parents, queue]) = Graph::new(bytes, ["parents", "queue"], random);
        Self {
            graph,
            parents,
            queue,
            found: SparseMap::default(),
            frontier: VecDeque::new(),
            head: 0,
        }
    }

    /// Queues a vertex if it is new, and says whether it was.
    fn discover(&mut self, vertex: u64) -> bool {
        let (word, bit) = (self.found.get(vertex / 64).copied().unwrap_or(0), 1 << (vertex % 64));
        if word & bit == 0 {
            self.found.insert(vertex / 64, word | bit);
            self.frontier.push_back(vertex);
        }
        word & bit == 0
    }
}

impl Program for Bfs {
    fn iterate(&mut self, out: &mut Iteration) {
        if self.frontier.is_empty() {
            (self.found, self.head) = (SparseMap::default(), 0);
            self.discover(self.graph.key % self.graph.vertices);
        }
        let vertex = self.frontier.pop_front().unwrap_or_default();
        let taken = out.load(self.queue.at(self.head), None);
        let offset = out.load(self.graph.offsets.at(vertex), Some(taken));
        let edges = out.load(self.graph.edges.at(vertex), Some(offset));
        out.compute(8);
        self.head += 1;
        let tail = self.head + self.frontier.len() as u64;
        for neighbour in self.graph.neighbours(vertex) {
            out.load(self.parents.at(neighbour), Some(edges));
            out.compute(7);
            if self.discover(neighbour) {
                out.store(self.parents.at(neighbour), Some(edges));
                out.compute(3);
            }
        }
        for added in tail..self.head + self.frontier.len() as u64 {
            out.store(self.queue.at(added), None);
        }
    }
}

/// PageRank in which each vertex in turn sums what its neighbours give it.
#[derive(Clone)]
pub struct PageRank {
    graph: Graph,
    /// The last sweep's ranks, and this one's.
    ranks: [Array; 2],
    vertex: u64,
}

impl PageRank {
    pub fn new(bytes: u64, random: Random) -> Self {
        let (graph, ranks) = Graph::new(bytes, ["ranks"; 2], random);
        Self { graph, ranks, vertex: 0 }
    }
}

impl Program for PageRank {
    fn iterate(&mut self, out: &mut Iteration) {
        let offset = out.load(self.graph.offsets.at(self.vertex), None);
        let edges = out.load(self.graph.edges.at(self.vertex), Some(offset));
        for neighbour in self.graph.neighbours(self.vertex) {
            out.load(self.ranks[0].at(neighbour), Some(edges));
            out.compute(7);
        }
        out.store(self.ranks[1].at(self.vertex), None);
        out.compute(16);
        self.vertex = (self.vertex + 1) % self.graph.vertices;
        if self.vertex == 0 {
            self.ranks.swap(0, 1);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernel::random::rng;

    #[test]
    fn the_search_visits_every_vertex_once_and_in_order_of_distance() {
        let mut search = Bfs::new(1 << 16, rng(1, "test", 0));
        let graph = search.graph;
        let mut distances = vec![u64::MAX - 1; graph.vertices as usize];
        distances[(graph.key % graph.vertices) as usize] = 0;
        for vertex in (0..20).flat_map(|_| 0..graph.vertices) {
            for next in graph.neighbours(vertex) {
                distances[next as usize] =
                    distances[next as usize].min(distances[vertex as usize] + 1);
            }
        }
        let mut visited = vec![graph.key % graph.vertices];
        search.iterate(&mut Iteration::default());
        while let Some(&next) = search.frontier.front() {
            visited.push(next);
            search.iterate(&mut Iteration::default());
        }
        assert!(visited.is_sorted_by_key(|&vertex| distances[vertex as usize]));
        visited.sort_unstable();
        assert_eq!(visited, (0..graph.vertices).collect::<Vec<_>>());
    }
}
