use ext_php_rs::binary_slice::BinarySlice;
use ext_php_rs::prelude::*;
use ext_php_rs::types::ZendHashTable;

use super::arguments::{self, Options, refusal};
use super::handle::{Handle, csv_settings};
use super::rows::Rows;
use crate::standalone::{Loader, csv, parquet};
use crate::values::Field;

#[php_class]
#[php(name = "Flow\\Native\\CsvLoader")]
pub struct CsvLoader(pub Handle<Loader>);

#[php_impl]
impl CsvLoader {
    pub fn __construct(
        path: BinarySlice<u8>,
        schema: &ZendHashTable,
        options: Option<&ZendHashTable>,
    ) -> PhpResult<Self> {
        let options = Options::new(options, &["separator", "enclosure", "header", "verbatim", "overwrite"])?;
        let (fields, overwrites) = (fields(&path, schema)?, options.flag("overwrite", false)?);
        let settings = csv_settings(&options, &fields)?;
        Handle::open(&path, |path| csv::loader(&path, fields, &settings, overwrites)).map(Self)
    }

    pub fn planned(options: &str) -> PhpResult<CsvLoader> {
        Handle::planned(options).map(Self)
    }

    pub fn write(&mut self, rows: &Rows) -> PhpResult<()> {
        self.0.write(rows)
    }

    pub fn close(&mut self) -> PhpResult<()> {
        self.0.close()
    }
}

#[php_class]
#[php(name = "Flow\\Native\\ParquetLoader")]
pub struct ParquetLoader(pub Handle<Loader>);

#[php_impl]
impl ParquetLoader {
    pub fn __construct(
        path: BinarySlice<u8>,
        schema: &ZendHashTable,
        options: Option<&ZendHashTable>,
    ) -> PhpResult<Self> {
        let options = Options::new(options, &["compression", "overwrite"])?;
        let (fields, overwrites) = (fields(&path, schema)?, options.flag("overwrite", false)?);
        let codecs = "snappy, zstd, gzip, lz4, brotli or uncompressed";
        let codec = options.get("compression", codecs, |name| parquet::codec_named(name.str()?))?;
        Handle::open(&path, |path| parquet::loader(&path, fields, codec, overwrites)).map(Self)
    }

    pub fn planned(options: &str) -> PhpResult<ParquetLoader> {
        Handle::planned(options).map(Self)
    }

    pub fn write(&mut self, rows: &Rows) -> PhpResult<()> {
        self.0.write(rows)
    }

    pub fn close(&mut self) -> PhpResult<()> {
        self.0.close()
    }
}

fn fields(path: &[u8], schema: &ZendHashTable) -> PhpResult<Vec<Field>> {
    let name = path.to_ascii_lowercase();
    if name.ends_with(b".gz") || name.ends_with(b".zst") {
        return Err(refusal("This class writes no archives. Choose another name, or use the library.".into()));
    }
    match schema.is_empty() {
        true => Err(refusal("The schema needs at least one column.".into())),
        false => arguments::schema(schema),
    }
}
