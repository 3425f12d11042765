//! Workers format; the coordinating thread appends their text to the files, in order.

use std::io::Write;
use std::rc::Rc;
use std::sync::Arc;

use async_stream::try_stream;
use futures::TryStreamExt;

use super::files::Files;
use crate::formats::StagedFile;
use crate::formats::writer::{Text, TextEncoder};
use crate::operators::partition::split;
use crate::pipeline::context::{Context, Flow};
use crate::pipeline::stage::{Morsel, Stage};
use crate::plan::{Layout, Request};
use crate::values::{Batch, Error, Result};

/// Text waits until there is this much for its file, since the file is opened anew for each write.
const FLUSH_BYTES: usize = 128 << 10;
/// The most that waits for all files together, budget permitting.
const WAITING_BYTES: usize = 32 << 20;

struct Output {
    destination: Rc<str>,
    file: StagedFile,
    waiting: Vec<u8>,
}

pub fn to_stream(stage: Stage, loader: Arc<dyn TextEncoder>, layout: Layout, step: usize) -> Flow<Morsel> {
    let (context, encoder, destination) = (stage.context.clone(), loader.clone(), layout.destination.clone());
    let mut encoded =
        stage.run(move |batch, _| Ok((encode(&*encoder, batch.select(&layout.body)), layout.pass_on.then_some(batch))));
    Box::pin(try_stream! {
        let mut rows_before = 0;
        while let Some((text, batch)) = encoded.try_next().await? {
            let bad_value = text.as_ref().err().and_then(|declined| loader.bad_value(declined));
            bad_value.map_or(Ok(()), |bad| Err(bad.into_error(rows_before, &destination)))?;
            let is_first = rows_before == 0;
            let mut bytes = settle(text, &*loader, &context, step, &mut rows_before).await?.bytes;
            if is_first && rows_before > 0 {
                bytes.splice(..loader.separator().len(), loader.header().iter().copied());
            }
            output(bytes, &context, step).await?;
            if let Some(batch) = batch {
                yield Morsel::ready(batch);
            }
        }
        if rows_before > 0 {
            output(loader.footer().to_vec(), &context, step).await?;
        }
    })
}

async fn output(bytes: Vec<u8>, context: &Context, step: usize) -> Result<()> {
    if bytes.is_empty() { Ok(()) } else { context.host.ask(Request::Output { step, bytes }, None).await.check() }
}

pub fn to_files(
    stage: Stage,
    loader: Arc<dyn TextEncoder>,
    layout: Layout,
    mut files: Files,
    step: usize,
) -> Flow<Morsel> {
    let (context, budget) = (stage.context.clone(), stage.context.budget.clone());
    let (encoder, destination) = (loader.clone(), Rc::<str>::from(layout.destination.as_str()));
    let mut encoded = stage.run(move |batch, _| {
        let (body, split) = split(&batch, &layout.keys, &layout.body)?;
        let text = encode(&*encoder, body);
        let as_given = (text.is_err() && !layout.keys.is_empty()).then(|| batch.select(&layout.body));
        Ok((text, as_given, split, layout.pass_on.then_some(batch)))
    });

    Box::pin(try_stream! {
        let mut outputs: Vec<Output> = Vec::new();
        let mut share = budget.reservation();
        let mut rows_before = 0;
        while let Some((text, as_given, split, batch)) = encoded.try_next().await? {
            // An error must count rows as they came, and the text must have them by partition.
            if let Some(as_given) = as_given {
                settle(Err(as_given), &*loader, &context, step, &mut { rows_before }).await?;
            }
            let text = settle(text, &*loader, &context, step, &mut rows_before).await?;
            for run in files.assign(split).await? {
                let mut rows = &text.bytes[text.offsets[run.rows.start]..text.offsets[run.rows.end]];
                if run.file == outputs.len() {
                    rows = &rows[loader.separator().len()..];
                    outputs.push(Output { destination: destination.clone(), file: StagedFile::new(files.path(run.file)?), waiting: loader.header().to_vec() });
                    share.set(share.bytes() + loader.header().len());
                }
                let output = &mut outputs[run.file];
                let others = share.bytes() - output.waiting.len();
                if run.fills_file || output.waiting.len() + rows.len() >= FLUSH_BYTES {
                    output.flush(rows)?;
                } else {
                    output.waiting.extend_from_slice(rows);
                }
                share.set(others + output.waiting.len());
            }
            if share.is_over(WAITING_BYTES.min(budget.limit() / 8)) {
                outputs.iter_mut().try_for_each(|output| output.flush(&[]))?;
                share.set(0);
            }
            if let Some(batch) = batch {
                yield Morsel::ready(batch);
            }
        }
        outputs.iter_mut().try_for_each(|output| output.flush(loader.footer()))?;
        files.hand_over().await?;
    })
}

/// The error is the batch, if it was declined.
fn encode(encoder: &dyn TextEncoder, body: Batch) -> Result<Text, Batch> {
    encoder.encode(&body).ok_or(body)
}

async fn settle(
    encoded: Result<Text, Batch>,
    encoder: &dyn TextEncoder,
    context: &Context,
    step: usize,
    rows_before: &mut usize,
) -> Result<Text> {
    let text = match encoded {
        Ok(text) => text,
        Err(body) => {
            let answer = context.host.ask(Request::Encode { step, first_row: *rows_before }, Some(body)).await;
            answer.check()?;
            encoder.adopt(answer.bytes)
        }
    };
    *rows_before += text.offsets.len() - 1;
    Ok(text)
}

impl Output {
    fn flush(&mut self, more: &[u8]) -> Result<()> {
        let written = self.file.write_all(&std::mem::take(&mut self.waiting)).and_then(|()| self.file.write_all(more));
        written
            .and(self.file.release())
            .map_err(|cause| Error::io("write", self.file.path(), &cause).in_write_to(&self.destination))
    }
}
