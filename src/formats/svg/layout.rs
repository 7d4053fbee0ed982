//! Coordinates for nodes, arrows and labels.

use super::curve::{self, LOOP_HEIGHT, Point, Route, Segment, point};
use super::layers::Layers;
use crate::base::{Meter, Result};
use crate::formats::Picture;

pub const LINE_HEIGHT: f64 = 15.0;
const CHARACTER_WIDTH: f64 = 7.9;
const MARGIN: f64 = 12.0;
const START_ARROW: f64 = 30.0;
/// The least space between two columns, and between two items of a column.
const COLUMN_GAP: f64 = 24.0;
const ROW_GAP: f64 = 18.0;
const NEARLY_LEVEL: f64 = 6.0;
const WIDEST_GAP: f64 = 240.0;
/// Between a label and its arrow.
const CLEARANCE: f64 = 3.0;
/// How far above or below a node its arrows may leave a wide column.
const FAN: f64 = 42.0;
/// A column is wide if it reaches further than this from its middle.
const WIDE: f64 = 24.0;

pub struct Layout {
    pub corner: Point,
    pub size: Point,
    pub nodes: Vec<Outline>,
    pub routes: Vec<Route>,
    pub labels: Vec<Text>,
    pub caption: Text,
}

/// A circle, whose halves are drawn apart if its text is long.
pub struct Outline {
    pub text: Text,
    pub radius: f64,
    /// From the centre to that of each half.
    pub stretch: f64,
}

pub struct Text {
    pub content: String,
    pub centre: Point,
    /// From the centre to a corner.
    pub half: Point,
}

/// The room that a node or a bend takes.
#[derive(Clone, Copy, Default)]
struct Item {
    at: Point,
    half: Point,
    /// The height of its label, and of its loop.
    annex: f64,
    /// Where the annex is: -1 above, 1 below.
    side: f64,
}

impl Layout {
    pub fn new(picture: &Picture, meter: &Meter) -> Result<Layout> {
        let layers = Layers::new(picture, meter)?;
        let mut nodes = outlines(picture);
        let mut labels: Vec<Text> =
            picture.arrows.iter().map(|arrow| Text::new(&picture.labels[arrow.label as usize])).collect();
        // An arrow's label goes with its node if it is a loop, else with its middle bend in an odd column.
        let arrows = picture.arrows.iter().zip(&layers.chains);
        let holders: Vec<usize> = arrows
            .map(|(arrow, chain)| chain.get(label_position(chain)).map_or(arrow.from as usize, |&bend| bend))
            .collect();
        let mut items = vec![Item { side: -1.0, ..Item::default() }; layers.column_of.len()];
        for (item, node) in items.iter_mut().zip(&nodes) {
            item.half = point(node.stretch + node.radius, node.radius + 4.0);
        }
        for (&holder, label) in holders.iter().zip(&labels) {
            let item = &mut items[holder];
            item.half.x = item.half.x.max(label.half.x);
            item.annex = 2.0 * label.half.y + if holder < nodes.len() { LOOP_HEIGHT } else { 0.0 };
        }
        place_rows(&layers, &mut items, nodes.len(), meter)?;
        choose_sides(&layers, &mut items, nodes.len());
        place_rows(&layers, &mut items, nodes.len(), meter)?;
        level(&layers, &mut items);
        let reaches = place_columns(&layers, &mut items, nodes.len());
        nodes.iter_mut().zip(&items).for_each(|(node, item)| node.text.centre = item.at);

        let corridors = corridors(&layers, &items);
        let mut routes = Vec::new();
        for (((arrow, chain), label), &holder) in
            picture.arrows.iter().zip(&layers.chains).zip(&mut labels).zip(&holders)
        {
            let (Item { at, side, .. }, from, to) =
                (items[holder], &nodes[arrow.from as usize], &nodes[arrow.to as usize]);
            if chain.is_empty() {
                label.centre = at + point(0.0, side * (from.radius + LOOP_HEIGHT + CLEARANCE + label.half.y));
                routes.push(Route::around(at, from.radius, side));
                continue;
            }
            let mut segments = curve::through(&waypoints(chain, &nodes, &items, &corridors, |item| {
                reaches[layers.column_of[item]]
            }));
            label.centre = beside(&segments, at, side, label.half);
            if chain[0] != arrow.from as usize {
                segments = segments.into_iter().rev().map(curve::reversed).collect();
            }
            routes.push(Route::between(segments, from.radius, to.radius));
        }
        if let Some(start) = nodes.first().filter(|_| picture.tracks.is_some()) {
            let end = start.text.centre - point(start.stretch, 0.0);
            let line = curve::through(&[end - point(start.radius + START_ARROW, 0.0), end]);
            routes.push(Route::between(line, 0.0, start.radius));
        }
        let mut layout = Layout {
            corner: Point::default(),
            size: Point::default(),
            nodes,
            routes,
            labels,
            caption: Text::new(&picture.caption),
        };
        layout.frame();
        Ok(layout)
    }

    /// Puts the caption below everything, and finds the edges of the picture.
    fn frame(&mut self) {
        let nodes =
            self.nodes.iter().map(|node| (node.text.centre, point(node.stretch + node.radius, node.radius)));
        let boxes = nodes.chain(self.labels.iter().map(|label| (label.centre, label.half)));
        let corners = boxes.flat_map(|(centre, half)| [centre - half, centre + half]);
        let mut points = corners.chain(self.routes.iter().flat_map(Route::samples));
        let first = points.next().unwrap_or_default();
        let (mut low, mut high) = points.fold((first, first), |(low, high), p| {
            (point(low.x.min(p.x), low.y.min(p.y)), point(high.x.max(p.x), high.y.max(p.y)))
        });
        let caption = &mut self.caption;
        if !caption.content.is_empty() {
            caption.centre = point((low.x + high.x) / 2.0, high.y + MARGIN + caption.half.y);
            low.x = low.x.min(caption.centre.x - caption.half.x);
            high = point(high.x.max(caption.centre.x + caption.half.x), caption.centre.y + caption.half.y);
        }
        self.corner = low - point(MARGIN, MARGIN);
        self.size = high - low + point(MARGIN, MARGIN) * 2.0;
    }
}

impl Text {
    fn new(content: &str) -> Text {
        let cells = |line: &str| line.chars().map(|c| if c >= '\u{2e80}' { 2 } else { 1 }).sum::<usize>();
        let width = content.lines().map(cells).max().unwrap_or(0) as f64 * CHARACTER_WIDTH;
        let half = point(width, content.lines().count() as f64 * LINE_HEIGHT) * 0.5;
        Text { content: content.into(), centre: Point::default(), half }
    }
}

fn outlines(picture: &Picture) -> Vec<Outline> {
    let least_radius = if picture.nodes.len() > 100 { 20.0 } else { 18.0 };
    let outline = |node: &crate::formats::Node| {
        let text = Text::new(
            &node.output.as_ref().map_or(node.name.clone(), |output| format!("{}/{output}", node.name)),
        );
        let radius = (text.half.y + 7.0).max(least_radius);
        let stretch =
            if text.half.x + 6.0 <= radius { 0.0 } else { text.half.x + text.half.y.max(10.0) - radius };
        Outline { text, radius, stretch: stretch.max(0.0) }
    };
    picture.nodes.iter().map(outline).collect()
}

fn label_position(chain: &[usize]) -> usize {
    (chain.len().saturating_sub(2) / 2) | 1
}

/// Pulls each item towards its neighbours, a column at a time, keeping the items of a column apart.
fn place_rows(layers: &Layers, items: &mut [Item], nodes: usize, meter: &Meter) -> Result<()> {
    let rounds = (2_000_000 / (items.len() + 1)).clamp(30, 1000);
    for round in 0..rounds {
        meter.tick(50 * items.len())?;
        for index in 0..layers.columns.len() {
            let column =
                &layers.columns[if round % 2 == 0 { index } else { layers.columns.len() - 1 - index }];
            // Least squares under order constraints, by pooling adjacent violators: (weight, sum, items).
            let mut pools: Vec<(f64, f64, usize)> = Vec::new();
            let (mut offsets, mut offset) = (Vec::new(), 0.0);
            for &item in column {
                let Item { at, half, annex, side } = items[item];
                let (above, below) = if side < 0.0 { (annex, 0.0) } else { (0.0, annex) };
                offsets.push(offset + half.y + above);
                offset += above + 2.0 * half.y + below + ROW_GAP;
                let mut pool = (1e-3, 1e-3 * at.y, 1);
                for &other in layers.neighbours[item].iter().flatten() {
                    let weight = stiffness(layers, item, other, nodes);
                    pool = (pool.0 + weight, pool.1 + weight * items[other].at.y, 1);
                }
                pool.1 -= pool.0 * offsets[offsets.len() - 1];
                while let Some(last) = pools.pop_if(|last| last.1 / last.0 > pool.1 / pool.0) {
                    pool = (pool.0 + last.0, pool.1 + last.1, pool.2 + last.2);
                }
                pools.push(pool);
            }
            let tops =
                pools.iter().flat_map(|&(weight, sum, count)| std::iter::repeat_n(sum / weight, count));
            for ((&item, offset), top) in column.iter().zip(offsets).zip(tops) {
                items[item].at.y = top + offset;
            }
        }
    }
    Ok(())
}

/// Makes level the short arrows that nearly are.
fn level(layers: &Layers, items: &mut [Item]) {
    let mut short: Vec<&Vec<usize>> = layers.chains.iter().filter(|chain| chain.len() == 3).collect();
    short.sort_by_key(|chain| layers.column_of[chain[0]]);
    let before: Vec<f64> = items.iter().map(|item| item.at.y).collect();
    for chain in &short {
        let height = items[chain[0]].at.y;
        if (before[chain[2]] - height).abs() < NEARLY_LEVEL {
            items[chain[2]].at.y = height;
        }
    }
    for chain in short {
        let moved = |end: usize| items[chain[end]].at.y - before[chain[end]];
        items[chain[1]].at.y += (moved(0) + moved(2)) / 2.0;
    }
}

/// Short arrows hold their nodes in line. A long one is stiff in itself, and pulls little at its nodes.
fn stiffness(layers: &Layers, a: usize, b: usize, nodes: usize) -> f64 {
    let is_short = |bend: usize| layers.neighbours[bend].iter().flatten().all(|&end| end < nodes);
    match (a.min(b) < nodes, is_short(a.max(b))) {
        (true, true) => 30.0,
        (true, false) => 0.4,
        (false, _) => 3.5,
    }
}

/// A label goes on the outside of its arrow's bend, and a loop on the side that has the fewer arrows.
fn choose_sides(layers: &Layers, items: &mut [Item], nodes: usize) {
    for chain in layers.chains.iter().filter(|chain| !chain.is_empty()) {
        let middle = (items[chain[0]].at.y + items[chain[chain.len() - 1]].at.y) / 2.0;
        let bend = &mut items[chain[label_position(chain)]];
        bend.side = if bend.at.y > middle + 2.0 { 1.0 } else { -1.0 };
    }
    for node in 0..nodes {
        let rises =
            layers.neighbours[node].iter().flatten().map(|&other| items[node].at.y - items[other].at.y);
        let (highest, lowest) =
            rises.fold((0.0f64, 0.0f64), |(up, down), rise| (up.max(rise), down.max(-rise)));
        items[node].side = if highest > lowest + 20.0 { 1.0 } else { -1.0 };
    }
}

/// Spaces the columns, more widely where arrows are steep. Gives how far each reaches from its middle.
fn place_columns(layers: &Layers, items: &mut [Item], nodes: usize) -> Vec<f64> {
    let (mut x, mut reaches) = (0.0, Vec::new());
    for column in &layers.columns {
        let reach = column.iter().map(|&item| items[item].half.x).fold(0.0, f64::max);
        let links = column
            .iter()
            .flat_map(|&item| layers.neighbours[item][0].iter().map(move |&other| (item, other)));
        // An arrow that passes a wide column has only the gap to climb in.
        let run = |a: usize, b: usize| if a.min(b) >= nodes && reach > WIDE { 2.2 } else { 0.55 };
        let gaps = links.map(|(a, b)| run(a, b) * (items[a].at.y - items[b].at.y).abs());
        x += gaps.fold(COLUMN_GAP, f64::max).min(WIDEST_GAP) + reach;
        column.iter().for_each(|&item| items[item].at.x = x);
        x += reach;
        reaches.push(reach);
    }
    reaches
}

/// For each item, the least and greatest height at which an arrow may pass it without touching the labels
/// and nodes of its column.
fn corridors(layers: &Layers, items: &[Item]) -> Vec<[f64; 2]> {
    let mut corridors = vec![[0.0; 2]; items.len()];
    for column in &layers.columns {
        for (end, sign) in [(0, 1.0), (1, -1.0)] {
            let mut bound = f64::NEG_INFINITY;
            for index in 0..column.len() {
                let item = column[if end == 0 { index } else { column.len() - 1 - index }];
                let Item { at, half, annex, side } = items[item];
                let is_solid = half.y + annex > 0.0;
                bound = if is_solid { sign * at.y } else { (bound + ROW_GAP / 2.0).min(sign * at.y) };
                corridors[item][end] = sign * bound;
                bound += half.y + if side == sign { annex } else { 0.0 };
            }
        }
    }
    corridors
}

/// The points that an arrow passes, from left to right. A wide column has one at each of its edges.
fn waypoints(
    chain: &[usize],
    nodes: &[Outline],
    items: &[Item],
    corridors: &[[f64; 2]],
    reach: impl Fn(usize) -> f64,
) -> Vec<Point> {
    let mut points = Vec::new();
    for (position, &item) in chain.iter().enumerate() {
        let (at, reach) = (items[item].at, reach(item));
        let towards = |other: usize| items[chain[other]].at - at;
        if let Some(node) = nodes.get(item) {
            // Arrows fan out from a node, but stay clear of its loop's label and of its column's other items.
            let (way, sign) = if position == 0 { (towards(1), 1.0) } else { (towards(position - 1), -1.0) };
            let rise = way.y * (reach / way.x.abs()).max(0.5);
            let edge = at + point(sign * reach, rise / (1.0 + (rise / FAN).powi(2)).sqrt());
            let mut ends = vec![at + point(sign * node.stretch, 0.0)];
            let is_needed = reach > node.stretch + node.radius + WIDE && rise.abs() > FAN / 2.0;
            ends.extend(is_needed.then_some(edge));
            if position > 0 {
                ends.reverse();
            }
            points.extend(ends);
        } else if reach > WIDE {
            let [top, bottom] = corridors[item];
            let [before, after] =
                [position - 1, position + 1].map(|other| towards(other).y / towards(other).x);
            let slope =
                if before * after > 0.0 { before.abs().min(after.abs()).copysign(after) } else { 0.0 };
            points.extend([-reach, reach].map(|x| point(at.x + x, (at.y + slope * x).max(top).min(bottom))));
        } else {
            points.push(at);
        }
    }
    points
}

/// The centre of a label that just clears the curve at `at`, on the given side.
fn beside(segments: &[Segment], at: Point, side: f64, half: Point) -> Point {
    let passing = segments.iter().find(|segment| segment[3].x >= at.x).unwrap_or(&segments[0]);
    let along = (passing[3] - passing[2]).unit();
    let normal = point(-along.y, along.x) * side;
    at + normal * (normal.x.abs() * half.x + normal.y.abs() * half.y + CLEARANCE)
}
