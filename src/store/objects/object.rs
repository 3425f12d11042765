//! Ranges of one version of an object.

use std::fs::File;
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::sync::{Arc, OnceLock};

use bytes::Bytes;
use futures::{StreamExt, TryStreamExt, stream};
use serde::Deserialize;

use super::bucket::Bucket;
use super::failure::{Outcome, StoreFailure, StoreFailureKind};
use super::fetched::{Fetched, Part};

/// Fetching a gap of this size takes less time than another request.
const NEAR_BYTES: u64 = 256 << 10;

/// One connection is far slower than several, so a long range goes in parts.
const PART_BYTES: u64 = 8 << 20;

/// The parts that are on their way to a file at once are all the memory that this takes.
const SPOOLED_PART_BYTES: u64 = 2 << 20;
const SPOOLED_AT_ONCE: usize = 4;

#[derive(Clone, Debug, Deserialize)]
pub struct ObjectAddress {
    bucket: u64,
    key: String,
    size: u64,
    /// Without an ETag, the first answer sets the version.
    tag: Option<String>,
}

pub struct Object {
    pub bucket: Arc<Bucket>,
    pub size: u64,
    key: String,
    tag: OnceLock<Option<String>>,
}

impl Object {
    /// On PHP's thread, which knows the buckets.
    pub fn at(ObjectAddress { bucket, key, size, tag }: ObjectAddress) -> Outcome<Arc<Self>> {
        let bucket = Bucket::find(bucket).ok_or_else(|| StoreFailure::other("its store has been closed"))?;
        Ok(Arc::new(Self { bucket, size, key, tag: tag.map_or_else(OnceLock::new, |tag| Some(tag).into()) }))
    }

    pub async fn read(&self, range: Range<u64>) -> Outcome<Bytes> {
        if range.is_empty() {
            return Ok(Bytes::new());
        }
        // Azure lists ETags without their quotes, and a weak one matches nothing.
        let bare = |tag: &String| tag.trim_matches('"').to_owned();
        let pinned = self.tag.get().and_then(Option::as_ref).filter(|tag| !tag.starts_with("W/"));
        let answer = self.bucket.get(&self.key, Some(range), pinned.map(|tag| format!("\"{}\"", bare(tag)))).await;
        let (bytes, meta) = answer.map_err(|failure| match failure.kind {
            StoreFailureKind::Missing if self.tag.get().is_some() => StoreFailure::changed(),
            _ => failure,
        })?;
        // Not every server heeds the condition.
        let tags = self.tag.get_or_init(|| meta.e_tag.clone()).as_ref().zip(meta.e_tag.as_ref());
        match meta.size == self.size && tags.is_none_or(|(expected, found)| bare(expected) == bare(found)) {
            true => Ok(bytes),
            false => Err(StoreFailure::changed()),
        }
    }

    /// Keeps what planning has fetched, so that the scan need not ask for it again.
    pub fn remember(&self, fetched: Fetched) {
        if let Some(version) = self.version() {
            self.bucket.recent.keep(version, fetched);
        }
    }

    pub fn recall(&self) -> Option<Fetched> {
        self.bucket.recent.find(&self.version()?)
    }

    fn version(&self) -> Option<String> {
        let tag = self.tag.get()?.as_ref().filter(|tag| !tag.starts_with("W/"))?;
        Some(format!("{tag} {} {}", self.size, self.key))
    }

    /// What to ask for to get these ranges: within the object, in order, and with near ones merged.
    pub fn merged(&self, mut ranges: Vec<Range<u64>>) -> Vec<Range<u64>> {
        ranges.sort_unstable_by_key(|range| range.start);
        let mut merged: Vec<Range<u64>> = vec![];
        for range in ranges.into_iter().map(|range| range.start..range.end.min(self.size)) {
            match merged.last_mut() {
                _ if range.is_empty() => {}
                Some(last) if range.start <= last.end + NEAR_BYTES => last.end = last.end.max(range.end),
                _ => merged.push(range),
            }
        }
        merged
    }

    /// With a `spool`, the bytes go to that file.
    pub async fn fetch(&self, ranges: Vec<Range<u64>>, spool: Option<File>) -> Outcome<Fetched> {
        let spool = spool.map(Arc::new);
        let (step, at_once) = if spool.is_some() { (SPOOLED_PART_BYTES, SPOOLED_AT_ONCE) } else { (PART_BYTES, 16) };
        let (mut parts, mut offset) = (vec![], 0);
        for range in ranges {
            for start in range.clone().step_by(step as usize) {
                let end = range.end.min(start + step);
                parts.push((start..end, offset, spool.clone()));
                offset += end - start;
            }
        }
        let parts = stream::iter(parts).map(|(range, offset, spool)| async move {
            let bytes = self.read(range.clone()).await?;
            let Some(spool) = spool else { return Ok((range, Part::Held(bytes))) };
            (spool.write_all_at(&bytes, offset))
                .map_err(|cause| StoreFailure::other(format!("a temporary file cannot take it ({cause})")))?;
            Ok((range, Part::Spooled(spool, offset)))
        });
        Ok(Fetched { parts: parts.buffer_unordered(at_once).try_collect().await? })
    }
}
