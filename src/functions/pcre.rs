//! The PCRE2 library that PHP itself uses, so that a pattern means the same on both backends. It is looked up at
//! run time, since one PHP links the system's and another has a copy under other names.

use std::ffi::{CString, c_int, c_void};
use std::ops::Range;
use std::ptr::{NonNull, null_mut};
use std::sync::LazyLock;

const JIT_COMPLETE: u32 = 0x1;
const NOT_EMPTY_AT_START: u32 = 0x8;
const NO_MATCH: c_int = -1;
const UNSET: usize = usize::MAX;
const UTF: u32 = 0x8_0000;
const UNICODE_PROPERTIES: u32 = 0x2_0000;

type Handle = *mut c_void;

struct Library {
    compile: unsafe extern "C" fn(*const u8, usize, u32, *mut c_int, *mut usize, Handle) -> Handle,
    jit_compile: unsafe extern "C" fn(Handle, u32) -> c_int,
    jit_match: unsafe extern "C" fn(Handle, *const u8, usize, usize, u32, Handle, Handle) -> c_int,
    code_free: unsafe extern "C" fn(Handle),
    match_data_create: unsafe extern "C" fn(Handle, Handle) -> Handle,
    match_data_free: unsafe extern "C" fn(Handle),
    offsets: unsafe extern "C" fn(Handle) -> *const usize,
    groups: unsafe extern "C" fn(Handle) -> u32,
}

static LIBRARY: LazyLock<Option<Library>> =
    LazyLock::new(|| Library::find("php_pcre2_", "").or_else(|| Library::find("pcre2_", "_8")));

impl Library {
    fn find(prefix: &str, suffix: &str) -> Option<Self> {
        let name = |function| format!("{prefix}{function}{suffix}");
        // SAFETY: each field has the signature that pcre2.h gives that function.
        unsafe {
            Some(Self {
                compile: function(name("compile"))?,
                jit_compile: function(name("jit_compile"))?,
                jit_match: function(name("jit_match"))?,
                code_free: function(name("code_free"))?,
                match_data_create: function(name("match_data_create_from_pattern"))?,
                match_data_free: function(name("match_data_free"))?,
                offsets: function(name("get_ovector_pointer"))?,
                groups: function(name("get_ovector_count"))?,
            })
        }
    }
}

/// # Safety
/// `Pointer` must be the type of a pointer to that function.
unsafe fn function<Pointer>(name: String) -> Option<Pointer> {
    let name = CString::new(name).ok()?;
    // SAFETY: the name ends with a zero, and the caller vouches for the type.
    unsafe { NonNull::new(libc::dlsym(libc::RTLD_DEFAULT, name.as_ptr())).map(|at| std::mem::transmute_copy(&at)) }
}

#[derive(Debug)]
pub struct Regex {
    code: NonNull<c_void>,
    is_utf8: bool,
    class: Option<Box<ByteClass>>,
}

/// A pattern of one class, such as `[^0-9]` or `\s+`. A table finds its many short matches sooner than the library.
#[derive(Debug)]
struct ByteClass {
    members: [bool; 256],
    repeats: bool,
}

// SAFETY: matching only reads a compiled pattern, and any thread may free it.
unsafe impl Send for Regex {}
// SAFETY: as above.
unsafe impl Sync for Regex {}

impl Regex {
    /// `None` if the library or its JIT is missing, or refuses the pattern.
    pub fn new(source: &[u8], modifiers: &str, most_steps: u32) -> Option<Self> {
        let library = LIBRARY.as_ref()?;
        // These could make the matcher read text as UTF-8 that we have not checked, or end a match before its start.
        if source.windows(2).any(|pair| matches!(pair, b"(*" | b"\\C" | b"\\K" | b"\\G")) {
            return None;
        }
        let options = modifiers.chars().try_fold(0, |options, modifier| Some(options | option(modifier)?))?;
        let repeats = class_repeats(source).filter(|_| !modifiers.contains(['x', 'U']));
        let source = [format!("(*LIMIT_MATCH={most_steps})").as_bytes(), source].concat();
        // SAFETY: the source has that length, and the compiled pattern keeps no pointer to it.
        let code = unsafe { (library.compile)(source.as_ptr(), source.len(), options, &mut 0, &mut 0, null_mut()) };
        let mut regex = Self { code: NonNull::new(code)?, is_utf8: options & UTF != 0, class: None };
        // SAFETY: no other thread has the pattern yet.
        (unsafe { (library.jit_compile)(code, JIT_COMPLETE) } == 0).then_some(())?;
        if let Some(repeats) = repeats {
            let mut searcher = regex.searcher()?;
            let members = std::array::from_fn(|byte| searcher.for_each(&[byte as u8], 1, |_| {}) == Some(1));
            drop(searcher);
            regex.class = Some(Box::new(ByteClass { members, repeats }));
        }
        Some(regex)
    }

    pub fn searcher(&self) -> Option<Searcher<'_>> {
        let library = LIBRARY.as_ref()?;
        // SAFETY: the pattern is valid, and the match data is not null when it is asked.
        unsafe {
            let data = NonNull::new((library.match_data_create)(self.code.as_ptr(), null_mut()))?.as_ptr();
            let (offsets, groups) = ((library.offsets)(data).cast(), (library.groups)(data) as usize);
            Some(Searcher { library, regex: self, data, offsets, groups })
        }
    }
}

impl Drop for Regex {
    fn drop(&mut self) {
        if let Some(library) = &*LIBRARY {
            // SAFETY: no searcher outlives it.
            unsafe { (library.code_free)(self.code.as_ptr()) }
        }
    }
}

/// `None` unless the pattern is one class, perhaps with a plus sign.
fn class_repeats(source: &[u8]) -> Option<bool> {
    let class = source.strip_suffix(b"+").unwrap_or(source);
    let is_class = match class {
        [b'\\', letter] => b"dDsSwW".contains(letter),
        [b'[', members @ .., b']'] => !members.contains(&b']'),
        _ => false,
    };
    is_class.then_some(class.len() < source.len())
}

fn option(modifier: char) -> Option<u32> {
    Some(match modifier {
        'i' => 0x8,
        'D' => 0x10,
        's' => 0x20,
        'x' => 0x80,
        'm' => 0x400,
        'U' => 0x4_0000,
        'u' => UTF | UNICODE_PROPERTIES,
        _ => return None,
    })
}

/// The matches of one thread.
pub struct Searcher<'a> {
    library: &'static Library,
    regex: &'a Regex,
    data: Handle,
    offsets: *const [usize; 2],
    /// With the whole match.
    pub groups: usize,
}

/// The groups up to the last that took part.
pub struct Found<'a>(&'a [[usize; 2]]);

impl Found<'_> {
    pub fn group(&self, number: usize) -> Option<Range<usize>> {
        self.0.get(number).filter(|[start, _]| *start != UNSET).map(|&[start, end]| start..end)
    }
}

impl Searcher<'_> {
    /// Visits the first `most` matches and counts them. `None` for bad UTF-8, and at any of the matcher's limits.
    #[inline]
    pub fn for_each(&mut self, text: &[u8], most: usize, mut visit: impl FnMut(Found)) -> Option<usize> {
        if self.regex.is_utf8 && !text.is_ascii() {
            simdutf8::basic::from_utf8(text).ok()?;
        } else if let Some(class) = &self.regex.class {
            let (is_member, mut end) = (|byte: &u8| class.members[usize::from(*byte)], 0);
            for count in 0..most {
                let Some(start) = text[end..].iter().position(is_member).map(|skipped| end + skipped) else {
                    return Some(count);
                };
                end = start
                    + if class.repeats { text[start..].iter().take_while(|byte| is_member(byte)).count() } else { 1 };
                visit(Found(&[[start, end]]));
            }
            return Some(most);
        }
        // An empty slice may dangle.
        let start = if text.is_empty() { c"".as_ptr().cast() } else { text.as_ptr() };
        let (code, mut from, mut options) = (self.regex.code.as_ptr(), 0, 0);
        for count in 0..most {
            // SAFETY: `from` is 0 or the end of a match, so it lies between characters of a text that is checked.
            let status =
                unsafe { (self.library.jit_match)(code, start, text.len(), from, options, self.data, null_mut()) };
            if status <= 0 {
                return (status == NO_MATCH).then_some(count);
            }
            // SAFETY: the match has set that many pairs, which stay as they are until the next.
            let found = Found(unsafe { std::slice::from_raw_parts(self.offsets, status as usize) });
            let whole = found.group(0)?;
            (from, options) = (whole.end, if whole.is_empty() { NOT_EMPTY_AT_START } else { 0 });
            visit(found);
        }
        Some(most)
    }
}

impl Drop for Searcher<'_> {
    fn drop(&mut self) {
        // SAFETY: only this searcher has it.
        unsafe { (self.library.match_data_free)(self.data) }
    }
}
