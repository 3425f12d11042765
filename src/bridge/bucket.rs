//! Requests to an object store. Each starts at once, and PHP waits for it in short turns, so that it sees signals and
//! its time limit. No method throws, since an exception's trace would hold the settings.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use bytes::Bytes;
use ext_php_rs::binary::Binary;
use ext_php_rs::prelude::*;
use futures::FutureExt;
use serde::{Deserialize, Serialize};

use super::convert::guarded;
use crate::formats::parquet::{Limits, describe_object};
use crate::memory::PerProcess;
use crate::store::objects::{self, Connection, ListQuery, Object, ObjectAddress, Outcome, Stop, StoreFailure};
use crate::store::objects::{Task, Uploads};
use crate::values::ByteString;

const TURN: Duration = Duration::from_millis(10);

/// How long an upload that is called off may hold PHP up, to abort its parts and take its objects back.
const CLEAN_UP: Duration = Duration::from_secs(3);

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoreOperation {
    List(ListQuery),
    Head(String),
    Content(String),
    Read(ObjectAddress, u64, u64),
    Copy(String, String),
    Remove(Vec<String>),
    Upload(Uploads),
    /// With the name that messages give it.
    ParquetFooter(ObjectAddress, ByteString, Limits),
}

#[php_class]
#[php(name = "Flow\\Native\\Bucket")]
pub struct Bucket(Outcome<PerProcess<Arc<objects::Bucket>>>);

#[php_impl]
impl Bucket {
    pub fn connect(connection: &str) -> Bucket {
        guarded(|| {
            // The parser's message may quote a value.
            let connection = serde_json::from_str::<Connection>(connection);
            let connection = connection.map_err(|_| StoreFailure::other("its settings are not text"));
            Self(connection.and_then(objects::Bucket::connect).map(PerProcess::new))
        })
    }

    pub fn id(&self) -> Option<u64> {
        self.get().ok().map(|bucket| bucket.id)
    }

    pub fn refusal(&self) -> Option<String> {
        self.get().err().map(|failure| failure.reason)
    }

    pub fn start(&self, operation: &str) -> Transfer {
        let operation = serde_json::from_str(operation).map_err(|cause| StoreFailure::other(cause.to_string()));
        guarded(|| match self.get().and_then(|bucket| Running::start(bucket.clone(), operation?)) {
            Ok(running) => Transfer { running: Some(PerProcess::new(running)), end: None },
            Err(failure) => Transfer { running: None, end: Some(Err(failure)) },
        })
    }
}

impl Bucket {
    fn get(&self) -> Outcome<&Arc<objects::Bucket>> {
        self.0.as_ref().map_err(Clone::clone)?.get().ok_or_else(forked)
    }
}

#[php_class]
#[php(name = "Flow\\Native\\Transfer")]
pub struct Transfer {
    running: Option<PerProcess<Running>>,
    end: Option<Outcome<Bytes>>,
}

#[php_impl]
impl Transfer {
    pub fn wait(&mut self) -> bool {
        if let Some(running) = &self.running {
            self.end = match running.get().map(|running| running.end.recv_timeout(TURN)) {
                Some(Err(RecvTimeoutError::Timeout)) => return false,
                Some(Ok(end)) => Some(end),
                Some(Err(RecvTimeoutError::Disconnected)) => Some(Err(panicked())),
                None => Some(Err(forked())),
            };
            self.running = None;
        }
        true
    }

    pub fn failure(&self) -> Option<String> {
        serde_json::to_string(self.end.as_ref()?.as_ref().err()?).ok()
    }

    pub fn bytes(&self) -> Binary<u8> {
        Binary::new(self.end.as_ref().and_then(|end| end.as_deref().ok()).unwrap_or_default().to_vec())
    }

    pub fn cancel(&mut self) {
        self.running = None;
    }
}

struct Running {
    end: Receiver<Outcome<Bytes>>,
    work: Work,
}

enum Work {
    /// Ends when it is dropped.
    Request {
        _task: Task<()>,
    },
    Upload(Stop),
}

impl Running {
    fn start(bucket: Arc<objects::Bucket>, operation: StoreOperation) -> Outcome<Self> {
        let (client, stop) = (bucket.clone(), Stop::new(false));
        let is_upload = matches!(operation, StoreOperation::Upload(_));
        let work = match operation {
            StoreOperation::List(query) => async move { json(client.list(query).await?) }.boxed(),
            StoreOperation::Head(key) => async move { json(client.head(&key).await?) }.boxed(),
            StoreOperation::Content(key) => async move { client.content(&key).await }.boxed(),
            StoreOperation::Copy(from, to) => async move { client.copy(&from, &to).await.and_then(json) }.boxed(),
            StoreOperation::Remove(keys) => async move { client.remove(&keys).await.and_then(json) }.boxed(),
            StoreOperation::Upload(uploads) => uploads.run(client, stop.clone()).map(|taken| json(taken?)).boxed(),
            StoreOperation::Read(address, start, end) => {
                let object = Object::at(address)?;
                async move { object.read(start..end).await }.boxed()
            }
            StoreOperation::ParquetFooter(address, name, limits) => {
                let object = Object::at(address)?;
                async move { json(describe_object(&object, name.as_path(), &limits).await) }.boxed()
            }
        };
        let (sender, end) = mpsc::channel();
        let work =
            AssertUnwindSafe(work).catch_unwind().map(move |end| _ = sender.send(end.unwrap_or(Err(panicked()))));
        let work = if is_upload {
            bucket.spawn_to_the_end(work);
            Work::Upload(stop)
        } else {
            Work::Request { _task: bucket.spawn(work) }
        };
        Ok(Self { end, work })
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Work::Upload(stop) = &self.work {
            stop.send_replace(true);
            _ = self.end.recv_timeout(CLEAN_UP);
        }
    }
}

fn json(value: impl Serialize) -> Outcome<Bytes> {
    serde_json::to_vec(&value).map(Bytes::from).map_err(|cause| StoreFailure::other(cause.to_string()))
}

fn forked() -> StoreFailure {
    StoreFailure::other("a request cannot go on in a forked process. Open the file after the fork")
}

fn panicked() -> StoreFailure {
    StoreFailure::other("the native engine failed. This is a bug in Flow Native; please report it")
}
