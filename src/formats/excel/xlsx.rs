//! Finds the parts of an XLSX workbook by their relationships. The shared strings are held, and the sheets stream.

use std::io::{Read, Seek};

use async_stream::try_stream;
use foldhash::HashMap;
use zip::ZipArchive;
use zip::read::ZipFile;

use super::number_format;
use super::part::Part;
use super::source::{Choice, Item, Items, damaged};
use super::strings::SharedStrings;
use super::xlsx_cells::{Cells, Rows};
use crate::values::Result;

struct Package<R> {
    archive: ZipArchive<R>,
    /// The index of each part, by its [`normal`] name.
    parts: HashMap<String, usize>,
}

struct Relationship {
    /// The last word of its type.
    kind: String,
    target: String,
}

struct Worksheet {
    name: String,
    is_visible: bool,
    part: String,
}

pub fn items(archive: ZipArchive<impl Read + Seek + Send + 'static>, choice: Choice, limit: u64) -> Items {
    Box::pin(try_stream! {
        let mut package = Package::of(archive)?;
        let (sheets, mut cells) = package.workbook(!matches!(choice, Choice::None))?;
        for Worksheet { name, is_visible, part } in sheets {
            let is_wanted = choice.wants(&name, is_visible);
            yield Item::Sheet { name, is_visible };
            if !is_wanted {
                continue;
            }
            let (mut elements, mut rows) = (Part::enter(package.open(&part)?, "sheetData")?, Rows::new(limit));
            while elements.next().and_then(|row| row.map(|row| rows.add(row, &mut cells)).transpose())?.is_some() {
                for row in rows.finished.drain(..) {
                    yield Item::Row(row);
                }
            }
            yield Item::Row(rows.last);
        }
    })
}

impl<R: Read + Seek> Package<R> {
    fn of(mut archive: ZipArchive<R>) -> Result<Self> {
        let mut parts = HashMap::default();
        for index in 0..archive.len() {
            let part = archive.by_index_raw(index).map_err(damaged)?;
            parts.insert(normal(&String::from_utf8_lossy(part.name_raw())), index);
        }
        Ok(Self { archive, parts })
    }

    fn open(&mut self, name: &str) -> Result<ZipFile<'_, R>> {
        let index = *self.parts.get(name).ok_or_else(|| damaged(format!("it lacks the part {name}")))?;
        self.archive.by_index(index).map_err(damaged)
    }

    /// By their ids. The package itself has no name.
    fn relationships(&mut self, part: &str) -> Result<HashMap<String, Relationship>> {
        let (folder, name) = part.rsplit_once('/').unwrap_or(("", part));
        let mut links = Part::enter(self.open(&normal(&format!("{folder}/_rels/{name}.rels")))?, "Relationships")?;
        let mut found = HashMap::default();
        while let Some(link) = links.next()? {
            let (kind, target) = (link.attribute("Type")?, link.attribute("Target")?);
            let kind = kind.rsplit('/').next().unwrap_or_default().to_owned();
            let target = if target.starts_with('/') { normal(target) } else { normal(&format!("{folder}/{target}")) };
            found.insert(link.attribute("Id")?.to_owned(), Relationship { kind, target });
        }
        Ok(found)
    }

    fn workbook(&mut self, has_values: bool) -> Result<(Vec<Worksheet>, Cells)> {
        let main = target(&self.relationships("")?, "officeDocument").ok_or_else(|| damaged("it names no workbook"))?;
        let (links, mut sheets, mut cells) = (self.relationships(&main)?, Vec::new(), Cells::default());
        let mut sections = Part::enter(self.open(&main)?, "workbook")?;
        while let Some(section) = sections.next()? {
            let is_set = |flag: &str| section.attribute(flag).map(|value| matches!(value, "1" | "true"));
            cells.is_1904 |= is_set("date1904")?;
            cells.is_uncalculated |= is_set("fullCalcOnLoad")?;
            for sheet in section.children("sheet") {
                let link = links.get(sheet.attribute("id")?).ok_or_else(|| damaged("a sheet has no part"))?;
                let is_visible = matches!(sheet.attribute("state")?, "" | "visible");
                // A chart has no cells.
                if link.kind == "worksheet" {
                    sheets.push(Worksheet {
                        name: sheet.attribute("name")?.into(),
                        is_visible,
                        part: link.target.clone(),
                    });
                }
            }
        }
        drop(sections);
        // Some libraries leave these out of the relationships.
        let [strings, styles] = ["sharedStrings", "styles"].map(|kind| {
            let part = target(&links, kind).unwrap_or_else(|| normal(&format!("{main}/../{kind}.xml")));
            (has_values && self.parts.contains_key(&part)).then_some(part)
        });
        if let Some(part) = strings {
            cells.strings = SharedStrings::read(self.open(&part)?)?;
        }
        if let Some(part) = styles {
            cells.styles = number_format::of_styles(self.open(&part)?)?;
        }
        Ok((sheets, cells))
    }
}

fn target(links: &HashMap<String, Relationship>, kind: &str) -> Option<String> {
    links.values().filter(|link| link.kind == kind).map(|link| &link.target).min().cloned()
}

/// The case of a name does not count, and programs on Windows write backslashes.
fn normal(name: &str) -> String {
    let mut steps = Vec::new();
    for step in name.split(['/', '\\']) {
        match step {
            "" | "." => {}
            ".." => _ = steps.pop(),
            _ => steps.push(step),
        }
    }
    steps.join("/").to_ascii_lowercase()
}
