//! Streams an XML part of a workbook as the children of one element. Names go without their prefixes.

use std::io::Read;
use std::ops::Range;

use bumpalo::Bump;

use super::source::{ALWAYS_ALLOWED, damaged};
use crate::formats::markup::text::Document;
use crate::formats::markup::tree::{Tree, aside_length};
use crate::values::Result;

const READ_BYTES: usize = 256 << 10;

pub struct Part<R> {
    input: R,
    bytes: Vec<u8>,
    at: usize,
    tree: Tree,
    scratch: Bump,
    /// The name of the element whose children are given, until it ends.
    parent: Option<&'static str>,
}

/// An element or an attribute.
#[derive(Clone, Copy)]
pub struct Element<'a> {
    document: Document<'a>,
    place: u32,
}

impl<R: Read> Part<R> {
    /// Goes into the first element of this name, at any depth.
    pub fn enter(input: R, name: &'static str) -> Result<Self> {
        let mut part = Self { input, bytes: vec![], at: 0, tree: Tree::default(), scratch: Bump::new(), parent: None };
        loop {
            let (found, is_open) = part.next_tag(|tree, bytes, at| match bytes[at + 1] {
                b'/' => end_tag(bytes, at).map(|(_, end)| (end, (0..0, false))),
                _ => tree.start_tag(bytes, at).map(|tag| (tag.end, (tag.name, tag.is_open))),
            })?;
            if local(&part.bytes[found]) == name.as_bytes() {
                part.parent = is_open.then_some(name);
                return Ok(part);
            }
        }
    }

    pub fn next(&mut self) -> Result<Option<Element<'_>>> {
        let Some(parent) = self.parent else { return Ok(None) };
        let ended = self.next_tag(|tree, bytes, at| match bytes[at + 1] {
            b'/' => end_tag(bytes, at).map(|(name, end)| (end, Some(name))),
            _ => tree.element(bytes, at).map(|end| (end, None)),
        })?;
        self.scratch.reset();
        let document = Document { bytes: &self.bytes, tree: &self.tree, scratch: &self.scratch };
        match ended {
            None => Ok(Some(Element { document, place: 0 })),
            Some(name) if local(self.bytes[name.clone()].trim_ascii_end()) == parent.as_bytes() => {
                self.parent = None;
                Ok(None)
            }
            Some(_) => Err(damaged(format!("a tag in <{parent}> is out of place"))),
        }
    }

    /// Reads on until `parse` can tell where what starts with the next tag ends.
    fn next_tag<T>(&mut self, parse: impl Fn(&mut Tree, &[u8], usize) -> Option<(usize, T)>) -> Result<T> {
        loop {
            let rest = &self.bytes[self.at..];
            self.at += memchr::memchr(b'<', rest).unwrap_or(rest.len());
            match &self.bytes[self.at..] {
                aside @ [_, b'!' | b'?', ..] => {
                    if let Some(length) = aside_length(aside) {
                        self.at += length;
                        continue;
                    }
                }
                [_, _, ..] => {
                    if let Some((end, found)) = parse(&mut self.tree, &self.bytes, self.at) {
                        self.at = end;
                        return Ok(found);
                    }
                }
                _ => {}
            }
            self.read_more()?;
        }
    }

    /// What is unfinished is parsed again, so it gets as much again.
    fn read_more(&mut self) -> Result<()> {
        self.bytes.drain(..std::mem::take(&mut self.at));
        let held = self.bytes.len();
        let wanted = (held.max(READ_BYTES) as u64).min(ALWAYS_ALLOWED.saturating_sub(held as u64));
        match self.input.by_ref().take(wanted).read_to_end(&mut self.bytes).map_err(damaged)? {
            0 if wanted == 0 => Err(damaged(format!("an element does not end within {} MiB", ALWAYS_ALLOWED >> 20))),
            0 => Err(damaged("its XML is not well-formed")),
            _ => Ok(()),
        }
    }
}

impl<'a> Element<'a> {
    #[inline(always)]
    pub fn name(self) -> &'a [u8] {
        local(self.document.name(self.document.node(self.place)))
    }

    #[inline(always)]
    pub fn is_attribute(self) -> bool {
        self.document.node(self.place).is_attribute()
    }

    /// Its attributes, and then its children.
    #[inline(always)]
    pub fn members(self) -> impl Iterator<Item = Self> {
        self.document.tree.members(self.place).map(move |(place, _)| Self { place, ..self })
    }

    pub fn children(self, name: &'static str) -> impl Iterator<Item = Self> {
        self.members().filter(move |member| !member.is_attribute() && member.name() == name.as_bytes())
    }

    /// Empty if there is none.
    pub fn attribute(self, name: &str) -> Result<&'a str> {
        let mut attributes = self.members().take_while(|member| member.is_attribute());
        attributes.find(|member| member.name() == name.as_bytes()).map_or(Ok(""), Self::text)
    }

    #[inline(always)]
    pub fn bytes(self) -> Result<&'a [u8]> {
        self.document.exact_text(self.place).ok_or_else(|| damaged("a text has an unknown entity"))
    }

    pub fn text(self) -> Result<&'a str> {
        str::from_utf8(self.bytes()?).map_err(damaged)
    }
}

#[inline(always)]
fn local(name: &[u8]) -> &[u8] {
    name.iter().rposition(|&byte| byte == b':').map_or(name, |colon| &name[colon + 1..])
}

/// Its name, and its end.
fn end_tag(bytes: &[u8], start: usize) -> Option<(Range<usize>, usize)> {
    let close = start + memchr::memchr(b'>', &bytes[start..])?;
    Some((start + "</".len()..close, close + 1))
}
