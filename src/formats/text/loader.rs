use serde::Deserialize;

use crate::formats::cells::Cells;
use crate::formats::writer::{Text, TextEncoder};
use crate::functions::date_format::DateFormat;
use crate::values::{Batch, ByteString, Type};

#[derive(Deserialize)]
pub struct TextLoader {
    #[serde(rename = "type")]
    ty: Type,
    date_format: DateFormat,
    line_ending: ByteString,
}

impl TextEncoder for TextLoader {
    fn encode(&self, batch: &Batch) -> Option<Text> {
        let array = batch.columns.first()?;
        let (mut cells, nulls) = (Cells::of(array, &self.ty, &self.date_format)?, array.logical_nulls());
        let (mut bytes, mut offsets) = (Vec::with_capacity(batch.bytes()), vec![0]);
        for row in 0..batch.rows {
            if nulls.as_ref().is_none_or(|nulls| nulls.is_valid(row)) {
                cells.write(row, &mut bytes);
            }
            bytes.extend_from_slice(&self.line_ending.0);
            offsets.push(bytes.len());
        }
        Some(Text { bytes, offsets })
    }
}
