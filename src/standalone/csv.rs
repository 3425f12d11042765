use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{ArrayRef, BinaryViewArray};
use serde_json::json;

use super::extractor::{Extractor, choose, format_options, in_plan, unreadable, version_of};
use super::loader::Loader;
use crate::formats::blocks::{Blocks, Decoded, LONGEST_RECORD, Location};
use crate::formats::csv::{Dialect, Record, records};
use crate::formats::file_version::{FileVersion, PinnedFile};
use crate::formats::reader::Reader;
use crate::formats::writer::Writer;
use crate::values::{Batch, ByteString, Error, Field, Result, Type};

const BLOCK_BYTES: usize = 512 << 10;
const LONGEST_HEADER: u64 = 1 << 20;
const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

pub struct Settings {
    /// A comma, unless the file's first line has only another of the usual ones.
    pub separator: Option<u8>,
    pub enclosure: u8,
    pub has_header: bool,
    pub verbatim: bool,
}

impl Settings {
    pub fn dialect(&self) -> Dialect {
        Dialect { separator: self.separator.unwrap_or(b','), enclosure: self.enclosure }
    }
}

/// Columns that are not among the `types` are strings.
pub fn extractor(path: &Path, settings: Settings, columns: Option<&[String]>, types: &[Field]) -> Result<Extractor> {
    let version = version_of(path)?;
    let file = PinnedFile::open(path, version.clone()).map_err(|cause| Error::io("open", path, &cause))?;
    let mut table = Table { path: path.into(), version, file, settings, width: 0, is_padded: false, header_line: None };
    let (names, body) = table.read_header()?;
    let names: Vec<_> = names.iter().map(String::as_str).collect();
    choose(path, &names, Some(&types.iter().map(|field| field.name.clone()).collect::<Vec<_>>()))?;
    let field = |place: usize| {
        let declared = types.iter().find(|field| field.name == names[place]).cloned();
        (place, declared.unwrap_or_else(|| Field::nullable(names[place].into(), Type::String)))
    };
    let columns: Vec<_> = choose(path, &names, columns)?.into_iter().map(field).collect();
    let fields = columns.iter().map(|(_, field)| field.clone()).collect();

    let mut rows_before = 0;
    let batches = table.decode(body, &columns)?.map(move |decoded| match decoded? {
        Decoded::Rows(batch) => {
            table.check_text(&batch, &columns, rows_before)?;
            rows_before += batch.rows;
            Ok(batch)
        }
        Decoded::Declined(range) | Decoded::DeclinedAfter(range, _) => Err(table.fault(range, &columns)?),
        _ => Err(Error::internal("a block was neither read nor declined")),
    });
    Ok(Extractor { fields, batches: Box::new(batches) })
}

struct Table {
    path: PathBuf,
    version: FileVersion,
    file: PinnedFile,
    settings: Settings,
    width: usize,
    /// Whether a space follows each separator, and so is no part of a cell.
    is_padded: bool,
    header_line: Option<ByteString>,
}

impl Table {
    /// The names of the columns, and where the rows are.
    fn read_header(&mut self) -> Result<(Vec<String>, Range<u64>)> {
        let (size, dialect) = (self.file.size(), self.settings.dialect());
        let bytes = self.read(0..size.min(LONGEST_HEADER))?;
        let text = bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&bytes);
        let Some(Record { range, cells }) = records(text, dialect).next() else {
            return match text.trim_ascii().is_empty() && size <= LONGEST_HEADER {
                true => Ok((vec![], 0..0)),
                false => Err(unreadable(&self.path, "its first line has an open quote, or is longer than 1 MiB")),
            };
        };
        let line = &text[range.start..range.end - 1];
        let names = cells.into_iter().map(|cell| String::from_utf8(cell).ok().filter(|name| !name.contains('\0')));
        let Some(mut names) = names.collect::<Option<Vec<_>>>() else {
            let why = "it is not text in UTF-8. from_csv() reads archives and other encodings";
            return Err(unreadable(&self.path, why));
        };
        if let (None, [_], Some(rival)) =
            (self.settings.separator, &names[..], memchr::memchr3(b';', b'\t', b'|', line))
        {
            let why =
                format!("its first line has \"{}\" and no comma. Give the \"separator\"", line[rival].escape_ascii());
            return Err(unreadable(&self.path, why));
        }

        let padding = line.windows(2).filter(|pair| *pair == [dialect.separator, b' ']).count();
        self.is_padded = padding > 0 && padding + 1 >= names.len() && dialect.separator != b' ';
        // Separators at the end of a header make no columns. A cell that is filled below them is an error.
        while self.settings.has_header && names.len() > 1 && names.pop_if(|name| name.is_empty()).is_some() {}
        self.width = names.len();
        self.header_line = self.settings.has_header.then(|| ByteString(line.into()));
        if !self.settings.has_header {
            names = (0..self.width).map(|place| format!("e{place:02}")).collect();
        }
        let start = bytes.len() - text.len() + if self.settings.has_header { range.end } else { range.start };
        Ok((names, size.min(start as u64)..size))
    }

    /// The end of the file gets a line break, so that its last record is whole.
    fn read(&self, range: Range<u64>) -> Result<Vec<u8>> {
        let bytes = self.file.read_at(range.start, (range.end - range.start) as usize);
        let mut bytes = bytes.map_err(|cause| self.failure(&cause))?;
        bytes.extend((range.end == self.file.size()).then_some(b'\n'));
        Ok(bytes)
    }

    fn failure(&self, cause: &io::Error) -> Error {
        Error::io("read", &self.path, cause)
    }

    fn decode(
        &self,
        body: Range<u64>,
        columns: &[(usize, Field)],
    ) -> Result<impl Iterator<Item = Result<Decoded>> + use<>> {
        let (origins, fields): (Vec<_>, Vec<_>) =
            columns.iter().map(|(at, field)| (json!({"body": at}), field)).unzip();
        let rules = json!({"empty_to_null": true, "null_values": [], "verbatim": self.settings.verbatim});
        let options = format_options("csv", json!({"fields": fields, "rules": rules, "readings": []}))?;
        let Reader::Text(open) = options.into_reader()? else { return Err(Error::internal("CSV is not read as text")) };
        let table = json!({
            "dialect": self.settings.dialect(),
            "width": self.width,
            "header_line": self.header_line,
            "is_padded": self.is_padded,
            "blank_is_null": false,
            "quoted_empty": "text_unless_alone",
        });
        let decode = open(json!({"table": table, "columns": origins}))?;
        let location = Location { path: Some(in_plan(&self.path)), version: Some(self.version.clone()), body };
        let mut blocks =
            Blocks::open(location).ok_or_else(|| unreadable(&self.path, "it changed while it was read"))?;
        Ok(std::iter::from_fn(move || (!blocks.is_done()).then(|| decode(blocks.next_on_disk(BLOCK_BYTES)))))
    }

    fn check_text(&self, batch: &Batch, columns: &[(usize, Field)], rows_before: usize) -> Result<()> {
        for (array, (_, field)) in batch.columns.iter().zip(columns).filter(|(_, (_, field))| field.ty == Type::String)
        {
            let is_other = |cell: Option<&[u8]>| cell.is_some_and(|cell| simdutf8::basic::from_utf8(cell).is_err());
            if let Some(row) = array.as_binary_view().iter().position(is_other) {
                let (name, row) = (&field.name, rows_before + row);
                let why = format!("\"{name}\" in row {row} is not UTF-8. Declare it binary, or use from_csv()");
                return Err(unreadable(&self.path, why));
            }
        }
        Ok(())
    }

    /// Narrows a declined range down to its first bad record, and that to a cell.
    fn fault(&self, range: Range<u64>, columns: &[(usize, Field)]) -> Result<Error> {
        let bytes = self.read(range.start..range.end.min(range.start + (LONGEST_RECORD + BLOCK_BYTES) as u64))?;
        let records: Vec<_> = records(&bytes, self.settings.dialect()).collect();
        let at = |offset: usize| self.file.size().min(range.start + offset as u64);
        let reads = |from: usize, to: usize, columns: &[(usize, Field)]| {
            let blocks = self.decode(at(from)..at(to), columns);
            blocks.is_ok_and(|mut blocks| blocks.all(|block| matches!(block, Ok(Decoded::Rows(_)))))
        };
        let (start, why) = match records.get(records.partition_point(|record| reads(0, record.range.end, columns))) {
            None => {
                let end = records.last().map_or(0, |record| record.range.end);
                let start = bytes.len() - bytes[end..].trim_ascii_start().len();
                (start, "opens a quote that is not closed, or starts a record of more than 8 MiB".into())
            }
            Some(Record { range, cells }) => {
                let misfit = columns.chunks(1).find(|one| !reads(range.start, range.end, one));
                let why = match misfit.filter(|_| reads(range.start, range.end, &[])) {
                    Some([(place, Field { name, ty, .. })]) => {
                        let cell = cells.get(*place).map(|cell| String::from_utf8_lossy(cell)).unwrap_or_default();
                        format!("has \"{cell:.60}\" in \"{name}\", which is not a plain {}", ty.name())
                    }
                    _ if cells.len() == self.width => "has text after a closing quote".into(),
                    _ => format!("has {} cells, and the first line has {}", cells.len(), self.width),
                };
                (range.start, why)
            }
        };
        let line = self.line_at(at(start))?;
        Ok(unreadable(&self.path, format!("line {line} {why}. from_csv() reads more spellings, and can skip records")))
    }

    fn line_at(&self, offset: u64) -> Result<usize> {
        let (mut line, mut previous) = (1, 0);
        for start in (0..offset).step_by(BLOCK_BYTES) {
            let bytes = self.file.read_at(start, BLOCK_BYTES.min((offset - start) as usize));
            for byte in bytes.map_err(|cause| self.failure(&cause))? {
                line += usize::from(byte == b'\r' || byte == b'\n' && previous != b'\r');
                previous = byte;
            }
        }
        Ok(line)
    }
}

pub fn loader(path: &Path, fields: Vec<Field>, settings: &Settings, overwrites: bool) -> Result<Loader> {
    let writer = |types: Vec<&Type>, header: &[u8]| {
        let format = |letters: &str| json!([ByteString(letters.into()), {"first": 0, "changes": []}]);
        let column = |ty: &Type| match ty {
            Type::Datetime => {
                json!({"type": ty, "format": format(r"Y-m-d\TH:i:sP"), "precise_format": format(r"Y-m-d\TH:i:s.uP")})
            }
            _ => json!({"type": ty, "format": format("Y-m-d")}),
        };
        let names = header.split_last().map(|(_, names)| [names, &[settings.dialect().separator]].concat());
        let options = json!({
            "dialect": settings.dialect(),
            "line_ending": ByteString(b"\n".into()),
            "header": ByteString(header.into()),
            "names": ByteString(names.unwrap_or_default()),
            "quotes_any_separator": types.len() == 1,
            "verbatim": settings.verbatim,
            "columns": types.into_iter().map(column).collect::<Vec<_>>(),
        });
        format_options("csv", options)?.into_writer()
    };
    // The header is a row of strings.
    let name = |field: &Field| -> ArrayRef { Arc::new(BinaryViewArray::from_iter_values([&field.name])) };
    let names = Batch { columns: fields.iter().map(name).collect(), rows: 1 };
    let header = match writer(vec![&Type::String; fields.len()], b"")? {
        Writer::Text(encoder) if settings.has_header => encoder.encode(&names).map(|text| text.bytes),
        _ => None,
    };
    let writer = writer(fields.iter().map(|field| &field.ty).collect(), &header.unwrap_or_default())?;
    Loader::create(path, fields, writer, overwrites)
}
