//! The words of a libFuzzer dictionary, which the mutators use too.

use rand::seq::IndexedRandom;

use super::Random;

pub struct Dictionary(pub Vec<String>);

impl Dictionary {
    /// Each word is on a line of its own, in quotes, with the escapes `\\`, `\"` and `\xFF`.
    pub fn read(file: &str) -> Dictionary {
        let quoted = file.lines().filter_map(|line| line.strip_prefix('"')?.strip_suffix('"'));
        Dictionary(quoted.map(unescaped).collect())
    }

    pub fn any(&self, random: &mut Random) -> &str {
        self.such(|_| true, random)
    }

    pub fn such(&self, is_wanted: impl Fn(&str) -> bool, random: &mut Random) -> &str {
        let words: Vec<&String> = self.0.iter().filter(|word| is_wanted(word)).collect();
        words.choose(random).expect("the dictionary has words of each sort")
    }
}

fn unescaped(mut rest: &str) -> String {
    assert!(rest.is_ascii(), "libFuzzer refuses {rest}");
    let mut bytes = Vec::new();
    while let Some((plain, escape)) = rest.split_once('\\') {
        let (byte, length) = match escape.as_bytes()[0] {
            b'x' => (u8::from_str_radix(&escape[1..3], 16).unwrap(), 3),
            byte @ (b'\\' | b'"') => (byte, 1),
            _ => panic!("libFuzzer refuses the escape in {rest}"),
        };
        bytes.extend(plain.bytes().chain([byte]));
        rest = &escape[length..];
    }
    bytes.extend(rest.bytes());
    String::from_utf8(bytes).unwrap()
}
