use ext_php_rs::binary::Binary;
use ext_php_rs::boxed::ZBox;
use ext_php_rs::prelude::*;
use ext_php_rs::types::ZendHashTable;

use super::arguments::refusal;
use super::column::Column;
use super::convert::{exception, guarded, parse};
use super::from_php;
use super::row_arrays::{self, Values};
use super::to_php::Reader;
use crate::formats::copy_text;
use crate::values::{Batch, Error, Type};

#[php_class]
#[php(name = "Flow\\Native\\Rows")]
pub struct Rows(pub Batch);

#[php_impl]
impl Rows {
    pub fn of(columns: Vec<&Column>, count: usize) -> PhpResult<Rows> {
        guarded(|| {
            if let Some(other) = columns.iter().position(|column| column.0.len() != count) {
                return Err(refusal(format!("Column {other} has {} rows, not {count}.", columns[other].0.len())));
            }
            Ok(Self(Batch { columns: columns.iter().map(|column| column.0.clone()).collect(), rows: count }))
        })
    }

    pub fn to_arrays(
        template: &ZendHashTable,
        columns: &ZendHashTable,
        count: usize,
    ) -> PhpResult<ZBox<ZendHashTable>> {
        guarded(|| {
            let columns = from_php::values(columns).map(|column| match column.array() {
                Some(list) => Some(Values::Php(from_php::values(list))),
                None => Some(Values::Native(Reader::new(
                    &column.extract::<&Column>().filter(|column| column.0.len() == count)?.0,
                ))),
            });
            let arrays = columns.collect::<Option<_>>().and_then(|columns| row_arrays::build(template, columns, count));
            arrays.ok_or_else(|| exception(Error::internal("the columns do not fit the template")))
        })
    }

    pub fn copy_text(&self, types: &str) -> PhpResult<Option<Binary<u8>>> {
        guarded(|| Ok(copy_text::render(&self.0, &parse::<Vec<Type>>(types)?).map(Binary::new)))
    }

    pub fn compact(&self) -> PhpResult<Rows> {
        guarded(|| self.0.compact().map(Self).map_err(exception))
    }

    pub fn bytes(&self) -> usize {
        self.0.bytes()
    }

    pub fn count(&self) -> usize {
        self.0.rows
    }

    pub fn columns(&self) -> Vec<Column> {
        self.0.columns.iter().cloned().map(Column).collect()
    }
}
