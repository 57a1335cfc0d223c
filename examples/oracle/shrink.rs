//! Makes a script smaller for as long as it still shows a difference.

use std::ops::Range;
use std::time::{Duration, Instant};

use crate::Result;

const PATIENCE: Duration = Duration::from_secs(30);

/// Drops lines, and then items of lists, wherever `still_differs` allows it.
pub fn shrink(script: &str, mut still_differs: impl FnMut(&str) -> Result<bool>) -> Result<String> {
    let (mut script, start) = (script.to_owned(), Instant::now());
    loop {
        let size = script.len();
        for parts in [lines, items] {
            // From the end, so that what uses a declaration goes before the declaration does.
            let mut left = parts(&script).len();
            while left > 0 && start.elapsed() < PATIENCE {
                left -= 1;
                let Some(part) = parts(&script).get(left).cloned() else { continue };
                let smaller = [&script[..part.start], &script[part.end..]].concat();
                if still_differs(&smaller)? {
                    script = smaller;
                }
            }
        }
        if script.len() == size {
            return Ok(script);
        }
    }
}

fn lines(script: &str) -> Vec<Range<usize>> {
    let mut start = 0;
    let ends = script.match_indices('\n').map(|(at, _)| at + 1);
    ends.map(|end| std::mem::replace(&mut start, end)..end).collect()
}

/// Each item of each list, with a comma beside it if it has one. A list comes after its items.
fn items(script: &str) -> Vec<Range<usize>> {
    // The open brackets, each with the start of its present item.
    let (mut open, mut items) = (Vec::new(), Vec::new());
    for (at, byte) in script.bytes().enumerate() {
        match (byte, open.last_mut()) {
            (b'(' | b'[', _) => open.push((byte, at + 1)),
            (b',', Some((b'[', start))) => items.push(std::mem::replace(start, at + 1)..at + 1),
            (b']', Some((b'[', start))) => {
                let comma = usize::from(script[..*start].ends_with(','));
                items.extend((*start < at).then_some(*start - comma..at));
                open.pop();
            }
            (b')', _) => drop(open.pop()),
            _ => {}
        }
    }
    items
}
