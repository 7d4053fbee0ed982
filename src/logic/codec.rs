//! Values as tracks of symbols, and back.

use std::sync::Arc;

use num_traits::ToPrimitive;

use super::atoms::LONGEST;
use crate::automata::{Key, Track};
use crate::base::{Direction, Shape, Value};

/// Where each part of a shape's values lies among its tracks: see [`Shape::tracks`].
#[derive(Clone, Debug)]
pub struct Codec {
    shape: Shape,
    width: usize,
    /// Each slot's first track, and its codec.
    slots: Vec<(usize, Codec)>,
}

impl Codec {
    pub fn new(shape: &Shape) -> Codec {
        let mut width = usize::from(shape.own_track().is_some());
        let slots = shape.slots().into_iter().map(Codec::new).map(|slot| {
            width += slot.width;
            (width - slot.width, slot)
        });
        Codec { slots: slots.collect(), shape: shape.clone(), width }
    }

    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// The number of tracks.
    pub fn width(&self) -> usize {
        self.width
    }

    /// Numbered from 0.
    pub(super) fn tracks(&self) -> Vec<Track> {
        self.shape
            .tracks()
            .iter()
            .zip(0..)
            .map(|(sort, id)| Track { id, symbols: sort.symbol_count() })
            .collect()
    }

    /// Each slot's share of `tracks`, with its shape.
    pub fn slots<'a, T>(&'a self, tracks: &'a [T]) -> impl DoubleEndedIterator<Item = (&'a [T], &'a Shape)> {
        self.slots.iter().map(|(first, slot)| (&tracks[*first..first + slot.width], &slot.shape))
    }

    /// The slots that a value with this tag uses.
    pub fn used(&self, tag: usize) -> std::ops::Range<usize> {
        match &self.shape {
            Shape::Enum(shape) => {
                let first = shape.constructors[..tag].iter().map(|constructor| constructor.parts.len()).sum();
                first..first + shape.constructors[tag].parts.len()
            }
            Shape::Set(..) => 0..tag,
            _ => 0..self.slots.len(),
        }
    }

    /// Overwrites the first tracks with the symbols of `value`, from position 0. False if the shape does not hold it.
    pub fn encode(&self, value: &Value, tracks: &mut [Vec<u32>]) -> bool {
        tracks[..self.width].iter_mut().for_each(Vec::clear);
        let tag = match (&self.shape, value) {
            (Shape::Word(alphabet), Value::Word(letters)) => {
                return alphabet.spell(letters, &mut tracks[0]);
            }
            (Shape::Len, Value::Int(length)) => {
                let length = length.to_usize().filter(|&length| length <= LONGEST as usize);
                return length.map(|length| tracks[0].resize(length, 1)).is_some();
            }
            (Shape::Number(numeration), Value::Int(number)) => {
                return number.to_biguint().map(|number| tracks[0] = numeration.digits(&number)).is_some();
            }
            (Shape::Bool, Value::Bool(truth)) => usize::from(*truth),
            (Shape::Enum(_), Value::Enum(_, constructor, _)) => *constructor,
            (Shape::Set(_, most), Value::Set(members)) if members.len() <= *most => members.len(),
            (Shape::Tuple(parts), Value::Tuple(values)) if parts.len() == values.len() => 0,
            _ => return false,
        };
        if tag > 0 {
            tracks[0].push(tag as u32);
        }
        let mut parts = self.slots[self.used(tag)].iter().zip(value.parts());
        parts.all(|((first, slot), part)| slot.encode(part, &mut tracks[*first..]))
    }

    /// The value on the first tracks, which may be padded.
    pub fn decode(&self, tracks: &[Vec<u32>]) -> Value {
        let tag = || tracks[0].first().map_or(0, |&tag| tag as usize);
        let length = || tracks[0].partition_point(|&symbol| symbol != 0);
        let parts = |tag: usize| -> Arc<[Value]> {
            self.slots[self.used(tag)].iter().map(|(first, slot)| slot.decode(&tracks[*first..])).collect()
        };
        match &self.shape {
            Shape::Word(alphabet) => Value::Word(
                tracks[0][..length()].iter().map(|&symbol| alphabet.letters()[symbol as usize - 1]).collect(),
            ),
            Shape::Len => Value::int(length()),
            Shape::Number(numeration) => Value::Int(numeration.number(&tracks[0])),
            Shape::Bool => Value::Bool(tag() == 1),
            Shape::Enum(shape) => Value::Enum(shape.clone(), tag(), parts(tag())),
            Shape::Set(..) => Value::Set(parts(tag())),
            Shape::Tuple(_) | Shape::Int => Value::Tuple(parts(0)),
        }
    }

    /// The language's order, for tracks that are numbered from 0.
    pub(super) fn keys(&self) -> Vec<Key> {
        let mut keys = vec![Key::Length(self.long_tracks(0))];
        self.add_keys(0, &mut keys);
        keys
    }

    fn long_tracks(&self, first: u32) -> Vec<u32> {
        let own = matches!(self.shape, Shape::Word(_) | Shape::Len | Shape::Number(_)).then_some(first);
        own.into_iter()
            .chain(self.slots.iter().flat_map(|(at, slot)| slot.long_tracks(first + *at as u32)))
            .collect()
    }

    fn add_keys(&self, first: u32, keys: &mut Vec<Key>) {
        // Numbers and lengths are in order when read from the top, padding and all.
        let from = if matches!(self.shape, Shape::Word(_)) { Direction::Lsd } else { Direction::Msd };
        let length = Key::Length(self.long_tracks(first));
        if (from == Direction::Lsd || !self.slots.is_empty()) && !keys.contains(&length) {
            keys.push(length);
        }
        keys.extend(self.shape.own_track().map(|_| Key::Symbols(first, from)));
        self.slots.iter().for_each(|(at, slot)| slot.add_keys(first + *at as u32, keys));
    }
}
