//! Parquet in an object store. The footer comes first, and then of each row group that may match the wanted columns.

use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use bytes::Bytes;
use parquet::errors::ParquetError;

use super::extractor::{Opened, ParquetExtractor, ParquetFile, ReadOptions, describe_source, guard};
use super::limits::Limits;
use super::source_file::{Elsewhere, SourceFile};
use crate::formats::columnar::Description;
use crate::formats::reader::Wanted;
use crate::formats::remote::{Arrived, OpenObject, Portion, first_range, unreadable};
use crate::hashing::KeyTest;
use crate::store::objects::{Fetched, Object};
use crate::values::Result;

/// The footer, and the indexes of pages, take one miss each.
const MOST_MISSES: usize = 4;

/// The part of an object that is here.
struct Partial {
    size: u64,
    tail: Fetched,
    columns: Arc<OnceLock<Arrived>>,
    /// The first range that was asked for in vain.
    missed: Mutex<Option<Range<u64>>>,
}

impl Partial {
    fn new(size: u64, tail: Fetched) -> Arc<Self> {
        Arc::new(Self { size, tail, columns: Arc::default(), missed: Mutex::default() })
    }
}

impl Elsewhere for Partial {
    fn size(&self) -> u64 {
        self.size
    }

    fn get(&self, range: Range<u64>) -> Result<Bytes, ParquetError> {
        match self.columns.get().map_or(&self.tail, |columns| &columns.bytes).get(range.clone()) {
            Some(bytes) => Ok(bytes?),
            None => {
                self.missed.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(range);
                Err(ParquetError::General("a page lies outside its column".into()))
            }
        }
    }
}

pub async fn describe_object(object: &Object, path: &Path, limits: &Limits) -> Result<Description> {
    let (description, tail) = with_tail(object, path, |source| describe_source(path, source, limits)).await?;
    object.remember(tail);
    Ok(description)
}

pub async fn open(
    object: Arc<Object>,
    file: ParquetFile,
    options: Arc<ReadOptions>,
    key_tests: Vec<KeyTest>,
) -> Result<Box<dyn OpenObject>> {
    let open = |source| ParquetExtractor::over(source, file.clone(), options.clone(), key_tests.clone());
    let (opened, tail) = with_tail(&object, file.path.as_path(), open).await?;
    Ok(Box::new(Remote { size: object.size, tail, opened }))
}

/// Parses the end of an object, and starts again with more of it whenever the parser asks for what is not here.
async fn with_tail<T>(object: &Object, path: &Path, parse: impl Fn(SourceFile) -> Result<T>) -> Result<(T, Fetched)> {
    let fetch = async |range| object.fetch(vec![range], None).await.map_err(|failure| unreadable(path, &failure));
    let mut tail = match object.recall() {
        Some(tail) => tail,
        None => fetch(first_range(object.size)).await?,
    };
    let mut misses = 0;
    loop {
        let partial = Partial::new(object.size, tail.clone());
        let parsed = parse(SourceFile::Elsewhere(partial.clone()));
        let missed = partial.missed.lock().unwrap_or_else(PoisonError::into_inner).take();
        let Some(range) = missed.filter(|_| misses < MOST_MISSES) else { return Ok((parsed?, tail)) };
        tail.add(fetch(tail.lack(range)).await?);
        misses += 1;
    }
}

struct Remote {
    size: u64,
    tail: Fetched,
    opened: Opened,
}

impl OpenObject for Remote {
    fn portions(self: Box<Self>, wanted: &mut Wanted, morsel_rows: usize, most_bytes: usize) -> Result<Vec<Portion>> {
        let Self { size, tail, opened } = *self;
        let extractor = match opened {
            Opened::Readable(extractor) => extractor,
            Opened::Declined { rows } => {
                return Ok(vec![Portion {
                    ranges: vec![],
                    known: tail,
                    arrived: Arc::default(),
                    slices: vec![wanted.decline(rows)],
                }]);
            }
        };
        let leaves = extractor.wanted_leaves();
        let slices = extractor.slices(&mut wanted.skip, &mut wanted.take, morsel_rows, most_bytes);
        let (mut portions, mut current) = (Vec::<Portion>::new(), None::<(usize, Arc<Partial>)>);
        for mut slice in slices {
            let partial = match current.take() {
                Some((group, partial)) if group == slice.group => partial,
                _ => {
                    let group = slice.extractor.metadata.metadata().row_group(slice.group);
                    let chunks = leaves.iter().map(|&leaf| group.column(leaf).byte_range());
                    let ranges = chunks.map(|(start, length)| start..start.saturating_add(length));
                    let absent = ranges.map(|range| tail.lack(range)).filter(|range| !range.is_empty());
                    let ranges = guard(slice.extractor.file.path.as_path(), || Ok::<_, String>(absent.collect()))?;
                    let partial = Partial::new(size, tail.clone());
                    portions.push(Portion {
                        ranges,
                        known: tail.clone(),
                        arrived: partial.columns.clone(),
                        slices: vec![],
                    });
                    partial
                }
            };
            slice.source = SourceFile::Elsewhere(partial.clone());
            current = Some((slice.group, partial));
            if let Some(portion) = portions.last_mut() {
                portion.slices.push(slice.into_work(morsel_rows));
            }
        }
        Ok(portions)
    }
}
