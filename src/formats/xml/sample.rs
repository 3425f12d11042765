//! What inference needs to know of some rows. PHP's `Place` is the reference, and chooses the types.

use bumpalo::Bump;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::formats::markup::text::Document;
use crate::formats::markup::tree::Tree;
use crate::formats::parsing::Witnesses;
use crate::values::ByteString;

/// Names are looked up one by one.
const MOST_FIELDS: usize = 1024;

#[derive(Deserialize)]
pub struct SampleRequest {
    path: Vec<String>,
    /// Sampling goes on until it has both this many rows and this many bytes.
    rows: usize,
    bytes: usize,
    /// From this depth on, children are part of the text.
    deepest: usize,
    null_values: Vec<ByteString>,
}

/// The nodes of one name, in all the nodes of the place above.
#[derive(Default)]
struct Place {
    name: String,
    is_attribute: bool,
    repeats: bool,
    is_mixed: bool,
    has_text: bool,
    last_parent: Option<u32>,
    cells: Witnesses,
    fields: Vec<Place>,
}

/// For text that starts where a row can: how many rows were taken, their bytes, where the last ends, and their place.
pub fn sample(request: &SampleRequest, bytes: &[u8]) -> Option<Value> {
    let (mut tree, scratch) = (Tree::default(), Bump::new());
    let (parsed, _) = tree.parse(bytes, 0, &request.path);
    simdutf8::basic::from_utf8(&bytes[..parsed]).ok()?;
    let (mut place, mut rows, mut taken, mut end) = (Place::default(), 0, 0, 0);
    for row in &tree.rows {
        if rows >= request.rows && taken >= request.bytes {
            break;
        }
        place.add(Document { bytes, tree: &tree, scratch: &scratch }, row.node, 0, request)?;
        (rows, taken, end) = (rows + 1, taken + row.bytes.len(), row.bytes.end);
    }
    (rows > 0).then(|| json!([rows, taken, end, place.describe()]))
}

impl Place {
    fn add(&mut self, document: Document, place: u32, depth: usize, request: &SampleRequest) -> Option<()> {
        let node = document.node(place);
        self.is_mixed |= node.has_children() && depth > 0 && (node.has_text() || depth >= request.deepest);
        self.has_text |= node.has_text();
        if let Some(cell) = (node.has_text() && !self.is_mixed).then(|| document.text(place)).flatten() {
            self.cells.add(cell, &request.null_values, None);
        }
        let mut likeliest = 0;
        for (member, child) in document.tree.members(place).filter(|(_, child)| child.is_attribute() || !self.is_mixed)
        {
            let mut places = (likeliest..self.fields.len()).chain(0..likeliest);
            likeliest =
                places.find(|&field| document.is_field(child, &self.fields[field].name)).unwrap_or(self.fields.len());
            if likeliest == self.fields.len() {
                let name = format!(
                    "{}{}",
                    if child.is_attribute() { "_" } else { "" },
                    str::from_utf8(document.name(child)).ok()?
                );
                (likeliest < MOST_FIELDS)
                    .then(|| self.fields.push(Self { name, is_attribute: child.is_attribute(), ..Self::default() }))?;
            }
            let field = &mut self.fields[likeliest];
            field.repeats |= field.last_parent.replace(place) == Some(place);
            field.add(document, member, depth + 1, request)?;
        }
        Some(())
    }

    fn describe(&self) -> Value {
        let cells: Vec<_> = self.cells.cells.iter().map(|cell| String::from_utf8_lossy(cell)).collect();
        let fields: Vec<_> = self.fields.iter().map(Self::describe).collect();
        json!([
            self.name,
            self.is_attribute,
            self.repeats,
            self.is_mixed,
            self.has_text,
            cells,
            self.cells.counts,
            fields
        ])
    }
}
