//! Which cells of an ODS sheet are in a format that pads with zeros.

use std::io::{BufReader, Read};

use foldhash::HashSet;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use super::source::{MOST_COLUMNS, damaged};
use crate::values::Result;

#[derive(Default)]
pub struct Styles {
    /// The names of such formats, and of the cell styles that have one.
    padding: HashSet<String>,
    /// The number format that is being read.
    format: Option<String>,
    /// For a cell with no style of its own, by its column.
    columns: Vec<bool>,
}

impl Styles {
    /// Those of `styles.xml`, which the styles beside the cells build on.
    pub fn named(part: impl Read) -> Result<Self> {
        let (mut xml, mut buffer) = (quick_xml::Reader::from_reader(BufReader::new(part)), Vec::new());
        let mut styles = Self::default();
        loop {
            match xml.read_event_into(&mut buffer).map_err(damaged)? {
                Event::Start(tag) | Event::Empty(tag) => styles.note(&tag)?,
                Event::Eof => return Ok(styles),
                _ => {}
            }
            buffer.clear();
        }
    }

    pub fn note(&mut self, tag: &BytesStart) -> Result<()> {
        match tag.local_name().as_ref() {
            "number-style" => self.format = attribute(tag, "name")?,
            "currency-style" | "percentage-style" => self.format = None,
            "number" => {
                let is_whole = attribute(tag, "decimal-places")?.is_none_or(|places| places == "0");
                let is_grouped = attribute(tag, "grouping")?.as_deref() == Some("true");
                if is_whole && !is_grouped && count(tag, "min-integer-digits")? > 1 {
                    self.padding.extend(self.format.take());
                }
            }
            "style" => {
                let source = attribute(tag, "data-style-name")?.or(attribute(tag, "parent-style-name")?);
                if source.is_some_and(|name| self.padding.contains(&name)) {
                    self.padding.extend(attribute(tag, "name")?);
                }
            }
            "table" => self.columns.clear(),
            "table-column" => {
                let pads = attribute(tag, "default-cell-style-name")?.is_some_and(|name| self.padding.contains(&name));
                let end = self.columns.len() + count(tag, "number-columns-repeated")? as usize;
                self.columns.resize(end.min(MOST_COLUMNS as usize), pads);
            }
            _ => {}
        }
        Ok(())
    }

    pub fn pads(&self, cell: &BytesStart, position: u32) -> Result<bool> {
        if self.padding.is_empty() {
            return Ok(false);
        }
        let own = attribute(cell, "style-name")?.map(|name| self.padding.contains(&name));
        Ok(own.or(self.columns.get(position as usize).copied()).unwrap_or_default())
    }
}

pub fn attribute(tag: &BytesStart, local_name: &str) -> Result<Option<String>> {
    for found in tag.attributes().with_checks(false) {
        let found = found.map_err(damaged)?;
        if found.key.local_name().as_ref() == local_name {
            return Ok(Some(unescape(&found.value).map_err(damaged)?.into()));
        }
    }
    Ok(None)
}

/// At least 1.
pub fn count(tag: &BytesStart, local_name: &str) -> Result<u32> {
    attribute(tag, local_name)?.map_or(Ok(1), |count| Ok(count.parse::<u32>().map_err(damaged)?.max(1)))
}
