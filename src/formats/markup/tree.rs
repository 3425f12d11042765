//! Parses the rows in a piece of a document into one flat list of nodes. It stops at whatever is unfinished or not
//! well-formed, which it need not tell apart: text that never becomes a row goes to PHP.

use std::ops::Range;

use memchr::memmem;

/// For a feed, PHP allows more and has the limit.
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

const ATTRIBUTE: u32 = 1;
const HAS_ATTRIBUTES: u32 = 2;
const HAS_CHILDREN: u32 = 4;
/// More than white space stands beside its children.
const HAS_TEXT: u32 = 8;
/// Its content may differ from its text.
const CODED: u32 = 16;

/// An element or an attribute. Its attributes and then its children follow it in the list.
#[derive(Clone, Copy)]
pub struct Node {
    name: [u32; 2],
    content: [u32; 2],
    /// The place after all that is inside it.
    next: u32,
    flags: u32,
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

    pub fn is_attribute(&self) -> bool {
        self.flags & ATTRIBUTE != 0
    }

    pub fn has_attributes(&self) -> bool {
        self.flags & HAS_ATTRIBUTES != 0
    }

    pub fn has_children(&self) -> bool {
        self.flags & HAS_CHILDREN != 0
    }

    pub fn has_text(&self) -> bool {
        self.flags & HAS_TEXT != 0
    }

    pub fn is_empty(&self) -> bool {
        self.flags & (HAS_ATTRIBUTES | HAS_CHILDREN | HAS_TEXT) == 0
    }

    /// Whether its content is its text, and it has nothing else.
    pub fn is_plain(&self) -> bool {
        self.flags & (HAS_ATTRIBUTES | CODED) == 0
    }

    pub fn is_coded(&self) -> bool {
        self.flags & CODED != 0
    }
}

impl Tree {
    /// Adds the rows from `start` on, where all the elements of the path but the last are open. Gives where the last
    /// of them ends.
    pub fn parse(&mut self, bytes: &[u8], start: usize, path: &[String]) -> (usize, Rest) {
        self.nodes.reserve((bytes.len() - start) / 32);
        let (mut parser, mut end) = (Parser { bytes, nodes: &mut self.nodes }, start);
        let rest = parser.rows(start, path, |row| {
            end = row.bytes.end;
            self.rows.push(row);
        });
        (end, rest.unwrap_or(Rest::Other))
    }

    /// Holds only the element at `start`, as its first node. Gives where that ends.
    #[cfg(feature = "excel")]
    pub fn element(&mut self, bytes: &[u8], start: usize) -> Option<usize> {
        let tag = self.start_tag(bytes, start)?;
        Parser { bytes, nodes: &mut self.nodes }.content(0, tag, 1)
    }

    #[cfg(feature = "excel")]
    pub fn start_tag(&mut self, bytes: &[u8], start: usize) -> Option<StartTag> {
        self.nodes.clear();
        Parser { bytes, nodes: &mut self.nodes }.start_tag(start)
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

/// Its methods take a position and give the one after what they have read, which keeps that in a register.
struct Parser<'a> {
    bytes: &'a [u8],
    nodes: &'a mut Vec<Node>,
}

pub struct StartTag {
    pub name: Range<usize>,
    pub end: usize,
    flags: u32,
    /// Whether content follows.
    pub is_open: bool,
}

impl Parser<'_> {
    fn rows(&mut self, mut at: usize, path: &[String], mut found: impl FnMut(Row)) -> Option<Rest> {
        let parents = path.len() - 1;
        let mut open = parents;
        loop {
            let (first, rest) = (self.nodes.len(), &self.bytes[at..]);
            let length = memchr::memchr(b'<', rest).unwrap_or(rest.len());
            if open == 0 && !rest[..length].iter().all(|&byte| is_space(byte)) {
                return None;
            }
            let start = at + length;
            at = match rest[length..] {
                [] if open == 0 => return Some(Rest::DocumentEnd),
                [] => return (open == parents).then_some(Rest::BeforeRow),
                [_, b'/', ..] => {
                    open = open.checked_sub(1)?;
                    self.end_tag(start, path[open].as_bytes())?
                }
                [_, b'!', b'[', ..] if open == 0 => return None,
                [_, b'!' | b'?', ..] => start + aside_length(&rest[length..])?,
                _ if open == 0 => return None,
                _ => {
                    let tag = self.start_tag(start)?;
                    let is_on_path = is_same(&self.bytes[tag.name.clone()], path[open].as_bytes());
                    let end = if is_on_path && open < parents {
                        open += usize::from(tag.is_open);
                        tag.end
                    } else {
                        let end = self.content(first, tag, open + 1)?;
                        if is_on_path {
                            found(Row { node: first as u32, bytes: start..end });
                            at = end;
                            continue;
                        }
                        end
                    };
                    self.nodes.truncate(first);
                    end
                }
            };
        }
    }

    /// Goes on from a start tag to the end of its element, which stands at `place` in the list.
    #[inline(always)]
    fn content(&mut self, place: usize, tag: StartTag, depth: usize) -> Option<usize> {
        let (mut content, mut end, mut flags) = ([tag.end - 1; 2], tag.end, tag.flags);
        if tag.is_open {
            let (mut at, text) = self.text(tag.end)?;
            flags |= text;
            if *self.bytes.get(at + 1)? != b'/' {
                let (after, inner) = self.children(at, depth)?;
                (at, flags) = (after, flags | inner | CODED);
            }
            (content, end) = ([tag.end, at], self.end_tag(at, &self.bytes[tag.name.clone()])?);
        }
        let (name, next) = ([tag.name.start as u32, tag.name.end as u32], self.nodes.len() as u32);
        self.nodes[place] = Node { name, content: content.map(|at| at as u32), next, flags };
        Some(end)
    }

    /// From the first `<` inside an element to that of its end tag.
    #[inline(never)]
    fn children(&mut self, mut at: usize, depth: usize) -> Option<(usize, u32)> {
        let mut flags = (depth < DEEPEST).then_some(0)?;
        loop {
            at = match *self.bytes.get(at + 1)? {
                b'/' => return Some((at, flags)),
                b'!' | b'?' => {
                    flags |= if self.bytes[at..].starts_with(CDATA) { HAS_TEXT } else { 0 };
                    at + aside_length(&self.bytes[at..])?
                }
                _ => {
                    flags |= HAS_CHILDREN;
                    let (place, tag) = (self.nodes.len(), self.start_tag(at)?);
                    self.content(place, tag, depth + 1)?
                }
            };
            at = self.after_spaces(at)?;
            if self.bytes[at] != b'<' {
                flags |= HAS_TEXT;
                at += memchr::memchr(b'<', &self.bytes[at..])?;
            }
        }
    }

    /// Goes to the next `<`.
    #[inline(always)]
    fn text(&self, start: usize) -> Option<(usize, u32)> {
        let mut at = self.after_spaces(start)?;
        let mut flags = if at > start { CODED } else { 0 };
        if self.bytes[at] == b'<' {
            return Some((at, flags));
        }
        at += memchr::memchr3(b'<', b'&', b'\r', &self.bytes[at..])?;
        if self.bytes[at] != b'<' || is_space(self.bytes[at - 1]) {
            flags = CODED;
            at += memchr::memchr(b'<', &self.bytes[at..])?;
        }
        Some((at, flags | HAS_TEXT))
    }

    /// Keeps a place for the element, and adds its attributes.
    #[inline(always)]
    fn start_tag(&mut self, start: usize) -> Option<StartTag> {
        let name = self.name(start + 1)?;
        self.nodes.push(Node { name: [0; 2], content: [0; 2], next: 0, flags: 0 });
        let (mut at, mut flags) = (name.end, 0);
        loop {
            let next = self.after_spaces(at)?;
            match self.bytes[next..] {
                [b'>', ..] => return Some(StartTag { name, end: next + 1, flags, is_open: true }),
                [b'/', b'>', ..] => return Some(StartTag { name, end: next + 2, flags, is_open: false }),
                _ if next == at => return None,
                _ => {
                    let before = self.nodes.len();
                    at = self.attribute(next)?;
                    flags |= if self.nodes.len() > before { HAS_ATTRIBUTES } else { 0 };
                }
            }
        }
    }

    /// Adds it if it holds data.
    #[inline(never)]
    fn attribute(&mut self, start: usize) -> Option<usize> {
        let name = self.name(start)?;
        let sign = self.after_spaces(name.end).filter(|&at| self.bytes[at] == b'=')?;
        let open = self.after_spaces(sign + 1).filter(|&at| matches!(self.bytes[at], b'"' | b'\''))?;
        let (mut close, mut flags) = (open + 1, ATTRIBUTE | HAS_TEXT);
        loop {
            match *self.bytes.get(close)? {
                byte if byte == self.bytes[open] => break,
                b'<' => return None,
                b'&' | ..b' ' => flags |= CODED,
                _ => {}
            }
            close += 1;
        }
        if !matches!(
            self.bytes[name.clone()],
            [b'x', b'm', b'l', b'n', b's'] | [b'x', b'm', b'l', b'n', b's', b':', ..]
        ) && self.bytes[name.clone()] != *b"xsi:nil"
        {
            let (name, content) = ([name.start as u32, name.end as u32], [open as u32 + 1, close as u32]);
            self.nodes.push(Node { name, content, next: self.nodes.len() as u32 + 1, flags });
        }
        Some(close + 1)
    }

    #[inline(always)]
    fn end_tag(&self, start: usize, name: &[u8]) -> Option<usize> {
        let end = start + "</".len() + name.len();
        is_same(self.bytes.get(start + "</".len()..end)?, name).then_some(())?;
        self.after_spaces(end).filter(|&at| self.bytes[at] == b'>').map(|at| at + 1)
    }

    #[inline(always)]
    fn name(&self, start: usize) -> Option<Range<usize>> {
        let rest = &self.bytes[start..];
        (NAME_BYTES[usize::from(*rest.first()?)] == 2).then_some(())?;
        Some(start..start + rest.iter().position(|&byte| NAME_BYTES[usize::from(byte)] == 0)?)
    }

    /// `None` if nothing follows them.
    #[inline(always)]
    fn after_spaces(&self, mut at: usize) -> Option<usize> {
        while is_space(*self.bytes.get(at)?) {
            at += 1;
        }
        Some(at)
    }
}

/// Names are short, and a call of `memcmp` would cost more than comparing their two ends.
#[inline(always)]
pub fn is_same(one: &[u8], other: &[u8]) -> bool {
    #[inline(always)]
    fn ends<const BYTES: usize>(one: &[u8], other: &[u8]) -> bool {
        (one.first_chunk::<BYTES>() == other.first_chunk()) & (one.last_chunk::<BYTES>() == other.last_chunk())
    }
    one.len() == other.len()
        && match one.len() {
            1 => one[0] == other[0],
            2..4 => ends::<2>(one, other),
            4..8 => ends::<4>(one, other),
            8..=16 => ends::<8>(one, other),
            _ => one == other,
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
