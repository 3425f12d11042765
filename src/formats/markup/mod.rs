//! The syntax of XML, which feeds and workbooks share.

pub mod text;
pub mod tree;
