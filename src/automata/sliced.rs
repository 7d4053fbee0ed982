//! The successors of many dense sets at once, by bit slicing.
//!
//! The sets are transposed, so that each node has one bit for each set. Following an edge is then one `or` for
//! all the sets, however many of them hold its source.

use std::array::from_fn;

use super::bits::width_for;
use super::nfa::Lists;
use super::packed::each_word;

/// The words of a vector register.
const LANES: usize = 2;
/// How many sets are taken at once.
pub(super) const SETS: usize = 64 * LANES;

type Bits = [u64; LANES];
/// One word of each set: set `s` in lane `s / 64` of row `s % 64`. Transposed, a row is a node.
type Block = [Bits; 64];
const EMPTY: Block = [[0; LANES]; 64];

pub(super) struct Slicer {
    /// For each letter, its edges as source and target.
    edges: Vec<Vec<[u32; 2]>>,
    sources: Vec<Block>,
    targets: Vec<Block>,
    bitsets: Vec<u64>,
}

impl Slicer {
    /// About the work of loading sets and following every letter. The next level has `below` nodes.
    pub fn cost(lists: &Lists, below: usize) -> usize {
        lists.targets.len() + 220 * (width_for(lists.len()) + lists.arity * width_for(below))
    }

    pub fn new(lists: &Lists, below: usize) -> Slicer {
        let edges = |letter| {
            let from = |node| lists.get(node, letter).iter().map(move |&target| [node, target]);
            (0..lists.len() as u32).flat_map(from).collect()
        };
        let blocks = |nodes| vec![EMPTY; width_for(nodes)];
        Slicer {
            edges: (0..lists.arity).map(edges).collect(),
            sources: blocks(lists.len()),
            targets: blocks(below),
            bitsets: vec![0; SETS * width_for(below)],
        }
    }

    /// Takes at most [`SETS`] packed sets.
    pub fn load<'a>(&mut self, sets: impl Iterator<Item = &'a [u64]>) {
        let blocks = &mut self.sources;
        blocks.fill(EMPTY);
        for (number, set) in sets.enumerate() {
            each_word(set, blocks.len(), |index, bits| blocks[index][number % 64][number / 64] |= bits);
        }
        blocks.iter_mut().for_each(transpose);
    }

    /// The bitset of successors for each of the first `count` sets.
    pub fn follow(&mut self, letter: usize, count: usize) -> impl Iterator<Item = &[u64]> {
        self.targets.fill(EMPTY);
        let (sources, targets) = (self.sources.as_flattened(), self.targets.as_flattened_mut());
        for &[source, target] in &self.edges[letter] {
            let (from, to) = (sources[source as usize], &mut targets[target as usize]);
            *to = from_fn(|lane| to[lane] | from[lane]);
        }
        // Blocks are written out some at a time, while they are in the cache, to fill whole lines.
        let width = self.targets.len();
        for (blocks, first) in self.targets.chunks_mut(16).zip((0..).step_by(16)) {
            blocks.iter_mut().for_each(transpose);
            for (number, bitset) in self.bitsets.chunks_exact_mut(width).take(count).enumerate() {
                for (word, block) in bitset[first..].iter_mut().zip(&*blocks) {
                    *word = block[number % 64][number / 64 % LANES];
                }
            }
        }
        self.bitsets.chunks_exact(width).take(count)
    }
}

/// Transposes the square of bits in each lane, by swapping the corners of ever smaller squares.
fn transpose(block: &mut Block) {
    (0..8).for_each(|first| swap_thrice::<8>(block, first));
    (0..8).for_each(|first| swap_thrice::<1>(block, 8 * first));
}

/// The swaps among eight rows that lie `STRIDE` apart, which fit the registers.
#[inline(always)]
fn swap_thrice<const STRIDE: usize>(block: &mut Block, first: usize) {
    let mut rows: [Bits; 8] = from_fn(|row| block[first + STRIDE * row]);
    for distance in [4, 2, 1] {
        let size = STRIDE * distance;
        let mask = u64::MAX / ((1 << size) + 1);
        for upper in (0..8).filter(|row| row & distance == 0) {
            let (above, below) = (rows[upper], rows[upper + distance]);
            let difference: Bits = from_fn(|lane| (above[lane] >> size ^ below[lane]) & mask);
            rows[upper] = from_fn(|lane| above[lane] ^ difference[lane] << size);
            rows[upper + distance] = from_fn(|lane| below[lane] ^ difference[lane]);
        }
    }
    (0..8).for_each(|row| block[first + STRIDE * row] = rows[row]);
}
