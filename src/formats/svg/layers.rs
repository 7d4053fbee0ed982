//! Puts nodes in columns, threads each arrow through the columns between, and orders each column.

use std::collections::VecDeque;

use super::too_large;
use crate::base::{Meter, Result};
use crate::formats::Picture;

/// The most places where an arrow passes a column.
const MAX_BENDS: usize = 60_000;
const SWEEPS: usize = 12;
/// Nodes without arrows fill rows of this many.
const GRID_WIDTH: usize = 3;

/// An item is a node, under its own number, or a bend. Nodes stand in even columns.
pub struct Layers {
    /// Items from top to bottom.
    pub columns: Vec<Vec<usize>>,
    pub column_of: Vec<usize>,
    /// For each item, its neighbours in the column before and in the column after.
    pub neighbours: Vec<[Vec<usize>; 2]>,
    /// For each arrow its items from left to right; none for a loop.
    pub chains: Vec<Vec<usize>>,
}

impl Layers {
    pub fn new(picture: &Picture, meter: &Meter) -> Result<Layers> {
        let order = linear_order(picture);
        let mut position = vec![0; order.len()];
        order.iter().enumerate().for_each(|(index, &node)| position[node] = index);
        let ends = picture.arrows.iter().map(|arrow| (arrow.from as usize, arrow.to as usize));
        let links: Vec<_> =
            ends.map(|(a, b)| if position[a] <= position[b] { (a, b) } else { (b, a) }).collect();
        let mut column_of: Vec<usize> =
            ranks(&order, &links, picture.tracks.is_some()).iter().map(|rank| 2 * rank).collect();
        if links.iter().map(|&(left, right)| column_of[right] - column_of[left]).sum::<usize>() > MAX_BENDS {
            return Err(too_large(format!("its {} edges are too tangled", links.len())));
        }
        let mut chains = Vec::new();
        for &(left, right) in &links {
            let first_bend = column_of.len();
            column_of.extend(column_of[left] + 1..column_of[right]);
            let chain = [left].into_iter().chain(first_bend..column_of.len()).chain([right]);
            chains.push(if left == right { Vec::new() } else { chain.collect::<Vec<_>>() });
        }
        let mut neighbours = vec![[Vec::new(), Vec::new()]; column_of.len()];
        // A forward arrow is listed before its way back, and so is drawn above it.
        let mut listed: Vec<usize> = (0..chains.len()).collect();
        listed.sort_by_key(|&arrow| (links[arrow].1, picture.arrows[arrow].from as usize != links[arrow].0));
        for pair in listed.iter().flat_map(|&arrow| chains[arrow].windows(2)) {
            neighbours[pair[0]][1].push(pair[1]);
            neighbours[pair[1]][0].push(pair[0]);
        }
        let mut layers = Layers { columns: Vec::new(), column_of, neighbours, chains };
        layers.untangle(&order, meter)?;
        Ok(layers)
    }

    /// Keeps the order with the fewest crossings that sweeps from several starts find.
    fn untangle(&mut self, order: &[usize], meter: &Meter) -> Result<()> {
        let mut best = (usize::MAX, Vec::new());
        let mut random = fastrand::Rng::with_seed(0);
        for attempt in 0..(20_000 / (self.column_of.len() + 1)).clamp(1, 24) {
            self.fill_depth_first(order, (attempt > 0).then_some(&mut random));
            let mut rows = vec![0; self.column_of.len()];
            self.columns.iter().for_each(|column| number_rows(column, &mut rows));
            for sweep in 0..SWEEPS {
                meter.tick(300 * rows.len())?;
                let crossings = self.crossings(&rows);
                if crossings < best.0 {
                    best = (crossings, self.columns.clone());
                }
                self.sweep(sweep % 2, &mut rows);
            }
        }
        self.columns = best.1;
        Ok(())
    }

    /// An order without crossings if the graph is a tree.
    fn fill_depth_first(&mut self, order: &[usize], mut random: Option<&mut fastrand::Rng>) {
        self.columns = vec![Vec::new(); self.column_of.iter().max().map_or(0, |last| last + 1)];
        let mut seen = vec![false; self.column_of.len()];
        let mut stack: Vec<usize> = order.iter().rev().copied().collect();
        while let Some(item) = stack.pop() {
            if !std::mem::replace(&mut seen[item], true) {
                self.columns[self.column_of[item]].push(item);
                let height = stack.len();
                stack.extend(self.neighbours[item][1].iter().rev());
                random.iter_mut().for_each(|random| random.shuffle(&mut stack[height..]));
            }
        }
    }

    /// Sorts each column by the mean row of its neighbours on one side, then swaps items where that helps.
    fn sweep(&mut self, side: usize, rows: &mut [usize]) {
        let count = self.columns.len();
        for index in (0..count).map(|index| if side == 0 { index } else { count - 1 - index }) {
            let column = &mut self.columns[index];
            let mean = |item: usize| match &self.neighbours[item][side][..] {
                [] => rows[item] as f64,
                others => others.iter().map(|&other| rows[other] as f64).sum::<f64>() / others.len() as f64,
            };
            column.sort_by(|&a, &b| mean(a).total_cmp(&mean(b)));
            number_rows(column, rows);
        }
        for _ in 0..3 {
            for column in &mut self.columns {
                let crossed = |upper: usize, lower: usize| -> usize {
                    let sides = self.neighbours[upper].iter().zip(&self.neighbours[lower]);
                    let pairs =
                        sides.flat_map(|(a, b)| a.iter().flat_map(move |a| b.iter().map(move |b| (a, b))));
                    pairs.filter(|&(&a, &b)| rows[a] > rows[b]).count()
                };
                for row in 1..column.len() {
                    if crossed(column[row], column[row - 1]) < crossed(column[row - 1], column[row]) {
                        column.swap(row - 1, row);
                    }
                }
                number_rows(column, rows);
            }
        }
    }

    fn crossings(&self, rows: &[usize]) -> usize {
        let mut crossings = 0;
        for column in &self.columns {
            // The right ends of the links from the items above, ascending.
            let mut above: Vec<usize> = Vec::new();
            for &item in column {
                let ends = self.neighbours[item][1].iter().map(|&other| rows[other]);
                crossings += ends
                    .clone()
                    .map(|end| above.len() - above.partition_point(|&row| row <= end))
                    .sum::<usize>();
                ends.for_each(|end| above.insert(above.partition_point(|&row| row <= end), end));
            }
        }
        crossings
    }
}

fn number_rows(column: &[usize], rows: &mut [usize]) {
    column.iter().enumerate().for_each(|(row, &item)| rows[item] = row);
}

/// The nodes, so that few arrows point backwards: strongly connected components in topological order, and
/// each of them breadth first.
fn linear_order(picture: &Picture) -> Vec<usize> {
    let count = picture.nodes.len();
    let mut successors = vec![Vec::new(); count];
    for arrow in picture.arrows.iter().filter(|arrow| arrow.from != arrow.to) {
        successors[arrow.from as usize].push(arrow.to as usize);
    }
    let graph = petgraph::graph::DiGraph::<(), ()>::from_edges(
        (0..count as u32)
            .map(|node| (node, node))
            .chain(picture.arrows.iter().map(|arrow| (arrow.from, arrow.to))),
    );
    let mut component = vec![0; count];
    for (number, members) in petgraph::algo::kosaraju_scc(&graph).iter().rev().enumerate() {
        members.iter().for_each(|member| component[member.index()] = number);
    }
    let (mut order, mut seen) = (Vec::new(), vec![false; count]);
    for root in 0..count {
        let mut queue = VecDeque::from([root]);
        while let Some(node) = queue.pop_front() {
            if !std::mem::replace(&mut seen[node], true) {
                order.push(node);
                queue.extend(&successors[node]);
            }
        }
    }
    order.sort_by_key(|&node| (picture.tracks.is_none() || node != 0, component[node]));
    order
}

/// For each node the longest path to it. In an automaton, nodes then move right where that shortens arrows.
fn ranks(order: &[usize], links: &[(usize, usize)], is_automaton: bool) -> Vec<usize> {
    let mut ranks = vec![0; order.len()];
    let links = links.iter().filter(|(left, right)| left != right);
    for &node in order {
        ranks[node] =
            links.clone().filter(|link| link.1 == node).map(|link| ranks[link.0] + 1).max().unwrap_or(0);
    }
    for &node in order.iter().skip(1).rev().filter(|_| is_automaton) {
        let after: Vec<usize> =
            links.clone().filter(|link| link.0 == node).map(|link| ranks[link.1]).collect();
        if after.len() > links.clone().filter(|link| link.1 == node).count() {
            ranks[node] = after.into_iter().min().map_or(ranks[node], |rank| rank - 1);
        }
    }
    let is_alone =
        |&&node: &&usize| !is_automaton && links.clone().all(|link| link.0 != node && link.1 != node);
    let mut alone: Vec<usize> = order.iter().filter(is_alone).copied().collect();
    alone.sort_unstable();
    alone.into_iter().enumerate().for_each(|(index, node)| ranks[node] = index % GRID_WIDTH);
    ranks
}
