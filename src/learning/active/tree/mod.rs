//! The discrimination tree: each inner node holds a suffix and branches on the answer; each leaf is a state.
//!
//! This is Kearns and Vazirani's tree with Howar's observation pack: a transition remembers how far down it
//! has been sifted, so splitting a leaf costs one query for each transition into it.

mod guessing;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::hypothesis::Hypothesis;
use super::oracle::Oracle;
use super::trace::{View, spell, spell_observation};
use super::{Learner, counterexample};
use crate::base::Result;

/// The length of the root's suffix when every step is answered, so that one query all but names a state.
const PADDING: usize = 24;
/// How many states one counterexample yields before transitions are put off.
const EAGER_SPLITS: usize = 2;

pub struct Tree {
    hypothesis: Hypothesis,
    /// The root comes first.
    nodes: Vec<Node>,
    /// For each state, its leaf.
    leaves: Vec<u32>,
    /// For each transition, the deepest node that its answers are known to lead to.
    sifted: Vec<u32>,
    /// Transitions that have yet to be sifted to a leaf.
    open: Vec<usize>,
    /// Transitions that were put off. Those that have since reached a leaf are the evidence for guesses.
    deferred: Vec<usize>,
    /// Transitions of a split state that are taken to be dead, as its twin's are.
    inherited: Vec<usize>,
    may_guess: bool,
    /// How many transitions in a row must follow a pattern before it is trusted. Each wrong guess raises it.
    evidence_needed: usize,
}

struct Node {
    parent: u32,
    content: Content,
}

enum Content {
    Leaf { state: u32, incoming: Vec<usize> },
    Inner { suffix: Vec<u32>, children: Children },
}

/// Two answers are usual, but a padded suffix has about one for each state.
#[derive(Default)]
struct Children {
    few: SmallVec<[(u32, u32); 2]>,
    more: FxHashMap<u32, u32>,
}

impl Tree {
    /// A judge that only tests checks every transition anyway, so with it nothing is guessed.
    pub fn new(hypothesis: Hypothesis, judge_is_exact: bool, oracle: &mut Oracle) -> Result<Tree> {
        let suffix = root_suffix(&hypothesis, oracle)?;
        let answer = oracle.observe(Oracle::ROOT, &suffix)?;
        let mut tree = Tree {
            nodes: vec![Node {
                parent: 0,
                content: Content::Inner { suffix, children: Children::default() },
            }],
            leaves: Vec::new(),
            sifted: Vec::new(),
            open: Vec::new(),
            deferred: Vec::new(),
            may_guess: judge_is_exact && !hypothesis.is_mealy(),
            evidence_needed: 2,
            inherited: Vec::new(),
            hypothesis,
        };
        tree.add_leaf(0, answer, 0);
        Ok(tree)
    }

    /// Hangs a state below a node. If the state is new, its transitions are opened.
    fn add_leaf(&mut self, parent: u32, answer: u32, state: u32) {
        let leaf = self.nodes.len() as u32;
        self.nodes.push(Node { parent, content: Content::Leaf { state, incoming: Vec::new() } });
        if let Content::Inner { children, .. } = &mut self.nodes[parent as usize].content {
            children.insert(answer, leaf);
        }
        if let Some(old) = self.leaves.get_mut(state as usize) {
            *old = leaf;
        } else {
            self.leaves.push(leaf);
            self.sifted.resize(self.hypothesis.places.len(), 0);
            self.open.extend(self.hypothesis.transitions(state));
        }
    }

    /// Takes a transition down to a leaf. An answer that no state has given makes a new state.
    fn sift(&mut self, transition: usize, oracle: &mut Oracle) -> Result<()> {
        while let Content::Inner { suffix, children } = &self.nodes[self.sifted[transition] as usize].content
        {
            let answer = oracle.observe(self.hypothesis.places[transition], suffix)?;
            let Some(child) = children.get(answer) else {
                let state = self.hypothesis.promote(transition, oracle)?;
                self.add_leaf(self.sifted[transition], answer, state);
                continue;
            };
            self.sifted[transition] = child;
            if let Content::Leaf { state, incoming } = &mut self.nodes[child as usize].content {
                incoming.push(transition);
                self.hypothesis.connect(transition, *state, oracle)?;
            }
        }
        Ok(())
    }

    fn sift_open(&mut self, oracle: &mut Oracle) -> Result<()> {
        while !self.open.is_empty() {
            for transition in std::mem::take(&mut self.open) {
                self.sift(transition, oracle)?;
            }
        }
        Ok(())
    }

    /// Makes a new state of a transition that `suffix` tells from its target.
    fn split(&mut self, transition: usize, suffix: &[u32], oracle: &mut Oracle) -> Result<()> {
        let (old, node) = (self.hypothesis.machine.next[transition], self.sifted[transition]);
        let inner = Content::Inner { suffix: suffix.to_vec(), children: Children::default() };
        if let Content::Leaf { incoming, .. } =
            std::mem::replace(&mut self.nodes[node as usize].content, inner)
        {
            self.open.extend(incoming);
        }
        let new = self.hypothesis.promote(transition, oracle)?;
        for state in [old, new] {
            let answer = oracle.observe(self.hypothesis.access[state as usize], suffix)?;
            self.add_leaf(node, answer, state);
        }
        // Until its transitions are sifted, the new state behaves like the one that it was taken for.
        let (row, start) = (self.hypothesis.transitions(old), self.hypothesis.transitions(new).start);
        let next = &mut self.hypothesis.machine.next;
        next[transition] = old;
        next.copy_within(row, start);
        next[transition] = new;
        self.inherit_dead_ends(new, suffix);
        Ok(())
    }

    fn is_sifted(&self, transition: usize) -> bool {
        matches!(self.nodes[self.sifted[transition] as usize].content, Content::Leaf { .. })
    }
}

impl Learner for Tree {
    fn hypothesis(&self) -> &Hypothesis {
        &self.hypothesis
    }

    fn close(&mut self, credit: usize, oracle: &mut Oracle) -> Result<()> {
        if credit == 0 {
            self.open.append(&mut self.deferred);
            self.open.append(&mut self.inherited);
        }
        self.sift_open(oracle)?;
        self.guess(oracle)
    }

    fn refine(&mut self, word: &[u32], oracle: &mut Oracle) -> Result<()> {
        let mut splits = 0;
        while !self.hypothesis.is_right_on(word, oracle)? {
            let (transition, suffix) = counterexample::fault(&self.hypothesis, word, oracle)?;
            let assumed = self.hypothesis.machine.next[transition];
            self.sift(transition, oracle)?;
            if self.hypothesis.machine.next[transition] == assumed {
                self.split(transition, suffix, oracle)?;
                splits += 1;
            } else if splits == 0 {
                self.distrust(transition);
            }
            if self.may_guess && splits >= EAGER_SPLITS {
                self.defer_open();
            }
            self.sift_open(oracle)?;
        }
        Ok(())
    }

    fn view(&self, oracle: &mut Oracle) -> Result<View> {
        let Hypothesis { machine, access, .. } = &self.hypothesis;
        // For each node, a state below it. A child comes after its parent.
        let mut witnesses = vec![0; self.nodes.len()];
        for (index, node) in self.nodes.iter().enumerate().rev() {
            if let Content::Leaf { state, .. } = node.content {
                witnesses[index] = access[state as usize];
            }
            witnesses[node.parent as usize] = witnesses[index];
        }
        let mut lines = Vec::new();
        let mut stack = vec![(0, 0, String::new())];
        while let Some((node, depth, answer)) = stack.pop() {
            let text = match &self.nodes[node as usize].content {
                Content::Leaf { state, .. } => {
                    format!(
                        "state {state}, reached by {}",
                        spell(machine, &oracle.word(witnesses[node as usize]))
                    )
                }
                Content::Inner { suffix, children } => {
                    let mut below = Vec::new();
                    for child in children.nodes() {
                        below.push((
                            child,
                            depth + 1,
                            spell_observation(witnesses[child as usize], suffix, oracle)?,
                        ));
                    }
                    below.sort_by(|a, b| b.2.cmp(&a.2));
                    stack.extend(below);
                    format!("append {}", spell(machine, suffix))
                }
            };
            lines.push((depth, if depth == 0 { text } else { format!("{answer}: {text}") }));
        }
        Ok(View::Tree(lines))
    }
}

/// A random word if every step is answered and the answers keep changing along it; else the empty word.
fn root_suffix(hypothesis: &Hypothesis, oracle: &mut Oracle) -> Result<Vec<u32>> {
    if !oracle.every_step() || hypothesis.width() == 0 {
        return Ok(Vec::new());
    }
    let mut random = fastrand::Rng::with_seed(0);
    let padding: Vec<u32> = (0..PADDING).map(|_| random.u32(..hypothesis.width() as u32)).collect();
    let trace = oracle.observation(Oracle::ROOT, &padding)?;
    let changes = trace[PADDING / 3..].windows(2).filter(|pair| pair[0] != pair[1]).count();
    Ok(if hypothesis.is_mealy() || changes >= PADDING / 8 { padding } else { Vec::new() })
}

impl Children {
    fn get(&self, answer: u32) -> Option<u32> {
        let few = self.few.iter().find(|child| child.0 == answer);
        few.map(|child| child.1).or_else(|| self.more.get(&answer).copied())
    }

    fn insert(&mut self, answer: u32, node: u32) {
        if self.few.len() < self.few.inline_size() {
            self.few.push((answer, node));
        } else {
            self.more.insert(answer, node);
        }
    }

    fn nodes(&self) -> impl Iterator<Item = u32> {
        self.few.iter().map(|child| child.1).chain(self.more.values().copied())
    }
}
