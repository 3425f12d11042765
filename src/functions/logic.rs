use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, BooleanArray};
use arrow_buffer::{BooleanBuffer, BooleanBufferBuilder, NullBuffer};

use super::operand::Lazy;
use crate::values::Batch;

pub fn is_null(array: &ArrayRef) -> BooleanArray {
    let values = array.logical_nulls().map_or(BooleanBuffer::new_unset(array.len()), |nulls| !nulls.inner());
    BooleanArray::new(values, None)
}

pub fn not(mask: &BooleanArray) -> BooleanArray {
    BooleanArray::new(!mask.values(), mask.nulls().cloned())
}

/// Three-valued AND or OR: the first term that is `decisive` settles a row.
pub fn fold(terms: &[impl Lazy], decisive: bool, batch: &Batch) -> Option<BooleanArray> {
    let mut settled = BooleanBuffer::new_unset(batch.rows);
    let mut known = BooleanBuffer::new_set(batch.rows);
    for term in terms {
        let mask = test_where(term, batch, &!&settled)?;
        let mut hits = if decisive { mask.values().clone() } else { !mask.values() };
        if let Some(nulls) = mask.nulls() {
            hits = &hits & nulls.inner();
            known = &known & nulls.inner();
        }
        settled = &settled | &hits;
    }
    let nulls = Some(NullBuffer::new(&settled | &known)).filter(|nulls| nulls.null_count() > 0);
    Some(BooleanArray::new(if decisive { settled } else { !&settled }, nulls))
}

/// Tests at least the `wanted` rows. Testing all is fastest, but fails needlessly when an earlier term guards this one.
pub fn test_where(term: &impl Lazy, batch: &Batch, wanted: &BooleanBuffer) -> Option<BooleanArray> {
    let test = |batch: &Batch| term.evaluate(batch)?.as_boolean_opt().cloned();
    let all = test(batch);
    if all.is_some() || wanted.count_set_bits() == batch.rows {
        return all;
    }
    let answers = test(&batch.filter(&BooleanArray::new(wanted.clone(), None)).ok()?)?;
    let unset = || {
        let mut bits = BooleanBufferBuilder::new(batch.rows);
        bits.append_n(batch.rows, false);
        bits
    };
    let (mut values, mut valid) = (unset(), unset());
    for (row, answer) in wanted.set_indices().zip(&answers) {
        values.set_bit(row, answer == Some(true));
        valid.set_bit(row, answer.is_some());
    }
    Some(BooleanArray::new(values.finish(), Some(NullBuffer::new(valid.finish()))))
}
