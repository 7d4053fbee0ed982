//! `:draw`: an automaton as lines of text, and as a picture in a file.

use std::path::{Path, PathBuf};

use super::Repl;
use crate::base::{Meter, counted};
use crate::cli::output::Palette;
use crate::cli::{Halt, folders};
use crate::formats::{self, Format, Picture};

/// The most arrows that are listed on the screen.
const MOST_ARROWS: usize = 60;

pub fn draw(repl: &mut Repl<'_>, argument: &str) -> Result<(), Halt> {
    let (expression, chosen) = split(argument);
    let context = &mut *repl.context;
    let table = context.session.compile(expression)?;
    let (meter, palette) = (Meter::new(context.session.budget().clone()), context.output.palette);
    context.output.write(&listing(&Picture::of_table(&table, &meter)?, palette))?;
    let default = || Some((folders::cache()?.join("drawing.svg"), Format::Svg));
    if let Some((path, format)) = chosen.or_else(default) {
        context.output.deliver(&formats::write(&table, format, &meter)?, Some(&path))?;
        context.output.line(palette.faint(format!("wrote {}", path.display())))?;
    }
    Ok(())
}

/// The expression, and the file that follows it if its last word has the extension of a format.
fn split(argument: &str) -> (&str, Option<(PathBuf, Format)>) {
    let (expression, last) = argument.rsplit_once(char::is_whitespace).unwrap_or_default();
    match Format::of_path(Path::new(last)) {
        Some(format) => (expression, Some((last.into(), format))),
        None => (argument, None),
    }
}

/// A line for each arrow. `→` marks the start, and double brackets a state that accepts.
fn listing(picture: &Picture, palette: Palette) -> String {
    let size = counted(picture.nodes.len(), "state");
    let caption = [size.as_str(), &picture.caption].into_iter().filter(|part| !part.is_empty());
    let caption = palette.faint(caption.collect::<Vec<_>>().join("; ")) + "\n";
    if picture.arrows.len() > MOST_ARROWS {
        return caption;
    }
    let circle = |state: u32| {
        let node = &picture.nodes[state as usize];
        if node.accepting { format!("(({}))", node.name) } else { format!(" ({}) ", node.name) }
    };
    let labels: Vec<String> = picture.labels.iter().map(|label| label.replace('\n', " ")).collect();
    let label_width = labels.iter().map(|label| label.chars().count()).max().unwrap_or(0).min(40) + 2;
    let states = 0..picture.nodes.len() as u32;
    let state_width = states.clone().map(|state| circle(state).len()).max().unwrap_or(0);
    let mut text = String::new();
    for state in states {
        let arrows = picture.arrows.iter().filter(|arrow| arrow.from == state).map(|arrow| {
            let label = format!(" {} ", labels[arrow.label as usize]);
            format!(" ─{label:─<label_width$}─▶ {}", circle(arrow.to).trim())
        });
        let arrows = arrows.collect::<Vec<_>>().join(&format!("\n  {:state_width$}", ""));
        let line = format!("{} {:>state_width$}{arrows}", if state == 0 { '→' } else { ' ' }, circle(state));
        text = text + line.trim_end() + "\n";
    }
    text + &caption
}
