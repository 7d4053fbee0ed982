//! The foal source in the making: its names, and its text in order.

use rustc_hash::{FxHashMap, FxHashSet};

use super::build;
use crate::base::{Direction, Numeration};
use crate::formats::numeration_name;
use crate::syntax::ast::{DeclarationKind, Expr, ExprKind, Item};
use crate::syntax::{RESERVED, print_item};

/// The built-in functions that translations call. No declaration may hide them.
const BUILT_IN: [&str; 2] = ["finite", "defined"];
/// What `use numbers` gives. A predicate may hide these, and then the numeration is declared anew.
const STANDARD: [&str; 9] = ["Nat", "Msd", "Lsd", "Fib", "Trib", "Pell", "LsdFib", "LsdTrib", "LsdPell"];

#[derive(Default)]
pub struct Output {
    /// The names of the script's predicates, held for their last definitions.
    reserved: FxHashSet<String>,
    /// Every other name that has been declared.
    declared: FxHashSet<String>,
    /// The names of variables so far, which a new declaration avoids.
    variables: FxHashSet<String>,
    renamed_variables: FxHashMap<String, String>,
    /// How often each name has been given a number.
    copies: FxHashMap<String, usize>,
    types: FxHashMap<Numeration, Expr>,
    /// Numerations and what comes from Walnut's libraries, which need nothing of the script.
    header: String,
    /// Finished paragraphs.
    body: String,
    /// The comments and items of the command at hand.
    paragraph: String,
}

impl Output {
    pub fn finish(mut self) -> String {
        self.end_paragraph();
        let gap = if self.header.is_empty() { "" } else { "\n" };
        format!("use numbers\n{gap}{}{}", self.header, self.body)
    }

    pub fn comment(&mut self, text: &str) {
        let gap = if text.starts_with('/') { " " } else { "" };
        self.paragraph += &format!("//{gap}{}\n", text.replace('\r', " ").trim_end());
    }

    pub fn push(&mut self, item: Item) {
        self.paragraph += &(print_item(&item) + "\n");
    }

    /// Adds an item that the command at hand needs, before that command's comments.
    pub fn push_before(&mut self, item: Item) {
        self.body += &format!("\n{}\n", print_item(&item));
    }

    pub fn push_header(&mut self, item: Item) {
        self.header += &(print_item(&item) + "\n");
    }

    pub fn end_paragraph(&mut self) {
        if !self.paragraph.is_empty() {
            self.body += &format!("\n{}", std::mem::take(&mut self.paragraph));
        }
    }

    pub fn reserve(&mut self, name: &str) {
        self.reserved.insert(name.to_owned());
    }

    /// A predicate's own name for its last definition, if foal allows it; else a new one.
    pub fn predicate_name(&mut self, name: &str, is_last: bool) -> String {
        if is_last && !is_keyword(name) { name.to_owned() } else { self.fresh(name) }
    }

    /// A name for a new declaration: `wanted` if it is free, else `wanted_`, or `wanted_1`, `wanted_2`, ...
    pub fn fresh(&mut self, wanted: &str) -> String {
        let mut name = if is_keyword(wanted) { format!("{wanted}_") } else { wanted.to_owned() };
        while self.reserved.contains(&name) || self.variables.contains(&name) || self.is_helper(&name) {
            let copies = self.copies.entry(wanted.to_owned()).or_default();
            *copies += 1;
            name = format!("{}_{copies}", wanted.trim_end_matches('_'));
        }
        self.declared.insert(name.clone());
        name
    }

    /// Is it a name that any translation may need, beside those of the predicates that it calls?
    pub fn is_helper(&self, name: &str) -> bool {
        is_keyword(name) || STANDARD.contains(&name) || self.declared.contains(name)
    }

    /// Keeps declarations that are made from now on from taking these names.
    pub fn avoid<'a>(&mut self, variables: impl Iterator<Item = &'a str>) {
        self.variables.extend(variables.map(str::to_owned));
    }

    /// The stand-in for a variable's name that cannot stay.
    pub fn variable(&mut self, name: &str) -> String {
        if !self.renamed_variables.contains_key(name) {
            let renamed = self.fresh(&format!("{name}_"));
            self.renamed_variables.insert(name.to_owned(), renamed);
        }
        self.renamed_variables[name].clone()
    }

    /// The type of a numeration's numbers.
    pub fn numeration(&mut self, numeration: &Numeration) -> Expr {
        if let Some(known) = self.types.get(numeration) {
            return known.clone();
        }
        let walnut = numeration_name(numeration).unwrap_or_default();
        let system = walnut.split_once('_').map_or("", |(_, system)| system);
        let (name, base) = match (numeration.direction(), numeration.base()) {
            (Direction::Msd, Some(2)) => ("Nat".to_owned(), None),
            (direction, Some(base)) => (capitalised(&direction.to_string()), Some(base)),
            (direction, None) => (type_name(direction, system), None),
        };
        if self.reserved.contains(&name) || !STANDARD.contains(&name.as_str()) {
            return self.declare_numeration(
                numeration,
                &format!("{name}{}", base.map_or_else(String::new, |base| base.to_string())),
            );
        }
        let standard =
            base.map_or_else(|| build::name(&name), |base| build::index(&name, vec![build::integer(base)]));
        self.types.insert(numeration.clone(), standard.clone());
        standard
    }

    /// Declares a numeration from Walnut's `Custom Bases`, unless it is one that has a name.
    pub fn name_custom_base(&mut self, numeration: &Numeration, system: &str) {
        if numeration_name(numeration).is_none() && !self.types.contains_key(numeration) {
            self.declare_numeration(numeration, &type_name(numeration.direction(), system));
        }
    }

    fn declare_numeration(&mut self, numeration: &Numeration, wanted: &str) -> Expr {
        let list = |numbers: &[i64]| numbers.iter().map(|&number| build::integer(number)).collect();
        let (direction, first, coefficients) =
            (numeration.direction(), list(numeration.first()), list(numeration.coefficients()));
        let numbers = build::expr(ExprKind::Numbers { direction, first, coefficients });
        let name = self.fresh(wanted);
        self.push_header(build::declaration(&name, None, DeclarationKind::Type(numbers)));
        self.types.insert(numeration.clone(), build::name(&name));
        build::name(&name)
    }
}

fn is_keyword(name: &str) -> bool {
    RESERVED.contains(&name) || BUILT_IN.contains(&name)
}

fn type_name(direction: Direction, system: &str) -> String {
    let system: String =
        system.chars().filter(|character| character.is_ascii_alphanumeric() || *character == '_').collect();
    let needs_prefix =
        direction == Direction::Lsd || !system.starts_with(|first: char| first.is_ascii_alphabetic());
    let prefix = if needs_prefix { capitalised(&direction.to_string()) } else { String::new() };
    prefix + &capitalised(&system)
}

fn capitalised(word: &str) -> String {
    let (first, rest) = word.split_at(word.len().min(1));
    first.to_ascii_uppercase() + rest
}
