//! A source path, split into a literal root and the segments that are matched below it.

use super::partitions::Partitions;
use super::segment::Segment;
use crate::store::{Kind, Store};

pub struct Pattern {
    /// Empty for the top of the store.
    pub root: Vec<u8>,
    /// Those that the directories right above the first wildcard name.
    pub(super) root_partitions: Partitions,
    /// The last one matches files.
    pub(super) segments: Vec<Segment>,
    /// What files with no extension must start with.
    pub(super) signature: Option<Vec<u8>>,
}

impl Pattern {
    /// A directory stands for the files below it that have one of the `extensions`, or else the `signature`.
    pub fn parse(path: &[u8], store: &dyn Store, extensions: &[Vec<u8>], signature: Option<Vec<u8>>) -> Self {
        let length = path.iter().rposition(|&byte| byte != b'/').map_or(0, |last| last + 1);
        let mut texts = path[..length].split(|&byte| byte == b'/').peekable();
        let mut root = texts.next().unwrap_or_default().to_vec();
        // A path that exists as written is not a pattern, whatever characters it holds.
        while let Some(text) =
            texts.next_if(|text| Segment::parse(text).is_literal() || store.kind(&join(&root, text)).is_some())
        {
            root = join(&root, text);
        }

        let root_partitions = Partitions::default();
        if texts.peek().is_some() {
            let above: Vec<_> = root.rsplit(|&byte| byte == b'/').map(Partitions::of_directory).collect();
            let count = above.iter().take_while(|values| !values.0.is_empty()).count();
            let root_partitions = above.into_iter().take(count).rev().fold(root_partitions, Partitions::with);
            return Self { root, root_partitions, segments: segments(texts), signature: None };
        }
        if store.kind(&root) == Some(Kind::Directory) {
            let segments = vec![Segment::parse(b"**"), Segment::with_extension(extensions, signature.is_some())];
            return Self { root, root_partitions, segments, signature };
        }
        let slash = memchr::memrchr(b'/', &root);
        let segments = vec![Segment::literal(&root[slash.map_or(0, |slash| slash + 1)..])];
        root.truncate(slash.unwrap_or(0));
        Self { root, root_partitions, segments, signature: None }
    }
}

pub(super) fn join(directory: &[u8], name: &[u8]) -> Vec<u8> {
    [directory, b"/", name].concat()
}

/// In these, `**` stands alone and never last: `**.csv` is short for `**/*.csv`, and a final `**` for `**/*`.
fn segments<'a>(texts: impl Iterator<Item = &'a [u8]>) -> Vec<Segment> {
    let (mut segments, mut texts) = (Vec::<Segment>::new(), texts.filter(|text| !text.is_empty()).peekable());
    while let Some(text) = texts.next() {
        let stars = text.iter().take_while(|&&byte| byte == b'*').count();
        if stars < 2 {
            segments.push(Segment::parse(text));
            continue;
        }
        if !segments.last().is_some_and(Segment::is_recursive) {
            segments.push(Segment::parse(b"**"));
        }
        if stars < text.len() || texts.peek().is_none() {
            segments.push(Segment::parse(&text[stars - 1..]));
        }
    }
    segments
}
