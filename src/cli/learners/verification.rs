//! The results of `verify` as people read them.

use super::{list, run};
use crate::base::counted;
use crate::cli::output::Palette;
use crate::ir::Sequel;
use crate::learning::limit::{Attempt, Failure, Flaw, Verdict, Verification, language_name};

/// How many data of the worst text are shown.
const SHOWN: usize = 10;

pub fn plain(verification: &Verification, title: &str, palette: Palette) -> String {
    let Verification { targets, proved, tried, hypotheses, .. } = verification;
    let (mark, verdict, mut lines) = match &verification.verdict {
        Verdict::Learns => {
            let methods =
                if tried.is_empty() { String::new() } else { format!(", by {}", tried.join(" or ")) };
            let scope = if *targets == 1 { String::new() } else { format!(" of {targets} targets") };
            let proof = format!("proved for every text{scope}{methods}");
            (palette.good("✓"), "learns", vec![palette.faint(proof)])
        }
        Verdict::Fails(failure) => {
            let command = palette.strong(command(&verification.learner, failure));
            (palette.bad("✗"), "fails", vec![command, flaw(hypotheses, failure)])
        }
        Verdict::Unknown(attempt) => {
            let mut lines = Vec::new();
            lines.extend((*targets > 1).then(|| format!("proved for {proved} of {targets} targets")));
            lines.extend(worst(hypotheses, attempt, palette));
            lines.extend(tried.iter().map(|method| palette.faint(format!("tried {method}"))));
            (palette.strong("?"), "unknown", lines)
        }
    };
    lines.insert(0, format!("{mark} {title}: {}", palette.strong(verdict)));
    lines.join("\n  ")
}

fn flaw(hypotheses: &str, failure: &Failure) -> String {
    let name = |hypothesis| language_name(hypotheses, hypothesis);
    match &failure.flaw {
        Flaw::Unsettled(first, second) => {
            format!(
                "on this text it goes back and forth between {} and {} for ever",
                name(first),
                name(second)
            )
        }
        Flaw::Wrong(None, _) => "on this text it never has a right hypothesis".into(),
        Flaw::Wrong(Some(hypothesis), mistake) => {
            let mistake = mistake.as_ref().map_or("is wrong".into(), run::difference);
            format!("after `text` it is never right again: it has {}, which {mistake}", name(hypothesis))
        }
    }
}

/// The statement that runs the failing text.
pub fn command(learner: &str, failure: &Failure) -> String {
    let sequel = match &failure.sequel {
        Sequel::All => String::new(),
        Sequel::Rest => " then rest".into(),
        Sequel::Repeat(cycle) => format!(" repeat {}", list(cycle)),
    };
    format!("run {} on {} text {}{sequel}", learner, failure.target, list(&failure.prefix))
}

fn worst(hypotheses: &str, attempt: &Attempt, palette: Palette) -> [String; 2] {
    let Attempt { target, order, text, progress, correct, .. } = attempt;
    let start = list(&text[..SHOWN.min(text.len())]);
    [
        format!("worst text found ({order}, for {target}): {}, …]", &start[..start.len() - 1]),
        format!(
            "{} after {}: {}",
            if *correct { "right" } else { "wrong" },
            counted(progress.rounds, "round"),
            run::hypothesis(hypotheses, progress, palette)
        ),
    ]
}
