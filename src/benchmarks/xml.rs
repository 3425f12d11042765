use std::fmt::Write;

use quick_xml::Reader;
use quick_xml::events::Event;

use super::measure::{compare, rows};
use crate::formats::markup::tree::Tree;

pub fn run() {
    let mut block = String::new();
    for row in 0..2000 {
        _ = write!(
            block,
            "<product id=\"{row}\">\n  <name>Product {row} &amp; more</name>\n  <price currency=\"EUR\">{row}.50</price>\n  \
             <tag>new</tag>\n  <tag>sale</tag>\n  <text><![CDATA[A <b>fine</b> thing, which no home should be without.]]></text>\n</product>\n"
        );
    }
    let (path, blocks) = (["catalog".to_owned(), "product".to_owned()], rows().div_ceil(2000));
    let ours = || {
        let mut tree = Tree::default();
        tree.parse(block.as_bytes(), 0, &path);
        tree.nodes.len()
    };
    let library = || {
        let (mut reader, mut nodes) = (Reader::from_str(&block), 0);
        loop {
            match reader.read_event().unwrap() {
                Event::Start(tag) => nodes += 1 + tag.attributes().flatten().count(),
                Event::Eof => return nodes,
                _ => {}
            }
        }
    };
    let total = |count: &dyn Fn() -> usize| (0..blocks).map(|_| count()).sum::<usize>();
    compare("XML, `quick-xml`", "find elements and attributes", || total(&ours), || total(&library));
}
