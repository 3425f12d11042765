use ext_php_rs::boxed::ZBox;
use ext_php_rs::prelude::*;
use ext_php_rs::types::ZendHashTable;
use serde::Serialize;

use super::convert::{exception, guarded, parse};
use super::rows::Rows;
use super::to_php;
use crate::formats::excel;
use crate::values::Error;

#[php_class]
#[php(name = "Flow\\Native\\Sheet")]
pub struct Sheet(excel::Sheet);

#[php_impl]
impl Sheet {
    pub fn open(workbook: &str, name: Option<String>) -> PhpResult<Sheet> {
        guarded(|| excel::Sheet::open(parse(workbook)?, name).map(Self).map_err(exception))
    }

    pub fn names(workbook: &str) -> PhpResult<String> {
        guarded(|| json(&excel::sheet_names(parse(workbook)?).map_err(exception)?))
    }

    pub fn name(&self) -> String {
        self.0.name.clone()
    }

    pub fn top(&mut self, after: u32, count: usize) -> PhpResult<String> {
        guarded(|| json(&self.0.top(after, count).map_err(exception)?))
    }

    pub fn start(&mut self, body: &str) -> PhpResult<()> {
        guarded(|| self.0.start(parse(body)?).map_err(exception))
    }

    pub fn advance(&mut self, rows: usize) -> PhpResult<Option<String>> {
        guarded(|| self.0.advance(rows).map_err(exception)?.as_ref().map(json).transpose())
    }

    pub fn end_before(&mut self, row: u32) {
        self.0.end_before(row);
    }

    pub fn sample(&mut self, rows: usize) -> Vec<usize> {
        guarded(|| <[usize; 2]>::from(self.0.sample(rows)).to_vec())
    }

    pub fn tallies(&self) -> PhpResult<String> {
        json(&self.0.tallies)
    }

    pub fn rewind(&mut self, table: &str) -> PhpResult<bool> {
        guarded(|| Ok(self.0.rewind(parse(table)?)))
    }

    pub fn read(&mut self, rows: usize) -> PhpResult<Option<ZBox<ZendHashTable>>> {
        guarded(|| {
            let Some((batch, doubts)) = self.0.read(rows) else { return Ok(None) };
            let rows = ext_php_rs::convert::IntoZval::into_zval(Rows(batch), false)?;
            Ok(Some(to_php::list([rows, to_php::string(json(&doubts)?.as_bytes())].into_iter())))
        })
    }
}

fn json(value: &impl Serialize) -> PhpResult<String> {
    serde_json::to_string(value).map_err(|cause| exception(Error::internal(cause)))
}
