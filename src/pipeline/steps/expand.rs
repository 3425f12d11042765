use std::sync::Arc;

use async_stream::try_stream;
use futures::TryStreamExt;

use crate::operators::expand::Expansion;
use crate::pipeline::context::Flow;
use crate::pipeline::stage::{Morsel, Stage};

/// The first portion of a batch, which is mostly all of it, is gathered while the batch is in the cache.
pub fn run(stage: Stage, lists: Vec<usize>) -> Flow<Morsel> {
    let size = stage.batch_size();
    let mut expanded = stage.run(move |batch, _| {
        let most_bytes = size.output_limit(&batch);
        let expansion = Expansion::new(batch, lists.clone());
        let mut portions = expansion.portions(most_bytes);
        let (first, has_more) = (portions.next(), portions.next().is_some());
        drop(portions);
        if has_more && size.is_fixed {
            return Err(size.refusal());
        }
        let first = first.map(|portion| expansion.gather(&portion)).transpose()?;
        Ok((first, has_more.then(|| (Arc::new(expansion), most_bytes))))
    });
    Box::pin(try_stream! {
        while let Some((first, more)) = expanded.try_next().await? {
            if let Some(batch) = first {
                yield Morsel::ready(batch);
            }
            let Some((expansion, most_bytes)) = more else { continue };
            for portion in expansion.portions(most_bytes).skip(1) {
                let expansion = expansion.clone();
                yield Morsel::lazy(portion.bytes, move || expansion.gather(&portion));
            }
        }
    })
}
