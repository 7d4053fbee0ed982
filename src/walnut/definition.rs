//! What the name of a Walnut predicate or sequence stands for.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::rc::Rc;

use super::formula::Predicate;
use super::morphism::Morphism;
use crate::base::{Numeration, Sort, Table};
use crate::syntax::ast::Regex;

pub struct Definition {
    /// In foal, of its first instance.
    pub name: String,
    /// What a reader of its declaration should know.
    pub doc: Option<String>,
    pub tracks: Vec<Track>,
    /// None for a predicate.
    pub values: Option<Values>,
    pub body: Body,
    /// The foal declarations so far: one for each choice of numerations on the open tracks.
    pub instances: RefCell<Vec<(Vec<Numeration>, String)>>,
    /// For a sequence that became a function: the sequence that turns its results into plain integers.
    pub decoder: OnceCell<String>,
}

pub enum Body {
    Formula(Box<Predicate>),
    Regex(Regex),
    /// A file of a library, with its path if foal's `load` reads it the same way.
    File(Option<PathBuf>, Table),
    /// A morphism's automaton, with the letter of each state.
    Promoted(Vec<i64>, Table),
    Image(Rc<Morphism>, Rc<Definition>),
    /// The value of the last predicate that holds, else 0.
    Combination(Vec<(Rc<Definition>, i64)>),
}

/// A parameter's numeration.
#[derive(Clone)]
pub struct Track {
    pub numeration: Numeration,
    /// It was given as a digit set: it reads any numeration with as many digits, and by default a base.
    pub open: bool,
}

/// What is known of a sequence's values.
pub struct Values {
    /// Every value that it has, and perhaps more.
    pub all: BTreeSet<i64>,
    /// It is known to have a value at every index.
    pub total: bool,
}

impl Definition {
    pub fn new(name: String, tracks: Vec<Track>, values: Option<Values>, body: Body) -> Definition {
        Definition {
            name,
            doc: None,
            tracks,
            values,
            body,
            instances: RefCell::default(),
            decoder: OnceCell::new(),
        }
    }

    /// The numerations of its tracks when nothing else is passed.
    pub fn numerations(&self) -> Vec<Numeration> {
        self.tracks.iter().map(|track| track.numeration.clone()).collect()
    }

    /// Is it a sequence given by formulas? Such a one becomes a function to `Nat`.
    pub fn is_function(&self) -> bool {
        matches!(self.body, Body::Image(..) | Body::Combination(_))
    }

    /// How far a sequence's least value lies below 0. Its function adds this to every value.
    pub fn shift(&self) -> i128 {
        -i128::from(
            self.values
                .iter()
                .flat_map(|values| values.all.first())
                .fold(0, |least, &value| value.min(least)),
        )
    }
}

impl Track {
    pub fn fixed(numeration: Numeration) -> Track {
        Track { numeration, open: false }
    }

    pub fn of_table(table: &Table) -> Vec<Track> {
        let track =
            |sort| if let Sort::Number(numeration) = sort { Some(Track::fixed(numeration)) } else { None };
        table.shape.tracks().into_iter().filter_map(track).collect()
    }

    pub fn reads(&self, numeration: &Numeration) -> bool {
        self.numeration == *numeration
            || self.open && self.numeration.digit_count() == numeration.digit_count()
    }

    /// The tracks that satisfy both lists.
    pub fn merge(left: &[Track], right: &[Track]) -> Option<Vec<Track>> {
        let merge = |(left, right): (&Track, &Track)| match () {
            () if left.open && left.reads(&right.numeration) => Some(right.clone()),
            () => right.reads(&left.numeration).then(|| left.clone()),
        };
        left.iter().zip(right).map(merge).collect::<Option<_>>().filter(|_| left.len() == right.len())
    }
}
