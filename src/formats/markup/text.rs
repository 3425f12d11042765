//! The text of a node, as PHP's `Element` gives it.

use bumpalo::Bump;
use bumpalo::collections::Vec as BumpVec;

use super::tree::{CDATA, Node, Tree, aside_length, is_same, is_space};
use crate::formats::parsing::Cell;

pub const EMPTY: Cell = Cell { source: b"", length: 0, is_marked: false };

#[derive(Clone, Copy)]
pub struct Document<'a> {
    pub bytes: &'a [u8],
    pub tree: &'a Tree,
    pub scratch: &'a Bump,
}

impl<'a> Document<'a> {
    #[inline(always)]
    pub fn node(&self, place: u32) -> &'a Node {
        &self.tree.nodes[place as usize]
    }

    #[inline(always)]
    pub fn name(&self, node: &Node) -> &'a [u8] {
        &self.bytes[node.name()]
    }

    /// Whether a node is the field of this name. An attribute's has an underscore in front.
    #[inline(always)]
    pub fn is_field(&self, node: &Node, field: &str) -> bool {
        match field.as_bytes() {
            [b'_', name @ ..] if node.is_attribute() => is_same(self.name(node), name),
            name => !node.is_attribute() && is_same(self.name(node), name),
        }
    }

    /// Without that of its children. An empty cell is marked if it stands for empty text. `None` for a bad reference.
    #[inline(always)]
    pub fn text(&self, place: u32) -> Option<Cell<'a>> {
        let node = self.node(place);
        if node.is_coded() { self.decoded(place) } else { Some(self.content(node)) }
    }

    /// As [`Self::text`], but with the white space that a feed has for its layout.
    #[cfg(feature = "excel")]
    #[inline(always)]
    pub fn exact_text(&self, place: u32) -> Option<&'a [u8]> {
        let node = self.node(place);
        if !node.is_coded() || node.is_attribute() {
            return self.text(place).map(Cell::bytes);
        }
        let mut text = BumpVec::new_in(self.scratch);
        push_decoded(self.own(place)?, &mut text).map(|()| text.into_bump_slice())
    }

    /// The text of a node that is not coded.
    #[inline(always)]
    pub fn content(&self, node: &Node) -> Cell<'a> {
        let content = node.content();
        Cell {
            source: &self.bytes[content.start..],
            length: content.len(),
            is_marked: content.is_empty() && node.is_attribute(),
        }
    }

    /// The content as it is written.
    pub fn markup(&self, node: &Node) -> Cell<'a> {
        let content = &self.bytes[node.content()];
        let (start, end) = edges(content);
        let mut text = BumpVec::new_in(self.scratch);
        push_lines(&content[start..content.len() - end], &mut text);
        cell(text.into_bump_slice())
    }

    #[inline(never)]
    fn decoded(&self, place: u32) -> Option<Cell<'a>> {
        let (node, mut text) = (self.node(place), BumpVec::new_in(self.scratch));
        let content = &self.bytes[node.content()];
        if node.is_attribute() {
            let mut lines = BumpVec::new_in(self.scratch);
            push_lines(content, &mut lines);
            lines.iter_mut().filter(|byte| is_space(**byte)).for_each(|byte| *byte = b' ');
            return push_decoded(&lines, &mut text).map(|()| cell(text.into_bump_slice()));
        }
        if node.has_children() && !node.has_text() {
            return Some(EMPTY);
        }
        let whole = without_indentation(content);
        if whole.starts_with(CDATA)
            && aside_length(whole) == Some(whole.len())
            && memchr::memchr(b'\r', whole).is_none()
        {
            return Some(cell(&whole[CDATA.len()..whole.len() - "]]>".len()]));
        }
        let own = without_indentation(if memchr::memchr(b'<', content).is_some() { self.own(place)? } else { content });
        if own.is_empty() {
            return Some(EMPTY);
        }
        text.reserve(own.len());
        push_decoded(own, &mut text).map(|()| cell(text.into_bump_slice()))
    }

    /// The content without children, comments and instructions.
    fn own(&self, place: u32) -> Option<&'a [u8]> {
        let content = self.node(place).content();
        let mut children = self.tree.members(place).filter(|(_, node)| !node.is_attribute());
        let (mut own, mut at) = (BumpVec::new_in(self.scratch), content.start);
        while let Some(length) = memchr::memchr(b'<', &self.bytes[at..content.end]) {
            own.extend_from_slice_copy(&self.bytes[at..at + length]);
            at += length;
            let rest = &self.bytes[at..content.end];
            at = match aside_length(rest) {
                Some(length) => {
                    own.extend_from_slice_copy(if rest.starts_with(CDATA) { &rest[..length] } else { b"" });
                    at + length
                }
                None => {
                    let end = children.next()?.1.content().end;
                    end + memchr::memchr(b'>', &self.bytes[end..])? + 1
                }
            };
        }
        own.extend_from_slice_copy(&self.bytes[at..content.end]);
        Some(own.into_bump_slice())
    }
}

fn cell(text: &[u8]) -> Cell<'_> {
    Cell { source: text, length: text.len(), is_marked: text.is_empty() }
}

/// How much white space a text has at its start and at its end.
fn edges(text: &[u8]) -> (usize, usize) {
    let is_blank = |byte: &&u8| is_space(**byte);
    (text.iter().take_while(is_blank).count(), text.iter().rev().take_while(is_blank).count())
}

/// White space at an edge is layout if it has a line break, or stands beside a CDATA section.
#[inline(always)]
fn without_indentation(text: &[u8]) -> &[u8] {
    if [text.first(), text.last()].into_iter().flatten().any(|&byte| is_space(byte)) { trimmed(text) } else { text }
}

fn trimmed(mut text: &[u8]) -> &[u8] {
    let breaks = |spaces: &[u8]| spaces.iter().any(|byte| matches!(byte, b'\n' | b'\r'));
    let (spaces, rest) = text.split_at(edges(text).0);
    if breaks(spaces) || rest.starts_with(CDATA) {
        text = rest;
    }
    let (rest, spaces) = text.split_at(text.len() - edges(text).1);
    if breaks(spaces) || rest.ends_with(b"]]>") { rest } else { text }
}

/// With a line feed for every line break.
fn push_lines(mut text: &[u8], out: &mut BumpVec<u8>) {
    while let Some(at) = memchr::memchr(b'\r', text) {
        out.extend_from_slice_copy(&text[..at]);
        text = &text[at + 1..];
        out.extend((!text.starts_with(b"\n")).then_some(b'\n'));
    }
    out.extend_from_slice_copy(text);
}

fn push_decoded(mut text: &[u8], out: &mut BumpVec<u8>) -> Option<()> {
    while let Some(at) = memchr::memchr2(b'&', b'<', text) {
        push_lines(&text[..at], out);
        text = &text[at..];
        let length = if text[0] == b'<' {
            let length = aside_length(text)?;
            push_lines(text.get(CDATA.len()..length - "]]>".len())?, out);
            length
        } else {
            let end = text.iter().take("&#x0010FFFF;".len()).position(|&byte| byte == b';')?;
            out.extend_from_slice_copy(character(&text[1..end])?.encode_utf8(&mut [0; 4]).as_bytes());
            end + 1
        };
        text = &text[length..];
    }
    push_lines(text, out);
    Some(())
}

fn character(reference: &[u8]) -> Option<char> {
    let (digits, radix) = match reference {
        b"amp" => return Some('&'),
        b"lt" => return Some('<'),
        b"gt" => return Some('>'),
        b"quot" => return Some('"'),
        b"apos" => return Some('\''),
        [b'#', b'x', digits @ ..] => (digits, 16),
        [b'#', digits @ ..] => (digits, 10),
        _ => return None,
    };
    let code = digits
        .iter()
        .try_fold(0_u32, |code, &digit| code.checked_mul(radix)?.checked_add(char::from(digit).to_digit(radix)?))?;
    char::from_u32(code).filter(|&found| found != '\0')
}
