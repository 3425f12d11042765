//! The morsels of each source.

use std::rc::Rc;
use std::sync::Arc;

use async_stream::try_stream;
use futures::{StreamExt, TryStreamExt};
use serde::de::DeserializeOwned;

use super::Flow;
use super::context::{Context, Job};
use super::host::Request;
use super::plan::Source;
use super::stage::{Morsel, Piece};
use crate::formats::csv::{self, CsvExtractor, CsvFile, Decoded};
use crate::formats::parquet::{self, Opened, ParquetExtractor, ParquetFile};

/// With the default morsel, a CSV block of 512 KiB: it stays in a core's cache while its columns are converted.
const CSV_BYTES_PER_MORSEL_ROW: usize = 32;

/// What reading a footer counts as.
const FOOTER_BYTES: usize = 64 << 10;

pub fn morsels(context: &Rc<Context>, source: Source) -> Flow<Morsel> {
    match source {
        Source::Fed { .. } => fed(context.clone()),
        Source::Csv(options) => csv_blocks(context.clone(), options),
        Source::Parquet(options) => parquet_slices(context.clone(), Arc::new(options)),
    }
}

fn fed(context: Rc<Context>) -> Flow<Morsel> {
    Box::pin(try_stream! {
        loop {
            let answer = context.host.ask(Request::Input, None).await;
            answer.check()?;
            let Some(batch) = answer.batch else { break };
            if context.lockstep {
                yield Morsel::ready(batch);
                continue;
            }
            for from in (0..batch.rows).step_by(context.morsel_rows) {
                yield Morsel::ready(batch.slice(from, context.morsel_rows.min(batch.rows - from)));
            }
        }
    })
}

/// The source's files with their numbers. PHP lists them only as they are needed.
fn files<File: DeserializeOwned + 'static>(context: Rc<Context>) -> Flow<(usize, File)> {
    Box::pin(try_stream! {
        for number in 0.. {
            let Some(file) = context.host.ask_value(Request::File).await? else { break };
            yield (number, file);
        }
    })
}

fn declined(file: usize, range: Option<(u64, u64)>) -> Morsel {
    Morsel::new(0, move |emit| {
        emit(Piece::Declined(Request::Read { file, range }));
        Ok(())
    })
}

#[derive(serde::Deserialize)]
#[serde(rename_all = "snake_case")]
enum Listed<File> {
    Native(File),
    /// A file that PHP reads whole.
    Php,
}

fn csv_blocks(context: Rc<Context>, options: csv::ReadOptions) -> Flow<Morsel> {
    let block_bytes = context.morsel_rows * CSV_BYTES_PER_MORSEL_ROW;
    let mut files = files::<Listed<CsvFile>>(context);
    Box::pin(try_stream! {
        while let Some((file, listed)) = files.try_next().await? {
            let Listed::Native(description) = listed else {
                yield declined(file, None);
                continue;
            };
            for block in CsvExtractor::open(description, options.clone(), block_bytes)? {
                yield Morsel::new(2 * block.bytes(), move |emit| {
                    match block.decode()? {
                        Decoded::Rows(batch) => emit(Piece::Rows(batch)),
                        Decoded::Declined(bytes) => {
                            emit(Piece::Declined(Request::Read { file, range: Some((bytes.start, bytes.end)) }));
                        }
                        Decoded::Nothing => {}
                    }
                    Ok(())
                });
            }
        }
    })
}

fn parquet_slices(context: Rc<Context>, options: Arc<parquet::ReadOptions>) -> Flow<Morsel> {
    let (mut skip, mut take) = (options.offset, options.limit.unwrap_or(usize::MAX));
    let footers = files::<ParquetFile>(context.clone()).map_ok(move |(number, file)| {
        let options = options.clone();
        Job::new(FOOTER_BYTES, move || Ok((number, ParquetExtractor::open(file, options)?)))
    });
    let mut opened = context.in_order(footers.boxed_local());
    let (morsel_rows, slice_bytes) = (context.morsel_rows, (context.budget.limit() / 16).clamp(1 << 20, 16 << 20));
    Box::pin(try_stream! {
        while take > 0 {
            let Some((file, opened)) = opened.try_next().await? else { break };
            let extractor = match opened {
                Opened::Readable(extractor) => extractor,
                Opened::Declined { rows } => {
                    let (from, to) = (rows.min(skip), rows.min(skip.saturating_add(take)));
                    (skip, take) = (skip - from, take - (to - from));
                    yield declined(file, Some((from as u64, to as u64)));
                    continue;
                }
            };
            for slice in extractor.slices(&mut skip, &mut take, morsel_rows, slice_bytes) {
                yield Morsel::new(slice.bytes, move |emit| slice.read(morsel_rows, |batch| emit(Piece::Rows(batch))));
            }
        }
    })
}
