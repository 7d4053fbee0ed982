//! The search for a failing text in a graph of configurations: a path that shows the whole target and ends
//! on a cycle whose hypothesis is wrong, missing or changing.
//!
//! Tracking which words a path has shown would multiply the graph by all subsets of the target. So no word is
//! tracked at first, and one more is whenever the path that is found cannot be completed. If no path is found
//! even with few words tracked, there is none.

use rustc_hash::FxHashSet;

use super::graph::Graph;
use crate::base::{Meter, Result};
use crate::learning::limit::components::components;
use crate::learning::limit::target::Target;
use crate::learning::limit::text::Datum;

/// The most pairs of a node and a set of tracked words that one search visits.
const MOST_VISITS: usize = 1 << 21;

pub enum Search {
    Found {
        prefix: Vec<Datum>,
        cycle: Vec<Datum>,
    },
    Absent,
    /// Too many words had to be tracked.
    GivenUp,
}

/// Positions in the graph's data.
type Path = Vec<usize>;

enum Reach {
    Path(Path, u32),
    Unreachable,
    GivenUp,
}

pub fn search(graph: &Graph, target: &Target, meter: &Meter) -> Result<Search> {
    let edges =
        (0..graph.size() as u32).flat_map(|from| graph.successors(from).iter().map(move |&to| (from, to)));
    let component = components(graph.size(), edges);
    let is_trap = traps(graph, &component, target);
    let to_trap =
        |from: u32, tracked: &[usize]| shortest(graph, from, tracked, |node| is_trap[node as usize], meter);
    let mut tracked = Vec::new();
    while tracked.len() < 64 {
        let (mut prefix, end) = match to_trap(0, &tracked)? {
            Reach::Path(prefix, end) => (prefix, end),
            Reach::Unreachable => return Ok(Search::Absent),
            Reach::GivenUp => break,
        };
        let missing: Path = (0..graph.data.len() - 1).filter(|word| !prefix.contains(word)).collect();
        let step = |node: u32, &word: &usize| graph.successors(node).get(word).copied();
        if let Some(after) = missing.iter().try_fold(end, step)
            && let Reach::Path(rest, trap) = to_trap(after, &[])?
        {
            prefix.extend(missing.into_iter().chain(rest));
            let data = |path: Path| path.into_iter().map(|position| graph.data[position].clone()).collect();
            let cycle = cycle(graph, &component, trap, target, meter)?;
            return Ok(Search::Found { prefix: data(prefix), cycle: data(cycle) });
        }
        // Most likely the word that matters is the last one that moved the learner on.
        let (mut node, mut decisive) = (end, missing[0]);
        for word in missing {
            let Some(next) = step(node, &word) else { break };
            decisive = if graph.hypothesis(next) == graph.hypothesis(node) { decisive } else { word };
            node = next;
        }
        tracked.push(decisive);
    }
    Ok(Search::GivenUp)
}

/// For each node, whether a cycle through it shows every recurring word and has a wrong,
/// missing or changing hypothesis.
fn traps(graph: &Graph, component: &[usize], target: &Target) -> Vec<bool> {
    let (mut is_bad, mut recurs) = (vec![false; graph.size()], vec![0u32; graph.size()]);
    for from in 0..graph.size() as u32 {
        let (own, hypothesis) = (component[from as usize], graph.hypothesis(from));
        let mut inside =
            graph.successors(from).iter().filter(|&&to| component[to as usize] == own).peekable();
        is_bad[own] |= inside.peek().is_some()
            && (!target.is_denoted_by(hypothesis) || inside.any(|&to| graph.hypothesis(to) != hypothesis));
        for (bit, &word) in graph.recurring.iter().enumerate() {
            let stays = graph.successors(from).get(word).is_some_and(|&to| component[to as usize] == own);
            recurs[own] |= u32::from(stays) << bit;
        }
    }
    component
        .iter()
        .map(|&own| is_bad[own] && recurs[own].count_ones() as usize == graph.recurring.len())
        .collect()
}

/// A failing cycle through a trap.
fn cycle(graph: &Graph, component: &[usize], trap: u32, target: &Target, meter: &Meter) -> Result<Path> {
    let hypothesis = graph.hypothesis(trap);
    let is_wrong = !target.is_denoted_by(hypothesis);
    let inside = |node: u32| component[node as usize] == component[trap as usize];
    let path = |from: u32, is_goal: &dyn Fn(u32) -> bool| match shortest(graph, from, &[], is_goal, meter)? {
        Reach::Path(path, end) => Ok((path, end)),
        _ => Result::Ok((Vec::new(), from)),
    };
    let (there, turn) = if is_wrong {
        let first_steps = graph.successors(trap).iter().enumerate().filter(|(_, to)| inside(**to));
        let first_step = first_steps.min_by_key(|(_, to)| **to != trap);
        first_step.map_or((Vec::new(), trap), |(position, &to)| (vec![position], to))
    } else {
        path(trap, &|node| inside(node) && graph.hypothesis(node) != hypothesis)?
    };
    Ok([there, path(turn, &|node| node == trap)?.0].concat())
}

/// A shortest path that shows every tracked word and ends at a goal.
fn shortest(
    graph: &Graph,
    from: u32,
    tracked: &[usize],
    is_goal: impl Fn(u32) -> bool,
    meter: &Meter,
) -> Result<Reach> {
    let mut bits = vec![0u64; graph.data.len()];
    tracked.iter().enumerate().for_each(|(bit, &word)| bits[word] = 1 << bit);
    let all = bits.iter().sum::<u64>();
    // Each visit is a node, the tracked words shown, the visit before it and the datum between.
    let mut visits = vec![(from, 0, 0, 0)];
    let mut visited = FxHashSet::from_iter([(from, 0)]);
    let mut current = 0;
    while let Some(&(node, shown, ..)) = visits.get(current) {
        if shown == all && is_goal(node) {
            let back = std::iter::successors(Some(current), |&visit| Some(visits[visit].2));
            let mut path: Path = back.take_while(|&visit| visit != 0).map(|visit| visits[visit].3).collect();
            path.reverse();
            return Ok(Reach::Path(path, node));
        }
        if visits.len() > MOST_VISITS {
            return Ok(Reach::GivenUp);
        }
        meter.tick(20 * graph.data.len())?;
        for (position, &next) in graph.successors(node).iter().enumerate() {
            if visited.insert((next, shown | bits[position])) {
                visits.push((next, shown | bits[position], current, position));
            }
        }
        current += 1;
    }
    Ok(Reach::Unreachable)
}
