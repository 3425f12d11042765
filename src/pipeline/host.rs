use std::cell::RefCell;
use std::future::poll_fn;
use std::sync::Arc;
use std::task::Poll;

use serde::de::DeserializeOwned;

use crate::hashing::KeyFilter;
use crate::plan::Request;
use crate::values::{Batch, Error, Result};

#[derive(Default)]
pub struct Answer {
    pub batch: Option<Batch>,
    pub bytes: Vec<u8>,
    pub key_filter: Option<Arc<KeyFilter>>,
    /// JSON.
    pub value: Option<Vec<u8>>,
    /// The number of the exception that follows the batch.
    pub failure: Option<usize>,
}

impl Answer {
    pub fn check(&self) -> Result<()> {
        self.failure.map_or(Ok(()), |failure| Err(Error::Host { failure }))
    }
}

/// The mailbox between a run and PHP. One request is open at a time, as the whole run waits for its answer.
#[derive(Default)]
pub struct Host {
    request: RefCell<Option<(Request, Option<Batch>)>>,
    answer: RefCell<Option<Answer>>,
}

impl Host {
    pub async fn ask(&self, request: Request, batch: Option<Batch>) -> Answer {
        self.request.replace(Some((request, batch)));
        poll_fn(|_| self.answer.take().map_or(Poll::Pending, Poll::Ready)).await
    }

    pub async fn ask_value<T: DeserializeOwned>(&self, request: Request) -> Result<T> {
        let answer = self.ask(request, None).await;
        answer.check()?;
        serde_json::from_slice(answer.value.as_deref().unwrap_or(b"null")).map_err(Error::internal)
    }

    pub fn take_request(&self) -> Option<(Request, Option<Batch>)> {
        self.request.take()
    }

    pub fn answer(&self, answer: Answer) {
        self.answer.replace(Some(answer));
    }
}
