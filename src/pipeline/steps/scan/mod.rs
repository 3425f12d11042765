//! The morsels of each source.

#[cfg(feature = "object-stores")]
mod objects;
mod rejects;

use std::collections::VecDeque;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use async_stream::try_stream;
use futures::{FutureExt, StreamExt, TryStreamExt, stream};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::formats::blocks::{Blocks, Decoded, LONGEST_RECORD};
use crate::formats::reader::{BinaryReader, OpenText, Reader, Slice};
use crate::formats::rejects::Notes;
use crate::pipeline::context::{Context, Flow, Job};
use crate::pipeline::stage::{Morsel, Piece};
use crate::plan::{Listed, Request, Source};

/// With the default morsel, a block of text of 512 KiB: it stays in a core's cache while its columns are converted.
const TEXT_BYTES_PER_MORSEL_ROW: usize = 32;

/// What opening a binary file counts as.
const OPEN_BYTES: usize = 64 << 10;

pub fn morsels(context: &Rc<Context>, source: Source) -> Flow<Morsel> {
    let (format, checks) = match source {
        Source::Fed { .. } => return fed(context.clone()),
        Source::Files(format) => (format, None),
        Source::CheckedFiles(format, checks) => (format, Some(checks)),
    };
    match (format.into_reader(), checks) {
        (Ok(Reader::Text(open)), None) => {
            let (context, blocks) = (context.clone(), text_blocks(context.clone(), open, Notes::default()));
            blocks.map_ok(move |block| block_morsel(&context, block)).boxed_local()
        }
        (Ok(Reader::Text(open)), Some(checks)) => {
            let notes = Notes { rejects: checks.rejects, places: checks.places };
            rejects::run(context.clone(), text_blocks(context.clone(), open, notes), checks)
        }
        (Ok(Reader::Binary(reader)), _) => binary_files(context.clone(), reader),
        (Err(error), _) => stream::iter([Err(error)]).boxed_local(),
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

fn declined(file: usize, range: Option<Range<u64>>, records_before: Option<u64>) -> Piece {
    Piece::Declined(Request::read(file, range, records_before))
}

fn block_morsel(context: &Context, block: Job<(usize, Option<Decoded>)>) -> Morsel {
    let progress = context.progress.clone();
    Morsel::new(block.bytes, move |emit| {
        match (block.work)()? {
            (file, None) => emit(declined(file, None, None)),
            (file, Some(Decoded::Declined(bytes))) => emit(declined(file, Some(bytes), None)),
            (file, Some(Decoded::DeclinedAfter(bytes, records))) => emit(declined(file, Some(bytes), Some(records))),
            (_, Some(Decoded::Rows(batch))) => {
                progress.rows.fetch_add(batch.rows, Relaxed);
                emit(Piece::Rows(batch));
            }
            (_, Some(Decoded::Checked(_))) => unreachable!("the source is not checked"),
            (_, Some(Decoded::Nothing)) => {}
        }
        Ok(())
    })
}

fn text_blocks(context: Rc<Context>, open: Box<OpenText>, notes: Notes) -> rejects::Blocks {
    let length = context.morsel_rows * TEXT_BYTES_PER_MORSEL_ROW;
    let mut files = files::<Listed>(context.clone());
    Box::pin(try_stream! {
        // Where the blocks start that may still be at work. PHP must be able to read a stream again from there.
        let mut unsettled = VecDeque::new();
        while let Some((file, listed)) = files.try_next().await? {
            let opened = match listed {
                Listed::Native { location, layout } => Blocks::open(location).zip(Some(open(layout)?)),
                Listed::Php => None,
            };
            let Some((mut blocks, decode)) = opened else {
                yield Job::new(0, move || Ok((file, None)));
                continue;
            };
            blocks.notes = notes;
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
                let (decode, progress) = (decode.clone(), context.progress.clone());
                yield Job::new(2 * block.bytes(), move || {
                    progress.bytes.fetch_add(block.bytes(), Relaxed);
                    Ok((file, Some(decode(block)?)))
                });
            }
        }
    })
}

/// A source's files are all in one store, so the first tells how they are read.
fn binary_files(context: Rc<Context>, reader: Arc<dyn BinaryReader>) -> Flow<Morsel> {
    if reader.wanted().take == 0 {
        return stream::empty().boxed_local();
    }
    let morsels = files::<Value>(context.clone()).into_future().map(move |(first, rest)| {
        #[cfg(feature = "object-stores")]
        if let Some(Ok((_, file))) = &first
            && let Some(open) = reader.clone().remote().filter(|_| file.get("object").is_some())
        {
            let slices =
                objects::slices(context.clone(), stream::iter(first).chain(rest).boxed_local(), open, reader.wanted());
            return slices.map_ok(move |(number, slice)| slice_morsel(&context, number, slice)).boxed_local();
        }
        match first {
            Some(first) => binary_slices(context, reader, stream::iter([first]).chain(rest).boxed_local()),
            None => stream::empty().boxed_local(),
        }
    });
    morsels.flatten_stream().boxed_local()
}

fn binary_slices(context: Rc<Context>, reader: Arc<dyn BinaryReader>, files: Flow<(usize, Value)>) -> Flow<Morsel> {
    let mut wanted = reader.wanted();
    let shared = context.clone();
    let openings = files.map_ok(move |(number, file)| {
        let (reader, key_tests) = (reader.clone(), shared.key_tests.borrow().clone());
        Job::new(OPEN_BYTES, move || Ok((number, reader.open(file, key_tests)?)))
    });
    let mut opened = context.in_order(openings.boxed_local());
    let most_bytes = (context.budget.limit() / 16).max(1 << 20);
    Box::pin(try_stream! {
        while wanted.take > 0 {
            let Some((number, mut file)) = opened.try_next().await? else { break };
            loop {
                let slices = file.next_slices(&mut wanted, context.morsel_rows, most_bytes)?;
                if slices.is_empty() {
                    break;
                }
                for slice in slices {
                    yield slice_morsel(&context, number, slice);
                }
            }
        }
    })
}

fn slice_morsel(context: &Context, file: usize, slice: Slice) -> Morsel {
    let progress = context.progress.clone();
    match slice {
        Slice::Declined(rows) => Morsel::new(0, move |emit| {
            emit(declined(file, rows, None));
            Ok(())
        }),
        Slice::Declinable { bytes, rows, read } => Morsel::new(2 * bytes, move |emit| {
            progress.bytes.fetch_add(bytes, Relaxed);
            let batch = read().inspect(|batch| _ = progress.rows.fetch_add(batch.rows, Relaxed));
            emit(batch.map_or_else(|| declined(file, Some(rows), None), Piece::Rows));
            Ok(())
        }),
        Slice::Native { bytes, stored_bytes, read } => Morsel::new(bytes, move |emit| {
            progress.bytes.fetch_add(stored_bytes, Relaxed);
            read(&mut |batch, rows_read| {
                progress.rows.fetch_add(rows_read, Relaxed);
                emit(Piece::Rows(batch));
            })
        }),
    }
}
