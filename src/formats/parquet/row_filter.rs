//! The row filter: finds the rows that pass before the other columns are decoded. A predicate on one
//! dictionary-encoded column runs once for each entry. The filter still follows the scan, so any may be left out.

use std::sync::Arc;

use arrow_array::{Array, ArrayRef, NullArray, new_null_array};

use super::vector::Vector;
use crate::functions::Expr;
use crate::hashing::{KeyFilter, KeyTest};
use crate::values::{Batch, rows_where};

pub struct Predicate {
    pub columns: Vec<usize>,
    test: Test,
    /// For each entry of the dictionary, and last for null.
    verdicts: Option<Vec<bool>>,
    /// False once it has kept so many rows that running it twice does not pay.
    is_selective: bool,
    /// Those of the slice, which share a dictionary.
    all_rows: usize,
}

enum Test {
    Condition(Expr),
    Keys(Arc<KeyFilter>),
}

impl Predicate {
    /// One for each set of columns and each key filter, the cheapest first.
    pub fn all(conjuncts: &[Expr], key_tests: &[KeyTest], all_rows: usize) -> Vec<Self> {
        let mut conditions: Vec<(Vec<usize>, Vec<Expr>)> = Vec::new();
        for conjunct in conjuncts {
            let columns = conjunct.columns();
            match conditions.iter_mut().find(|(others, _)| *others == columns) {
                Some((_, terms)) => terms.push(conjunct.clone()),
                None => conditions.push((columns, vec![conjunct.clone()])),
            }
        }
        let conditions = conditions.into_iter().map(|(columns, terms)| (columns, Test::Condition(Expr::All(terms))));
        let keys = key_tests.iter().map(|test| (vec![test.column], Test::Keys(test.filter.clone())));
        let predicate = |(columns, test)| Self { columns, test, verdicts: None, is_selective: true, all_rows };
        let mut predicates: Vec<_> = keys.chain(conditions).map(predicate).collect();
        predicates.sort_by_key(|predicate| predicate.columns.len());
        predicates
    }

    /// Those of the `kept` rows, or of all, that pass. `None` if it has not been tested.
    pub fn select(&mut self, vectors: &[&Vector], kept: Option<&[u32]>, rows: usize) -> Option<Vec<u32>> {
        let count = kept.map_or(rows, <[u32]>::len);
        if let [Vector { values, is_shared: true, codes: Some(codes), .. }] = vectors {
            let rows_to_test = self.all_rows / rows.max(1) * count.max(rows / 16);
            if self.verdicts.is_none() && values.array().len() <= rows_to_test.max(4 * count) {
                let dictionary = values.convert(|entries| Some(entries.clone()))?;
                let (entries, null) = (dictionary.len(), new_null_array(dictionary.data_type(), 1));
                let mut verdicts = vec![false; entries + 1];
                self.passing(vec![dictionary], entries)?.into_iter().for_each(|entry| verdicts[entry as usize] = true);
                verdicts[entries] = !self.passing(vec![null], 1)?.is_empty();
                self.verdicts = Some(verdicts);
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
        let mut passed =
            self.passing(vectors.iter().map(|vector| vector.column(kept)).collect::<Option<_>>()?, count)?;
        kept.iter().for_each(|kept| passed.iter_mut().for_each(|place| *place = kept[*place as usize]));
        self.is_selective = match self.test {
            Test::Condition(_) => passed.len() <= rows / 2,
            Test::Keys(_) => KeyTest::pays(passed.len(), count),
        };
        Some(passed)
    }

    fn passing(&self, values: Vec<ArrayRef>, rows: usize) -> Option<Vec<u32>> {
        let condition = match &self.test {
            Test::Condition(condition) => condition,
            Test::Keys(filter) => return Some(filter.select(&values[0])),
        };
        let unread: ArrayRef = Arc::new(NullArray::new(rows));
        let mut columns = vec![unread; self.columns.last()? + 1];
        self.columns.iter().zip(values).for_each(|(&position, values)| columns[position] = values);
        let mask = condition.test(&Batch { columns, rows })?;
        let passes = mask.nulls().map_or(mask.values().clone(), |nulls| mask.values() & nulls.inner());
        Some(passes.set_indices_u32().collect())
    }
}
