//! Counts the values at each place in the first records, and keeps a few that stand for them all. PHP judges those.
//! `None` means that PHP must take the sample itself.

use foldhash::HashMap;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use super::array::Array;
use super::stand_ins::{self, Class};
use super::syntax::{BYTE_ORDER_MARK, DEEPEST};
use crate::functions::json_text::Cursor;

/// Each piece looks at an unfinished record again.
const LONGEST_RECORD: usize = 1 << 20;

/// With more stand-ins, PHP gains little and needs much memory.
const MOST_STAND_INS: usize = 1 << 16;

#[derive(Deserialize)]
pub struct SampleLimits {
    max_depth: usize,
    longest_record: usize,
    most_columns: usize,
    most_fields: usize,
}

/// It is read until it has given both this many rows and this many bytes.
#[derive(Default, Deserialize)]
pub struct SampledFile {
    array: Option<Array>,
    rows: usize,
    bytes: usize,
}

pub struct Sampler {
    limits: SampleLimits,
    records: Place,
    stand_ins: usize,
    file: SampledFile,
    unfinished: Vec<u8>,
    /// Taken from that file.
    pub rows: usize,
    pub bytes: usize,
}

#[derive(Default)]
struct Place {
    /// The text of each, and for how many values it stands.
    stand_ins: Vec<(String, usize)>,
    by_class: Vec<(Class, usize)>,
    element: Option<Box<Place>>,
    fields: Vec<(String, Place)>,
    by_name: HashMap<Vec<u8>, usize>,
    /// How many objects have been here, and in which of its parent's this place last was.
    objects: usize,
    last_in: usize,
}

impl Sampler {
    pub fn new(limits: SampleLimits) -> Self {
        let (records, file) = Default::default();
        Self { limits, records, stand_ins: 0, file, unfinished: vec![], rows: 0, bytes: 0 }
    }

    pub fn begin(&mut self, file: SampledFile) {
        (self.file, self.unfinished, self.rows, self.bytes) = (file, vec![], 0, 0);
    }

    /// Takes the file's next bytes, or none at its end, and tells whether it wants more.
    pub fn add(&mut self, bytes: &[u8]) -> Option<bool> {
        let mut text = std::mem::take(&mut self.unfinished);
        text.extend_from_slice(if bytes.is_empty() { b"\n" } else { bytes });
        let used = if self.file.array.is_some() { self.add_elements(&text) } else { self.add_lines(&text) }?;
        text.drain(..used);
        if !self.has_room() {
            return Some(false);
        }
        if bytes.is_empty() {
            return self.file.array.as_ref().is_none_or(|array| array.is_end(&text)).then_some(false);
        }
        self.unfinished = text;
        (self.unfinished.len() <= LONGEST_RECORD.min(self.limits.longest_record)).then_some(true)
    }

    /// A place is a list of its stand-ins with their counts, the place of its elements, and those of its named fields.
    pub fn places(&self) -> Value {
        self.records.describe()
    }

    fn has_room(&self) -> bool {
        self.rows < self.file.rows || self.bytes < self.file.bytes
    }

    fn cursor<'a>(&self, text: &'a [u8]) -> Cursor<'a> {
        Cursor::across_lines(text, self.limits.max_depth.min(DEEPEST))
    }

    fn add_elements(&mut self, text: &[u8]) -> Option<usize> {
        let (mut cursor, mut used) = (self.cursor(text), 0);
        while self.has_room() && (self.rows == 0 || cursor.accept(b',')) {
            let Some(record) = cursor.value() else { break };
            simdutf8::basic::from_utf8(record).ok()?;
            self.add_record(record)?;
            used = cursor.position;
        }
        Some(used)
    }

    /// Passes over the lines that are no objects, as PHP does.
    fn add_lines(&mut self, text: &[u8]) -> Option<usize> {
        let mut used = 0;
        for end in memchr::memchr_iter(b'\n', text) {
            if !self.has_room() {
                break;
            }
            let line = &text[std::mem::replace(&mut used, end + 1)..end];
            (line.len() <= self.limits.longest_record).then_some(())?;
            let line = line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line);
            // There, PHP may see the end of a line.
            memchr::memchr(b'\r', line.trim_ascii_end()).is_none().then_some(())?;
            let mut cursor = self.cursor(line);
            if cursor.peek() != Some(b'{') || simdutf8::basic::from_utf8(line).is_err() {
                continue;
            }
            if cursor.value().is_some() && cursor.peek().is_none() {
                self.add_record(line)?;
            } else if serde_json::from_slice::<IgnoredAny>(line).is_ok() {
                // It is only too deep for the cursor.
                return None;
            }
        }
        Some(used)
    }

    /// The text is valid JSON.
    fn add_record(&mut self, text: &[u8]) -> Option<()> {
        let mut walk = Walk { most_fields: self.limits.most_fields, stand_ins: &mut self.stand_ins };
        self.records.add_members(&mut Cursor::across_lines(text, DEEPEST), self.limits.most_columns, &mut walk)?;
        (self.rows, self.bytes) = (self.rows + 1, self.bytes + text.len() + 1);
        (text.len() <= self.limits.longest_record && self.stand_ins <= MOST_STAND_INS).then_some(())
    }
}

struct Walk<'a> {
    most_fields: usize,
    stand_ins: &'a mut usize,
}

impl Place {
    fn add(&mut self, cursor: &mut Cursor, walk: &mut Walk) -> Option<()> {
        let (class, text): (_, &[u8]) = match cursor.peek()? {
            b'{' => (self.add_members(cursor, walk.most_fields, walk).map(|()| Some(Class::Object))?, b"{}"),
            b'[' => {
                cursor.members(*b"[]", |cursor| self.element.get_or_insert_default().add(cursor, walk))?;
                (Some(Class::Array), b"[]")
            }
            b'"' => {
                let (rest, start) = (cursor.rest(), cursor.position);
                let class = stand_ins::of_string(cursor.text()?);
                (class, if class == Some(Class::Text) { b"\"\"" } else { &rest[..cursor.position - start] })
            }
            // What PHP makes of a minus zero depends on the other numbers in its record.
            _ => cursor.value().filter(|text| text != b"-0").map(|text| (stand_ins::of_word(text), text))?,
        };
        match self.by_class.iter().find(|(known, _)| Some(*known) == class) {
            Some(&(_, number)) => self.stand_ins[number].1 += 1,
            None => {
                self.by_class.extend(class.map(|class| (class, self.stand_ins.len())));
                self.stand_ins.push((String::from_utf8(text.to_vec()).ok()?, 1));
                *walk.stand_ins += 1;
            }
        }
        Some(())
    }

    fn add_members(&mut self, cursor: &mut Cursor, most: usize, walk: &mut Walk) -> Option<()> {
        self.objects += 1;
        let mut number = 0;
        cursor.members(*b"{}", |cursor| {
            let name = cursor.text()?;
            if self.fields.get(number).is_none_or(|(expected, _)| expected.as_bytes() != name) {
                number = self.by_name.get(name).copied().unwrap_or(self.fields.len());
            }
            if number == self.fields.len() {
                (number < most).then_some(())?;
                self.by_name.insert(name.to_vec(), number);
                self.fields.push((String::from_utf8(name.to_vec()).ok()?, Self::default()));
            }
            let field = &mut self.fields[number].1;
            number += 1;
            let is_repeated = std::mem::replace(&mut field.last_in, self.objects) == self.objects;
            (!is_repeated && cursor.accept(b':')).then(|| field.add(cursor, walk))?
        })
    }

    fn describe(&self) -> Value {
        let fields: Vec<_> = self.fields.iter().map(|(name, place)| (name, place.describe())).collect();
        json!([self.stand_ins, self.element.as_deref().map(Self::describe), fields])
    }
}
