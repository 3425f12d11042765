use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::Arc;

use arrow_array::{ArrayRef, BinaryViewArray, BooleanArray, Float64Array, Int32Array, Int64Array, new_null_array};
use arrow_schema::DataType;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use super::{Error, Result, Type, decimal};

/// A PHP string, which need not be UTF-8. In a plan it is written in base64.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct ByteString(pub Vec<u8>);

impl ByteString {
    pub fn as_path(&self) -> &Path {
        Path::new(OsStr::from_bytes(&self.0))
    }
}

impl TryFrom<String> for ByteString {
    type Error = base64::DecodeError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        BASE64_STANDARD.decode(text).map(Self)
    }
}

impl From<ByteString> for String {
    fn from(bytes: ByteString) -> Self {
        BASE64_STANDARD.encode(bytes.0)
    }
}

/// One physical value, as PHP holds it.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scalar {
    Null,
    Boolean(bool),
    Integer(i64),
    /// The bits of a float: JSON has no NaN.
    Float(i64),
    Bytes(ByteString),
}

impl Scalar {
    pub fn repeat(&self, ty: &Type, rows: usize) -> Result<ArrayRef> {
        let misfit = || Error::internal(format!("the constant {self:?} is not of type {ty:?}"));
        Ok(match (self, ty.storage()) {
            (Self::Null, storage) => new_null_array(&storage, rows),
            (Self::Boolean(value), DataType::Boolean) => Arc::new(BooleanArray::from(vec![*value; rows])),
            (Self::Integer(value), DataType::Int64) => Arc::new(Int64Array::from_value(*value, rows)),
            (Self::Integer(value), DataType::Int32) => {
                Arc::new(Int32Array::from_value(i32::try_from(*value).map_err(|_| misfit())?, rows))
            }
            (Self::Float(bits), DataType::Float64) => {
                Arc::new(Float64Array::from_value(f64::from_bits(bits.cast_unsigned()), rows))
            }
            (Self::Bytes(text), DataType::Decimal128(_, scale)) => {
                decimal::array(vec![decimal::parse(&text.0, scale).ok_or_else(misfit)?; rows], None, scale)
            }
            (Self::Bytes(bytes), DataType::BinaryView) => {
                let one = BinaryViewArray::from_iter_values([&bytes.0]);
                let views = vec![one.views()[0]; rows];
                // SAFETY: every view is a copy of a valid view into the same buffers.
                Arc::new(unsafe {
                    BinaryViewArray::new_unchecked(views.into(), one.data_buffers().to_vec().into(), None)
                })
            }
            _ => return Err(misfit()),
        })
    }
}
