//! No crate writes ODS as a stream, and little of the format is needed.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::PathBuf;

use quick_xml::escape::escape;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::book::{Book, Value};
use super::cell::moment_text;
use crate::formats::StagedFile;

const MIME_TYPE: &str = "application/vnd.oasis.opendocument.spreadsheet";

const DAY: &str = r#"<number:year number:style="long"/><number:text>-</number:text><number:month number:style="long"/><number:text>-</number:text><number:day number:style="long"/>"#;
const CLOCK: &str = r#"<number:text> </number:text><number:hours number:style="long"/><number:text>:</number:text><number:minutes number:style="long"/><number:text>:</number:text><number:seconds number:style="long"/>"#;

pub struct OdsBook {
    directory: PathBuf,
    /// Each name, escaped, with the rows.
    sheets: Vec<(String, BufWriter<File>)>,
    width: u16,
    scales: BTreeSet<u8>,
}

impl OdsBook {
    pub fn new(directory: PathBuf, width: u16) -> Self {
        Self { directory, sheets: vec![], width, scales: BTreeSet::new() }
    }

    fn write_content(&mut self, widths: &[Vec<usize>], out: &mut impl Write) -> io::Result<()> {
        write!(out, "{}<office:automatic-styles>", root("document-content"))?;
        for (name, parts) in [("date", DAY.into()), ("datetime", [DAY, CLOCK].concat())] {
            write!(out, r#"<number:date-style style:name="n{name}">{parts}</number:date-style>{}"#, cell_style(name))?;
        }
        for scale in &self.scales {
            let number = format!(r#"<number:number number:decimal-places="{scale}" number:min-integer-digits="1"/>"#);
            write!(out, r#"<number:number-style style:name="nd{scale}">{number}</number:number-style>"#)?;
            out.write_all(cell_style(&format!("d{scale}")).as_bytes())?;
        }
        for width in widths.iter().flatten().collect::<BTreeSet<_>>() {
            let properties =
                format!(r#"<style:table-column-properties style:column-width="{}mm"/>"#, (9 * width).div_ceil(4));
            write!(
                out,
                r#"<style:style style:name="w{width}" style:family="table-column">{properties}</style:style>"#
            )?;
        }
        out.write_all(br#"<style:style style:name="name" style:family="table-cell"><style:text-properties fo:font-weight="bold"/></style:style>"#)?;
        out.write_all(b"</office:automatic-styles><office:body><office:spreadsheet>")?;
        for ((name, rows), widths) in self.sheets.iter_mut().zip(widths) {
            write!(out, r#"<table:table table:name="{name}">"#)?;
            widths.iter().try_for_each(|width| write!(out, r#"<table:table-column table:style-name="w{width}"/>"#))?;
            rows.rewind()?;
            io::copy(rows.get_mut(), out)?;
            out.write_all(b"</table:table>")?;
        }
        out.write_all(b"</office:spreadsheet></office:body></office:document-content>")
    }

    /// They freeze the first row of each sheet.
    fn settings(&self) -> String {
        let item = |name: &str, kind: &str, value: &str| {
            format!(r#"<config:config-item config:name="{name}" config:type="{kind}">{value}</config:config-item>"#)
        };
        let frozen = [
            item("VerticalSplitMode", "short", "2"),
            item("VerticalSplitPosition", "int", "1"),
            item("ActiveSplitRange", "short", "2"),
            item("PositionBottom", "int", "1"),
        ]
        .concat();
        let entry = |(name, _): &(String, _)| {
            format!(r#"<config:config-item-map-entry config:name="{name}">{frozen}</config:config-item-map-entry>"#)
        };
        [
            &root("document-settings"),
            r#"<office:settings><config:config-item-set config:name="ooo:view-settings">"#,
            r#"<config:config-item-map-indexed config:name="Views"><config:config-item-map-entry>"#,
            &item("ViewId", "string", "view1"),
            r#"<config:config-item-map-named config:name="Tables">"#,
            &self.sheets.iter().map(entry).collect::<String>(),
            "</config:config-item-map-named></config:config-item-map-entry></config:config-item-map-indexed>",
            "</config:config-item-set></office:settings></office:document-settings>",
        ]
        .concat()
    }
}

impl Book for OdsBook {
    fn add_sheet(&mut self, name: &str) -> io::Result<()> {
        self.sheets.push((escape(name).into(), BufWriter::new(tempfile::tempfile_in(&self.directory)?)));
        Ok(())
    }

    fn write(&mut self, sheet: usize, _: u32, column: u16, value: Value) -> io::Result<()> {
        let out = &mut self.sheets[sheet].1;
        out.write_all(if column == 0 { b"<table:table-row><table:table-cell" } else { b"<table:table-cell" })?;
        match value {
            Value::Null | Value::Text("") => write!(out, "/>"),
            Value::Boolean(truth) => write!(out, r#" office:value-type="boolean" office:boolean-value="{truth}"/>"#),
            Value::Number(number) => write!(out, r#" office:value-type="float" office:value="{number:?}"/>"#),
            Value::Decimal(number, scale) => {
                self.scales.insert(scale);
                write!(out, r#" table:style-name="d{scale}" office:value-type="float" office:value="{number:?}"/>"#)
            }
            Value::Date(at) | Value::Datetime(at) => {
                let (style, at) =
                    (if matches!(value, Value::Date(_)) { "date" } else { "datetime" }, moment_text(at, 'T'));
                write!(out, r#" table:style-name="{style}" office:value-type="date" office:date-value="{at}"/>"#)
            }
            Value::Text(text) | Value::Name(text) => {
                let style = if matches!(value, Value::Name(_)) { r#" table:style-name="name""# } else { "" };
                write!(
                    out,
                    r#"{style} office:value-type="string"><text:p>{}</text:p></table:table-cell>"#,
                    paragraphs(text)
                )
            }
        }?;
        out.write_all(if column + 1 == self.width { b"</table:table-row>" } else { b"" })
    }

    fn save(&mut self, widths: &[Vec<usize>], has_header: bool, file: &mut StagedFile) -> io::Result<()> {
        let bytes = self.sheets.iter_mut().map(|(_, rows)| rows.stream_position()).sum::<io::Result<u64>>()?;
        let options = SimpleFileOptions::default().compression_level(Some(2)).large_file(bytes > 3 << 30);
        // The first part must have its size in front, which takes a file that can seek.
        let mut archive = ZipWriter::new(BufWriter::new(tempfile::tempfile_in(&self.directory)?));
        archive.start_file("mimetype", SimpleFileOptions::default().compression_method(CompressionMethod::Stored))?;
        archive.write_all(MIME_TYPE.as_bytes())?;
        archive.start_file("content.xml", options)?;
        self.write_content(widths, &mut archive)?;
        let mut parts = vec![("/", MIME_TYPE), ("content.xml", "text/xml")];
        if has_header {
            archive.start_file("settings.xml", options)?;
            archive.write_all(self.settings().as_bytes())?;
            parts.push(("settings.xml", "text/xml"));
        }
        archive.start_file("META-INF/manifest.xml", options)?;
        write!(
            archive,
            r#"<?xml version="1.0" encoding="UTF-8"?><manifest:manifest{} manifest:version="1.2">"#,
            namespace("manifest", "manifest")
        )?;
        for (path, kind) in parts {
            write!(archive, r#"<manifest:file-entry manifest:full-path="{path}" manifest:media-type="{kind}"/>"#)?;
        }
        archive.write_all(b"</manifest:manifest>")?;
        let mut packed = archive.finish()?;
        packed.rewind()?;
        io::copy(packed.get_mut(), file).map(drop)
    }
}

fn namespace(prefix: &str, name: &str) -> String {
    format!(r#" xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0""#)
}

fn root(name: &str) -> String {
    let plain = ["office", "style", "text", "table", "config"].map(|name| namespace(name, name)).concat();
    let others = namespace("number", "datastyle") + &namespace("fo", "xsl-fo-compatible");
    let version = r#" xmlns:ooo="http://openoffice.org/2004/office" office:version="1.2""#;
    format!(r#"<?xml version="1.0" encoding="UTF-8"?><office:{name}{plain}{others}{version}>"#)
}

fn cell_style(name: &str) -> String {
    format!(r#"<style:style style:name="{name}" style:family="table-cell" style:data-style-name="n{name}"/>"#)
}

/// A reader folds white space, unless it is spelled out.
fn paragraphs(text: &str) -> String {
    let (mut xml, mut previous) = (String::with_capacity(text.len()), ' ');
    for character in escape(text).chars() {
        match character {
            ' ' if previous.is_ascii_whitespace() => xml.push_str("<text:s/>"),
            '\t' => xml.push_str("<text:tab/>"),
            '\n' => xml.push_str("</text:p><text:p>"),
            '\r' => xml.push_str("&#13;"),
            other => xml.push(other),
        }
        previous = character;
    }
    xml
}
