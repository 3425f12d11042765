//! How a file is laid out, for a person to read: its footer, and the headers of its pages.

use std::path::Path;

use parquet::basic::{ConvertedType, LogicalType, SortOrder};
use parquet::errors::ParquetError;
use parquet::file::metadata::{ColumnChunkMetaData, PageIndexPolicy, RowGroupMetaData};
use parquet::file::reader::{ChunkReader, Length};
use parquet::file::statistics::Statistics;
use parquet::schema::printer::print_schema;
use parquet::schema::types::ColumnDescriptor;
use serde_json::{Value, json};

use super::extractor::{damaged, local, read_footer};
use super::limits::Limits;
use super::page_header::PageHeader;
use super::source_file::SourceFile;
use crate::formats::file_version::PinnedFile;
use crate::values::Result;

/// Few headers are longer. Those hold statistics of long strings.
const HEADER_BYTES: u64 = 1 << 10;

/// The schema as text, and then tables, whose headings PHP has.
pub fn inspect(path: &Path, with_pages: bool) -> Result<Value> {
    let source = local(path, PinnedFile::open_current(path))?;
    let footer = read_footer(path, &source, PageIndexPolicy::Skip, &Limits::default())?;
    let (file, groups) = (footer.metadata().file_metadata(), footer.metadata().row_groups());
    let (mut ddl, mut chunks, mut statistics, mut pages) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    print_schema(&mut ddl, file.schema());

    for (group, chunk) in
        groups.iter().enumerate().flat_map(|(at, group)| group.columns().iter().map(move |chunk| (at, chunk)))
    {
        let (column, codec) = (chunk.column_path().string(), chunk.compression_codec());
        let encodings = chunk.encodings().map(|encoding| encoding.to_string()).collect::<Vec<_>>().join(", ");
        let (values, stored, unpacked) = (chunk.num_values(), chunk.compressed_size(), chunk.uncompressed_size());
        chunks.push(json!([group, column, format!("{codec:?}"), encodings, values, start_of(chunk), stored, unpacked]));

        if let Some(found) = chunk.statistics() {
            let [min, max] =
                [found.min_bytes_opt(), found.max_bytes_opt()].map(|bytes| bound(found, chunk.column_descr(), bytes?));
            statistics.push(json!([group, column, min, max, found.null_count_opt(), found.distinct_count_opt()]));
        }

        let mut offset = start_of(chunk) as u64;
        while with_pages && offset < start_of(chunk).saturating_add(stored) as u64 {
            let header = header_at(&source, offset).map_err(|cause| damaged(path, cause))?;
            let page = header.page.as_ref();
            let (kind, encoding) = page.map(|page| (page.page_type().to_string(), page.encoding().to_string())).unzip();
            let values = page.map(|page| page.num_values());
            pages.push(json!([group, column, kind, encoding, values, offset, header.stored, header.unpacked]));
            offset += (header.length + header.stored) as u64;
        }
    }

    Ok(json!([String::from_utf8_lossy(&ddl), {
        "file": [[file.version(), file.created_by(), file.num_rows(), groups.len(), source.len()]],
        "columns": file.schema_descr().columns().iter().map(|column| column_row(column)).collect::<Vec<_>>(),
        "row-groups": groups.iter().enumerate().map(group_row).collect::<Vec<_>>(),
        "column-chunks": chunks,
        "statistics": statistics,
        "page-headers": pages,
    }]))
}

fn column_row(column: &ColumnDescriptor) -> Value {
    let logical = match (column.logical_type_ref(), column.converted_type()) {
        (Some(logical), _) => Some(format!("{logical:?}")),
        (None, ConvertedType::NONE) => None,
        (None, converted) => Some(converted.to_string()),
    };
    let repetition = column.self_type().get_basic_info().repetition().to_string();
    let (path, physical) = (column.path().string(), column.physical_type().to_string());
    json!([path, physical, logical, repetition, column.max_rep_level(), column.max_def_level()])
}

fn group_row((number, group): (usize, &RowGroupMetaData)) -> Value {
    let stored = group.columns().iter().fold(0i64, |bytes, chunk| bytes.saturating_add(chunk.compressed_size()));
    json!([number, group.num_rows(), stored, group.total_byte_size()])
}

/// Some writers give 0 for a dictionary that is not there.
fn start_of(chunk: &ColumnChunkMetaData) -> i64 {
    chunk.dictionary_page_offset().filter(|&offset| offset > 0).unwrap_or(chunk.data_page_offset())
}

fn header_at(source: &SourceFile, offset: u64) -> Result<PageHeader, ParquetError> {
    let (mut length, left) = (HEADER_BYTES, source.len().saturating_sub(offset).min(HEADER_BYTES << 14));
    loop {
        match PageHeader::parse(&source.get_bytes(offset, length.min(left) as usize)?) {
            Some(header) => return Ok(header),
            None if length < left => length *= 16,
            None => return Err(ParquetError::General(format!("the page header at byte {offset} is damaged"))),
        }
    }
}

/// As it is stored, so a date is its days and a decimal is unscaled. Bytes that are not text are in hexadecimal.
fn bound(statistics: &Statistics, column: &ColumnDescriptor, bytes: &[u8]) -> Option<String> {
    let is_unsigned = column.sort_order() == SortOrder::UNSIGNED;
    let is_text = matches!(column.converted_type(), ConvertedType::UTF8 | ConvertedType::JSON | ConvertedType::ENUM)
        || column.logical_type_ref() == Some(&LogicalType::String);
    Some(match statistics {
        Statistics::Boolean(_) => (*bytes.first()? != 0).to_string(),
        Statistics::Int32(_) if is_unsigned => u32::from_le_bytes(bytes.try_into().ok()?).to_string(),
        Statistics::Int64(_) if is_unsigned => u64::from_le_bytes(bytes.try_into().ok()?).to_string(),
        Statistics::Int32(_) => i32::from_le_bytes(bytes.try_into().ok()?).to_string(),
        Statistics::Int64(_) => i64::from_le_bytes(bytes.try_into().ok()?).to_string(),
        Statistics::Float(_) => format!("{:?}", f32::from_le_bytes(bytes.try_into().ok()?)),
        Statistics::Double(_) => format!("{:?}", f64::from_le_bytes(bytes.try_into().ok()?)),
        _ if is_text => String::from_utf8_lossy(bytes).into(),
        _ => bytes.iter().fold("0x".into(), |text: String, byte| text + &format!("{byte:02x}")),
    })
}
