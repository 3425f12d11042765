//! The row filter: finds the rows that pass before the other columns are decoded. A predicate on one
//! dictionary-encoded column runs once for each entry. The filter still follows the scan, so any may be left out.

use std::sync::Arc;

use arrow_array::{Array, ArrayRef, BooleanArray, NullArray, new_null_array};

use super::vector::Vector;
use crate::functions::Expr;
use crate::values::{Batch, rows_where};

pub struct Predicate {
    pub columns: Vec<usize>,
    condition: Expr,
    /// For each entry of the dictionary, and last for null.
    verdicts: Option<Vec<bool>>,
    /// False once it has kept so many rows that running it twice does not pay.
    is_selective: bool,
}

impl Predicate {
    /// One for each set of columns, the cheapest first.
    pub fn all(conjuncts: &[Expr]) -> Vec<Self> {
        let mut predicates: Vec<(Vec<usize>, Vec<Expr>)> = Vec::new();
        for conjunct in conjuncts {
            let columns = conjunct.columns();
            match predicates.iter_mut().find(|(others, _)| *others == columns) {
                Some((_, terms)) => terms.push(conjunct.clone()),
                None => predicates.push((columns, vec![conjunct.clone()])),
            }
        }
        predicates.sort_by_key(|(columns, _)| columns.len());
        let predicate =
            |(columns, terms)| Self { columns, condition: Expr::All(terms), verdicts: None, is_selective: true };
        predicates.into_iter().map(predicate).collect()
    }

    /// Those of the `kept` rows, or of all, that pass. `None` if it has not been tested.
    pub fn select(&mut self, vectors: &[&Vector], kept: Option<&[u32]>, rows: usize) -> Option<Vec<u32>> {
        if let [Vector { values, is_shared: true, codes: Some(codes), .. }] = vectors {
            if self.verdicts.is_none() && values.array().len() <= 4 * rows {
                let dictionary = &values.convert(|entries| Some(entries.clone()))?;
                let null = new_null_array(dictionary.data_type(), 1);
                let passes = |values: &ArrayRef| self.evaluate(vec![values.clone()], values.len());
                let (entries, null) = (passes(dictionary)?, passes(&null)?);
                self.verdicts = Some(entries.iter().chain(&null).map(|answer| answer == Some(true)).collect());
            }
            if let Some(verdicts) = &self.verdicts {
                let verdict = |code: u32| verdicts[(code as usize).min(verdicts.len() - 1)];
                return Some(match kept {
                    Some(kept) => rows_where(kept.iter().map(|&row| (row, verdict(codes[row as usize])))),
                    None => rows_where(codes.iter().enumerate().map(|(row, &code)| (row as u32, verdict(code)))),
                });
            }
        }

        self.is_selective.then_some(())?;
        let count = kept.map_or(rows, <[u32]>::len);
        let mask = self.evaluate(vectors.iter().map(|vector| vector.column(kept)).collect::<Option<_>>()?, count)?;
        let passes = mask.nulls().map_or(mask.values().clone(), |nulls| mask.values() & nulls.inner());
        let passed: Vec<_> = passes.set_indices().map(|place| kept.map_or(place as u32, |kept| kept[place])).collect();
        self.is_selective = passed.len() <= rows / 2;
        Some(passed)
    }

    fn evaluate(&self, values: Vec<ArrayRef>, rows: usize) -> Option<BooleanArray> {
        let unread: ArrayRef = Arc::new(NullArray::new(rows));
        let mut columns = vec![unread; self.columns.last()? + 1];
        self.columns.iter().zip(values).for_each(|(&position, values)| columns[position] = values);
        self.condition.test(&Batch { columns, rows })
    }
}
