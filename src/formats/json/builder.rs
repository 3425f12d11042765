//! Parses values straight into columns. `None` leaves the record to PHP.
//!
//! An object or a list that breaks off still gets its entry, so that the columns stay in line and can go on.

use std::hash::BuildHasher;
use std::sync::Arc;

use arrow_array::{ArrayRef, BooleanArray, Float64Array, Int32Array, Int64Array, NullArray};
use arrow_buffer::{NullBufferBuilder, OffsetBuffer};
use foldhash::HashMap;
use foldhash::quality::FixedState;
use serde::Deserialize;

use super::spacing::unspaced;
use crate::functions::Zone;
use crate::functions::json_text::Cursor;
use crate::values::{BytesBuilder, Field, Type, decimal, list_of, map_of, parse, structure_of};

/// With more significant digits, a number may not survive as a float.
pub const FLOAT_DIGITS: usize = 17;

/// As far as PHP can check.
const MOST_PRINTED_DIGITS: usize = 54;

/// What a type does not say of how its values are read.
#[derive(Debug, Deserialize)]
pub struct Reading {
    /// That of datetimes with no offset.
    zone: Zone,
    /// Whether a string column refuses the text of other values.
    only_strings: bool,
    /// Those of a structure's fields, a list's elements or a map's values.
    inner: Vec<Reading>,
}

pub struct Builder<'a> {
    field: &'a Field,
    reading: &'a Reading,
    nulls: NullBufferBuilder,
    values: Values<'a>,
}

enum Values<'a> {
    /// Also booleans, dates and the bits of floats.
    Integers(Vec<i64>),
    Decimals(Vec<i128>),
    Bytes(BytesBuilder),
    List(Vec<usize>, Box<Builder<'a>>),
    /// Last come the hashes of one map's keys.
    Map(Vec<usize>, BytesBuilder, Box<Builder<'a>>, Vec<u64>),
    Structure(Object<'a>),
}

/// The members of objects: those to keep, and those to pass over.
pub struct Object<'a> {
    members: Vec<Member<'a>>,
    by_name: HashMap<&'a [u8], usize>,
    allows_others: bool,
    /// The member that came first last time. Records mostly repeat one order, which spares looking names up.
    first: usize,
    pub rows: usize,
}

struct Member<'a> {
    /// The name in quotes and its colon.
    label: Vec<u8>,
    builder: Option<Builder<'a>>,
    next: usize,
}

impl<'a> Object<'a> {
    pub fn new(
        kept: impl Iterator<Item = (&'a Field, &'a Reading)>,
        skipped: &'a [String],
        allows_others: bool,
    ) -> Self {
        let members = kept
            .map(|(field, reading)| (&field.name, Some(Builder::new(field, reading))))
            .chain(skipped.iter().map(|name| (name, None)));
        let mut object = Self { members: vec![], by_name: HashMap::default(), allows_others, first: 0, rows: 0 };
        for (name, builder) in members {
            let label = format!("{}:", serde_json::Value::from(name.as_str())).into_bytes();
            object.by_name.entry(name.as_bytes()).or_insert(object.members.len());
            object.members.push(Member { label, builder, next: 0 });
        }
        object
    }

    pub fn read(&mut self, cursor: &mut Cursor) -> Option<()> {
        let (mut previous, mut expected) = (None, self.first);
        let read = cursor.members(*b"{}", |cursor| {
            cursor.peek()?;
            if !self.members.get(expected).is_some_and(|member| cursor.accept_word(&member.label)) {
                let found = self.by_name.get(cursor.text()?).copied();
                cursor.accept(b':').then_some(())?;
                let Some(found) = found else { return self.allows_others.then(|| cursor.value().map(drop))? };
                expected = found;
                *previous.map_or(&mut self.first, |previous: usize| &mut self.members[previous].next) = found;
            }
            let member = &mut self.members[expected];
            (previous, expected) = (Some(expected), member.next);
            match &mut member.builder {
                None => cursor.value().map(drop),
                // A name that comes twice.
                Some(builder) if builder.nulls.len() > self.rows => None,
                Some(builder) => builder.read(cursor),
            }
        });
        self.end_row(read)
    }

    #[inline(always)]
    fn end_row(&mut self, mut read: Option<()>) -> Option<()> {
        self.rows += 1;
        let rows = self.rows;
        for missing in self.builders().filter(|builder| builder.nulls.len() < rows) {
            missing.push_hidden();
            read = read.filter(|()| missing.field.nullable);
        }
        read
    }

    fn builders(&mut self) -> impl Iterator<Item = &mut Builder<'a>> {
        self.members.iter_mut().map_while(|member| member.builder.as_mut())
    }

    pub fn finish(self) -> Option<(Vec<ArrayRef>, usize)> {
        Some((
            self.members.into_iter().filter_map(|member| member.builder).map(Builder::finish).collect::<Option<_>>()?,
            self.rows,
        ))
    }
}

impl<'a> Builder<'a> {
    fn new(field: &'a Field, reading: &'a Reading) -> Self {
        let inner = |field| Box::new(Self::new(field, &reading.inner[0]));
        let values = match &field.ty {
            Type::Decimal { .. } => Values::Decimals(vec![]),
            Type::List { element } => Values::List(vec![], inner(element)),
            Type::Map { value, .. } => Values::Map(vec![], BytesBuilder::with_capacity(0), inner(value), vec![]),
            Type::Structure { fields } => Values::Structure(Object::new(fields.iter().zip(&reading.inner), &[], false)),
            ty if ty.storage() == arrow_schema::DataType::BinaryView => Values::Bytes(BytesBuilder::with_capacity(0)),
            _ => Values::Integers(vec![]),
        };
        Self { field, reading, nulls: NullBufferBuilder::new(0), values }
    }

    fn push_null(&mut self) -> Option<()> {
        self.field.nullable.then(|| self.push_hidden())
    }

    /// A null, also where the type has none, as under a null structure.
    fn push_hidden(&mut self) {
        self.nulls.append_null();
        match &mut self.values {
            Values::Integers(values) => values.push(0),
            Values::Decimals(values) => values.push(0),
            Values::Bytes(values) => values.push_null(),
            Values::List(lengths, _) | Values::Map(lengths, ..) => lengths.push(0),
            Values::Structure(object) => {
                object.rows += 1;
                object.builders().for_each(Builder::push_hidden);
            }
        }
    }

    fn read(&mut self, cursor: &mut Cursor) -> Option<()> {
        let first = cursor.peek()?;
        if first == b'n' {
            return cursor.accept_word(b"null").then(|| self.push_null())?;
        }
        let mut read = Some(());
        match (&mut self.values, &self.field.ty) {
            (Values::Integers(values), ty) => values.push(match ty {
                Type::Integer | Type::Time => parse::integer(cursor.number())?,
                Type::Float => float(cursor.number())?.to_bits().cast_signed(),
                Type::Boolean => cursor
                    .accept_word(if first == b't' { b"true" } else { b"false" })
                    .then_some(i64::from(first == b't'))?,
                Type::Date => parse::date(cursor.text()?)?.into(),
                Type::Datetime => datetime(cursor.text()?, &self.reading.zone)?,
                _ => return None,
            }),
            (Values::Decimals(values), &Type::Decimal { precision, scale }) => {
                let digits = if first == b'"' { cursor.text()? } else { cursor.number() };
                values.push(decimal::within(decimal::parse(digits, scale)?, precision)?);
            }
            (Values::Bytes(values), Type::String) if first == b'"' => {
                let (length, bytes) = cursor.string()?;
                values.push_prefix(bytes, length);
            }
            (Values::Bytes(values), Type::String | Type::Json) if !self.reading.only_strings => {
                let text = cursor.value()?;
                if memchr::memchr2(b'\n', b'\r', text).is_none() {
                    values.push(text);
                } else {
                    let mut line = vec![];
                    unspaced(text, &mut line);
                    values.push(&line);
                }
            }
            (Values::Bytes(values), Type::Uuid) => values.push(&parse::uuid(cursor.text()?)?),
            (Values::List(lengths, elements), _) => {
                let before = elements.nulls.len();
                read = cursor.members(*b"[]", |cursor| elements.read(cursor));
                lengths.push(elements.nulls.len() - before);
            }
            // PHP encodes an empty map as [].
            (Values::Map(lengths, ..), _) if first == b'[' => {
                cursor.members(*b"[]", |_| None)?;
                lengths.push(0);
            }
            (Values::Map(lengths, keys, values, hashes), Type::Map { key, .. }) if key.ty == Type::String => {
                let before = keys.rows();
                hashes.clear();
                read = cursor.members(*b"{}", |cursor| {
                    let (length, key) = cursor.string()?;
                    keys.push_prefix(key, length);
                    hashes.push(FixedState::default().hash_one(&key[..length]));
                    cursor.accept(b':').then(|| values.read(cursor))?
                });
                // A key may have come twice.
                hashes.sort_unstable();
                read = read.filter(|()| hashes.is_sorted_by(|one, next| one < next));
                if values.nulls.len() < keys.rows() {
                    values.push_hidden();
                }
                lengths.push(keys.rows() - before);
            }
            (Values::Structure(object), _) if first == b'[' => {
                let brackets = cursor.members(*b"[]", |_| None);
                read = object.end_row(brackets);
            }
            (Values::Structure(object), _) => read = object.read(cursor),
            _ => return None,
        }
        self.nulls.append_non_null();
        read
    }

    fn finish(mut self) -> Option<ArrayRef> {
        let nulls = self.nulls.finish();
        Some(match (self.values, &self.field.ty) {
            (Values::Integers(values), Type::Null) => Arc::new(NullArray::new(values.len())),
            (Values::Integers(values), Type::Boolean) => {
                Arc::new(BooleanArray::new(values.iter().map(|&truth| truth == 1).collect(), nulls))
            }
            (Values::Integers(values), Type::Date) => {
                Arc::new(Int32Array::new(values.iter().map(|&days| days as i32).collect(), nulls))
            }
            (Values::Integers(bits), Type::Float) => Arc::new(Float64Array::new(
                bits.iter().map(|bits| f64::from_bits(bits.cast_unsigned())).collect(),
                nulls,
            )),
            (Values::Integers(values), _) => Arc::new(Int64Array::new(values.into(), nulls)),
            (Values::Decimals(units), &Type::Decimal { scale, .. }) => decimal::array(units, nulls, scale),
            (Values::Bytes(values), _) => values.finish(),
            (Values::List(lengths, elements), _) => {
                list_of(OffsetBuffer::from_lengths(lengths), elements.finish()?, nulls).ok()?
            }
            (Values::Map(lengths, keys, values, _), Type::Map { key, .. }) if key.ty == Type::String => {
                map_of(OffsetBuffer::from_lengths(lengths), keys.finish(), values.finish()?, nulls).ok()?
            }
            (Values::Structure(object), _) => {
                object.finish().and_then(|(children, rows)| structure_of(children, nulls, rows).ok())?
            }
            _ => return None,
        })
    }
}

#[inline]
fn datetime(text: &[u8], zone: &Zone) -> Option<i64> {
    let (micros, has_offset) = parse::local_datetime(text)?;
    if has_offset { Some(micros) } else { zone.to_instant(micros) }
}

#[inline]
fn float(text: &[u8]) -> Option<f64> {
    let value = parse::float(text)?;
    (text.len() <= FLOAT_DIGITS || significant(text).count() <= FLOAT_DIGITS || prints_as(value, text)).then_some(value)
}

pub fn significant(text: &[u8]) -> impl Iterator<Item = &u8> {
    text.iter()
        .take_while(|byte| !b"eE".contains(byte))
        .filter(|byte| byte.is_ascii_digit())
        .skip_while(|&&digit| digit == b'0')
}

/// Some programs print a float with more digits than it needs. Those digits are still the float's own.
#[cold]
fn prints_as(value: f64, text: &[u8]) -> bool {
    let places = significant(text).count() - 1;
    places < MOST_PRINTED_DIGITS && significant(format!("{value:.places$e}").as_bytes()).eq(significant(text))
}
