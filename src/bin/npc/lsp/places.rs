//! Between the library's places, which are file names and bytes, and the protocol's, which are
//! URIs, lines and UTF-16 units.

use std::fmt::Write;
use std::ops::Range;

use lsp_types::{Position, Uri};

/// Where the lines of a text start.
pub struct Lines<'a> {
    text: &'a str,
    starts: Vec<usize>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        let ends = text.match_indices(['\n', '\r']).map(|(at, _)| at);
        let starts = ends.filter(|at| !text[*at..].starts_with("\r\n")).map(|at| at + 1);
        Lines { text, starts: std::iter::once(0).chain(starts).collect() }
    }

    pub fn range(&self, bytes: Range<usize>) -> lsp_types::Range {
        lsp_types::Range::new(self.position(bytes.start), self.position(bytes.end))
    }

    fn position(&self, offset: usize) -> Position {
        let offset = self.text.floor_char_boundary(offset);
        let line = self.starts.partition_point(|start| *start <= offset) - 1;
        let units = self.text[self.starts[line]..offset].encode_utf16().count();
        Position::new(line as u32, units as u32)
    }

    /// A position past the end of its line, or of the text, means that end.
    pub fn offset(&self, position: Position) -> usize {
        let Some(&start) = self.starts.get(position.line as usize) else { return self.text.len() };
        let mut units = 0;
        let is_there = |c: char| {
            units += c.len_utf16();
            units > position.character as usize || c == '\n' || c == '\r'
        };
        self.text[start..].find(is_there).map_or(self.text.len(), |at| start + at)
    }
}

/// The file name of a document. One that is no file, such as a new buffer, goes by its URI.
pub fn name_of(uri: &Uri) -> String {
    if !uri.as_str().starts_with("file:") {
        return uri.as_str().to_owned();
    }
    let path = uri.path().as_estr().decode().into_string_lossy();
    let host = uri.authority().map_or("", |authority| authority.as_str());
    match path.as_bytes() {
        [b'/', _, b':', ..] if cfg!(windows) => path[1..].to_owned(),
        _ if cfg!(windows) && !host.is_empty() => format!("//{host}{path}"),
        _ => path.into_owned(),
    }
}

/// The URI of an absolute path.
pub fn uri_of(path: &str) -> Option<Uri> {
    let mut uri = String::from(if path.starts_with('/') { "file://" } else { "file:///" });
    for byte in path.bytes() {
        match byte {
            b'\\' if cfg!(windows) => uri.push('/'),
            _ if byte.is_ascii_alphanumeric() || b"/-._~:".contains(&byte) => uri.push(byte.into()),
            _ => write!(uri, "%{byte:02X}").ok()?,
        }
    }
    uri.parse().ok()
}
