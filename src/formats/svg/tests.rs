//! Random graphs are drawn without collisions, and their text stays text.

use super::curve::{Point, point};
use super::*;
use crate::base::Severity;
use crate::formats::{Arrow, Node};

fn random_picture(random: &mut fastrand::Rng, count: u32, is_automaton: bool) -> Picture {
    let labels = ["a", "0, 1", "<0,_>, <1,_>\n<1,1>", ""].map(String::from).into();
    let node = |number: u32| Node { name: number.to_string(), output: None, accepting: number % 2 == 1 };
    let mut arrows = Vec::new();
    for (from, to) in (0..count).flat_map(|from| (0..count).map(move |to| (from, to))) {
        if (is_automaton || from > to) && random.u32(..count) < 2 {
            arrows.push(Arrow { from, to, label: if is_automaton { random.u32(..3) } else { 3 } });
        }
    }
    let nodes = (0..count).map(node).collect();
    Picture { caption: "x".into(), tracks: is_automaton.then_some(1), nodes, arrows, labels }
}

fn overlap((a, a_half): (Point, Point), (b, b_half): (Point, Point)) -> bool {
    (a.x - b.x).abs() < a_half.x + b_half.x && (a.y - b.y).abs() < a_half.y + b_half.y
}

#[test]
fn labels_and_nodes_have_room_of_their_own() {
    let mut random = fastrand::Rng::with_seed(1);
    let (mut labels, mut crossed) = (0, 0);
    for round in 0..120 {
        let picture = random_picture(&mut random, round % 10, true);
        let layout = Layout::new(&picture, &Meter::default()).unwrap();
        let nodes = layout.nodes.iter().map(|node| (node.text.centre, point(node.radius, node.radius)));
        let boxes: Vec<_> =
            layout.labels.iter().map(|label| (label.centre, label.half)).chain(nodes).collect();
        for (index, &first) in boxes.iter().enumerate() {
            assert!(boxes[..index].iter().all(|&second| !overlap(first, second)), "round {round}");
            assert!(overlap(
                (layout.corner + layout.size * 0.5, layout.size * 0.5 - first.1),
                (first.0, Point::default())
            ));
        }
        let samples: Vec<Point> = layout.routes.iter().flat_map(Route::samples).collect();
        for node in &layout.nodes {
            assert!(
                samples.iter().all(|&at| (at - node.text.centre).length() > node.radius - 1.0),
                "round {round}"
            );
        }
        let is_crossed = |label: &&Text| {
            samples.iter().any(|&at| overlap((label.centre, label.half), (at, point(-2.0, -2.0))))
        };
        crossed += layout.labels.iter().filter(is_crossed).count();
        labels += layout.labels.len();
    }
    assert!(crossed * 50 < labels, "arrows cross {crossed} of {labels} labels");
}

#[test]
fn a_graph_without_cycles_points_right() {
    let mut random = fastrand::Rng::with_seed(2);
    for count in 0..20 {
        let picture = random_picture(&mut random, count, false);
        let nodes = Layout::new(&picture, &Meter::default()).unwrap().nodes;
        let x = |node: u32| nodes[node as usize].text.centre.x;
        assert!(picture.arrows.iter().all(|arrow| x(arrow.from) < x(arrow.to)));
    }
}

#[test]
fn text_stays_text() {
    let mut picture = random_picture(&mut fastrand::Rng::with_seed(3), 1, true);
    picture.nodes[0].name = "<script>&\u{1}".into();
    assert!(draw(&picture, &Meter::default()).unwrap().contains(">&lt;script&gt;&amp;\\u{1}</text>"));
}

#[test]
fn a_large_automaton_is_refused() {
    let error =
        draw(&random_picture(&mut fastrand::Rng::with_seed(4), 301, true), &Meter::default()).unwrap_err();
    assert_eq!(error.severity(), Severity::Limit);
    assert!(error.message().contains("too large to draw: it has 301 states"));
}
