use serde_json::Value;

use super::reader::Reader;
use super::writer::Writer;
use crate::values::Result;

/// How to make a format's reader and writer from the options that PHP sends under its name.
pub struct Format {
    pub name: &'static str,
    pub reader: fn(Value) -> Result<Reader>,
    pub writer: fn(Value) -> Result<Writer>,
}
