use ext_php_rs::prelude::*;

use super::column::Column;
use super::exception;
use crate::values::{Batch, Error};

#[php_class]
#[php(name = "Flow\\Native\\Rows")]
pub struct Rows(pub Batch);

#[php_impl]
impl Rows {
    pub fn of(columns: Vec<&Column>, count: usize) -> PhpResult<Rows> {
        if columns.iter().any(|column| column.0.len() != count) {
            return Err(exception(Error::internal("the columns of a batch differ in length")));
        }
        Ok(Self(Batch { columns: columns.iter().map(|column| column.0.clone()).collect(), rows: count }))
    }

    pub fn count(&self) -> usize {
        self.0.rows
    }

    pub fn columns(&self) -> Vec<Column> {
        self.0.columns.iter().cloned().map(Column).collect()
    }
}
