//! The morsels of each source.

use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use async_stream::try_stream;
use futures::{StreamExt, TryStreamExt};
use serde::de::DeserializeOwned;

use crate::formats::blocks::{Blocks, Decoded, LONGEST_RECORD, TextFormat};
use crate::formats::parquet::{self, Opened, ParquetExtractor, ParquetFile};
use crate::pipeline::context::{Context, Flow, Job};
use crate::pipeline::stage::{Morsel, Piece};
use crate::plan::{Listed, Request, Source};

/// With the default morsel, a block of text of 512 KiB: it stays in a core's cache while its columns are converted.
const TEXT_BYTES_PER_MORSEL_ROW: usize = 32;

/// What reading a footer counts as.
const FOOTER_BYTES: usize = 64 << 10;

pub fn morsels(context: &Rc<Context>, source: Source) -> Flow<Morsel> {
    match source {
        Source::Fed { .. } => fed(context.clone()),
        Source::Csv(format) => text_blocks(context.clone(), Arc::new(format)),
        Source::Json(format) => text_blocks(context.clone(), Arc::new(format)),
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

fn text_blocks<Format: TextFormat>(context: Rc<Context>, format: Arc<Format>) -> Flow<Morsel> {
    let length = context.morsel_rows * TEXT_BYTES_PER_MORSEL_ROW;
    let mut files = files::<Listed<Format::Layout>>(context.clone());
    Box::pin(try_stream! {
        // Where the blocks start that may still be at work. PHP must be able to read a stream again from there.
        let mut unsettled = VecDeque::new();
        while let Some((file, listed)) = files.try_next().await? {
            let opened = match listed {
                Listed::Native { location, layout } => Blocks::open(location).zip(Some(Arc::new(layout))),
                Listed::Php => None,
            };
            let Some((mut blocks, layout)) = opened else {
                yield declined(file, None);
                continue;
            };
            while !blocks.is_done() {
                unsettled.push_back((file, blocks.position));
                unsettled.drain(..unsettled.len().saturating_sub(context.read_ahead() + 1));
                let block = if blocks.is_stream() {
                    let (oldest_file, oldest) = unsettled[0];
                    let keep_from = if oldest_file == file { oldest.saturating_sub(LONGEST_RECORD as u64) } else { 0 };
                    let answer = context.host.ask(Request::Bytes { file, length, keep_from, oldest_file }, None).await;
                    answer.check()?;
                    blocks.next_supplied(answer.bytes)
                } else {
                    blocks.next_on_disk(length)
                };
                let (format, layout, progress) = (format.clone(), layout.clone(), context.progress.clone());
                yield Morsel::new(2 * block.bytes(), move |emit| {
                    progress.bytes.fetch_add(block.bytes(), Relaxed);
                    match format.decode(&layout, block)? {
                        Decoded::Rows(batch) => {
                            progress.rows.fetch_add(batch.rows, Relaxed);
                            emit(Piece::Rows(batch));
                        }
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
    // Every slice sets up each column and its dictionary anew, so very wide files take larger slices.
    let wanted_bytes = (options.fields.len() << 16).max(16 << 20);
    let footers = files::<ParquetFile>(context.clone()).map_ok(move |(number, file)| {
        let options = options.clone();
        Job::new(FOOTER_BYTES, move || Ok((number, ParquetExtractor::open(file, options)?)))
    });
    let mut opened = context.in_order(footers.boxed_local());
    let (morsel_rows, slice_bytes) = (context.morsel_rows, (context.budget.limit() / 16).clamp(1 << 20, wanted_bytes));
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
                let progress = context.progress.clone();
                yield Morsel::new(slice.bytes, move |emit| {
                    progress.bytes.fetch_add(slice.share_of_file(), Relaxed);
                    slice.read(morsel_rows, |batch, rows_read| {
                        progress.rows.fetch_add(rows_read, Relaxed);
                        emit(Piece::Rows(batch));
                    })
                });
            }
        }
    })
}
