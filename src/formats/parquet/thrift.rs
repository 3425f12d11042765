//! Thrift's compact protocol. Walking it allocates nothing, so that no claimed length can do harm.

/// The types of Thrift's compact protocol that matter here.
const TRUE: u8 = 1;
pub const FALSE: u8 = 2;
pub const I32: u8 = 5;
pub const LIST: u8 = 9;
pub const STRUCT: u8 = 12;

/// Deeper than any structure of the Parquet format.
pub const THRIFT_DEPTH: usize = 16;

pub struct Thrift<'a>(pub &'a [u8]);

impl Thrift<'_> {
    fn byte(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    #[inline]
    pub fn unsigned(&mut self) -> Option<usize> {
        let mut value = 0;
        for shift in (0..64).step_by(7) {
            let byte = self.byte()?;
            value |= usize::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Some(value);
            }
        }
        None
    }

    /// A negative number comes out as a huge one.
    pub fn size(&mut self) -> Option<usize> {
        self.unsigned().map(|zigzag| (zigzag >> 1) ^ (zigzag & 1).wrapping_neg())
    }

    /// Calls `read` with each field's id and type. It must consume the value.
    pub fn fields(&mut self, mut read: impl FnMut(&mut Self, usize, u8) -> Option<()>) -> Option<()> {
        let mut id = 0_usize;
        loop {
            let header = self.byte()?;
            if header & 15 == 0 {
                return Some(());
            }
            id = if header >> 4 == 0 { self.size()? } else { id.wrapping_add(usize::from(header >> 4)) };
            read(self, id, header & 15)?;
        }
    }

    /// The length and the type of the elements.
    pub fn list(&mut self) -> Option<(usize, u8)> {
        let header = self.byte()?;
        Some((if header >> 4 == 15 { self.unsigned()? } else { usize::from(header >> 4) }, header & 15))
    }

    pub fn skip(&mut self, kind: u8, room: usize) -> Option<()> {
        let length = match kind {
            1 | 2 => 0,
            3 => 1,
            4..=6 => self.unsigned().map(|_| 0)?,
            7 => 8,
            8 => self.unsigned()?,
            LIST | 10 => {
                let ((length, element), room) = (self.list()?, room.checked_sub(1)?);
                // In a list, a boolean takes a byte.
                return (0..length).try_for_each(|_| self.skip(element.max(3), room));
            }
            STRUCT => return self.fields(|thrift, _, kind| thrift.skip(kind, room.checked_sub(1)?)),
            _ => return None,
        };
        self.0.split_off(..length).map(drop)
    }
}

/// Writes the fields of one structure. Their ids must rise, by 15 at most.
pub struct StructWriter<'a> {
    out: &'a mut Vec<u8>,
    last_id: u8,
}

impl<'a> StructWriter<'a> {
    pub fn new(out: &'a mut Vec<u8>) -> Self {
        Self { out, last_id: 0 }
    }

    pub fn integer(&mut self, id: u8, value: i32) {
        self.field(id, I32);
        let mut zigzag = ((value << 1) ^ (value >> 31)).cast_unsigned();
        while zigzag >= 0x80 {
            self.out.push(zigzag as u8 | 0x80);
            zigzag >>= 7;
        }
        self.out.push(zigzag as u8);
    }

    pub fn boolean(&mut self, id: u8, value: bool) {
        self.field(id, if value { TRUE } else { FALSE });
    }

    pub fn structure(&mut self, id: u8) -> StructWriter<'_> {
        self.field(id, STRUCT);
        StructWriter::new(self.out)
    }

    pub fn end(self) {
        self.out.push(0);
    }

    fn field(&mut self, id: u8, kind: u8) {
        self.out.push((id - self.last_id) << 4 | kind);
        self.last_id = id;
    }
}
