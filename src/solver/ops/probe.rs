//! The operations that look rows up.

use super::code::{PARTIAL, Probe, Register, Rows, UNBOUND};
use super::slate::{Choice, More, Slate, Verdict};
use crate::facts::{Cell, Cursor, Sight, TableId, work_to_skip};
use crate::solver::{Context, Fault, Machine};

impl Machine {
    /// Finds the first row, gives the outputs their values, and leaves a choice point if there may be
    /// more. With `IS_TEST` it only says whether there is one.
    #[inline(never)]
    pub(super) fn probe<const IS_TEST: bool>(
        &mut self,
        cx: &mut dyn Context,
        probe: &Probe,
        slate: &mut Slate,
    ) -> Result<Verdict, Fault> {
        if slate.is_noting | (probe.rows == Rows::Visible) {
            return self.probe_with_care::<IS_TEST>(cx, probe, slate);
        }
        self.probe_unhidden::<IS_TEST>(cx, probe, slate)
    }

    #[inline(never)]
    fn probe_with_care<const IS_TEST: bool>(
        &mut self,
        cx: &mut dyn Context,
        probe: &Probe,
        slate: &mut Slate,
    ) -> Result<Verdict, Fault> {
        if probe.rows == Rows::Visible
            && self.is_remembered(probe.id)
            && self.is_hiding()
            && let Some(believed) = self.believed(cx, probe.id)?
        {
            return self.probe_beliefs(cx, probe, slate, believed, IS_TEST);
        }
        if slate.is_noting {
            slate.aim(probe);
            self.count_call(probe.id);
            self.facts.note(probe.table, &slate.key, probe.known);
        }
        if probe.rows == Rows::Visible && self.is_filtered(probe.id, self.viewpoint.lens()) {
            self.work.fuel -= 1;
            return self.next_match(cx, probe, slate, (None, true), IS_TEST);
        }
        self.probe_unhidden::<IS_TEST>(cx, probe, slate)
    }

    #[inline(always)]
    fn probe_unhidden<const IS_TEST: bool>(
        &mut self,
        cx: &mut dyn Context,
        probe: &Probe,
        slate: &mut Slate,
    ) -> Result<Verdict, Fault> {
        self.work.fuel -= 1;
        let table = self.facts.table(probe.table);
        if slate.is_present && table.is_plain() {
            let key = |(column, operand): (u8, _)| (usize::from(column), slate.key_of(operand));
            let first = match *probe.inputs {
                _ if table.live == 0 => return Ok(Verdict::Fails),
                [a] => table.first([key(a)]),
                [a, b] => table.first([key(a), key(b)]),
                [a, b, c] => table.first([key(a), key(b), key(c)]),
                _ => None,
            };
            if let Some((row, cursor)) = first {
                let Some(row) = row else { return Ok(Verdict::Fails) };
                if !IS_TEST {
                    slate.take_row(probe, row, table.cells(row));
                    slate.keep_place(probe, cursor, false);
                }
                return Ok(Verdict::Holds);
            }
        }
        self.next_match(cx, probe, slate, (None, false), IS_TEST)
    }

    /// As [`Machine::probe`], from the cursor on if there is one, in any table and any world.
    #[inline(never)]
    pub(super) fn next_match(
        &mut self,
        cx: &mut dyn Context,
        probe: &Probe,
        slate: &mut Slate,
        (cursor, is_filtered): (Option<Cursor>, bool),
        is_test: bool,
    ) -> Result<Verdict, Fault> {
        slate.aim(probe);
        let mut cursor = cursor
            .unwrap_or_else(|| self.facts.table_mut(probe.table).open(&slate.key, probe.known));
        let sight = match probe.rows {
            Rows::Removable => Sight { generation: self.generation(), imagining: false },
            _ => self.sight(),
        };
        while let Some(row) = self.next_seen(probe, slate, (probe.table, &mut cursor), sight) {
            let table = self.facts.table(probe.table);
            slate.take_row(probe, row, table.cells(row));
            if is_filtered || table.row(row).clause.is_some() {
                match self.judge_row(cx, probe, row, is_filtered, slate)? {
                    Verdict::Holds => {}
                    Verdict::Fails => continue,
                    Verdict::Declines => return Ok(Verdict::Declines),
                }
            }
            if !is_test {
                slate.keep_place(probe, cursor, is_filtered);
            }
            return Ok(Verdict::Holds);
        }
        Ok(Verdict::Fails)
    }

    /// Moves the cursor past the next match in `table`, which is the probe's own or holds beliefs.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn next_seen(
        &mut self,
        probe: &Probe,
        slate: &Slate,
        (table, cursor): (TableId, &mut Cursor),
        sight: Sight,
    ) -> Option<u32> {
        let (table, mut skipped) = (self.facts.table(table), 0);
        let row =
            table.seek(cursor, (&slate.key, probe.known), |row| row.is_seen(sight), &mut skipped);
        self.work.fuel -= work_to_skip(skipped) as i64;
        row.inspect(|row| table.pass(cursor, *row))
    }

    /// Gathers the removal of each row that matches, hidden or not. `found` has one that does.
    #[inline(always)]
    pub(super) fn gather_rows(
        &mut self,
        probe: &Probe,
        found: Option<Register>,
        slate: &mut Slate,
    ) -> Verdict {
        let table = self.facts.table(probe.table);
        if table.open > 0 {
            return Verdict::Declines;
        }
        self.work.fuel -= 1;
        match found.map(|register| slate.keys[usize::from(register)].address() as u32) {
            Some(row) if table.is_unique(row) => slate.changes.removals.push((probe.id, row)),
            _ => self.gather_each_row(probe, found.is_some(), slate),
        }
        if probe.rows == Rows::Visible {
            self.gather_own_doubts(probe, slate);
        }
        Verdict::Holds
    }

    #[inline(never)]
    fn gather_each_row(&mut self, probe: &Probe, is_noted: bool, slate: &mut Slate) {
        slate.aim(probe);
        if !is_noted {
            self.facts.note(probe.table, &slate.key, probe.known);
        }
        let mut cursor = self.facts.table_mut(probe.table).open(&slate.key, probe.known);
        let before = slate.changes.removals.len();
        while let Some(row) = self.next_seen(probe, slate, (probe.table, &mut cursor), self.sight())
        {
            // The first has been paid for, as it is when an index shows it to be the only one.
            self.work.fuel -= i64::from(slate.changes.removals.len() > before);
            slate.changes.removals.push((probe.id, row));
        }
    }

    /// Whether a row that may be hidden, or that holds variables, is a match.
    #[inline(never)]
    fn judge_row(
        &mut self,
        cx: &mut dyn Context,
        probe: &Probe,
        row: u32,
        is_filtered: bool,
        slate: &mut Slate,
    ) -> Result<Verdict, Fault> {
        self.spend(1)?;
        let Some(clause) = &self.table(probe.id).row(row).clause else {
            return Ok((!self.withholds(cx, probe.id, row)?).into());
        };
        if clause.is_rule || is_filtered || probe.rows == Rows::Removable {
            return Ok(Verdict::Declines);
        }
        let mark = self.mark();
        let verdict = self.match_open_row(probe, row, slate);
        self.release(mark);
        verdict
    }

    fn match_open_row(
        &mut self,
        probe: &Probe,
        row: u32,
        slate: &mut Slate,
    ) -> Result<Verdict, Fault> {
        let clause = self.row_clause(probe.id, row);
        let head = self.child(clause, 0);
        for &(column, _) in &probe.inputs {
            let value = self.key_cell(slate.key[usize::from(column)]);
            if !self.unify(self.child(head, column.into()), value)? {
                return Ok(Verdict::Fails);
            }
        }
        for &(column, register) in &probe.outputs {
            match self.cell_key(self.child(head, column.into())) {
                UNBOUND | PARTIAL => return Ok(Verdict::Declines),
                key => slate.keys[usize::from(register)] = key,
            }
        }
        Ok(Verdict::Holds)
    }
}

impl Slate {
    #[inline(always)]
    pub(super) fn aim(&mut self, probe: &Probe) {
        for &(column, operand) in &probe.inputs {
            self.key[usize::from(column)] = self.key_of(operand);
        }
    }

    #[inline(always)]
    pub(super) fn take_row(&mut self, probe: &Probe, row: u32, cells: &[Cell]) {
        self.keys[usize::from(probe.row)] = Cell::count(row as usize);
        for &(column, register) in &probe.outputs {
            self.keys[usize::from(register)] = cells[usize::from(column)];
        }
    }

    #[inline(always)]
    fn keep_place(&mut self, probe: &Probe, cursor: Cursor, is_filtered: bool) {
        if !cursor.is_at_end() {
            self.choices
                .push(Choice { at: probe.address.into(), more: More::Rows(cursor, is_filtered) });
        }
    }
}
