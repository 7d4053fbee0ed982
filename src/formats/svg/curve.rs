//! The geometry of arrows: smooth curves through points, cut off at the nodes, with a head.

use std::ops::{Add, Mul, Sub};

const HEAD_LENGTH: f64 = 9.0;
const HEAD_HALF_WIDTH: f64 = 3.4;
/// How far a loop reaches beyond its node.
pub const LOOP_HEIGHT: f64 = 24.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

pub fn point(x: f64, y: f64) -> Point {
    Point { x, y }
}

/// A cubic Bézier curve.
pub type Segment = [Point; 4];

pub struct Route {
    /// At least one.
    pub segments: Vec<Segment>,
    pub head: [Point; 3],
}

impl Route {
    /// Along segments that start and end at the centres of circles with these radii.
    pub fn between(mut segments: Vec<Segment>, start_radius: f64, end_radius: f64) -> Route {
        segments[0] = outside(segments[0], start_radius);
        let last = segments.len() - 1;
        let backwards = reversed(segments[last]);
        let tip = outside(backwards, end_radius)[0];
        segments[last] = reversed(outside(backwards, end_radius + HEAD_LENGTH - 1.0));
        let along = (tip - segments[last][3]).unit();
        let (base, across) = (tip - along * HEAD_LENGTH, point(-along.y, along.x) * HEAD_HALF_WIDTH);
        Route { segments, head: [tip, base + across, base - across] }
    }

    /// From a node to itself, above it for a `side` of -1 and below it for 1.
    pub fn around(centre: Point, radius: f64, side: f64) -> Route {
        let top = centre + point(0.0, side * (radius + LOOP_HEIGHT));
        let half = |x: f64| {
            [centre, centre + point(x * 19.0, side * (radius + 8.0)), top + point(x * 16.0, 0.0), top]
        };
        Route::between(vec![half(-1.0), reversed(half(1.0))], radius, radius)
    }

    /// Points along it, close enough together to test for collisions.
    pub fn samples(&self) -> impl Iterator<Item = Point> {
        self.segments.iter().flat_map(|&segment| {
            let steps = ((segment[3] - segment[0]).length() / 4.0).clamp(4.0, 200.0) as usize;
            (0..=steps).map(move |step| from(segment, step as f64 / steps as f64)[0])
        })
    }
}

/// A curve through points from left to right that never overshoots them (Fritsch and Butland's slopes).
pub fn through(points: &[Point]) -> Vec<Segment> {
    let chords: Vec<f64> =
        points.windows(2).map(|pair| (pair[1].y - pair[0].y) / (pair[1].x - pair[0].x)).collect();
    let mut slopes = vec![chords[0]; points.len()];
    for (slope, pair) in slopes[1..].iter_mut().zip(chords.windows(2)) {
        *slope = if pair[0] * pair[1] > 0.0 { 2.0 * pair[0] * pair[1] / (pair[0] + pair[1]) } else { 0.0 };
    }
    // The ends bend like a parabola, so that a short arrow is one arc.
    if let [_, .., last] = chords[..] {
        slopes[0] = 1.8 * chords[0] - 0.8 * slopes[1];
        slopes[chords.len()] = 1.8 * last - 0.8 * slopes[chords.len() - 1];
    }
    let segment = |(ends, slopes): (&[Point], &[f64])| {
        let third = (ends[1].x - ends[0].x) / 3.0;
        [ends[0], ends[0] + point(1.0, slopes[0]) * third, ends[1] - point(1.0, slopes[1]) * third, ends[1]]
    };
    points.windows(2).zip(slopes.windows(2)).map(segment).collect()
}

pub fn reversed([a, b, c, d]: Segment) -> Segment {
    [d, c, b, a]
}

/// The part of a segment from parameter `t` on.
pub fn from([a, b, c, d]: Segment, t: f64) -> Segment {
    let mix = |p: Point, q: Point| p + (q - p) * t;
    let (ab, bc, cd) = (mix(a, b), mix(b, c), mix(c, d));
    [mix(mix(ab, bc), mix(bc, cd)), mix(bc, cd), cd, d]
}

/// The part of a segment that is further than `radius` from its start.
fn outside(segment: Segment, radius: f64) -> Segment {
    let (mut low, mut high) = (0.0, 1.0);
    for _ in 0..20 {
        let middle = (low + high) / 2.0;
        *if (from(segment, middle)[0] - segment[0]).length() < radius { &mut low } else { &mut high } =
            middle;
    }
    from(segment, low)
}

impl Point {
    pub fn length(self) -> f64 {
        (self.x * self.x + self.y * self.y).sqrt()
    }

    pub fn unit(self) -> Point {
        self * (1.0 / self.length().max(1e-9))
    }
}

impl Add for Point {
    type Output = Point;

    fn add(self, other: Point) -> Point {
        point(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Point;

    fn sub(self, other: Point) -> Point {
        point(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Point {
    type Output = Point;

    fn mul(self, factor: f64) -> Point {
        point(self.x * factor, self.y * factor)
    }
}
