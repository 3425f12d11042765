//! Parses the rows in a piece of a document into one flat list of nodes. It stops at whatever is unfinished or not
//! well-formed, which it need not tell apart: text that never becomes a row goes to PHP.

use std::ops::Range;

use memchr::memmem;

/// PHP allows more, and has the limit.
const DEEPEST: usize = 128;

pub const CDATA: &[u8] = b"<![CDATA[";

/// 1 for the bytes of a name, and 2 for those that may start one.
const NAME_BYTES: [u8; 256] = {
    let (mut kinds, mut byte) = ([0; 256], 0);
    while byte < 256 {
        kinds[byte] = match byte as u8 {
            b'a'..=b'z' | b'A'..=b'Z' | b'_' | b':' | 0x80.. => 2,
            b'0'..=b'9' | b'-' | b'.' => 1,
            _ => 0,
        };
        byte += 1;
    }
    kinds
};

/// An element or an attribute. Its attributes and then its children follow it in the list.
#[derive(Clone, Copy, Default)]
pub struct Node {
    name: [u32; 2],
    content: [u32; 2],
    /// The place after all that is inside it.
    next: u32,
    pub is_attribute: bool,
    pub has_attributes: bool,
    pub has_children: bool,
    /// Whether it has more than white space beside its children.
    pub has_text: bool,
    /// Whether its content differs from its text by more than white space at the edges.
    pub is_coded: bool,
}

pub struct Row {
    pub node: u32,
    pub bytes: Range<usize>,
}

#[derive(Default)]
pub struct Tree {
    pub nodes: Vec<Node>,
    pub rows: Vec<Row>,
}

/// What stands after the last whole row of a piece.
#[derive(PartialEq)]
pub enum Rest {
    /// Only what leads up to another row.
    BeforeRow,
    DocumentEnd,
    Other,
}

impl Node {
    pub fn name(&self) -> Range<usize> {
        self.name[0] as usize..self.name[1] as usize
    }

    /// What stands between the tags or the quotes.
    pub fn content(&self) -> Range<usize> {
        self.content[0] as usize..self.content[1] as usize
    }

    pub fn is_empty(&self) -> bool {
        !(self.has_attributes || self.has_children || self.has_text)
    }
}

impl Tree {
    /// Adds the rows from `start` on, where all the elements of the path but the last are open. Gives where the last
    /// of them ends.
    pub fn parse(&mut self, bytes: &[u8], start: usize, path: &[String]) -> (usize, Rest) {
        self.nodes.reserve((bytes.len() - start) / 32);
        let (mut parser, mut end) = (Parser { bytes, at: start, nodes: &mut self.nodes }, start);
        let rest = parser.rows(path, |row| {
            end = row.bytes.end;
            self.rows.push(row);
        });
        (end, rest.unwrap_or(Rest::Other))
    }

    /// The attributes and the children of a node.
    #[inline(always)]
    pub fn members(&self, parent: u32) -> impl Iterator<Item = (u32, &Node)> + Clone {
        let (mut place, end) = (parent + 1, self.nodes[parent as usize].next);
        std::iter::from_fn(move || {
            let node = (place < end).then(|| &self.nodes[place as usize])?;
            Some((std::mem::replace(&mut place, node.next), node))
        })
    }
}

struct Parser<'a> {
    bytes: &'a [u8],
    at: usize,
    nodes: &'a mut Vec<Node>,
}

impl Parser<'_> {
    fn rows(&mut self, path: &[String], mut found: impl FnMut(Row)) -> Option<Rest> {
        let parents = path.len() - 1;
        let mut open = parents;
        loop {
            let (mut text, first) = (Node::default(), self.nodes.len());
            let has_tag = self.text(&mut text).is_some();
            if open == 0 && text.has_text {
                return None;
            }
            let start = self.at;
            match self.bytes[start..] {
                _ if !has_tag => {
                    return (open == 0).then_some(Rest::DocumentEnd).or((open == parents).then_some(Rest::BeforeRow));
                }
                [_, b'/', ..] => {
                    open = open.checked_sub(1)?;
                    self.end_tag(path[open].as_bytes())?;
                }
                [_, b'!' | b'?', ..] => (!self.aside()? || open > 0).then_some(())?,
                _ if open == 0 => return None,
                _ => {
                    let (node, is_open) = self.start_tag()?;
                    let is_on_path = self.bytes[node.name()] == *path[open].as_bytes();
                    if is_on_path && open < parents {
                        open += usize::from(is_open);
                    } else {
                        self.content(first, node, is_open, open + 1)?;
                        if is_on_path {
                            found(Row { node: first as u32, bytes: start..self.at });
                            continue;
                        }
                    }
                    self.nodes.truncate(first);
                }
            }
        }
    }

    /// Goes on from a start tag to the end of its element, which stands at `place` in the list.
    fn content(&mut self, place: usize, mut node: Node, is_open: bool, depth: usize) -> Option<()> {
        (depth <= DEEPEST).then_some(())?;
        if is_open {
            node.content[0] = self.at as u32;
            loop {
                self.text(&mut node)?;
                match *self.bytes.get(self.at + 1)? {
                    b'/' => break,
                    b'!' | b'?' => {
                        node.has_text |= self.aside()?;
                        node.is_coded = true;
                    }
                    _ => {
                        let place = self.nodes.len();
                        let (child, is_open) = self.start_tag()?;
                        self.content(place, child, is_open, depth + 1)?;
                        (node.has_children, node.is_coded) = (true, true);
                    }
                }
            }
            node.content[1] = self.at as u32;
            self.end_tag(&self.bytes[node.name()])?;
        } else {
            node.content = [self.at as u32 - 1; 2];
        }
        node.next = self.nodes.len() as u32;
        self.nodes[place] = node;
        Some(())
    }

    /// Goes to the next `<`. `None` if there is none.
    #[inline(always)]
    fn text(&mut self, node: &mut Node) -> Option<()> {
        loop {
            match *self.bytes.get(self.at)? {
                b'<' => return Some(()),
                b' ' | b'\n' | b'\t' => self.at += 1,
                b'\r' => (node.is_coded, self.at) = (true, self.at + 1),
                _ => break,
            }
        }
        node.has_text = true;
        self.at += memchr::memchr3(b'<', b'&', b'\r', &self.bytes[self.at..])?;
        if self.bytes[self.at] != b'<' {
            node.is_coded = true;
            self.at += memchr::memchr(b'<', &self.bytes[self.at..])?;
        }
        Some(())
    }

    /// Passes a comment, an instruction or a CDATA section, and says whether it was the last.
    fn aside(&mut self) -> Option<bool> {
        let rest = &self.bytes[self.at..];
        self.at += aside_length(rest)?;
        Some(rest.starts_with(CDATA))
    }

    /// Keeps a place for the element and adds its attributes. Also gives whether content follows.
    #[inline(always)]
    fn start_tag(&mut self) -> Option<(Node, bool)> {
        self.at += 1;
        let mut node = Node { name: self.name()?, ..Node::default() };
        self.nodes.push(node);
        loop {
            let before = self.at;
            let (length, is_open) = match self.after_spaces()? {
                b'>' => (1, true),
                b'/' if *self.bytes.get(self.at + 1)? == b'>' => (2, false),
                _ => {
                    (self.at > before).then_some(())?;
                    node.has_attributes |= self.attribute()?;
                    continue;
                }
            };
            self.at += length;
            return Some((node, is_open));
        }
    }

    /// Whether it holds data.
    fn attribute(&mut self) -> Option<bool> {
        let mut node = Node { name: self.name()?, is_attribute: true, has_text: true, ..Node::default() };
        (self.after_spaces()? == b'=').then(|| self.at += 1)?;
        let quote = self.after_spaces().filter(|quote| matches!(quote, b'"' | b'\''))?;
        let rest = &self.bytes[self.at + 1..];
        let length = memchr::memchr2(quote, b'<', rest).filter(|&end| rest[end] == quote)?;
        node.content = [self.at as u32 + 1, (self.at + 1 + length) as u32];
        node.is_coded = rest[..length].iter().any(|&byte| byte == b'&' || byte < b' ');
        node.next = self.nodes.len() as u32 + 1;
        self.at += length + 2;
        let name = &self.bytes[node.name()];
        let is_data = name != b"xmlns" && !name.starts_with(b"xmlns:") && name != b"xsi:nil";
        self.nodes.extend(is_data.then_some(node));
        Some(is_data)
    }

    #[inline(always)]
    fn end_tag(&mut self, name: &[u8]) -> Option<()> {
        self.bytes[self.at + 2..].starts_with(name).then(|| self.at += 2 + name.len())?;
        (self.after_spaces()? == b'>').then(|| self.at += 1)
    }

    #[inline(always)]
    fn name(&mut self) -> Option<[u32; 2]> {
        let (start, rest) = (self.at, &self.bytes[self.at..]);
        (NAME_BYTES[usize::from(*rest.first()?)] == 2).then_some(())?;
        self.at += rest.iter().position(|&byte| NAME_BYTES[usize::from(byte)] == 0)?;
        Some([start as u32, self.at as u32])
    }

    #[inline(always)]
    fn after_spaces(&mut self) -> Option<u8> {
        loop {
            match *self.bytes.get(self.at)? {
                byte if is_space(byte) => self.at += 1,
                byte => return Some(byte),
            }
        }
    }
}

/// That of the comment, the instruction or the CDATA section with which a text starts.
pub fn aside_length(text: &[u8]) -> Option<usize> {
    let (open, close): (&[u8], &[u8]) =
        [(CDATA, &b"]]"[..]), (b"<!--", b"--"), (b"<?", b"?")].into_iter().find(|(open, _)| text.starts_with(open))?;
    let inner = &text[open.len()..];
    memchr::memchr_iter(b'>', inner).find(|&end| inner[..end].ends_with(close)).map(|end| open.len() + end + 1)
}

/// Where the first row may start. The text may as well be a comment, or the element may stand elsewhere.
pub fn guess_row_start(bytes: &[u8], name: &str) -> usize {
    let tag = format!("<{name}");
    let is_whole = |&at: &usize| bytes.get(at + tag.len()).is_some_and(|&byte| NAME_BYTES[usize::from(byte)] == 0);
    memmem::find_iter(bytes, &tag).find(is_whole).unwrap_or(bytes.len())
}

#[inline(always)]
pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\n' | b'\t' | b'\r')
}
