/// Tests a byte against several with one load.
pub struct ByteSet([bool; 256]);

impl ByteSet {
    pub const ALL: Self = Self([true; 256]);

    pub fn of(bytes: &[u8]) -> Self {
        let mut set = [false; 256];
        bytes.iter().for_each(|&byte| set[usize::from(byte)] = true);
        Self(set)
    }

    #[inline(always)]
    pub fn contains(&self, byte: u8) -> bool {
        self.0[usize::from(byte)]
    }
}
