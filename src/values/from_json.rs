use serde::de::DeserializeOwned;

use super::{Error, Result};

/// Reads what the PHP library wrote. Types nest deeper than the crate's own limit, and PHP's encoder has one too.
pub fn from_json<T: DeserializeOwned>(json: &[u8]) -> Result<T> {
    let mut reader = serde_json::Deserializer::from_slice(json);
    reader.disable_recursion_limit();
    T::deserialize(&mut reader).map_err(bad_description)
}

/// Reads a part of it whose type was not known at first.
pub fn from_value<T: DeserializeOwned>(part: serde_json::Value) -> Result<T> {
    T::deserialize(part).map_err(bad_description)
}

fn bad_description(cause: serde_json::Error) -> Error {
    Error::internal(format!("bad description: {cause}"))
}
