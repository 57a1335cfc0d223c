//! The text that `format` is making, with its column stops.

use crate::solver::{Fault, Machine};

pub(super) struct Page {
    pub text: String,
    /// An offset in `text` and its column. With none, the text goes on from the machine's output.
    known: Option<(usize, usize)>,
    /// The column of the last stop on this line.
    last_stop: usize,
    /// Where padding may go before the next stop, and with which character.
    fills: Vec<(usize, char)>,
}

impl Page {
    pub fn blank() -> Page {
        Page { known: Some((0, 0)), ..Page::after_output() }
    }

    pub fn after_output() -> Page {
        Page { text: String::new(), known: None, last_stop: 0, fills: Vec::new() }
    }

    pub fn fill_here(&mut self, fill: char) {
        self.fills.push((self.text.len(), fill));
    }

    /// The column at the end of the text. A new line forgets the stops and fills of the old one.
    pub fn column(&mut self, m: &mut Machine) -> Result<usize, Fault> {
        let (mut offset, mut column) = match self.known {
            Some(known) => known,
            None => {
                let written = m.gathered.captures.last().unwrap_or(&m.output);
                let line = written.rsplit('\n').next().unwrap_or_default();
                let column = advance(0, line);
                m.scan(line.len())?;
                (0, column)
            }
        };
        if let Some(newline) = self.text[offset..].rfind('\n') {
            (offset, column, self.last_stop) = (offset + newline + 1, 0, 0);
            self.fills.retain(|(place, _)| *place >= offset);
        }
        column = advance(column, &self.text[offset..]);
        self.known = Some((self.text.len(), column));
        Ok(column)
    }

    /// Pads to the column that `target` works out from the last stop and the current column.
    pub fn stop(
        &mut self,
        m: &mut Machine,
        target: impl FnOnce(usize, usize) -> usize,
    ) -> Result<(), Fault> {
        let current = self.column(m)?;
        let target = target(self.last_stop, current).max(current);
        let padding = target - current;
        m.check_text(padding.saturating_add(self.text.len()))?;
        m.scan(padding)?;
        if self.fills.is_empty() {
            self.fill_here(' ');
        }
        // The fills share the padding, and the last ones take what does not divide.
        let (count, start) = (self.fills.len(), self.fills[0].0);
        let (cell, mut copied) = (self.text.split_off(start), 0);
        for (index, (place, fill)) in self.fills.drain(..).enumerate() {
            self.text.push_str(&cell[copied..place - start]);
            copied = place - start;
            let share = padding / count + usize::from(count - index <= padding % count);
            self.text.extend(std::iter::repeat_n(fill, share));
        }
        self.text.push_str(&cell[copied..]);
        (self.known, self.last_stop) = (Some((self.text.len(), target)), target);
        Ok(())
    }
}

fn advance(column: usize, line: &str) -> usize {
    line.chars().fold(column, |column, c| if c == '\t' { (column | 7) + 1 } else { column + 1 })
}
