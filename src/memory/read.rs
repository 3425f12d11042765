use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;

/// `length` bytes from `start` on, with room for one more.
pub fn read_at(file: &File, start: u64, length: usize) -> io::Result<Vec<u8>> {
    // SAFETY: the read only writes to the bytes, and they are dropped unless it fills them all.
    let mut bytes = unsafe { to_overwrite(length + 1) };
    bytes.pop();
    file.read_exact_at(&mut bytes, start).map_err(|cause| match cause.kind() {
        io::ErrorKind::UnexpectedEof => io::Error::other("the file became shorter while it was being read"),
        _ => cause,
    })?;
    Ok(bytes)
}

/// Arbitrary bytes. Zeroing them took a twentieth of the time of a Parquet scan.
///
/// # Safety
///
/// Nothing may depend on a byte before it has been written. Until then it holds whatever was freed there, and may
/// even change, if the system takes the page back.
pub unsafe fn to_overwrite(length: usize) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(length);
    // SAFETY: the block has no instruction, but may write through the pointer for all that the compiler knows. So it
    // stands for code that initialises the bytes to whatever the memory holds.
    unsafe {
        std::arch::asm!("/* {0} */", in(reg) bytes.as_mut_ptr(), options(nostack, preserves_flags));
        bytes.set_len(length);
    }
    bytes
}
