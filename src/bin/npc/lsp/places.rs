//! Between the library's places, which are file names and bytes, and the protocol's, which are
//! URIs, lines and UTF-16 units.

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
    name_on(uri, cfg!(windows))
}

fn name_on(uri: &Uri, is_windows: bool) -> String {
    if !uri.as_str().starts_with("file:") {
        return uri.as_str().to_owned();
    }
    let path = uri.path().as_estr().decode().into_string_lossy();
    let host = uri.authority().map_or("", |authority| authority.as_str());
    match path.as_bytes() {
        _ if is_windows && !matches!(host, "" | "localhost") => format!("//{host}{path}"),
        [b'/', _, b':', ..] if is_windows => spelt_on(&path[1..], is_windows),
        _ => path.into_owned(),
    }
}

/// `path` as [`name_of`] would write it. Windows has several ways to write one path.
pub fn spelt(path: &str) -> String {
    spelt_on(path, cfg!(windows))
}

fn spelt_on(path: &str, is_windows: bool) -> String {
    let mut name = if is_windows { path.replace('\\', "/") } else { path.to_owned() };
    if is_windows && matches!(name.as_bytes(), [_, b':', ..]) {
        name[..1].make_ascii_lowercase();
    }
    name
}

/// The URI of an absolute path.
pub fn uri_of(path: &str) -> Option<Uri> {
    uri_on(path, cfg!(windows))
}

fn uri_on(path: &str, is_windows: bool) -> Option<Uri> {
    let path = spelt_on(path, is_windows);
    let scheme = match path.as_bytes() {
        [b'/', b'/', ..] if is_windows => "file:",
        [b'/', ..] => "file://",
        _ => "file:///",
    };
    format!("{scheme}{}", escaped(&path, b"/:")).parse().ok()
}

/// The text with `%XX` for each byte that is neither plain in a URI nor among the `marks`.
pub fn escaped(text: &str, marks: &[u8]) -> String {
    let spell = |byte: u8| match byte {
        b'-' | b'.' | b'_' | b'~' => char::from(byte).to_string(),
        _ if byte.is_ascii_alphanumeric() || marks.contains(&byte) => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    text.bytes().map(spell).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn on_windows_a_file_has_one_name_by_uri_and_by_path() {
        for (uri, path, name) in [
            ("file:///c%3A/game/a.npc", r"C:\game\a.npc", "c:/game/a.npc"),
            ("file://localhost/C:/game/a.npc", r"c:/game\a.npc", "c:/game/a.npc"),
            ("file://server/share/a.npc", r"\\server\share\a.npc", "//server/share/a.npc"),
        ] {
            assert_eq!(name_on(&uri.parse().unwrap(), true), name);
            assert_eq!(spelt_on(path, true), name);
            assert_eq!(name_on(&uri_on(path, true).unwrap(), true), name);
        }
        let share = uri_on("//server/share/a.npc", true).unwrap();
        assert_eq!(share.as_str(), "file://server/share/a.npc");
    }
}
