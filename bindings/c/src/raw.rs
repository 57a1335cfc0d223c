//! Strings, arrays and results that cross the border as raw pointers.
//!
//! Only a foreign caller can make these types, and the header is its promise that each is null or
//! points at what its type says.

use std::ffi::{CStr, CString, c_char};
use std::mem::MaybeUninit;

use crate::outcome::{Failure, Outcome, required};

/// UTF-8 text that ends in a zero byte.
#[repr(transparent)]
pub struct NpcText(*const c_char);

impl NpcText {
    pub(crate) fn is_null(&self) -> bool {
        self.0.is_null()
    }

    pub(crate) fn read(&self, name: &str) -> Outcome<&str> {
        let start = required(Some(self.0).filter(|start| !start.is_null()), name)?;
        // SAFETY: it is not null, and the caller keeps it alive and terminated for the call.
        let text = unsafe { CStr::from_ptr(start) };
        text.to_str().map_err(|_| Failure::misuse(format!("`{name}` is not UTF-8")))
    }
}

/// Bytes, whose count is passed beside them. It may be NULL if there are none.
#[repr(transparent)]
pub struct NpcBytes(*const u8);

impl NpcBytes {
    pub(crate) fn read(&self, count: usize) -> Outcome<&[u8]> {
        if count == 0 {
            return Ok(&[]);
        }
        let start = required(Some(self.0).filter(|start| !start.is_null()), "bytes")?;
        // SAFETY: it is not null, and the caller keeps `count` bytes alive for the call.
        Ok(unsafe { std::slice::from_raw_parts(start, count) })
    }
}

/// An array of terms, whose count is passed beside it. It may be NULL if there are none.
#[repr(transparent)]
pub struct NpcTerms(*const *mut crate::term::NpcTerm);

impl NpcTerms {
    /// Takes every term, also when one is null, so that the caller never has any left to free.
    pub(crate) fn consume(self, count: usize) -> Outcome<Vec<npc::Term>> {
        if count > 0 && self.0.is_null() {
            return required(None, "terms");
        }
        let take = |index| {
            // SAFETY: the array holds `count` pointers, each null or from a `Box` that is given up.
            unsafe { self.0.add(index).cast::<Option<Box<crate::term::NpcTerm>>>().read() }
        };
        let taken: Vec<_> = (0..count).map(take).collect();
        taken.into_iter().map(|term| Ok(required(term, "one of the terms")?.0)).collect()
    }
}

/// Text for C, which cannot hold a zero byte: each becomes U+FFFD.
pub(crate) fn terminated(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{FFFD}")).unwrap_or_default()
}

/// Lends `text` to `reader` as [`terminated`] gives it. A short text needs no allocation.
pub(crate) fn lend_terminated<T>(text: &str, reader: impl FnOnce(*const c_char) -> T) -> T {
    let mut buffer = [0; 64];
    if text.len() >= buffer.len() || text.contains('\0') {
        return reader(terminated(text).as_ptr());
    }
    buffer[..text.len()].copy_from_slice(text.as_bytes());
    reader(buffer.as_ptr().cast())
}

/// UTF-8 text that ends in a zero byte, and that you free with `npc_string_free`.
#[repr(transparent)]
pub struct NpcString(*mut c_char);

impl NpcString {
    pub(crate) fn new(text: Option<impl AsRef<str>>) -> NpcString {
        NpcString(text.map_or(std::ptr::null_mut(), |text| terminated(text.as_ref()).into_raw()))
    }
}

/// Frees a string that this library returned.
#[unsafe(no_mangle)]
pub extern "C" fn npc_string_free(string: NpcString) {
    if !string.0.is_null() {
        // SAFETY: it came from `CString::into_raw`, and the caller gives it up.
        drop(unsafe { CString::from_raw(string.0) });
    }
}

/// Stores a result that the caller may have declined by passing null.
pub(crate) fn store<T>(place: Option<&mut MaybeUninit<T>>, value: T) {
    if let Some(place) = place {
        place.write(value);
    }
}
