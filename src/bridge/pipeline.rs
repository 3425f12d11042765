use ext_php_rs::prelude::*;

use super::exception;
use super::rows::Rows;
use crate::pipeline::{self, Answer};
use crate::values::{Batch, Error};

/// None of these methods calls PHP code, so none can be entered twice.
#[php_class]
#[php(name = "Flow\\Native\\Pipeline")]
pub struct Pipeline {
    run: pipeline::Pipeline,
    attached: Option<Batch>,
}

#[php_impl]
impl Pipeline {
    pub fn start(plan: &str) -> PhpResult<Pipeline> {
        Ok(Self { run: pipeline::Pipeline::new(plan.as_bytes()).map_err(exception)?, attached: None })
    }

    pub fn poll(&mut self) -> PhpResult<String> {
        let (event, batch) = self.run.poll();
        self.attached = batch;
        serde_json::to_string(&event).map_err(|cause| exception(Error::internal(cause)))
    }

    pub fn take_rows(&mut self) -> Option<Rows> {
        self.attached.take().map(Rows)
    }

    pub fn answer(&self, rows: Option<&Rows>, value: Option<String>, failure: Option<usize>) {
        self.run.answer(Answer {
            batch: rows.map(|rows| rows.0.clone()),
            value: value.map(String::into_bytes),
            failure,
        });
    }

    pub fn close(&mut self) {
        self.run.close();
    }
}
