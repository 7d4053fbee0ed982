//! Hopcroft's partition refinement (1971), in time `m log n` for `m` edges and `n` nodes.
//!
//! The nodes of all levels are refined together. A block that holds a level's `REJECT` never serves as a
//! splitter, so edges into that sink need not be stored.

use super::level::{Level, REJECT, after};
use super::{Engine, Result};
use crate::base::Stop;

impl Engine<'_> {
    /// Refines `leaders`, which names each state's class after its least member, until it is a congruence.
    pub(super) fn hopcroft(self, levels: &[Level], leaders: &mut [u32]) -> Result<()> {
        let edges: usize = levels.iter().map(|level| level.next.len()).sum();
        u32::try_from(edges)
            .map_err(|_| Stop::Size("an automaton may have at most 4 billion transitions"))?;
        let mut firsts = vec![0];
        levels.iter().for_each(|level| firsts.push(firsts[firsts.len() - 1] + level.len() as u32));
        let nodes = firsts[levels.len()] as usize;
        self.meter.reserve(16 * edges + 32 * nodes)?;

        let mut bounds = vec![0u32; nodes + 2];
        self.each_edge(levels, &firsts, |_, _, target| bounds[target + 2] += 1)?;
        (2..bounds.len()).for_each(|node| bounds[node] += bounds[node - 1]);
        let mut incoming = vec![(0, 0); bounds[nodes + 1] as usize];
        self.each_edge(levels, &firsts, |source, letter, target| {
            incoming[bounds[target + 1] as usize] = (letter, source);
            bounds[target + 1] += 1;
        })?;

        let inner = firsts[1..].windows(2).flat_map(|level| (level[0]..level[1]).map(|_| level[0]));
        let mut partition =
            Blocks::new(leaders.iter().copied().chain(inner).collect(), &firsts[..levels.len()]);
        let mut sources: Vec<Vec<u32>> = vec![Vec::new(); levels.iter().map(|l| l.arity).max().unwrap_or(0)];
        let mut letters = Vec::new();
        while let Some(splitter) = partition.waiting.pop() {
            for &node in partition.members(splitter) {
                let edges = &incoming[bounds[node as usize] as usize..bounds[node as usize + 1] as usize];
                self.meter.tick(10 + 15 * edges.len())?;
                for &(letter, source) in edges {
                    if sources[letter as usize].is_empty() {
                        letters.push(letter);
                    }
                    sources[letter as usize].push(source);
                }
            }
            for letter in letters.drain(..) {
                partition.split(sources[letter as usize].drain(..));
            }
        }

        let mut least = vec![u32::MAX; partition.blocks.len()];
        for (state, leader) in leaders.iter_mut().enumerate() {
            let first = &mut least[partition.block_of[state] as usize];
            *first = (*first).min(state as u32);
            *leader = *first;
        }
        Ok(())
    }

    /// Visits each edge that does not reject, with nodes numbered across all levels.
    fn each_edge(
        self,
        levels: &[Level],
        firsts: &[u32],
        mut visit: impl FnMut(u32, u32, usize),
    ) -> Result<()> {
        for (index, level) in levels.iter().enumerate() {
            let below = firsts[after(index, levels.len())];
            for (row, source) in level.rows().zip(firsts[index]..) {
                self.meter.tick(4 * row.len())?;
                for (&child, letter) in row.iter().zip(0..).filter(|&(&child, _)| child != REJECT) {
                    visit(source, letter, (below + child) as usize);
                }
            }
        }
        Ok(())
    }
}

/// A partition in which each block is a stretch of `order`.
struct Blocks {
    order: Vec<u32>,
    place: Vec<u32>,
    block_of: Vec<u32>,
    blocks: Vec<Block>,
    waiting: Vec<u32>,
    touched: Vec<u32>,
}

#[derive(Clone, Copy, Default)]
struct Block {
    start: u32,
    /// The marked members come first, up to here.
    marked: u32,
    end: u32,
    has_sink: bool,
}

impl Blocks {
    /// `block_of` comes in as each node's least fellow, which is a sink for the blocks that hold one.
    fn new(mut block_of: Vec<u32>, sinks: &[u32]) -> Blocks {
        let mut blocks: Vec<Block> = Vec::new();
        for node in 0..block_of.len() {
            let leader = block_of[node] as usize;
            block_of[node] = if leader == node { blocks.len() as u32 } else { block_of[leader] };
            if leader == node {
                blocks.push(Block::default());
            }
            blocks[block_of[node] as usize].end += 1;
        }
        sinks.iter().for_each(|&sink| blocks[block_of[sink as usize] as usize].has_sink = true);
        let mut start = 0;
        for block in &mut blocks {
            let size = block.end;
            (block.start, block.marked, block.end) = (start, start, start);
            start += size;
        }
        let (mut order, mut place) = (vec![0; block_of.len()], vec![0; block_of.len()]);
        for (node, &block) in block_of.iter().enumerate() {
            let end = &mut blocks[block as usize].end;
            (order[*end as usize], place[node]) = (node as u32, *end);
            *end += 1;
        }
        let waiting = (0..blocks.len() as u32).filter(|&block| !blocks[block as usize].has_sink).collect();
        Blocks { order, place, block_of, blocks, waiting, touched: Vec::new() }
    }

    fn members(&self, block: u32) -> &[u32] {
        let Block { start, end, .. } = self.blocks[block as usize];
        &self.order[start as usize..end as usize]
    }

    /// Parts the distinct nodes `marked` from the rest of their blocks. A sink is never marked.
    fn split(&mut self, marked: impl Iterator<Item = u32>) {
        for node in marked {
            let number = self.block_of[node as usize];
            let block = &mut self.blocks[number as usize];
            if block.marked == block.start {
                self.touched.push(number);
            }
            let (from, to) = (self.place[node as usize], block.marked);
            self.order.swap(from as usize, to as usize);
            self.place[self.order[from as usize] as usize] = from;
            self.place[node as usize] = to;
            block.marked += 1;
        }
        for number in self.touched.drain(..) {
            let new = self.blocks.len() as u32;
            let block = &mut self.blocks[number as usize];
            let Block { start, marked, end, has_sink } = *block;
            let part = if marked == end {
                None
            } else if has_sink || marked - start <= end - marked {
                block.start = marked;
                Some((start, marked))
            } else {
                block.end = marked;
                Some((marked, end))
            };
            block.marked = block.start;
            if let Some((start, end)) = part {
                self.blocks.push(Block { start, marked: start, end, has_sink: false });
                self.order[start as usize..end as usize]
                    .iter()
                    .for_each(|&n| self.block_of[n as usize] = new);
                self.waiting.push(new);
            }
        }
    }
}
