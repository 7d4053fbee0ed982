//! Strongly connected components of a graph given by its edges.

use petgraph::graph::DiGraph;

/// For each of so many nodes, the number of its component, which is below that count.
pub fn components(nodes: usize, edges: impl Iterator<Item = (u32, u32)>) -> Vec<usize> {
    let mut graph = DiGraph::<(), ()>::from_edges(edges.filter(|(from, to)| from != to));
    (graph.node_count()..nodes).for_each(|_| _ = graph.add_node(()));
    let mut component = vec![0; nodes];
    // Unlike petgraph's Tarjan, this does not recurse.
    for (number, members) in petgraph::algo::kosaraju_scc(&graph).into_iter().enumerate() {
        members.into_iter().for_each(|node| component[node.index()] = number);
    }
    component
}
