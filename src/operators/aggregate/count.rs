use std::sync::Arc;

use arrow_array::types::Int64Type;
use arrow_array::{ArrayRef, Int64Array};

use super::accumulator::{Accumulator, Input, States};
use crate::values::Result;

#[derive(Default)]
pub struct Count(Vec<i64>);

impl Accumulator for Count {
    fn add(&mut self, input: &Input, groups: usize) -> Result<()> {
        self.0.resize(groups, 0);
        match input.few_groups() {
            Some(few) => self.0.iter_mut().zip(few.sizes()).for_each(|(count, &more)| *count += more as i64),
            None => input.update(&mut self.0, |_, count| *count += 1),
        }
        Ok(())
    }

    fn states(self: Box<Self>, groups: usize) -> Result<Vec<ArrayRef>> {
        Ok(Vec::from_iter(self.finish(groups)?))
    }

    fn merge(&mut self, states: &mut States, ids: &[u32], groups: usize) -> Result<()> {
        self.0.resize(groups, 0);
        ids.iter().zip(states.values::<Int64Type>()).for_each(|(&id, count)| self.0[id as usize] += count);
        Ok(())
    }

    fn finish(mut self: Box<Self>, groups: usize) -> Result<Option<ArrayRef>> {
        self.0.resize(groups, 0);
        Ok(Some(Arc::new(Int64Array::from(self.0))))
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.0[..])
    }
}
