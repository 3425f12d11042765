use std::cell::RefCell;
use std::future::poll_fn;
use std::task::Poll;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::sink::Staged;
use crate::values::{Batch, Error, Result};

/// What a run asks of PHP. Steps are numbered as in the plan, files in the order that PHP gave them.
#[derive(Debug, Serialize)]
#[serde(tag = "request", rename_all = "snake_case")]
pub enum Request {
    /// The next batch of a fed source. No batch ends it.
    Input,
    /// The next file of the source, as a value; null after the last.
    File,
    /// Start reading a file that the native reader declined, or a range of it: bytes of CSV, rows of Parquet.
    /// Gives the first batch.
    Read { file: usize, range: Option<(u64, u64)> },
    /// The next batch of that read. No batch ends it.
    More,
    /// About `length` more bytes of a streamed file; none at its end. No earlier file than `oldest_file`, and
    /// nothing of this one before `keep_from`, will be asked for again.
    Bytes { file: usize, length: usize, keep_from: u64, oldest_file: usize },
    /// The bytes for the attached batch, which a text format declined.
    Encode { step: usize, first_row: usize },
    /// Text for a write that goes to a stream.
    Output {
        step: usize,
        #[serde(skip)]
        bytes: Vec<u8>,
    },
    /// The next batch of a join's right side. No batch ends it.
    Right { step: usize },
    /// Run a step on the attached batch, which a kernel declined.
    Step { step: usize, first_row: usize },
    /// The staging directory of a write, as a value.
    Directory { step: usize },
    /// A write is complete. The attached batch holds the values of its partitions.
    Staged { step: usize, files: Vec<Staged> },
}

#[derive(Default)]
pub struct Answer {
    pub batch: Option<Batch>,
    pub bytes: Vec<u8>,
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
