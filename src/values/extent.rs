use arrow_array::{Array, ArrowPrimitiveType, PrimitiveArray};

/// The least and the greatest of the values that are not null.
pub fn extent<T: ArrowPrimitiveType<Native: Ord>>(values: &PrimitiveArray<T>) -> Option<(T::Native, T::Native)> {
    match values.nulls() {
        None => extent_of(values.values().iter().copied()),
        Some(_) => extent_of(values.iter().flatten()),
    }
}

#[inline]
pub fn extent_of<T: Ord + Copy>(mut values: impl Iterator<Item = T>) -> Option<(T, T)> {
    let first = values.next()?;
    Some(values.fold((first, first), |(least, greatest), value| (least.min(value), greatest.max(value))))
}
