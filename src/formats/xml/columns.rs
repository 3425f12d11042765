//! Turns nodes into arrays, a column at a time and from the outside in. PHP's `RowReader` is the reference.

use std::cell::RefCell;

use arrow_array::ArrayRef;
use arrow_buffer::{BooleanBuffer, NullBuffer, OffsetBuffer};
use bumpalo::Bump;
use serde::Deserialize;

use crate::formats::markup::text::{Document, EMPTY};
use crate::formats::parsing::{self, Cell, CellTable, Column, Rules, Spelling};
use crate::values::{Field, Type, list_of, map_of, structure_of};

pub const TEXT: &str = "#text";
const ITEM: &[u8] = b"element";
const NONE: u32 = u32::MAX;

/// What a field's type leaves out.
#[derive(Deserialize)]
pub struct Reading {
    /// Whether what the type has no place for is passed over.
    is_declared: bool,
    /// Whether children are part of the text.
    takes_markup: bool,
    /// Of a list or a map.
    items: Option<Items>,
    reading: Option<parsing::Reading>,
    spelling: Option<Spelling>,
    /// The fields of a structure, the item of a list, or a map's entry.
    inner: Vec<Reading>,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
enum Items {
    Repeated,
    Wrapped,
    Either,
}

/// One value of a column. It has no node if it is absent, and no row either if what holds it is null.
#[derive(Clone, Copy)]
struct Slot {
    node: u32,
    row: u32,
}

pub struct Converter<'a> {
    pub document: Document<'a>,
    pub rules: &'a Rules,
    /// The rows that PHP must judge.
    pub bad_rows: Vec<u32>,
}

/// The nodes of one field. `more` has those that repeat it, each after the place of its slot.
struct Found {
    slots: Vec<Slot>,
    more: Vec<(usize, u32)>,
}

impl Converter<'_> {
    /// `skipped` are the names that rows may have besides the fields.
    pub fn rows(&mut self, fields: &[&Field], row: &Reading, skipped: &[String]) -> Option<Vec<ArrayRef>> {
        let rows = self.document.tree.rows.iter().zip(0..);
        let slots: Vec<_> = rows.map(|(found, row)| Slot { node: found.node, row }).collect();
        self.fields(&slots, fields, row, Some(skipped))
    }

    fn fields(
        &mut self,
        parents: &[Slot],
        fields: &[&Field],
        reading: &Reading,
        skipped: Option<&[String]>,
    ) -> Option<Vec<ArrayRef>> {
        let document = self.document;
        let names: Vec<&str> =
            fields.iter().map(|field| &field.name).chain(skipped.into_iter().flatten()).map(String::as_str).collect();
        let text = names.iter().position(|&name| name == TEXT);
        let absent: Vec<_> = parents
            .iter()
            .map(|slot| Slot { node: NONE, row: if slot.node == NONE { NONE } else { slot.row } })
            .collect();
        let mut found: Vec<_> = fields.iter().map(|_| Found { slots: absent.clone(), more: vec![] }).collect();
        // Rows are alike, so the name that came after a field last time is the likeliest now.
        let mut followers = vec![0; names.len() + 1];

        for (place, parent) in parents.iter().enumerate().filter(|(_, parent)| parent.node != NONE) {
            let (node, mut previous) = (document.node(parent.node), names.len());
            let is_mixed = node.has_children() && !reading.takes_markup && skipped.is_none();
            let mut is_unseen = node.has_text() && (text.is_none() || is_mixed);
            for (member, child) in document.tree.members(parent.node) {
                if reading.takes_markup && !child.is_attribute() {
                    break;
                }
                let likeliest = followers[previous];
                let field = match names.get(likeliest) {
                    Some(name) if document.is_field(child, name) => Some(likeliest),
                    _ => (likeliest..names.len())
                        .chain(0..likeliest)
                        .find(|&field| document.is_field(child, names[field])),
                };
                let Some(field) = field else {
                    is_unseen = true;
                    continue;
                };
                followers[std::mem::replace(&mut previous, field)] = field;
                match found.get_mut(field) {
                    Some(found) if found.slots[place].node == NONE => found.slots[place].node = member,
                    Some(found) => found.more.push((place, member)),
                    None => {}
                }
            }
            self.bad_rows.extend((is_unseen && !reading.is_declared).then_some(parent.row));
        }

        let columns = fields.iter().zip(&reading.inner).zip(found);
        columns
            .map(|((field, inner), found)| match field.name.as_str() {
                TEXT => {
                    let slots = parents.iter().zip(&absent).map(|(parent, absent)| Slot { row: absent.row, ..*parent });
                    self.leaves(&Vec::from_iter(slots), field, inner, true)
                }
                _ => self.column(found, field, inner),
            })
            .collect()
    }

    fn column(&mut self, found: Found, field: &Field, reading: &Reading) -> Option<ArrayRef> {
        let Found { mut slots, more } = found;
        if reading.items.is_none_or(|items| items == Items::Wrapped) {
            self.bad_rows.extend(more.iter().map(|&(place, _)| slots[place].row));
        }
        if !matches!(field.ty, Type::List { .. } | Type::Map { .. } | Type::Structure { .. }) {
            return self.leaves(&slots, field, reading, false);
        }
        for (place, slot) in slots.iter_mut().enumerate() {
            if slot.node == NONE {
                self.bad_rows.extend((!field.nullable && slot.row != NONE).then_some(slot.row));
            } else if field.nullable
                && self.document.node(slot.node).is_empty()
                && more.binary_search_by_key(&place, |more| more.0).is_err()
            {
                slot.node = NONE;
            }
        }
        let nulls = NullBuffer::new(BooleanBuffer::collect_bool(slots.len(), |place| slots[place].node != NONE));
        let nulls = Some(nulls).filter(|nulls| nulls.null_count() > 0);

        match &field.ty {
            Type::Structure { fields } => {
                let children = self.fields(&slots, &Vec::from_iter(fields), reading, None)?;
                structure_of(children, nulls, slots.len()).ok()
            }
            Type::List { element } => {
                let is_flat = !matches!(element.ty, Type::List { .. } | Type::Map { .. } | Type::Structure { .. });
                let (offsets, items) = self.items(&slots, &more, reading.items?, is_flat);
                let items = self.column(Found { slots: items, more: vec![] }, element, &reading.inner[0])?;
                list_of(offsets, items, nulls).ok()
            }
            Type::Map { key, value } => {
                let (offsets, entries) = self.items(&slots, &more, reading.items?, false);
                let named = |name: &str, field: &Field| Field { name: name.into(), ..field.clone() };
                let parts =
                    self.fields(&entries, &[&named("key", key), &named("value", value)], &reading.inner[0], None)?;
                let [keys, values] = parts.try_into().ok()?;
                self.refuse_repeated_keys(&keys, &offsets, &entries)?;
                map_of(offsets, keys, values, nulls).ok()
            }
            _ => None,
        }
    }

    /// The items of each slot: its own nodes, or the children of its one node.
    fn items(
        &mut self,
        slots: &[Slot],
        more: &[(usize, u32)],
        form: Items,
        is_flat: bool,
    ) -> (OffsetBuffer<i32>, Vec<Slot>) {
        let (document, mut more) = (self.document, more.iter().peekable());
        let (mut offsets, mut items) = (vec![0], Vec::with_capacity(slots.len()));
        for (place, &Slot { node, row }) in slots.iter().enumerate() {
            let is_alone = more.peek().is_none_or(|more| more.0 != place);
            if node != NONE && !(is_alone && document.node(node).is_empty()) {
                let children = document.tree.members(node).filter(|(_, child)| !child.is_attribute());
                let first = children.clone().next().map(|(_, child)| document.name(child));
                let (has_text, has_attributes) = (document.node(node).has_text(), document.node(node).has_attributes());
                let is_wrapper =
                    is_alone && !has_text && first.is_some_and(|name| name == ITEM || is_flat && form == Items::Either);
                if form == Items::Wrapped || form == Items::Either && is_wrapper {
                    let is_sound = is_wrapper && !(has_attributes && form == Items::Wrapped);
                    let are_alike = children.clone().all(|(_, child)| Some(document.name(child)) == first);
                    self.bad_rows.extend((!is_sound || !are_alike).then_some(row));
                    items.extend(children.map(|(node, _)| Slot { node, row }));
                } else {
                    items.push(Slot { node, row });
                }
            }
            while let Some(&(_, node)) = more.next_if(|more| more.0 == place) {
                items.push(Slot { node, row });
            }
            offsets.push(items.len() as i32);
        }
        (OffsetBuffer::new(offsets.into()), items)
    }

    fn refuse_repeated_keys(&mut self, keys: &ArrayRef, offsets: &[i32], entries: &[Slot]) -> Option<()> {
        let keys = arrow_array::cast::AsArray::as_binary_view_opt(keys)?;
        let mut sorted = vec![];
        for ends in offsets.windows(2) {
            sorted.clear();
            sorted.extend((ends[0]..ends[1]).map(|entry| keys.value(entry as usize)));
            sorted.sort_unstable();
            if !sorted.is_sorted_by(|one, next| one < next) {
                self.bad_rows.push(entries[ends[0] as usize].row);
            }
        }
        Some(())
    }

    /// With `is_own_text`, the nodes are structures whose other fields have been dealt with.
    fn leaves(&mut self, slots: &[Slot], field: &Field, reading: &Reading, is_own_text: bool) -> Option<ArrayRef> {
        let (document, mut cells) = (self.document, vec![EMPTY; slots.len()]);
        for (slot, cell) in slots.iter().zip(&mut cells) {
            let Some(node) = document.tree.nodes.get(slot.node as usize) else {
                if !field.nullable && slot.row != NONE {
                    self.bad_rows.push(slot.row);
                }
                continue;
            };
            if node.is_plain() {
                *cell = document.content(node);
                continue;
            }
            let text = match node.has_children() {
                _ if node.has_attributes() && !is_own_text && !reading.is_declared => None,
                true if reading.takes_markup => Some(document.markup(node)),
                true if !is_own_text => None,
                _ => document.text(slot.node),
            };
            match text {
                Some(text) => *cell = text,
                None => self.bad_rows.push(slot.row),
            }
        }
        let pieces = [Cells(cells)];
        let (misfits, rows) = (RefCell::default(), pieces[0].count());
        let (rules, spelling, scratch) = (self.rules, reading.spelling.as_ref(), document.scratch);
        let column = Column { pieces: &pieces, position: 0, rows, scratch, rules, spelling, misfits: Some(&misfits) };
        let array = column.convert(field, reading.reading.as_ref())?;
        self.bad_rows.extend(misfits.take().into_iter().map(|place| slots[place].row).filter(|&row| row != NONE));
        Some(array)
    }
}

struct Cells<'a>(Vec<Cell<'a>>);

impl CellTable for Cells<'_> {
    fn count(&self) -> usize {
        self.0.len()
    }

    fn is_empty_text(&self, record: usize, _: usize) -> bool {
        self.0[record].is_marked
    }

    fn column<'a>(&'a self, _: usize, _: &'a Bump) -> impl Iterator<Item = Cell<'a>> {
        self.0.iter().copied()
    }
}
