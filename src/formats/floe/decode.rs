//! The columns of one stored batch. `None` leaves it to PHP, which refuses less and says why.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::Int64Type;
use arrow_array::{Array, ArrayRef, BooleanArray, Float64Array, Int32Array, Int64Array, NullArray};
use arrow_buffer::{BooleanBuffer, NullBuffer, OffsetBuffer};
use foldhash::HashSet;

use super::layout::{STORED, directory_bytes, number_at};
use crate::functions::json_text::Cursor;
use crate::values::{BytesBuilder, Field, Type, decimal, list_of, map_of, structure_of};

/// What a value counts for against the limit on frames.
const VALUE_BYTES: usize = 16;
const DEEPEST_JSON: usize = 64;

pub struct Decoder<'a> {
    pub rows: usize,
    /// Lengths and counts of nulls.
    nodes: Vec<(usize, usize)>,
    buffers: Vec<&'a [u8]>,
    next_node: usize,
    next_buffer: usize,
}

impl<'a> Decoder<'a> {
    pub fn new(batch: &'a [u8], (nodes, buffers): (usize, usize), max_bytes: usize) -> Option<Self> {
        let area = batch.get(directory_bytes(nodes, buffers)..)?;
        let pair = |start| number_at(batch, start).zip(number_at(batch, start + 4));
        (pair(4)? == (nodes, buffers)).then_some(())?;
        let mut entries = (0..nodes + buffers).map_while(|entry| pair(12 + 8 * entry));
        let (rows, nodes): (_, Vec<_>) = (number_at(batch, 0)?, entries.by_ref().take(nodes).collect());
        (nodes.iter().map(|node| node.0).sum::<usize>().max(rows) * VALUE_BYTES <= max_bytes).then_some(())?;
        let mut end = 0;
        let buffers = entries.map(|(start, length)| match length {
            0 => Some(&[][..]),
            _ if start < std::mem::replace(&mut end, start + length) => None,
            _ => area.get(start..end)?.strip_prefix(&STORED),
        });
        Some(Self { rows, nodes, buffers: buffers.collect::<Option<_>>()?, next_node: 0, next_buffer: 0 })
    }

    /// The column after so many nodes and buffers.
    pub fn column(&mut self, ty: &Type, is_nullable: bool, start: (usize, usize)) -> Option<ArrayRef> {
        (self.next_node, self.next_buffer) = start;
        let column = self.array(ty, self.rows)?;
        (is_nullable || column.null_count() == 0).then_some(column)
    }

    /// One that has nulls only where its type allows, and wherever its parent has.
    fn child(&mut self, field: &Field, count: usize, hidden: Option<&NullBuffer>) -> Option<ArrayRef> {
        let child = self.array(&field.ty, count)?;
        let is_covered = hidden.is_none_or(|hidden| child.nulls().is_some_and(|nulls| nulls.contains(hidden)));
        let has_no_others = child.null_count() == hidden.map_or(0, NullBuffer::null_count);
        (field.ty == Type::Null || is_covered && (field.nullable || has_no_others)).then_some(child)
    }

    fn array(&mut self, ty: &Type, count: usize) -> Option<ArrayRef> {
        if *ty == Type::Null {
            return self.node(count).map(|_| Arc::new(NullArray::new(count)) as _);
        }
        let nulls = self.nulls(count)?;
        let is_null = |row| nulls.as_ref().is_some_and(|nulls| nulls.is_null(row));
        Some(match ty {
            Type::Integer | Type::Datetime | Type::Time => {
                Arc::new(Int64Array::new(self.numbers(count, i64::from_le_bytes)?.into(), nulls))
            }
            Type::Float => Arc::new(Float64Array::new(self.numbers(count, f64::from_le_bytes)?.into(), nulls)),
            Type::Date => Arc::new(Int32Array::new(self.numbers(count, i32::from_le_bytes)?.into(), nulls)),
            Type::Boolean => Arc::new(BooleanArray::new(bits(self.buffer()?, count)?, nulls)),
            &Type::Decimal { precision, scale } => {
                let units = self.numbers(count, i128::from_le_bytes)?;
                units.iter().all(|&units| decimal::within(units, precision).is_some()).then_some(())?;
                decimal::array(units, nulls, scale)
            }
            Type::Uuid => {
                let bytes = self.buffer().filter(|bytes| bytes.len() == 16 * count)?;
                strings(bytes, (0..count).map(|_| 16), is_null)
            }
            Type::String | Type::Binary | Type::Json => {
                let offsets = self.offsets(count)?;
                let bytes = self.buffer().filter(|bytes| bytes.len() == offsets[count] as usize)?;
                let texts = strings(bytes, offsets.lengths(), is_null);
                (*ty != Type::Json || texts.as_binary_view().iter().flatten().all(is_json)).then_some(texts)?
            }
            Type::Structure { fields } => {
                let children = fields.iter().map(|field| self.child(field, count, nulls.as_ref()));
                structure_of(children.collect::<Option<_>>()?, nulls, count).ok()?
            }
            Type::List { .. } | Type::Map { .. } => {
                let offsets = self.offsets(count)?;
                offsets.lengths().enumerate().all(|(row, length)| length == 0 || !is_null(row)).then_some(())?;
                self.containers(ty, offsets, nulls)?
            }
            _ => return None,
        })
    }

    fn containers(&mut self, ty: &Type, offsets: OffsetBuffer<i32>, nulls: Option<NullBuffer>) -> Option<ArrayRef> {
        let total = offsets[offsets.len() - 1] as usize;
        match ty {
            Type::List { element } => list_of(offsets, self.child(element, total, None)?, nulls).ok(),
            Type::Map { key, value } => {
                self.nulls(total)?.is_none().then_some(())?;
                let (keys, values) = (self.child(key, total, None)?, self.child(value, total, None)?);
                let are_distinct = match keys.as_binary_view_opt() {
                    Some(names) => are_distinct(&offsets, |entry| names.value(entry)),
                    None => are_distinct(&offsets, |entry| keys.as_primitive::<Int64Type>().value(entry)),
                };
                map_of(offsets, keys, values, nulls).ok().filter(|_| are_distinct)
            }
            _ => None,
        }
    }

    /// Gives how many nulls it claims.
    fn node(&mut self, count: usize) -> Option<usize> {
        self.next_node += 1;
        self.nodes.get(self.next_node - 1).filter(|node| node.0 == count).map(|node| node.1)
    }

    fn buffer(&mut self) -> Option<&'a [u8]> {
        self.next_buffer += 1;
        self.buffers.get(self.next_buffer - 1).copied()
    }

    fn nulls(&mut self, count: usize) -> Option<Option<NullBuffer>> {
        let (claimed, bytes) = (self.node(count)?, self.buffer()?);
        let nulls = if bytes.is_empty() { None } else { Some(NullBuffer::new(bits(bytes, count)?)) };
        (nulls.as_ref().map_or(0, NullBuffer::null_count) == claimed).then(|| nulls.filter(|_| claimed > 0))
    }

    /// A copy, since a frame may start at any byte.
    fn numbers<T, const BYTES: usize>(&mut self, count: usize, read: impl Fn([u8; BYTES]) -> T) -> Option<Vec<T>> {
        let bytes = self.buffer().filter(|bytes| bytes.len() == count * BYTES)?;
        Some(bytes.as_chunks().0.iter().map(|&number| read(number)).collect())
    }

    fn offsets(&mut self, count: usize) -> Option<OffsetBuffer<i32>> {
        let offsets = self.numbers(count + 1, i32::from_le_bytes)?;
        (offsets[0] == 0 && offsets.is_sorted()).then(|| OffsetBuffer::new(offsets.into()))
    }
}

fn bits(bytes: &[u8], count: usize) -> Option<BooleanBuffer> {
    (bytes.len() == count.div_ceil(8)).then(|| BooleanBuffer::new(bytes.to_vec().into(), 0, count))
}

fn strings(
    mut bytes: &[u8],
    lengths: impl ExactSizeIterator<Item = usize>,
    is_null: impl Fn(usize) -> bool,
) -> ArrayRef {
    let mut values = BytesBuilder::with_capacity(lengths.len());
    for (row, length) in lengths.enumerate() {
        if is_null(row) {
            values.push_null()
        } else {
            values.push_prefix(bytes, length)
        }
        bytes = &bytes[length..];
    }
    values.finish()
}

fn is_json(text: &[u8]) -> bool {
    let ended = [text, b" "].concat();
    let mut cursor = Cursor::across_lines(&ended, DEEPEST_JSON);
    simdutf8::basic::from_utf8(text).is_ok() && cursor.value().is_some() && cursor.peek().is_none()
}

fn are_distinct<Key: Eq + std::hash::Hash>(offsets: &OffsetBuffer<i32>, key: impl Fn(usize) -> Key) -> bool {
    let mut seen = HashSet::default();
    offsets.windows(2).all(|map| {
        seen.clear();
        (map[0]..map[1]).all(|entry| seen.insert(key(entry as usize)))
    })
}
