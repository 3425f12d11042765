use ext_php_rs::binary::Binary;
use ext_php_rs::binary_slice::BinarySlice;
use ext_php_rs::prelude::*;
use ext_php_rs::types::{ZendHashTable, Zval};

use super::budget::Budget;
use super::convert::{exception, guarded};
use super::extractors::{CsvExtractor, ParquetExtractor};
use super::from_php;
use super::key_filter::KeyFilter;
use super::loaders::{CsvLoader, ParquetLoader};
use super::rows::Rows;
use crate::formats::FormatOptions;
use crate::pipeline::{self, Answer};
use crate::plan::{Event, Request};
use crate::values::{Batch, Error};

/// None of these methods calls PHP code, so none can be entered twice.
#[php_class]
#[php(name = "Flow\\Native\\Pipeline")]
pub struct Pipeline {
    run: pipeline::Pipeline,
    attached: Option<Batch>,
    output: Vec<u8>,
}

#[php_impl]
impl Pipeline {
    pub fn start(
        plan: &str,
        budget: Option<&Budget>,
        handles: Option<&ZendHashTable>,
        profiled: Option<bool>,
    ) -> PhpResult<Pipeline> {
        guarded(|| {
            let formats = handles.into_iter().flat_map(from_php::values).map(format_of).collect();
            Ok(Self {
                run: pipeline::Pipeline::new(
                    plan.as_bytes(),
                    budget.map(|budget| budget.shared.clone()),
                    formats,
                    profiled == Some(true),
                )
                .map_err(exception)?,
                attached: None,
                output: vec![],
            })
        })
    }

    pub fn poll(&mut self) -> PhpResult<String> {
        let (mut event, batch) = self.run.poll();
        if let Event::Request(Request::Output { bytes, .. }) = &mut event {
            self.output = std::mem::take(bytes);
        }
        self.attached = batch;
        serde_json::to_string(&event).map_err(|cause| exception(Error::internal(cause)))
    }

    pub fn take_rows(&mut self) -> Option<Rows> {
        self.attached.take().map(Rows)
    }

    pub fn take_bytes(&mut self) -> Binary<u8> {
        Binary::new(std::mem::take(&mut self.output))
    }

    pub fn answer(
        &self,
        rows: Option<&Rows>,
        value: Option<String>,
        failure: Option<usize>,
        bytes: Option<BinarySlice<u8>>,
        key_filter: Option<&KeyFilter>,
    ) {
        let (batch, bytes) = (rows.map(|rows| rows.0.clone()), bytes.map_or(vec![], |bytes| bytes.to_vec()));
        let key_filter = key_filter.map(|filter| filter.0.clone());
        self.run.answer(Answer { batch, bytes, key_filter, value: value.map(String::into_bytes), failure });
    }

    pub fn progress(&self) -> Vec<usize> {
        self.run.progress().to_vec()
    }

    pub fn meters(&self) -> Vec<Vec<usize>> {
        self.run.meters().iter().map(|meter| meter.read().to_vec()).collect()
    }

    pub fn close(&mut self) {
        guarded(|| {
            self.run.close();
        })
    }
}

fn format_of(handle: &Zval) -> Option<FormatOptions> {
    (handle.extract::<&CsvExtractor>().and_then(|handle| handle.0.options()))
        .or_else(|| handle.extract::<&ParquetExtractor>()?.0.options())
        .or_else(|| handle.extract::<&CsvLoader>()?.0.options())
        .or_else(|| handle.extract::<&ParquetLoader>()?.0.options())
}
