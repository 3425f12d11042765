use foldhash::HashMap;

use super::cell::{Cell, trim_spaces};
use super::outline;
use super::shape::Shape;
use super::spelling::DateFormats;
use crate::functions::Unread;
use crate::values::ByteString;

/// A column's distinct cells in the order of their first appearance, where the first of a shape stands for all.
#[derive(Default)]
pub struct Witnesses {
    pub cells: Vec<Vec<u8>>,
    /// How many cells each stands for.
    pub counts: Vec<u64>,
    /// Most columns have a handful, which are found sooner in a list than by a hash.
    by_shape: Vec<(Shape, usize)>,
    /// By the outline of a cell, or else by its text.
    by_key: HashMap<Vec<u8>, usize>,
    key: Vec<u8>,
}

impl Witnesses {
    #[inline(always)]
    pub fn add(&mut self, cell: Cell, null_values: &[ByteString], formats: Option<&DateFormats>) {
        let text = trim_spaces(cell.bytes());
        if cell.length == 0 || null_values.iter().any(|null| null.0 == text) {
            return;
        }
        let formatted = formats.map_or(Err(Unread::Invalid), |formats| formats.read(text));
        let shape = match formatted {
            Err(Unread::Invalid) => Shape::of(cell).or_else(|| Shape::of_text(text)),
            _ => None,
        };
        let known = match shape {
            Some(shape) => self.by_shape.iter().find(|(known, _)| *known == shape).map(|(_, place)| place),
            None => {
                self.key.clear();
                self.key.push(b'#');
                if matches!(formatted, Err(Unread::Unusual))
                    || outline::write(cell.bytes(), formatted.ok(), &mut self.key).is_none()
                {
                    self.key.clear();
                    self.key.push(b'=');
                    self.key.extend_from_slice(cell.bytes());
                }
                self.by_key.get(&self.key)
            }
        };
        match known {
            Some(&place) => self.counts[place] += 1,
            None => self.add_first(cell.bytes(), shape),
        }
    }

    #[cold]
    fn add_first(&mut self, cell: &[u8], shape: Option<Shape>) {
        match shape {
            Some(shape) => self.by_shape.push((shape, self.cells.len())),
            None => _ = self.by_key.insert(self.key.clone(), self.cells.len()),
        }
        self.cells.push(cell.to_vec());
        self.counts.push(1);
    }
}
