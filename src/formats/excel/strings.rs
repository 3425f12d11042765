//! The texts of XLSX, which cells mostly share.

use std::borrow::Cow;
use std::io::Read;

use super::part::{Element, Part};
use crate::values::Result;

#[derive(Default)]
pub struct SharedStrings {
    text: String,
    ends: Vec<usize>,
}

impl SharedStrings {
    pub fn read(xml: impl Read) -> Result<Self> {
        let (mut items, mut all) = (Part::enter(xml, "sst")?, Self::default());
        while let Some(item) = items.next()? {
            if item.name() == b"si" {
                push_text(item, &mut all.text)?;
                all.ends.push(all.text.len());
            }
        }
        Ok(all)
    }

    pub fn get(&self, index: usize) -> Option<&str> {
        let end = *self.ends.get(index)?;
        Some(&self.text[index.checked_sub(1).map_or(0, |before| self.ends[before])..end])
    }
}

/// Joins the runs of rich text, and leaves out phonetic guides.
pub fn push_text(item: Element, out: &mut String) -> Result<()> {
    for child in item.members().filter(|member| !member.is_attribute()) {
        match child.name() {
            b"r" => push_text(child, out)?,
            b"t" if child.attribute("space")? == "preserve" => out.push_str(&unescaped(child.text()?)),
            b"t" => out.push_str(&unescaped(child.text()?.trim_ascii())),
            _ => {}
        }
    }
    Ok(())
}

/// `_x000D_` stands for a unit of UTF-16, since XML has no place for some.
pub fn unescaped(mut text: &str) -> Cow<'_, str> {
    if !text.contains("_x") {
        return text.into();
    }
    let mut units = Vec::new();
    while let Some((before, after)) = text.split_once("_x") {
        let digits = after.get(..5).and_then(|escape| escape.strip_suffix('_'));
        let unit =
            digits.filter(|digits| !digits.starts_with('+')).and_then(|digits| u16::from_str_radix(digits, 16).ok());
        units.extend(before.encode_utf16());
        match unit {
            Some(unit) => units.push(unit),
            None => units.extend("_x".encode_utf16()),
        }
        text = &after[if unit.is_some() { 5 } else { 0 }..];
    }
    units.extend(text.encode_utf16());
    String::from_utf16_lossy(&units).into()
}
