//! Reading the JSON in cells, as `json_decode()` does. A document that is not valid is declined.

use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, BinaryViewArray};
use arrow_buffer::{NullBuffer, OffsetBuffer};
use serde::Deserialize;

use super::cast::Conversion;
use super::json_text::{Cursor, Escapes};
use super::output_limit::OutputLimit;
use crate::values::{ByteString, BytesBuilder, Type, float_text, list_of, map_of, parse, structure_of};

const DEEPEST: usize = 64;

/// Each name is compared with those before it.
const MOST_NAMES: usize = 256;

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Json {
    Check,
    /// The keys of a path, and whether each may be missing. Gives JSON as `json_encode()` spells it.
    Get(Vec<(ByteString, bool)>),
    /// Casts to a nested type.
    Read(Type),
}

/// Where the value of each row starts, unless it is null.
type Starts = Vec<Option<usize>>;

/// The documents of a column, each on a line.
struct Documents(Vec<u8>);

impl Json {
    pub fn apply(&self, values: &ArrayRef) -> Option<ArrayRef> {
        let (documents, starts) = Documents::of(values.as_binary_view_opt()?)?;
        match self {
            Self::Check => {
                let check = |&start| documents.visit(start, true, |cursor| cursor.value().map(drop));
                starts.iter().flatten().try_for_each(check).map(|()| values.clone())
            }
            Self::Get(path) => documents.get(starts, path),
            Self::Read(ty) => documents.read(&starts, ty, true),
        }
    }
}

impl Documents {
    fn of(texts: &BinaryViewArray) -> Option<(Self, Starts)> {
        let (mut lines, limit) =
            (Vec::with_capacity(texts.total_buffer_bytes_used().min(1 << 20)), OutputLimit::current());
        let mut starts = Vec::with_capacity(texts.len());
        for text in texts {
            starts.push(text.map(|_| lines.len()));
            let from = lines.len();
            lines.extend_from_slice(text.unwrap_or_default());
            // Both are white space between tokens, and neither may stand in a string.
            if memchr::memchr(b'\n', &lines[from..]).is_some() {
                lines[from..].iter_mut().filter(|byte| **byte == b'\n').for_each(|byte| *byte = b'\r');
            }
            lines.push(b'\n');
            limit.check(lines.len())?;
        }
        simdutf8::basic::from_utf8(&lines).ok()?;
        // PHP refuses a name that starts with this, or not, depending on the function.
        memchr::memmem::find(&lines, br"\u0000").is_none().then_some((Self(lines), starts))
    }

    /// `read` must take the whole value. Nothing may follow that of a document.
    #[inline(always)]
    fn visit(&self, start: usize, is_document: bool, read: impl FnOnce(&mut Cursor) -> Option<()>) -> Option<()> {
        let mut cursor = Cursor::new(&self.0, DEEPEST);
        cursor.position = start;
        read(&mut cursor)?;
        (!is_document || cursor.peek() == Some(b'\n')).then_some(())
    }

    fn get(&self, starts: Starts, path: &[(ByteString, bool)]) -> Option<ArrayRef> {
        let (mut found, mut text, mut names) = (BytesBuilder::with_capacity(starts.len()), Vec::new(), Vec::new());
        for mut start in starts {
            for (step, (key, is_optional)) in path.iter().enumerate() {
                let Some(container) = start else { break };
                let mut member = None;
                self.visit(container, step == 0, |cursor| {
                    let mut skip = |cursor: &mut Cursor, is_wanted| {
                        let start = skip(cursor)?;
                        member = if is_wanted { Some(start) } else { member };
                        Some(())
                    };
                    match cursor.peek()? {
                        b'{' => cursor.members(*b"{}", |cursor| {
                            let is_wanted = cursor.text()? == key.0;
                            cursor.accept(b':').then(|| skip(cursor, is_wanted))?
                        }),
                        b'[' => {
                            let (wanted, mut places) = (parse::integer(&key.0), 0..);
                            cursor.members(*b"[]", |cursor| skip(cursor, places.next() == wanted))
                        }
                        _ => skip(cursor, false),
                    }
                })?;
                start = member.or(is_optional.then_some(None))?;
            }
            match start {
                None => found.push_null(),
                Some(start) => {
                    text.clear();
                    self.visit(start, false, |cursor| respell(cursor, &mut names, &mut text))?;
                    found.push(&text);
                }
            }
        }
        Some(found.finish())
    }

    fn read(&self, starts: &Starts, ty: &Type, is_document: bool) -> Option<ArrayRef> {
        let nulls =
            || Some(starts.iter().map(Option::is_some).collect::<NullBuffer>()).filter(|it| it.null_count() > 0);
        let present = || starts.iter().enumerate().filter_map(|(row, start)| Some((row, (*start)?)));
        let (mut items, mut lengths) = (Starts::new(), vec![0; starts.len()]);
        match ty {
            Type::Structure { fields } => {
                let mut members = vec![vec![None; starts.len()]; fields.len()];
                for (row, start) in present() {
                    self.visit(start, is_document, |cursor| {
                        cursor.members(*b"{}", |cursor| {
                            let name = cursor.text()?;
                            let position = fields.iter().position(|field| field.name.as_bytes() == name);
                            let start = cursor.accept(b':').then(|| skip(cursor))??;
                            position.inspect(|&position| members[position][row] = start);
                            Some(())
                        })
                    })?;
                    fields
                        .iter()
                        .zip(&members)
                        .all(|(field, member)| field.nullable || member[row].is_some())
                        .then_some(())?;
                }
                let columns = fields.iter().zip(&members).map(|(field, member)| self.read(member, &field.ty, false));
                structure_of(columns.collect::<Option<_>>()?, nulls(), starts.len()).ok()
            }
            Type::List { element } => {
                for (row, start) in present() {
                    let first = items.len();
                    self.visit(start, is_document, |cursor| {
                        cursor.members(*b"[]", |cursor| skip(cursor).map(|start| items.push(start)))
                    })?;
                    lengths[row] = items.len() - first;
                }
                (element.nullable || !items.contains(&None)).then_some(())?;
                list_of(OffsetBuffer::from_lengths(lengths), self.read(&items, &element.ty, false)?, nulls()).ok()
            }
            Type::Map { value, .. } => {
                let (mut keys, mut text, mut names) = (BytesBuilder::with_capacity(starts.len()), vec![], vec![]);
                for (row, start) in present() {
                    self.visit(start, is_document, |cursor| {
                        cursor.members(*b"{}", |cursor| {
                            let from = text.len();
                            text.extend_from_slice(cursor.text()?);
                            keys.push(&text[from..]);
                            note_name(&text, from, &mut names, 0)?;
                            cursor.accept(b':').then(|| skip(cursor))?.map(|start| items.push(start))
                        })
                    })?;
                    lengths[row] = names.drain(..).count();
                    text.clear();
                }
                (value.nullable || !items.contains(&None)).then_some(())?;
                map_of(
                    OffsetBuffer::from_lengths(lengths),
                    keys.finish(),
                    self.read(&items, &value.ty, false)?,
                    nulls(),
                )
                .ok()
            }
            _ => Conversion::of_text(ty.clone()).apply(&self.scalars(starts, ty)?),
        }
    }

    /// The text from which a cast gives what it would give from the decoded value.
    fn scalars(&self, starts: &Starts, ty: &Type) -> Option<ArrayRef> {
        let (mut texts, mut text, mut cursor) =
            (BytesBuilder::with_capacity(starts.len()), vec![], Cursor::new(&self.0, 0));
        for start in starts {
            let Some(start) = start else {
                texts.push_null();
                continue;
            };
            cursor.position = *start;
            if cursor.peek()? == b'"' {
                let (length, bytes) = cursor.string()?;
                texts.push_prefix(bytes, length);
                continue;
            }
            let (rest, token) = (cursor.rest(), cursor.value()?);
            // To PHP, `-0` is an integer and so has no sign.
            if *ty == Type::Float && token != b"-0"
                || matches!(token, b"true" | b"false")
                || parse::integer(token).is_some()
            {
                texts.push_prefix(rest, token.len());
            } else {
                text.clear();
                float_text::write_cast(float(token)?, &mut text);
                texts.push(&text);
            }
        }
        Some(texts.finish())
    }
}

/// Passes over a value, and gives its start unless it is null.
#[inline(always)]
fn skip(cursor: &mut Cursor) -> Option<Option<usize>> {
    let value = cursor.value()?;
    Some((value[0] != b'n').then_some(cursor.position - value.len()))
}

/// `None` for an integer of more than 64 bits, which PHP keeps as text.
fn float(token: &[u8]) -> Option<f64> {
    token.iter().any(|byte| b".eE".contains(byte)).then_some(())?;
    fast_float2::parse(token).ok().filter(|value: &f64| value.is_finite())
}

/// Adds the name that ends the text to an object's, which start at `first`. `None` if it has that one already.
fn note_name(text: &[u8], from: usize, names: &mut Vec<Range<usize>>, first: usize) -> Option<()> {
    let is_new =
        names.len() - first < MOST_NAMES && names[first..].iter().all(|name| text[name.clone()] != text[from..]);
    is_new.then(|| names.push(from..text.len()))
}

fn respell(cursor: &mut Cursor, names: &mut Vec<Range<usize>>, out: &mut Vec<u8>) -> Option<()> {
    match cursor.peek()? {
        b'"' => Escapes::DEFAULT.write(cursor.text()?, out)?,
        open @ (b'[' | b'{') => {
            let (close, first) = (open + 2, names.len());
            out.push(open);
            cursor.members([open, close], |cursor| {
                if open == b'{' {
                    let from = out.len();
                    Escapes::DEFAULT.write(cursor.text()?, out)?;
                    note_name(out, from, names, first)?;
                    cursor.accept(b':').then(|| out.push(b':'))?;
                }
                respell(cursor, names, out).map(|()| out.push(b','))
            })?;
            names.truncate(first);
            out.pop_if(|byte| *byte == b',');
            out.push(close);
        }
        _ => match cursor.value()? {
            token if token[0].is_ascii_alphabetic() || parse::integer(token).is_some() => out.extend_from_slice(token),
            token => float_text::write_exact(float(token)?, out),
        },
    }
    Some(())
}
