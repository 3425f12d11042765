//! ODS is streamed here. calamine would hold all its sheets, with every repeated row and cell written out.

use std::io::{BufRead, BufReader, Read, Seek};

use async_stream::try_stream;
use foldhash::HashSet;
use quick_xml::escape::{resolve_xml_entity, unescape};
use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use super::cell::{Cell, Row};
use super::ods_styles::{Styles, attribute, count};
use super::source::{Choice, Item, Items, MOST_COLUMNS, MOST_ROWS, damaged, too_large};
use crate::values::Result;

struct Content<Bytes> {
    xml: quick_xml::Reader<Bytes>,
    limit: u64,
    /// What the repeats so far stand for.
    repeated: u64,
    styles: Styles,
}

pub fn items(mut archive: ZipArchive<impl Read + Seek + Send + 'static>, choice: Choice, limit: u64) -> Items {
    Box::pin(try_stream! {
        let styles = archive.by_name("styles.xml").map_or_else(|_| Ok(Styles::default()), Styles::named)?;
        let part = archive.by_name("content.xml").map_err(damaged)?;
        let xml = quick_xml::Reader::from_reader(BufReader::new(part));
        let mut content = Content { xml, limit, repeated: 0, styles };
        content.xml.config_mut().expand_empty_elements = true;
        let (mut hidden, mut style, mut number, mut buffer) = (HashSet::default(), None, 0_u32, Vec::new());
        loop {
            let tag = match content.next(&mut buffer)? {
                Event::Start(tag) => tag,
                Event::End(tag) if tag.local_name().as_ref() == "spreadsheet" => break,
                _ => continue,
            };
            content.styles.note(&tag)?;
            match tag.local_name().as_ref() {
                "style" => style = attribute(&tag, "name")?,
                "table-properties" if attribute(&tag, "display")?.as_deref() == Some("false") => hidden.extend(style.take()),
                "table" => {
                    let name = attribute(&tag, "name")?.unwrap_or_default();
                    let is_visible = !attribute(&tag, "style-name")?.is_some_and(|style| hidden.contains(&style));
                    if !choice.wants(&name, is_visible) {
                        content.skip()?;
                    }
                    number = 0;
                    yield Item::Sheet { name, is_visible };
                }
                "table-row" => {
                    let (mut row, count) = (content.row()?, count(&tag, "number-rows-repeated")?);
                    let above = number;
                    number = number.saturating_add(count);
                    if row.filled().next().is_none() {
                        continue;
                    }
                    if number > MOST_ROWS {
                        Err(damaged(format!("it has a value in row {number}")))?;
                    }
                    content.repeat(row.bytes(), count - 1)?;
                    for number in above + 1..number {
                        yield Item::Row(Row { number, cells: row.cells.clone() });
                    }
                    row.number = number;
                    yield Item::Row(row);
                }
                // These have tables of their own.
                "shapes" | "dde-links" => content.skip()?,
                _ => {}
            }
        }
    })
}

impl<Bytes: BufRead> Content<Bytes> {
    fn next<'a>(&mut self, buffer: &'a mut Vec<u8>) -> Result<Event<'a>> {
        buffer.clear();
        match self.xml.read_event_into(buffer).map_err(damaged)? {
            Event::Eof => Err(damaged("its content ends early")),
            event => Ok(event),
        }
    }

    /// Goes past the end of the element that has just started.
    fn skip(&mut self) -> Result<()> {
        let (mut depth, mut buffer) = (1_usize, Vec::new());
        while depth > 0 {
            match self.next(&mut buffer)? {
                Event::Start(_) => depth += 1,
                Event::End(_) => depth -= 1,
                _ => {}
            }
        }
        Ok(())
    }

    fn repeat(&mut self, bytes: usize, times: u32) -> Result<()> {
        self.repeated = self.repeated.saturating_add((bytes as u64).saturating_mul(times.into()));
        if self.repeated > self.limit { Err(too_large(self.limit)) } else { Ok(()) }
    }

    fn row(&mut self) -> Result<Row> {
        let (mut row, mut position, mut buffer) = (Row::default(), 0_u32, Vec::new());
        loop {
            let tag = match self.next(&mut buffer)? {
                Event::Start(tag) => tag,
                Event::End(_) => return Ok(row),
                _ => continue,
            };
            let (first, count) = (position, count(&tag, "number-columns-repeated")?);
            position = position.saturating_add(count);
            if let Some(cell) = self.cell(&tag, first)? {
                if position > MOST_COLUMNS {
                    return Err(damaged(format!("it has a value in column {position}")));
                }
                self.repeat(cell.bytes(), count - 1)?;
                row.cells.extend((first..position).zip(std::iter::repeat_n(cell, count as usize)));
            }
        }
    }

    fn cell(&mut self, tag: &BytesStart, position: u32) -> Result<Option<Cell>> {
        let (mut kind, mut value, mut is_error, mut formula) = (None, None, false, None);
        for found in tag.attributes().with_checks(false) {
            let found = found.map_err(damaged)?;
            match found.key.local_name().as_ref() {
                "value-type" if found.value == "error" => is_error = true,
                "value-type" => kind = Some(found.value),
                "value" | "date-value" | "time-value" | "boolean-value" | "string-value" => value = Some(found.value),
                "formula" => formula = Some(found.value),
                _ => {}
            }
        }
        let shown = self.paragraphs()?;
        Ok(match (kind.as_deref(), value.as_deref()) {
            _ if is_error => Some(Cell::Error(shown.unwrap_or_default())),
            // LibreOffice makes these of the booleans of an XLSX file.
            _ if formula.as_deref() == Some("of:=TRUE()") => Some(Cell::Boolean(true)),
            _ if formula.as_deref() == Some("of:=FALSE()") => Some(Cell::Boolean(false)),
            (Some("float" | "percentage" | "currency"), Some(number)) => {
                let number = fast_float2::parse(number.trim()).map_err(damaged)?;
                Some(match shown {
                    Some(shown) if shows_zero_before(number, &shown) || self.styles.pads(tag, position)? => {
                        Cell::of_padded(number, |_| shown)
                    }
                    _ => Cell::Number(number),
                })
            }
            (Some("date" | "time"), Some(text)) => Some(Cell::of_iso(text)),
            (Some("boolean"), Some(truth)) => Some(Cell::Boolean(truth.eq_ignore_ascii_case("true") || truth == "1")),
            (_, Some(text)) if !text.is_empty() => Some(Cell::Text(unescape(text).map_err(damaged)?.into())),
            (None, _) if formula.is_some() && shown.is_none() => Some(Cell::Unsaved),
            _ => shown.map(Cell::Text),
        })
    }

    /// The text of a cell, without its comment and its drawings.
    fn paragraphs(&mut self) -> Result<Option<String>> {
        let (mut text, mut paragraphs, mut depth, mut buffer) = (String::new(), 0, 0_usize, Vec::new());
        loop {
            match self.next(&mut buffer)? {
                Event::Start(tag) => {
                    match (depth, tag.local_name().as_ref()) {
                        (0, "p" | "h") => {
                            text.extend((paragraphs > 0).then_some('\n'));
                            paragraphs += 1;
                        }
                        (0, _) | (_, "annotation") => {
                            self.skip()?;
                            continue;
                        }
                        (_, "s") => {
                            let spaces = count(&tag, "c")?;
                            self.repeat(1, spaces)?;
                            text.extend(std::iter::repeat_n(' ', spaces as usize));
                        }
                        (_, "tab") => text.push('\t'),
                        (_, "line-break") => text.push('\n'),
                        _ => {}
                    }
                    depth += 1;
                }
                Event::End(_) if depth == 0 => return Ok((paragraphs > 0).then_some(text)),
                Event::End(_) => depth -= 1,
                Event::Text(piece) if depth > 0 => text.push_str(&piece.xml10_content()),
                Event::CData(piece) if depth > 0 => text.push_str(&piece.xml10_content()),
                Event::GeneralRef(name) if depth > 0 => match name.resolve_char_ref().map_err(damaged)? {
                    Some(character) => text.push(character),
                    None => text.push_str(resolve_xml_entity(&name).ok_or_else(|| damaged("an entity is unknown"))?),
                },
                _ => {}
            }
        }
    }
}

/// LibreOffice saves the format of a phone number, `0# ## ##`, as one that does not pad.
fn shows_zero_before(number: f64, shown: &str) -> bool {
    number >= 1.0
        && shown.starts_with('0')
        && shown.replace(|next: char| !next.is_ascii_digit(), "").parse() == Ok(number)
}
