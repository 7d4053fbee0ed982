//! The table that `--profile` prints.

use crate::driver::{Profile, Sources};

/// The most rows; beyond that the quickest subformulas are left out.
const MOST_ROWS: usize = 200;

pub fn table(profile: &Profile, sources: &Sources) -> String {
    let mut costs = profile.costs();
    let mut times: Vec<_> = costs.iter().map(|cost| cost.time).collect();
    times.sort_unstable_by(|a, b| b.cmp(a));
    costs.retain(|cost| times.get(MOST_ROWS).is_none_or(|&cut| cost.time > cut));

    let places: Vec<String> = costs
        .iter()
        .map(|cost| format!("{}:{}", sources.name(cost.span.file), sources.line(cost.span)))
        .collect();
    let width = places.iter().map(|place| place.chars().count()).max().unwrap_or(0).max("place".len());
    let mut table = format!("{:>10} {:>10}  {:width$}  formula\n", "ms", "states", "place");
    for (cost, place) in costs.iter().zip(places) {
        let (time, formula) = (cost.time.as_secs_f64() * 1e3, sources.excerpt(cost.span, 70));
        table += &format!("{time:>10.2} {:>10}  {place:width$}  {formula}\n", cost.states);
    }
    if times.len() > costs.len() {
        table += &format!("and {} quicker subformulas\n", times.len() - costs.len());
    }
    table
}
