//! Sends local files to a bucket, many at once and large ones in parts.
//!
//! A request whose answer is lost may have taken effect, and its repetition then finds the name taken. So each object
//! carries a token in its metadata, by which an upload that seems to have failed knows its own work.

use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::pin::pin;
use std::sync::Arc;
use std::time::SystemTime;

use futures::future::{self, Either};
use futures::stream::FuturesUnordered;
use futures::{FutureExt, StreamExt, TryStreamExt, stream};
use object_store::path::Path;
use object_store::{
    Attribute, Attributes, Error, GetOptions, MultipartUpload, PutMode, PutMultipartOptions, PutOptions, PutPayload,
};
use serde::Deserialize;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, watch};

use super::bucket::Bucket;
use super::failure::{Outcome, StoreFailure, StoreFailureKind};
use super::transport::{IF_ABSENT, MOST_REQUESTS};
use crate::memory::read_at;
use crate::values::ByteString;

/// The least that S3 takes for a part, and the most parts.
const LEAST_PART_BYTES: u64 = 5 << 20;
const MOST_PARTS: u64 = 10_000;

const MOST_HELD_BYTES: u64 = 128 << 20;

const TOKEN: Attribute = Attribute::Metadata(std::borrow::Cow::Borrowed("flowupload"));

/// Set to call uploads off.
pub type Stop = watch::Sender<bool>;

#[derive(Deserialize)]
pub struct Uploads {
    /// Each key, and the path of its file.
    files: Vec<(String, ByteString)>,
    mode: UploadMode,
    memory_bytes: u64,
    part_bytes: Option<u64>,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
enum UploadMode {
    Replace,
    Create,
    /// Creates, and takes all the objects back if one fails or they are called off.
    CreateAll,
}

struct Sender {
    bucket: Arc<Bucket>,
    mode: UploadMode,
    stop: Stop,
    /// In KiB.
    memory: Arc<Semaphore>,
    memory_bytes: u64,
    part_bytes: u64,
    token: String,
}

impl Uploads {
    /// Gives the keys that were taken.
    pub async fn run(self, bucket: Arc<Bucket>, stop: Stop) -> Outcome<Vec<String>> {
        let Self { files, mode, memory_bytes, part_bytes } = self;
        let memory_bytes = memory_bytes.clamp(LEAST_PART_BYTES, MOST_HELD_BYTES);
        let part_bytes = part_bytes.unwrap_or((memory_bytes / 8).min(8 << 20)).max(LEAST_PART_BYTES);
        let memory = Arc::new(Semaphore::new((memory_bytes >> 10) as usize));
        // A forked child has its parent's random state.
        let token = format!("{:x}", RandomState::new().hash_one((std::process::id(), SystemTime::now())));
        let sender = Arc::new(Sender {
            bucket: bucket.clone(),
            mode,
            stop: stop.clone(),
            memory,
            memory_bytes,
            part_bytes,
            token,
        });
        let sending = stream::iter(files).map(|(key, path)| {
            let sender = sender.clone();
            bucket.spawn(async move { (sender.send(&key, &path).await, key) })
        });

        let mut ends = sending.buffer_unordered(MOST_REQUESTS);
        let (mut placed, mut taken, mut failed) = (vec![], vec![], None);
        while let Some((end, key)) = ends.next().await {
            match end {
                Ok(()) => placed.push(key),
                Err(failure) if failure.kind == StoreFailureKind::Taken && mode != UploadMode::Replace => {
                    taken.push(key)
                }
                Err(failure) => {
                    failed.get_or_insert(StoreFailure { key: Some(key), ..failure });
                    stop.send_replace(true);
                }
            }
        }
        let Some(failure) = failed.or_else(|| sender.go_on().err()) else { return Ok(taken) };
        if mode == UploadMode::CreateAll && bucket.remove(&placed).await.is_err() {
            let reason = format!("{}. Some of the run's new objects could not be removed again", failure.reason);
            return Err(StoreFailure { reason, ..failure });
        }
        Err(failure)
    }
}

impl Sender {
    async fn send(&self, key: &str, file: &ByteString) -> Outcome<()> {
        self.go_on()?;
        let (path, file) = (self.bucket.path(key)?, File::open(file.as_path()).map_err(unreadable)?);
        let size = file.metadata().map_err(unreadable)?.len();
        let part_bytes = self.part_bytes.max(size.div_ceil(MOST_PARTS));
        if size > part_bytes {
            return self.send_parts(&path, &file, size, part_bytes).await;
        }
        let (payload, _share) = self.load(&file, 0, size).await?;
        self.go_on()?;
        let put = |mode| {
            let options = PutOptions { mode, attributes: self.attributes(), ..Default::default() };
            self.bucket.store.put_opts(&path, payload.clone(), options)
        };
        let end = match put(if self.mode == UploadMode::Replace { PutMode::Overwrite } else { PutMode::Create }).await {
            // The settings say that the store has no conditions. A commit has looked for the names, at least.
            Err(Error::NotImplemented { .. }) if self.mode == UploadMode::CreateAll => put(PutMode::Overwrite).await,
            end => end,
        };
        self.settle(&path, end.map(drop)).await
    }

    async fn send_parts(&self, path: &Path, file: &File, size: u64, part_bytes: u64) -> Outcome<()> {
        let options = PutMultipartOptions { attributes: self.attributes(), ..Default::default() };
        let upload = self.bucket.store.put_multipart_opts(path, options).await;
        let mut upload = upload.map_err(|cause| self.bucket.failure(cause))?;
        let mut stopped = self.stop.subscribe();
        let stopped = async { _ = stopped.wait_for(|&is_stopped| is_stopped).await };
        let sent = match future::select(pin!(self.put_parts(&mut *upload, file, size, part_bytes)), pin!(stopped)).await
        {
            Either::Left((sent, _)) => sent,
            Either::Right(_) => self.go_on(),
        };
        let end = match sent {
            Ok(()) => self.complete(path, &mut *upload).await,
            failed => failed,
        };
        if end.is_err() {
            // The failure that led here is the one to report.
            _ = upload.abort().await;
        }
        end
    }

    async fn put_parts(&self, upload: &mut dyn MultipartUpload, file: &File, size: u64, step: u64) -> Outcome<()> {
        let mut parts = FuturesUnordered::new();
        let sent = |end: Result<(), Error>| end.map_err(|cause| self.bucket.failure(cause));
        for start in (0..size).step_by(step as usize) {
            let (payload, share) = self.load(file, start, step.min(size - start)).await?;
            let part = upload.put_part(payload);
            parts.push(self.bucket.spawn(async move { (part.await, drop(share)).0 }));
            while let Some(Some(end)) = parts.next().now_or_never() {
                sent(end)?;
            }
        }
        parts.map(sent).try_collect().await
    }

    async fn complete(&self, path: &Path, upload: &mut dyn MultipartUpload) -> Outcome<()> {
        let creates = self.mode != UploadMode::Replace;
        // Only S3 takes a condition here.
        if creates && self.token_at(path).await.is_ok() {
            return Err(StoreFailure::taken());
        }
        let end = match creates && self.bucket.is_s3() {
            true => IF_ABSENT.scope((), upload.complete()).await,
            false => upload.complete().await,
        };
        self.settle(path, end.map(drop)).await
    }

    /// What has come of the request that makes the object.
    async fn settle(&self, path: &Path, end: Result<(), Error>) -> Outcome<()> {
        let Err(cause) = end else { return Ok(()) };
        let failure = self.bucket.failure(cause);
        let is_refused = matches!(failure.kind, StoreFailureKind::Taken | StoreFailureKind::Changed);
        match self.token_at(path).await {
            Ok(Some(token)) if token == self.token => Ok(()),
            Ok(_) if is_refused => Err(StoreFailure::taken()),
            Err(unknown) if is_refused => Err(StoreFailure::other(format!(
                "the name was taken, and it is not known by whom, since {}",
                self.bucket.failure(unknown).reason
            ))),
            _ => Err(failure),
        }
    }

    async fn token_at(&self, path: &Path) -> Result<Option<String>, Error> {
        let answer = self.bucket.store.get_opts(path, GetOptions { head: true, ..Default::default() }).await?;
        Ok(answer.attributes.get(&TOKEN).map(|token| token.to_string()))
    }

    async fn load(&self, file: &File, start: u64, length: u64) -> Outcome<(PutPayload, Option<OwnedSemaphorePermit>)> {
        let share = self.memory.clone().acquire_many_owned((length.min(self.memory_bytes) >> 10) as u32).await;
        Ok((read_at(file, start, length as usize).map_err(unreadable)?.into(), share.ok()))
    }

    fn attributes(&self) -> Attributes {
        Attributes::from_iter([(TOKEN, self.token.clone())])
    }

    fn go_on(&self) -> Outcome<()> {
        if *self.stop.borrow() { Err(StoreFailure::other("the upload was called off")) } else { Ok(()) }
    }
}

fn unreadable(cause: std::io::Error) -> StoreFailure {
    StoreFailure::other(format!("its staged file cannot be read ({cause})"))
}
