use arrow_array::cast::AsArray;
use arrow_array::types::{Decimal128Type, Float64Type, Int32Type, Int64Type};
use arrow_array::{Array, ArrayRef, BooleanArray};
use arrow_buffer::{BooleanBuffer, NullBuffer};
use arrow_schema::DataType;
use foldhash::HashSet;
use serde::Deserialize;

use super::equality::canonical_float;
use super::sorted_set::SortedSet;
use crate::values::{ByteString, Scalar, Type, decimal};

/// Beyond this, checking each member against statistics costs more than it is likely to save.
const MOST_COMPARISONS: usize = 32;

/// `isIn()` with a list of constants.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Description")]
pub struct InSet {
    /// Unless there are many.
    pub few_members: Option<Vec<Scalar>>,
    has_null: bool,
    pub ty: Type,
    numbers: HashSet<i128>,
    strings: HashSet<Vec<u8>>,
    pub sorted: SortedSet,
}

#[derive(Deserialize)]
struct Description {
    members: Members,
    has_null: bool,
    #[serde(rename = "type")]
    ty: Type,
}

/// One flat list, since a PHP array for each member would take several times the memory.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Members {
    Booleans(Vec<bool>),
    Integers(Vec<i64>),
    /// Their bits.
    Floats(Vec<i64>),
    Bytes(Vec<ByteString>),
}

impl TryFrom<Description> for InSet {
    type Error = &'static str;

    fn try_from(Description { members, has_null, ty }: Description) -> Result<Self, Self::Error> {
        let members: Vec<_> = match members {
            Members::Booleans(all) => all.into_iter().map(Scalar::Boolean).collect(),
            Members::Integers(all) => all.into_iter().map(Scalar::Integer).collect(),
            Members::Floats(all) => all.into_iter().map(Scalar::Float).collect(),
            Members::Bytes(all) => all.into_iter().map(Scalar::Bytes).collect(),
        };
        let (mut numbers, mut strings) = (HashSet::default(), HashSet::default());
        for member in &members {
            match (member, &ty) {
                (Scalar::Null, _) => return Err("a set lists its null apart"),
                (&Scalar::Boolean(truth), _) => numbers.insert(truth.into()),
                (&Scalar::Integer(number), _) => numbers.insert(number.into()),
                (&Scalar::Float(bits), _) => numbers.insert(float_key(f64::from_bits(bits.cast_unsigned()))),
                (Scalar::Bytes(text), &Type::Decimal { scale, .. }) => {
                    numbers.insert(decimal::parse(&text.0, scale).ok_or("a member is not a decimal")?)
                }
                (Scalar::Bytes(bytes), _) => strings.insert(bytes.0.clone()),
            };
        }
        let sorted = SortedSet::new(Vec::from_iter(numbers.clone()), Vec::from_iter(strings.clone()));
        let few_members = (members.len() <= MOST_COMPARISONS).then_some(members);
        Ok(Self { few_members, has_null, ty, numbers, strings, sorted })
    }
}

impl InSet {
    pub fn test(&self, values: &ArrayRef) -> Option<BooleanArray> {
        let numbers = |key: &dyn Fn(usize) -> i128| {
            BooleanBuffer::collect_bool(values.len(), |row| self.numbers.contains(&key(row)))
        };
        let found = match values.data_type() {
            DataType::Null => BooleanBuffer::new_unset(values.len()),
            DataType::Boolean => values.as_boolean_opt().map(|array| numbers(&|row| array.value(row).into()))?,
            DataType::Int32 => {
                values.as_primitive_opt::<Int32Type>().map(|array| numbers(&|row| array.value(row).into()))?
            }
            DataType::Int64 => {
                values.as_primitive_opt::<Int64Type>().map(|array| numbers(&|row| array.value(row).into()))?
            }
            DataType::Float64 => {
                values.as_primitive_opt::<Float64Type>().map(|array| numbers(&|row| float_key(array.value(row))))?
            }
            DataType::Decimal128(..) => {
                values.as_primitive_opt::<Decimal128Type>().map(|array| numbers(&|row| array.value(row)))?
            }
            _ => {
                let strings = values.as_binary_view_opt()?;
                BooleanBuffer::collect_bool(values.len(), |row| self.strings.contains(strings.value(row)))
            }
        };
        // A null in the list might be any value, so a miss is unknown.
        let misses = self.has_null.then(|| NullBuffer::new(found.clone()));
        Some(BooleanArray::new(found, NullBuffer::union(values.logical_nulls().as_ref(), misses.as_ref())))
    }
}

fn float_key(value: f64) -> i128 {
    canonical_float(value).to_bits().into()
}
