//! From the bytes of a file, as editors save them, to text.

use crate::diagnostic::{Diagnostic, Sources, Span};

const SAVE_AS_UTF8: &str = "save it as UTF-8; most editors have an encoding menu under Save As";

/// The text of the file `name`: UTF-8, or UTF-16 with a byte-order mark. The mark is dropped.
///
/// # Errors
///
/// Any other encoding gets a diagnostic that names it, as far as it can be told.
///
/// ```
/// assert_eq!(npc::decode("hi.npc", b"\xFF\xFEh\0i\0.\0").unwrap(), "hi.");
/// assert_eq!(npc::decode("hi.npc", b"caf\xE9.").unwrap_err().code(), "encoding");
/// ```
pub fn decode(name: &str, bytes: &[u8]) -> Result<String, Diagnostic> {
    let refuse = |what: &str| encoding_error(format!("{name} {what}"));
    match bytes {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => Err(refuse("is saved as UTF-32")),
        [0xFF, 0xFE, rest @ ..] => {
            utf16(rest, u16::from_le_bytes).ok_or_else(|| refuse("is damaged UTF-16"))
        }
        [0xFE, 0xFF, rest @ ..] => {
            utf16(rest, u16::from_be_bytes).ok_or_else(|| refuse("is damaged UTF-16"))
        }
        [1..=0x7F, 0, 1..=0x7F, 0, ..] | [0, 1..=0x7F, 0, 1..=0x7F, ..] => {
            Err(refuse("looks like UTF-16 without a byte-order mark"))
        }
        _ => utf8(name, bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes)),
    }
}

fn encoding_error(message: String) -> Diagnostic {
    Diagnostic::error("encoding", message).help(SAVE_AS_UTF8)
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Option<String> {
    let (pairs, []) = bytes.as_chunks() else { return None };
    char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<_, _>>().ok()
}

fn utf8(name: &str, bytes: &[u8]) -> Result<String, Diagnostic> {
    let valid = match str::from_utf8(bytes) {
        Ok(text) => return Ok(text.to_owned()),
        Err(error) => error.valid_up_to(),
    };
    if bytes.contains(&0) {
        let error = Diagnostic::error("encoding", format!("{name} is not a text file"));
        return Err(error.help("a script is plain text, saved as UTF-8"));
    }
    // The label needs the file only as far as the end of the line at fault.
    let line_end = bytes[valid..].iter().take(200).take_while(|b| !b"\r\n".contains(b)).count();
    let mut sources = Sources::default();
    let source = sources.add(name, String::from_utf8_lossy(&bytes[..valid + line_end]));
    let span = Span { source, start: valid as u32, end: (valid as u32).saturating_add(1) };
    let label = format!("the byte 0x{:02X}", bytes[valid]);
    let message = format!("{name} is not UTF-8; it may be saved as Windows-1252 (ANSI) or Latin-1");
    Err(encoding_error(message).label(span, label).located(&sources))
}
