//! Workers check and partition batches, and later encode row groups; the coordinating thread appends those to the
//! files, in order.

use std::cell::Cell;
use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use async_stream::try_stream;
use futures::TryStreamExt;

use super::files::Files;
use super::row_groups::{Ready, RowGroups};
use crate::formats::StagedFile;
use crate::formats::writer::{BinaryEncoder, Encoded, FileWriter};
use crate::operators::partition::split;
use crate::pipeline::context::{Flow, Job};
use crate::pipeline::stage::{Morsel, Stage};
use crate::plan::Layout;
use crate::values::{Batch, Result};

enum Output {
    Encoded { path: PathBuf, group: Option<Encoded>, ends_file: bool },
    PassedOn(Batch),
}

pub fn run(stage: Stage, encoder: Arc<dyn BinaryEncoder>, layout: Layout, files: Files) -> Flow<Morsel> {
    Box::pin(try_stream! {
        let context = stage.context.clone();
        let destination = layout.destination.clone();
        let complete = Rc::new(Cell::new(None));
        let mut outputs = context.in_order(jobs(stage, encoder.clone(), layout, files, complete.clone()));

        let mut writers: HashMap<PathBuf, Box<dyn FileWriter>> = HashMap::new();
        while let Some(output) = outputs.try_next().await? {
            match output {
                Output::PassedOn(batch) => yield Morsel::ready(batch),
                Output::Encoded { path, group, ends_file } => {
                    append(&mut writers, &*encoder, path, group, ends_file).map_err(|error| error.in_write_to(&destination))?;
                }
            }
        }
        if let Some(files) = complete.take() {
            files.hand_over().await?;
        }
    })
}

/// The file of a result with no rows. PHP writes those of the text formats itself.
pub fn empty(stage: Stage, encoder: Arc<dyn BinaryEncoder>, layout: Layout, mut files: Files) -> Flow<Morsel> {
    let mut input = stage.run(|batch, _| Ok(batch));
    Box::pin(try_stream! {
        while let Some(batch) = input.try_next().await? {
            yield Morsel::ready(batch);
        }
        let file = StagedFile::new(files.start_empty().await?);
        encoder.create(file).and_then(|writer| writer.finish()).map_err(|error| error.in_write_to(&layout.destination))?;
        files.hand_over().await?;
    })
}

fn append(
    writers: &mut HashMap<PathBuf, Box<dyn FileWriter>>,
    encoder: &dyn BinaryEncoder,
    path: PathBuf,
    group: Option<Encoded>,
    ends_file: bool,
) -> Result<()> {
    let mut writer = writers.remove(&path).map_or_else(|| encoder.create(StagedFile::new(path.clone())), Ok)?;
    group.map_or(Ok(()), |group| writer.append(group))?;
    if ends_file {
        return writer.finish();
    }
    writers.insert(path, writer);
    Ok(())
}

/// Leaves `files` in `complete` after its last job.
fn jobs(
    stage: Stage,
    encoder: Arc<dyn BinaryEncoder>,
    layout: Layout,
    mut files: Files,
    complete: Rc<Cell<Option<Files>>>,
) -> Flow<Job<Output>> {
    let mut groups = RowGroups::new(encoder.group_bytes(), &stage.context.budget);
    let (checker, destination) = (encoder.clone(), layout.destination.clone());
    let mut checked = stage.run(move |batch, _| {
        let bad_value = checker.check(&batch.select(&layout.body));
        let (body, split) = split(&batch, &layout.keys, &layout.body)?;
        Ok((bad_value, body.compact()?, split, layout.pass_on.then_some(batch)))
    });

    Box::pin(try_stream! {
        let mut rows_before = 0;
        while let Some((bad_value, body, split, batch)) = checked.try_next().await? {
            bad_value.map_or(Ok(()), |bad| Err(bad.into_error(rows_before, &destination)))?;
            rows_before += body.rows;
            let runs = files.assign(split).await?;
            for ready in groups.add(body, runs, files.directory()?).map_err(|error| error.in_write_to(&destination))? {
                yield encode(ready, &encoder, &files)?;
            }
            if let Some(batch) = batch {
                yield Job::new(0, || Ok(Output::PassedOn(batch)));
            }
        }
        for file in 0..files.count() {
            if let Some(ready) = groups.take(file, true) {
                yield encode(ready, &encoder, &files)?;
            }
        }
        complete.set(Some(files));
    })
}

fn encode(ready: Ready, encoder: &Arc<dyn BinaryEncoder>, files: &Files) -> Result<Job<Output>> {
    let (Ready { file, group, ends_file }, encoder) = (ready, encoder.clone());
    let path = files.path(file)?;
    Ok(Job::new(group.as_ref().map_or(0, |group| group.bytes), move || {
        let group = group.map(|group| encoder.encode(&group.batches()?)).transpose()?;
        Ok(Output::Encoded { path, group, ends_file })
    }))
}
