//! Checks the sizes that a file declares before the crate acts on them. The crate allocates the sizes and recurses to
//! the depths that it reads, and neither a failed allocation nor a full stack can be caught.

use serde::Deserialize;

use super::thrift::{I32, LIST, THRIFT_DEPTH, Thrift};

#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Limits {
    pub page_bytes: usize,
    pub footer_bytes: usize,
    pub columns: usize,
    /// Levels of lists, maps and structures.
    pub depth: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { page_bytes: 1 << 30, footer_bytes: 256 << 20, columns: 32_768, depth: 64 }
    }
}

/// What is beyond a limit, and the method that raises it.
pub type Excess = String;

pub fn excess(what: &str, declared: usize, limit: usize, method: &str) -> Result<(), Excess> {
    match declared > limit {
        true => Err(format!(
            "{what} is {declared}, and the limit is {limit}; if the file is sound, raise it with {method}()"
        )),
        false => Ok(()),
    }
}

pub fn check_footer(footer: &[u8], limits: &Limits) -> Result<(), Excess> {
    let (mut columns, mut depth) = (0, 0);
    let walked = Thrift(footer).fields(|thrift, id, kind| {
        if (id, kind) != (2, LIST) {
            return thrift.skip(kind, THRIFT_DEPTH);
        }
        // The schema is a tree in pre-order. This holds how many children each open group still expects.
        let mut open: Vec<usize> = vec![];
        for _ in 0..thrift.list()?.0 {
            let mut children = 0;
            thrift.fields(|thrift, id, kind| match (id, kind) {
                (5, I32) => thrift.size().map(|count| children = count),
                _ => thrift.skip(kind, THRIFT_DEPTH),
            })?;
            open.last_mut().into_iter().for_each(|expected| *expected -= 1);
            open.push(children);
            (columns, depth) = (columns + usize::from(children == 0), open.len().max(depth));
            while open.pop_if(|expected| *expected == 0).is_some() {}
        }
        open.is_empty().then_some(())
    });
    // The root and the leaf are no levels, and a list or a map takes two groups.
    excess("the depth of its schema", depth.saturating_sub(1) / 2, limits.depth, "withMaxDepth")?;
    excess("the number of its columns", columns, limits.columns, "withMaxColumns")?;
    walked.ok_or_else(|| "its footer is malformed".into())
}

/// How many integers a delta-encoded run declares, and the bytes after it if it is whole.
pub fn delta_run(bytes: &[u8]) -> Option<(usize, Option<&[u8]>)> {
    let mut input = Thrift(bytes);
    let (block, parts, count, _first) = (input.unsigned()?, input.unsigned()?, input.unsigned()?, input.unsigned()?);
    let mut skip_blocks = || {
        let (part, mut remaining) = (block.checked_div(parts).filter(|&part| part > 0)?, count.saturating_sub(1));
        while remaining > 0 {
            let _least = input.unsigned()?;
            for &width in input.0.split_off(..parts)?.iter().take(remaining.div_ceil(part)) {
                input.0.split_off(..part.checked_mul(width.into())? / 8)?;
                remaining = remaining.saturating_sub(part);
            }
        }
        Some(input.0)
    };
    Some((count, skip_blocks()))
}

/// How many levels of `width` bits some runs hold.
pub fn level_count(bytes: &[u8], width: usize) -> usize {
    let (mut input, mut levels) = (Thrift(bytes), 0);
    while let Some(header @ 2..=0xffff_ffff) = input.unsigned() {
        let is_packed = header % 2 == 1;
        let length = if is_packed { (header / 2 * width).min(input.0.len()) } else { width.div_ceil(8) };
        if input.0.split_off(..length).is_none() {
            break;
        }
        levels += if is_packed { length * 8 / width } else { header / 2 };
    }
    levels
}
