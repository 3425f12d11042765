//! The coordinating thread goes from message to message and keeps the dictionaries. Workers read and decode the batches.

use std::collections::HashMap;
use std::fmt::Display;
use std::io;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use arrow_array::{ArrayRef, new_null_array};
use arrow_ipc::reader::{read_dictionary, read_record_batch};
use arrow_schema::{DataType, Field as ArrowField, FieldRef, SchemaRef};
use foldhash::HashSet;
use serde::Deserialize;
use serde_json::Value;

use super::message::{Flaw, Message, Needed, child_fields};
use super::source_file::SourceFile;
use crate::formats::Origin;
use crate::formats::columnar::layouts::{usual, usual_field, within_limit};
use crate::formats::columnar::{Description, decode, field_of, widens};
use crate::formats::file_version::{FileVersion, PinnedFile};
use crate::formats::reader::{BinaryReader, OpenFile, Slice, Wanted};
use crate::hashing::KeyTest;
use crate::values::{Batch, ByteString, Error, Field, Result, catch_panic, from_value};

/// Shorter batches are read together, up to a morsel's rows but no more than this many.
const MOST_BATCHES: usize = 256;

#[derive(Debug, Deserialize)]
pub struct ReadOptions {
    fields: Vec<Field>,
    offset: usize,
    limit: Option<usize>,
    /// The only columns that a file may have, or `None` if the user has said which to take.
    known_names: Option<HashSet<String>>,
    /// Whether the types are those of some files, rather than declared.
    is_inferred: bool,
    max_batch_bytes: usize,
}

#[derive(Debug, Deserialize)]
pub struct ArrowFile {
    path: ByteString,
    version: FileVersion,
    columns: Vec<Origin<()>>,
}

/// What the slices of one file share.
struct Decoder {
    options: Arc<ReadOptions>,
    file: ArrowFile,
    pinned: Arc<PinnedFile>,
    schema: SchemaRef,
    /// For each field that is in the files, its place among this one's columns and its usual layout, unless it is not there.
    stored: Vec<Option<(usize, ArrowField)>>,
}

type Dictionaries = Arc<HashMap<i64, ArrayRef>>;

struct Scan {
    source: SourceFile,
    decoder: Arc<Decoder>,
    dictionaries: Dictionaries,
    dictionary_bytes: HashMap<i64, usize>,
}

/// Some rows of one batch.
struct Part {
    message: Message,
    needed: Needed,
    rows: Range<usize>,
    dictionaries: Dictionaries,
}

/// Left to PHP, which casts the file's columns or says why they do not fit the schema. It has this many rows.
struct Declined(Option<usize>);

pub fn describe(path: &Path) -> Result<Description> {
    let mut source = open(path, PinnedFile::open_current(path))?;
    let mut description = Description { rows: count_rows(path, &mut source)?, ..Description::default() };
    for field in source.schema.fields() {
        description.add(field.name(), usual_field(field).and_then(|usual| field_of(&usual)));
    }
    Ok(description)
}

fn open(path: &Path, file: io::Result<PinnedFile>) -> Result<SourceFile> {
    let file = Arc::new(file.map_err(|cause| Error::io("open", path, &cause))?);
    guard(path, &file, || SourceFile::new(file.clone()))
}

fn count_rows(path: &Path, source: &mut SourceFile) -> Result<usize> {
    guard(path, &source.file.clone(), || {
        let mut rows = 0;
        while let Some(message) = source.next_message()? {
            let length = message.header()?.header_as_record_batch().map_or(0, |batch| batch.length());
            rows += u32::try_from(length).map_err(|_| "a batch has an impossible count of rows")? as usize;
        }
        Ok::<_, Flaw>(rows)
    })
}

/// The crate panics on some damaged files, so that is the file's fault too, unless it has been written to meanwhile.
fn guard<T, E: Display>(path: &Path, file: &PinnedFile, read: impl FnOnce() -> Result<T, E>) -> Result<T> {
    let outcome =
        catch_panic(read).map_err(|panic| panic.to_string()).and_then(|read| read.map_err(|flaw| flaw.to_string()));
    file.verify().map_err(|cause| Error::io("read", path, &cause))?;
    outcome.map_err(|flaw| Error::damaged(path, "Arrow IPC", flaw))
}

impl BinaryReader for ReadOptions {
    fn wanted(&self) -> Wanted {
        Wanted { skip: self.offset, take: self.limit.unwrap_or(usize::MAX) }
    }

    fn open(self: Arc<Self>, file: Value, _: Vec<KeyTest>) -> Result<Box<dyn OpenFile>> {
        let file: ArrowFile = from_value(file)?;
        let path = file.path.as_path();
        let mut source = open(path, PinnedFile::open(path, file.version.clone()))?;
        let Some(stored) = self.locate(&file, &source.schema) else {
            return Ok(Box::new(Declined(Some(count_rows(path, &mut source)?))));
        };
        let decoder = Arc::new(Decoder {
            options: self,
            file,
            pinned: source.file.clone(),
            schema: source.schema.clone(),
            stored,
        });
        Ok(Box::new(Scan { source, decoder, dictionaries: Arc::default(), dictionary_bytes: HashMap::new() }))
    }
}

impl ReadOptions {
    fn body<'a>(&'a self, file: &'a ArrowFile) -> impl Iterator<Item = &'a Field> {
        file.columns
            .iter()
            .zip(&self.fields)
            .filter(|(origin, _)| matches!(origin, Origin::Body(())))
            .map(|(_, field)| field)
    }

    fn locate(&self, file: &ArrowFile, schema: &SchemaRef) -> Option<Vec<Option<(usize, ArrowField)>>> {
        let stored = schema.fields();
        let by_name: HashMap<_, _> =
            stored.iter().enumerate().rev().map(|(place, field)| (field.name(), place)).collect();
        let is_known =
            |known: &HashSet<String>| by_name.len() == stored.len() && by_name.keys().all(|&name| known.contains(name));
        self.known_names.as_ref().is_none_or(is_known).then_some(())?;
        let locate = |field: &Field| {
            let Some(&place) = by_name.get(&field.name) else { return field.nullable.then_some(None) };
            let usual = usual_field(&stored[place]).ok()?;
            widens(&field_of(&usual).ok()?, field, self.is_inferred).then_some(Some((place, usual)))
        };
        self.body(file).map(locate).collect()
    }
}

impl OpenFile for Declined {
    fn next_slices(&mut self, wanted: &mut Wanted, _: usize, _: usize) -> Result<Vec<Slice>> {
        Ok(Vec::from_iter(self.0.take().map(|rows| wanted.decline(rows))))
    }
}

impl OpenFile for Scan {
    fn next_slices(&mut self, wanted: &mut Wanted, morsel_rows: usize, most_bytes: usize) -> Result<Vec<Slice>> {
        let decoder = self.decoder.clone();
        let parts =
            guard(decoder.file.path.as_path(), &decoder.pinned, || self.next_parts(wanted, morsel_rows, most_bytes))?;
        let bytes = parts.iter().map(|part| 2 * part.needed.bytes).sum();
        let stored_bytes = parts.iter().map(|part| (part.message.body.end - part.message.body.start) as usize).sum();
        if parts.is_empty() {
            return Ok(vec![]);
        }
        let read = Box::new(move |consume: &mut dyn FnMut(Batch, usize)| {
            let batch = Batch::concat(&parts.iter().map(|part| decoder.read(part)).collect::<Result<Vec<_>>>()?)?;
            for from in (0..batch.rows).step_by(morsel_rows) {
                let rows = morsel_rows.min(batch.rows - from);
                consume(batch.slice(from, rows), rows);
            }
            Ok(())
        });
        Ok(vec![Slice::Native { bytes, stored_bytes, read }])
    }
}

impl Scan {
    fn next_parts(&mut self, wanted: &mut Wanted, morsel_rows: usize, most_bytes: usize) -> Result<Vec<Part>, Flaw> {
        let (mut parts, mut rows, mut bytes) = (Vec::new(), 0, 0);
        while wanted.take > 0 && rows < morsel_rows && bytes < most_bytes && parts.len() < MOST_BATCHES {
            let Some(message) = self.source.next_message()? else { break };
            let Some(batch) = message.header()?.header_as_record_batch() else {
                self.add_dictionary(&message)?;
                continue;
            };
            let Decoder { schema, options, pinned, .. } = &*self.decoder;
            let mut columns: Vec<_> = schema.fields().iter().map(|field| (field.data_type(), false)).collect();
            self.decoder.places().for_each(|place| columns[place].1 = true);
            let needed = message.needed(pinned, batch, columns.into_iter(), options.max_batch_bytes)?;
            let part = Part {
                rows: wanted.of_next(batch.length() as usize),
                message,
                needed,
                dictionaries: self.dictionaries.clone(),
            };
            if !part.rows.is_empty() {
                (rows, bytes) = (rows + part.rows.len(), bytes + part.needed.bytes);
                parts.push(part);
            }
        }
        Ok(parts)
    }

    fn add_dictionary(&mut self, message: &Message) -> Result<(), Flaw> {
        let (Decoder { schema, options, pinned, .. }, header) = (&*self.decoder, message.header()?);
        let dictionary = header.header_as_dictionary_batch().ok_or("a message is neither a batch nor a dictionary")?;
        let (id, limit) = (dictionary.id(), options.max_batch_bytes);
        let wanted = self.decoder.places().find_map(|place| dictionary_type(&schema.fields()[place], id));
        let Some(values) = wanted else { return Ok(()) };
        // The crate goes by the first field that names the dictionary.
        if schema.fields().iter().find_map(|field| dictionary_type(field, id)) != Some(values) {
            return Err("columns of different types share a dictionary".into());
        }
        let needed = message.needed(
            pinned,
            dictionary.data().ok_or("a dictionary has no values")?,
            [(values, true)].into_iter(),
            limit,
        )?;
        let held = self.dictionary_bytes.entry(id).or_default();
        *held = needed.bytes + if dictionary.isDelta() { *held } else { 0 };
        within_limit(self.dictionary_bytes.values().sum(), limit)?;
        let body = message.load(pinned, &needed)?;
        read_dictionary(&body, dictionary, schema, Arc::make_mut(&mut self.dictionaries), &header.version())
            .map_err(|cause| cause.to_string())
    }
}

/// That of the values of a dictionary, if the field or one inside it uses that.
fn dictionary_type(field: &FieldRef, id: i64) -> Option<&DataType> {
    #[expect(deprecated, reason = "the crate's reader goes by it too")]
    let own = field.dict_id();
    let ty = match field.data_type() {
        DataType::Dictionary(_, values) if own == Some(id) => return Some(values),
        DataType::Dictionary(_, values) => values,
        other => other,
    };
    child_fields(ty).into_iter().find_map(|child| dictionary_type(child, id))
}

impl Decoder {
    /// Those of the wanted columns in the file.
    fn places(&self) -> impl Iterator<Item = usize> {
        self.stored.iter().flatten().map(|&(place, _)| place)
    }

    fn read(&self, part: &Part) -> Result<Batch> {
        let (path, options) = (self.file.path.as_path(), &self.options);
        let mut arrays = guard(path, &self.pinned, || self.arrays(part))?.into_iter();
        let column = |(field, stored): (&Field, &Option<(usize, ArrowField)>)| match stored
            .as_ref()
            .and_then(|(_, stored)| Some((arrays.next()?, stored)))
        {
            Some((array, stored)) => decode(&array, stored, field, |array, _| Ok(array.clone()))
                .map_err(|misfit| misfit.into_error(&field.name, path, options.is_inferred)),
            None => Ok(new_null_array(&field.ty.storage(), part.rows.len())),
        };
        let columns = options.body(&self.file).zip(&self.stored).map(column).collect::<Result<_>>()?;
        Origin::complete(&self.file.columns, &options.fields, columns, part.rows.len())
    }

    fn arrays(&self, Part { message, needed, rows, dictionaries }: &Part) -> Result<Vec<ArrayRef>, Flaw> {
        let (header, limit, places) = (message.header()?, self.options.max_batch_bytes, Vec::from_iter(self.places()));
        let (batch, body) =
            (header.header_as_record_batch().ok_or("it has no batch")?, message.load(&self.pinned, needed)?);
        let arrays =
            read_record_batch(&body, batch, self.schema.clone(), dictionaries, Some(&places), &header.version())
                .and_then(|batch| {
                    let stored = batch.columns().iter().zip(self.stored.iter().flatten());
                    stored
                        .map(|(array, (_, field))| usual(&array.slice(rows.start, rows.len()), field, limit))
                        .collect()
                });
        arrays.map_err(|cause| cause.to_string())
    }
}
