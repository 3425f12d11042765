use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::types::Int64Type;
use arrow_array::{Array, ArrayRef};
use arrow_schema::DataType;
use ext_php_rs::binary_slice::BinarySlice;
use ext_php_rs::boxed::ZBox;
use ext_php_rs::prelude::*;
use ext_php_rs::types::{ZendHashTable, ZendObject, ZendStr, Zval};

use super::arguments::{refusal, type_named};
use super::convert::{exception, guarded, parse};
use super::datetime::Template;
use super::{from_php, to_php};
use crate::pipeline::idle;
use crate::values::{Batch, Type, concat};

#[php_class]
#[php(name = "Flow\\Native\\Column")]
pub struct Column(pub ArrayRef);

/// Shorter columns are those of a small run, or batches on their way.
const LONG: usize = 8192;

impl Drop for Column {
    /// PHP may keep a result long after its run.
    fn drop(&mut self) {
        if self.0.len() >= LONG {
            idle::release_after_pause();
        }
    }
}

#[php_impl]
impl Column {
    pub fn of(kind: &str, physicals: &ZendHashTable) -> PhpResult<Column> {
        guarded(|| {
            let (ty, values) = (type_named(kind)?, from_php::values(physicals).map(Some).collect::<Vec<_>>());
            from_php::array(&ty, &values).map(Self).ok_or_else(|| {
                let row = values.chunks(1).position(|one| from_php::array(&ty, one).is_none()).unwrap_or(0);
                refusal(format!("Value {row} is not the physical form of {}.", ty.name()))
            })
        })
    }

    pub fn from_physicals(description: &str, physicals: &ZendHashTable) -> PhpResult<Option<Column>> {
        guarded(|| {
            let values: Vec<_> = from_php::values(physicals).map(Some).collect();
            Ok(from_php::array(&parse::<Type>(description)?, &values).map(Self))
        })
    }

    pub fn from_field(
        description: &str,
        rows: &ZendHashTable,
        name: BinarySlice<u8>,
        position: usize,
    ) -> PhpResult<Option<Column>> {
        guarded(|| {
            let (name, mut values) = (ZendStr::new(*name, false), Vec::with_capacity(rows.len()));
            for row in from_php::values(rows) {
                match row.array().and_then(|row| from_php::field(row, &name, position)) {
                    None => return Ok(None),
                    value => values.push(value),
                }
            }
            Ok(from_php::array(&parse::<Type>(description)?, &values).map(Self))
        })
    }

    pub fn concat(columns: Vec<&Column>) -> PhpResult<Column> {
        if columns.is_empty() || columns.iter().any(|column| column.0.data_type() != columns[0].0.data_type()) {
            return Err(refusal("concat() takes one or more columns of one type.".into()));
        }
        guarded(|| concat(columns.iter().map(|column| &column.0)).map(Self).map_err(exception))
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn null_count(&self) -> usize {
        self.0.logical_null_count()
    }

    pub fn content_bytes(&self, offset: usize, length: usize, array: usize, member: usize) -> usize {
        guarded(|| Costs { array, member }.of(&self.0, offset..offset + length))
    }

    pub fn at(&self, row: usize) -> PhpResult<Zval> {
        self.require_rows(row + 1)?;
        Ok(guarded(|| to_php::Reader::new(&self.0.slice(row, 1)).value(0)))
    }

    pub fn physicals(&self) -> ZBox<ZendHashTable> {
        guarded(|| {
            let mut reader = to_php::Reader::new(&self.0);
            to_php::list((0..self.0.len()).map(|row| reader.value(row)))
        })
    }

    pub fn datetimes(&self, template: &ZendObject, offset: i32) -> Option<ZBox<ZendHashTable>> {
        guarded(|| {
            let template = Template::new(template, offset)?;
            let micros = self.0.as_primitive_opt::<Int64Type>()?;
            Some(to_php::list(micros.iter().map(|micros| micros.map_or_else(Zval::null, |micros| template.at(micros)))))
        })
    }

    pub fn slice(&self, offset: usize, length: usize) -> PhpResult<Column> {
        self.require_rows(offset + length)?;
        Ok(guarded(|| Self(self.0.slice(offset, length))))
    }

    pub fn take(&self, rows: Vec<u32>) -> PhpResult<Column> {
        self.require_rows(rows.iter().max().map_or(0, |&last| last as usize + 1))?;
        guarded(|| {
            let batch = Batch { columns: vec![self.0.clone()], rows: self.0.len() };
            Ok(Self(batch.take(rows).map_err(exception)?.columns.remove(0)))
        })
    }
}

/// What PHP takes for an array and for each of its members, in bytes.
struct Costs {
    array: usize,
    member: usize,
}

impl Costs {
    /// The twin of `Column\Contents` in PHP. Whatever lies behind a null does not count.
    fn of(&self, array: &ArrayRef, rows: Range<usize>) -> usize {
        let Some(nulls) = array.nulls() else { return self.of_valid(array, rows) };
        let nulls = nulls.slice(rows.start, rows.len());
        nulls.valid_slices().map(|(start, end)| self.of_valid(array, rows.start + start..rows.start + end)).sum()
    }

    fn of_valid(&self, array: &ArrayRef, rows: Range<usize>) -> usize {
        let members = |offsets: &[i32]| offsets[rows.start] as usize..offsets[rows.end] as usize;
        let (children, members) = match array.data_type() {
            DataType::BinaryView => {
                return array.as_binary_view().views()[rows].iter().map(|&view| view as u32 as usize).sum();
            }
            DataType::List(_) => {
                let lists = array.as_list::<i32>();
                (std::slice::from_ref(lists.values()), members(lists.value_offsets()))
            }
            DataType::Map(..) => (array.as_map().entries().columns(), members(array.as_map().value_offsets())),
            DataType::Struct(_) => (array.as_struct().columns(), rows.clone()),
            _ => return 0,
        };
        let inside = children.iter().map(|child| self.member * members.len() + self.of(child, members.clone()));
        self.array * rows.len() + inside.sum::<usize>()
    }
}

impl Column {
    fn require_rows(&self, rows: usize) -> PhpResult<()> {
        match rows <= self.0.len() {
            true => Ok(()),
            false => Err(refusal(format!("There is no row {} in a column of {}.", rows - 1, self.0.len()))),
        }
    }
}
