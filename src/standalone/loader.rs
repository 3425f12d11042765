//! Writes into a hidden directory beside the destination, so the file gets its name only when it is whole and synced.

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use arrow_array::Array;
use arrow_array::cast::AsArray;
use arrow_array::types::Decimal128Type;
use tempfile::{TempDir, TempPath};

use crate::formats::StagedFile;
use crate::formats::writer::{BinaryEncoder, FileWriter, TextEncoder, Writer};
use crate::values::{Batch, Error, Field, Result, Type, decimal, parse};

const STAGED_NAME: &str = "rows";

/// Dropped before it is closed, it leaves nothing behind.
pub struct Loader {
    destination: PathBuf,
    overwrites: bool,
    fields: Vec<Field>,
    rows: usize,
    output: Option<Output>,
    staging: TempDir,
    process: u32,
}

enum Output {
    Text(Arc<dyn TextEncoder>, StagedFile),
    /// With the batches of the next group, and their size.
    Binary(Arc<dyn BinaryEncoder>, Box<dyn FileWriter>, Vec<Batch>, usize),
}

impl Drop for Loader {
    /// A forked child must neither flush into its parent's file nor remove it.
    fn drop(&mut self) {
        if self.check_process().is_err() {
            std::mem::forget(self.output.take());
            self.staging.disable_cleanup(true);
        }
    }
}

impl Loader {
    pub fn create(path: &Path, fields: Vec<Field>, writer: Writer, overwrites: bool) -> Result<Self> {
        // A link stays, and its target is replaced.
        let destination = path.canonicalize().unwrap_or_else(|_| path.into());
        let failed = |cause| Error::io("write", path, &cause);
        match destination.symlink_metadata() {
            Ok(state) if !state.is_file() => return Err(failed(io::Error::other("it is not a regular file"))),
            Ok(_) if !overwrites => return Err(failed(io::Error::other("it exists. Set the option \"overwrite\""))),
            _ => {}
        }
        let mut builder = tempfile::Builder::new();
        builder.prefix(".flow-loader-").permissions(Permissions::from_mode(0o700));
        let directory = builder.tempdir_in(destination.parent().unwrap_or(path)).map_err(failed)?;
        let mut file = StagedFile::new(directory.path().join(STAGED_NAME));
        let output = match writer {
            Writer::Text(encoder) => {
                // Unlike write_all(), this creates the file even for no bytes.
                file.write(b"").and_then(|_| file.write_all(encoder.header())).and(file.release()).map_err(failed)?;
                Output::Text(encoder, file)
            }
            Writer::Binary(encoder) => Output::Binary(encoder.clone(), encoder.create(file)?, vec![], 0),
        };
        Ok(Self {
            destination,
            overwrites,
            fields,
            rows: 0,
            output: Some(output),
            staging: directory,
            process: std::process::id(),
        })
    }

    pub fn write(&mut self, batch: &Batch) -> Result<()> {
        self.check(batch)?;
        match &mut self.output {
            Some(Output::Text(encoder, file)) if batch.rows > 0 => {
                let text = encoder.encode(batch).ok_or_else(|| Error::internal("the encoder declined a batch"))?;
                let written = file.write_all(&text.bytes).and(file.release());
                written.map_err(|cause| Error::io("write", &self.destination, &cause))?;
            }
            Some(Output::Binary(encoder, file, group, bytes)) if batch.rows > 0 => {
                if let Some(bad) = encoder.check(batch) {
                    return Err(bad.into_error(self.rows, &self.destination.to_string_lossy()));
                }
                group.push(batch.compact()?);
                *bytes += batch.bytes();
                if *bytes >= encoder.group_bytes() {
                    *bytes = 0;
                    file.append(encoder.encode(&std::mem::take(group))?)?;
                }
            }
            _ => {}
        }
        self.rows += batch.rows;
        Ok(())
    }

    pub fn close(mut self) -> Result<()> {
        self.check_process()?;
        if let Some(Output::Binary(encoder, mut file, group, _)) = self.output.take() {
            if !group.is_empty() {
                file.append(encoder.encode(&group)?)?;
            }
            file.finish()?;
        }
        publish(&self.staging.path().join(STAGED_NAME), &self.destination, self.overwrites)
            .map_err(|cause| Error::io("write", &self.destination, &cause))
    }

    fn check(&self, batch: &Batch) -> Result<()> {
        self.check_process()?;
        if batch.columns.len() != self.fields.len() {
            let (given, wanted) = (batch.columns.len(), self.fields.len());
            return Err(self.refusal(format!("The batch has {given} columns, and the schema has {wanted}.")));
        }
        let mut columns = batch.columns.iter().zip(&self.fields);
        match columns.find(|(array, field)| *array.data_type() != field.ty.storage() || !fits(array, &field.ty)) {
            Some((_, Field { name, ty, .. })) => {
                let (ty, row) = (ty.name(), self.rows);
                Err(self.refusal(format!("Column \"{name}\" is not all of type {ty} in the batch from row {row} on.")))
            }
            None => Ok(()),
        }
    }

    fn check_process(&self) -> Result<()> {
        match self.process == std::process::id() {
            true => Ok(()),
            false => Err(self.refusal("A loader cannot go on in a forked process. Make it after the fork.".into())),
        }
    }

    fn refusal(&self, message: String) -> Error {
        Error::Write { destination: self.destination.to_string_lossy().into(), message }
    }
}

/// What a type asks of its values beyond their storage.
fn fits(array: &dyn Array, ty: &Type) -> bool {
    let mut bytes = array.as_binary_view_opt().into_iter().flatten().flatten();
    match ty {
        Type::String => bytes.all(|text| simdutf8::basic::from_utf8(text).is_ok()),
        Type::Uuid => bytes.all(|uuid| uuid.len() == 16),
        Type::Json => bytes.all(parse::is_json),
        &Type::Decimal { precision, .. } => array
            .as_primitive::<Decimal128Type>()
            .iter()
            .flatten()
            .all(|units| decimal::within(units, precision).is_some()),
        Type::List { element } => array.as_list::<i32>().iter().flatten().all(|items| fits(&items, &element.ty)),
        Type::Map { value, .. } => array.as_map().iter().flatten().all(|entries| fits(entries.column(1), &value.ty)),
        Type::Structure { fields } => {
            array.as_struct().columns().iter().zip(fields).all(|(child, of)| fits(child, &of.ty))
        }
        _ => true,
    }
}

fn publish(staged: &Path, destination: &Path, overwrites: bool) -> io::Result<()> {
    let file = File::open(staged)?;
    if let Ok(old) = destination.metadata() {
        // Only root can give a file away. Another group must not get what was meant for the old one.
        let keeps_group =
            chown(staged, Some(old.uid()), Some(old.gid())).or_else(|_| chown(staged, None, Some(old.gid())));
        let mode = old.mode() & if keeps_group.is_ok() { 0o777 } else { 0o707 };
        fs::set_permissions(staged, Permissions::from_mode(mode))?;
    }
    file.sync_all()?;
    let staged = TempPath::try_from_path(staged)?;
    if overwrites { staged.persist(destination) } else { staged.persist_noclobber(destination) }?;
    File::open(destination.parent().unwrap_or(destination))?.sync_all()
}
