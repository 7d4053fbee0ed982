//! Pictures that need nothing else installed: graphs laid out from left to right, as textbooks draw automata.
//!
//! The layout is Sugiyama's. `layers` puts nodes in columns and orders each column, `layout` gives them
//! coordinates, and `curve` runs the arrows through. A label is laid out like a node, so it has its own room.

mod curve;
mod layers;
mod layout;
#[cfg(test)]
mod tests;

use std::fmt::Write;

use super::Picture;
use crate::base::{Diagnostic, Meter, Result};
use curve::{Point, Route};
use layout::{LINE_HEIGHT, Layout, Text};

const MAX_NODES: usize = 300;
const MAX_ARROWS: usize = 1200;
const INK: &str = "#1c2330";
const LABEL_INK: &str = "#1a4a8f";

/// A whole SVG document. It has no ids, styles or scripts, so it can also stand inside a page.
pub fn draw(picture: &Picture, meter: &Meter) -> Result<String> {
    check_size(picture.nodes.len(), picture.arrows.len())?;
    let Layout { corner, size, nodes, routes, labels, caption } = Layout::new(picture, meter)?;
    let (width, height) = (size.x.ceil(), size.y.ceil());
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"{x:.1} {y:.1} {width} {height}\" role=\"img\" text-anchor=\"middle\" font-size=\"13\" \
         font-family=\"ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace\">\n\
         <rect x=\"{x:.1}\" y=\"{y:.1}\" width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n\
         <g fill=\"none\" stroke=\"{INK}\" stroke-width=\"1.2\">\n",
        x = corner.x,
        y = corner.y
    );
    routes.iter().for_each(|route| write_route(&mut svg, route));
    for (node, shape) in picture.nodes.iter().zip(&nodes) {
        let fill = if node.accepting { "#e8f0fb" } else { "#fff" };
        for inset in if node.accepting { &[0.0, 3.5][..] } else { &[0.0] } {
            let (Point { x, y }, radius) = (shape.text.centre, shape.radius - inset);
            let _ = if shape.stretch == 0.0 {
                writeln!(svg, "<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{radius:.1}\" fill=\"{fill}\"/>")
            } else {
                let half = shape.stretch + radius;
                let (left, top, width, height) = (x - half, y - radius, 2.0 * half, 2.0 * radius);
                writeln!(
                    svg,
                    "<rect x=\"{left:.1}\" y=\"{top:.1}\" width=\"{width:.1}\" height=\"{height:.1}\" \
                     rx=\"{radius:.1}\" fill=\"{fill}\"/>"
                )
            };
        }
    }
    svg.push_str("</g>\n");
    write_texts(&mut svg, INK, nodes.iter().map(|node| &node.text));
    write_texts(&mut svg, LABEL_INK, labels.iter());
    write_texts(&mut svg, "#5b6472", [&caption].into_iter());
    Ok(svg + "</svg>\n")
}

/// Fails if a graph of this size is too large to draw.
pub fn check_size(nodes: usize, arrows: usize) -> Result<()> {
    match (nodes > MAX_NODES, arrows > MAX_ARROWS) {
        (true, _) => Err(too_large(format!("it has {nodes} states, and the most is {MAX_NODES}"))),
        (_, true) => Err(too_large(format!("it has {arrows} edges, and the most is {MAX_ARROWS}"))),
        _ => Ok(()),
    }
}

fn too_large(why: String) -> Diagnostic {
    Diagnostic::limit(format!("the automaton is too large to draw: {why}"))
        .hint("`--format dot` writes any automaton, for Graphviz to lay out")
}

fn write_route(svg: &mut String, Route { segments, head }: &Route) {
    let point = |point: Point| format!("{:.1},{:.1}", point.x, point.y);
    let _ = write!(svg, "<path d=\"M{}", point(segments[0][0]));
    for [_, a, b, end] in segments {
        let _ = write!(svg, "C{} {} {}", point(*a), point(*b), point(*end));
    }
    let _ = writeln!(
        svg,
        "\"/><polygon points=\"{}\" fill=\"{INK}\" stroke=\"none\"/>",
        head.map(point).join(" ")
    );
}

fn write_texts<'a>(svg: &mut String, colour: &str, texts: impl Iterator<Item = &'a Text>) {
    let _ = writeln!(svg, "<g fill=\"{colour}\">");
    for Text { content, centre, half } in texts {
        for (index, line) in content.lines().enumerate() {
            let baseline = centre.y - half.y + LINE_HEIGHT * index as f64 + 12.0;
            let _ = writeln!(svg, "<text x=\"{:.1}\" y=\"{baseline:.1}\">{}</text>", centre.x, escape(line));
        }
    }
    svg.push_str("</g>\n");
}

/// Text that stays text in XML and HTML, between tags or in a quoted attribute.
pub fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '&' => escaped.push_str("&amp;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '"' => escaped.push_str("&quot;"),
            '\'' => escaped.push_str("&#39;"),
            '\r' => {}
            '\t' | '\n' => escaped.push(character),
            '\0'..='\u{1f}' | '\u{fffe}' | '\u{ffff}' => escaped.extend(character.escape_unicode()),
            _ => escaped.push(character),
        }
    }
    escaped
}
