//! The order of reading: by the bytes of the paths, but with appended files after the plain ones, run by run.

const ID_DIGITS: usize = 16;
const FIRST_PART: &[u8] = b"00000";

/// For a name that ends like `-0123456789abcdef.csv.gz`, the name that it stands beside and the id of its run.
pub fn split_run_id(name: &[u8]) -> Option<(Vec<u8>, &[u8])> {
    let last = extension_start(name)?;
    let is_archive = [&b".gz"[..], b".zst"].iter().any(|archive| name[last..].eq_ignore_ascii_case(archive));
    let ends = [Some(last), extension_start(&name[..last]).filter(|_| is_archive)];
    ends.into_iter().flatten().find_map(|end| {
        let digits = name[..end].iter().rev().take_while(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f')).count();
        let (stem, id) = name[..end].split_at(end - digits);
        let is_id = digits == ID_DIGITS || digits == 2 * ID_DIGITS && id[..ID_DIGITS] == [b'f'; ID_DIGITS];
        Some(([stem.strip_suffix(b"-").filter(|_| is_id)?, &name[end..]].concat(), id))
    })
}

fn extension_start(name: &[u8]) -> Option<usize> {
    memchr::memrchr2(b'.', b'/', name).filter(|&dot| name[dot] == b'.' && dot + 1 < name.len())
}

pub fn sort_key(path: &[u8], is_listed: impl Fn(&[u8]) -> bool) -> Vec<u8> {
    let Some((plain, id)) = split_run_id(path) else { return path.into() };
    let name = plain.rsplit(|&byte| byte == b'/').next().unwrap_or_default();
    let mut numbers = name.rsplit(|byte| !byte.is_ascii_digit()).filter(|digits| digits.len() == FIRST_PART.len());
    // A number is a {part} if the run has a first part. A colon sorts after all digits, and so after the plain parts.
    let as_part = numbers.find_map(|number| {
        let from = memchr::memmem::rfind(&plain, number)?;
        let to = from + number.len();
        is_listed(&[&path[..from], FIRST_PART, &path[to..]].concat())
            .then(|| [&plain[..from], b":", &plain[to..], b"\0", id, b"\0", number].concat())
    });
    as_part.unwrap_or_else(|| [&plain[..], b"\0", id].concat())
}
