use std::cell::RefCell;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bytes::Bytes;
use futures::{StreamExt, stream};
use object_store::list::{PaginatedListOptions, PaginatedListStore};
use object_store::path::Path;
use object_store::{Error, GetOptions, ObjectMeta, ObjectStore, ObjectStoreExt};
use serde::{Deserialize, Serialize};
use tokio::runtime::Handle;

use super::builder::{Connection, StoreService};
use super::failure::{Outcome, StoreFailure, StoreFailureKind};
use super::fetched::Recent;
use super::task::Task;
use crate::memory::PerProcess;
use crate::network;

/// So many clients that nothing uses keep their connections, for the next run or the next request of a web worker.
const MOST_IDLE: usize = 8;

thread_local! {
    /// Least recently wanted first.
    static BUCKETS: RefCell<Vec<PerProcess<Arc<Bucket>>>> = const { RefCell::new(Vec::new()) };
}

/// A client for one bucket, container or web address.
pub struct Bucket {
    /// What a plan knows it by, so that no plan holds its secrets.
    pub id: u64,
    pub(super) store: Arc<dyn ObjectStore>,
    pub(super) recent: Recent,
    pages: Option<Arc<dyn PaginatedListStore>>,
    connection: Connection,
    runtime: Handle,
}

#[derive(Deserialize)]
pub struct ListQuery {
    prefix: String,
    /// Whether what lies below a further slash is given as a directory.
    is_level: bool,
    after: Option<String>,
    /// From the listing that this one goes on with.
    next: Option<String>,
    /// The listing may stop once it has so many names.
    most: Option<usize>,
}

#[derive(Default, Serialize)]
pub struct ListedObjects {
    objects: Vec<ObjectFacts>,
    directories: Vec<String>,
    /// Set if there is more.
    next: Option<String>,
}

/// The key, the size, the time in milliseconds and the ETag.
#[derive(Serialize)]
pub struct ObjectFacts(String, u64, i64, Option<String>);

impl From<ObjectMeta> for ObjectFacts {
    fn from(meta: ObjectMeta) -> Self {
        Self(meta.location.into(), meta.size, meta.last_modified.timestamp_millis(), meta.e_tag)
    }
}

impl Bucket {
    /// Makes no request.
    pub fn connect(connection: Connection) -> Outcome<Arc<Self>> {
        static LAST_ID: AtomicU64 = AtomicU64::new(0);

        BUCKETS.with_borrow_mut(|buckets| {
            let known = buckets.iter().filter_map(PerProcess::get).find(|bucket| bucket.connection == connection);
            let bucket = match known {
                Some(bucket) => bucket.clone(),
                None => {
                    let (runtime, (store, pages)) =
                        (network::handle().map_err(StoreFailure::other)?, connection.build()?);
                    Arc::new(Self {
                        id: LAST_ID.fetch_add(1, Relaxed) + 1,
                        store,
                        recent: Recent::default(),
                        pages,
                        connection,
                        runtime,
                    })
                }
            };
            buckets.retain(|other| other.get().is_some_and(|other| other.id != bucket.id));
            let is_idle = |other: &PerProcess<_>| other.get().is_some_and(|other| Arc::strong_count(other) == 1);
            if buckets.iter().filter(|other| is_idle(other)).count() > MOST_IDLE {
                buckets.iter().position(is_idle).map(|oldest| buckets.remove(oldest));
            }
            buckets.push(PerProcess::new(bucket.clone()));
            Ok(bucket)
        })
    }

    /// One that this thread has connected, and that PHP still holds.
    pub fn find(id: u64) -> Option<Arc<Self>> {
        BUCKETS
            .with_borrow(|buckets| buckets.iter().filter_map(PerProcess::get).find(|bucket| bucket.id == id).cloned())
    }

    pub fn spawn<T: Send + 'static>(&self, work: impl Future<Output = T> + Send + 'static) -> Task<T> {
        Task::spawn(&self.runtime, work)
    }

    /// For work that must clean up after itself, and so is never dropped half way.
    pub fn spawn_to_the_end(&self, work: impl Future<Output = ()> + Send + 'static) {
        self.runtime.spawn(work);
    }

    pub async fn list(&self, query: ListQuery) -> Outcome<ListedObjects> {
        let pages = self.pages.as_ref().ok_or_else(|| StoreFailure::other("a web address has no listing"))?;
        let ListQuery { prefix, is_level, after, next, most } = query;
        let mut found = ListedObjects { next, ..Default::default() };
        loop {
            let options = PaginatedListOptions {
                offset: after.clone(),
                delimiter: is_level.then(|| "/".into()),
                max_keys: most,
                page_token: found.next.take(),
                ..Default::default()
            };
            let page = pages.list_paginated(Some(&*prefix).filter(|prefix| !prefix.is_empty()), options).await;
            let page = page.map_err(|cause| self.failure(cause))?;
            // The crate takes the slash off the empty object that stands for the directory itself.
            let is_wanted = |key: &str| key.starts_with(&prefix) && after.as_deref().is_none_or(|after| key > after);
            let objects = page.result.objects.into_iter().filter(|object| is_wanted(object.location.as_ref()));
            found.objects.extend(objects.map(ObjectFacts::from));
            found.directories.extend(page.result.common_prefixes.into_iter().map(String::from));
            found.next = page.page_token;
            if found.next.is_none() || most.is_some_and(|most| found.objects.len() + found.directories.len() >= most) {
                return Ok(found);
            }
        }
    }

    pub async fn head(&self, key: &str) -> Outcome<ObjectFacts> {
        self.store.head(&self.path(key)?).await.map(ObjectFacts::from).map_err(|cause| self.failure(cause))
    }

    /// The whole object, in whatever version.
    pub async fn content(&self, key: &str) -> Outcome<Bytes> {
        self.get(key, None, None).await.map(|(bytes, _)| bytes)
    }

    pub(super) async fn get(
        &self,
        key: &str,
        range: Option<Range<u64>>,
        if_match: Option<String>,
    ) -> Outcome<(Bytes, ObjectMeta)> {
        let options = GetOptions { range: range.map(Into::into), if_match, ..Default::default() };
        let answer = self.store.get_opts(&self.path(key)?, options).await.map_err(|cause| self.failure(cause))?;
        let meta = answer.meta.clone();
        Ok((answer.bytes().await.map_err(|cause| self.failure(cause))?, meta))
    }

    pub async fn copy(&self, from: &str, to: &str) -> Outcome<()> {
        self.store.copy(&self.path(from)?, &self.path(to)?).await.map_err(|cause| self.failure(cause))
    }

    /// One that is gone is no failure, and a failure does not spare the others.
    pub async fn remove(&self, keys: &[String]) -> Outcome<()> {
        let paths = keys.iter().map(|key| self.path(key)).collect::<Outcome<Vec<_>>>()?;
        let ends: Vec<_> = self.store.delete_stream(stream::iter(paths).map(Ok).boxed()).collect().await;
        let mut failures = ends.into_iter().filter_map(Result::err).map(|cause| self.failure(cause));
        failures.find(|failure| failure.kind != StoreFailureKind::Missing).map_or(Ok(()), Err)
    }

    pub(super) fn is_s3(&self) -> bool {
        self.connection.service == StoreService::S3
    }

    /// `Path::from` would escape the percent signs of a partition's value once more.
    pub(super) fn path(&self, key: &str) -> Outcome<Path> {
        Path::parse(key).map_err(|cause| self.failure(cause.into()))
    }

    pub(super) fn failure(&self, cause: Error) -> StoreFailure {
        StoreFailure::of(&cause, &self.connection.secrets())
    }
}
