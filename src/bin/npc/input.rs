//! Lines from a pipe or a file, however an editor saved them: with a byte-order mark, as UTF-16,
//! with any kind of line end.

use std::io::{self, BufRead, Bytes};

use encoding_rs::WINDOWS_1252;

/// More than this of one line is dropped, so that endless input cannot fill the memory.
const LONGEST_LINE: usize = 64 << 20;

#[derive(Clone, Copy, PartialEq)]
enum Encoding {
    Utf8,
    Utf16 { big_endian: bool },
}

/// One line, without its end.
#[derive(Debug, PartialEq)]
pub struct Line {
    pub text: String,
    /// The bytes were not UTF-8, and were read as Windows-1252.
    pub guessed: bool,
}

/// What to tell the user about a line whose encoding was guessed.
pub const GUESSED: &str =
    "this line is not UTF-8, so it was read as Windows-1252; save the input as UTF-8";

/// Reads a line at a time and never ahead, since the other end may be waiting for an answer.
pub struct Lines<R> {
    bytes: Bytes<R>,
    encoding: Encoding,
    at_start: bool,
    after_return: bool,
}

impl<R: BufRead> Lines<R> {
    pub fn new(reader: R) -> Self {
        let bytes = reader.bytes();
        Lines { bytes, encoding: Encoding::Utf8, at_start: true, after_return: false }
    }

    /// The next line, or `None` at the end of the input.
    pub fn read(&mut self) -> io::Result<Option<Line>> {
        let mut units = Vec::new();
        while let Some(unit) = self.unit()? {
            let after_return = std::mem::replace(&mut self.after_return, unit == 0x0d);
            match unit {
                0x0a if after_return => continue,
                0x0a | 0x0d => {
                    self.at_start = false;
                    return Ok(Some(self.decode(&units)));
                }
                _ if units.len() < LONGEST_LINE => units.push(unit),
                _ => {}
            }
            if self.at_start && self.take_mark(&units) {
                units.clear();
            }
        }
        Ok((!units.is_empty()).then(|| self.decode(&units)))
    }

    /// Whether `units` is a byte-order mark, which then sets the encoding.
    fn take_mark(&mut self, units: &[u16]) -> bool {
        self.encoding = match units {
            [0xef, 0xbb, 0xbf] => Encoding::Utf8,
            [0xff, 0xfe] => Encoding::Utf16 { big_endian: false },
            [0xfe, 0xff] => Encoding::Utf16 { big_endian: true },
            _ => return false,
        };
        self.at_start = false;
        true
    }

    fn unit(&mut self) -> io::Result<Option<u16>> {
        let Some(first) = self.bytes.next().transpose()? else { return Ok(None) };
        let Encoding::Utf16 { big_endian } = self.encoding else { return Ok(Some(first.into())) };
        let join = if big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
        Ok(self.bytes.next().transpose()?.map(|second| join([first, second])))
    }

    fn decode(&self, units: &[u16]) -> Line {
        if self.encoding != Encoding::Utf8 {
            return Line { text: String::from_utf16_lossy(units), guessed: false };
        }
        match String::from_utf8(units.iter().map(|&unit| unit as u8).collect()) {
            Ok(text) => Line { text, guessed: false },
            Err(error) => {
                let (text, _) = WINDOWS_1252.decode_without_bom_handling(error.as_bytes());
                Line { text: text.into(), guessed: true }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Lines;

    fn lines(bytes: &[u8]) -> Vec<String> {
        let mut lines = Lines::new(bytes);
        std::iter::from_fn(|| lines.read().unwrap()).map(|line| line.text).collect()
    }

    #[test]
    fn every_way_of_saving_gives_the_same_lines() {
        let utf16 = |split: fn(u16) -> [u8; 2]| {
            "\u{feff}café\r\n\r\nb".encode_utf16().flat_map(split).collect::<Vec<_>>()
        };
        let saved: [&[u8]; 6] = [
            "café\n\nb\n".as_bytes(),
            "\u{feff}café\r\n\r\nb".as_bytes(),
            "café\r\rb\r".as_bytes(),
            b"caf\xe9\n\nb",
            &utf16(u16::to_le_bytes),
            &utf16(u16::to_be_bytes),
        ];
        for bytes in saved {
            assert_eq!(lines(bytes), ["café", "", "b"], "{bytes:?}");
        }
    }
}
