//! Probes of a predicate that the viewer knows through its beliefs.
//!
//! An action whose `needs` rest on a doubtful answer must be proved again in the real world. A probe
//! therefore checks its answers against the real table, and counts a doubt only where they may differ.

use super::code::Probe;
use super::slate::{Choice, More, Slate, Verdict};
use crate::facts::{Cursor, Row, TableId};
use crate::solver::beliefs::{Believed, Doubt};
use crate::solver::{Context, Fault, Machine};

impl Machine {
    pub(super) fn probe_beliefs(
        &mut self,
        cx: &mut dyn Context,
        probe: &Probe,
        slate: &mut Slate,
        believed: Believed,
        is_test: bool,
    ) -> Result<Verdict, Fault> {
        self.work.fuel -= 2;
        self.is_filtered(probe.id, self.viewpoint.lens());
        slate.aim(probe);
        self.count_call(probe.id);
        let table = believed.table.unwrap_or(TableId::NONE);
        if believed.table.is_some() {
            self.facts.note(table, &slate.key, probe.known);
        }
        if !believed.is_whole {
            self.facts.note(probe.table, &slate.key, probe.known);
        }
        let cursor = self.facts.table_mut(table).open(&slate.key, probe.known);
        let has_rest = !believed.is_whole || !slate.is_present;
        let place = (table, cursor, has_rest);
        if !has_rest
            && self.next_seen(probe, slate, (table, &mut { cursor }), self.sight()).is_none()
        {
            let real = self.facts.table_mut(probe.table);
            let mut cursor = real.open(&slate.key, probe.known);
            let is_there =
                real.seek(&mut cursor, (&slate.key, probe.known), Row::is_live, &mut 0).is_some();
            self.doubt_unless(!is_there);
            return Ok(Verdict::Fails);
        }
        self.next_belief(cx, probe, slate, place, is_test)
    }

    /// Goes on with the next belief, and after the last with the real rows, if the viewer may have any.
    pub(super) fn next_belief(
        &mut self,
        cx: &mut dyn Context,
        probe: &Probe,
        slate: &mut Slate,
        (table, mut cursor, has_rest): (TableId, Cursor, bool),
        is_test: bool,
    ) -> Result<Verdict, Fault> {
        let Some(row) = self.next_seen(probe, slate, (table, &mut cursor), self.sight()) else {
            self.count_doubt();
            return if has_rest {
                self.next_match(cx, probe, slate, (None, true), is_test)
            } else {
                Ok(Verdict::Fails)
            };
        };
        let cells = self.facts.table(table).cells(row);
        slate.take_row(probe, row, cells);
        let fact = &mut slate.key[..cells.len()];
        fact.copy_from_slice(cells);
        let is_real = self.find_fact(probe.id, fact, Row::is_live).is_some();
        self.doubt_unless(is_real);
        if !is_test {
            slate.choices.push(Choice {
                at: probe.address.into(),
                more: More::Beliefs(table, cursor, has_rest),
            });
        }
        Ok(Verdict::Holds)
    }

    /// The real table is not recorded as read, so a run that records its reads cannot rest on it.
    fn doubt_unless(&mut self, agrees: bool) {
        if !agrees || self.is_recording() {
            self.count_doubt();
        }
    }

    /// Gathers the viewer's beliefs that match a removal.
    #[inline(never)]
    pub(super) fn gather_own_doubts(&mut self, probe: &Probe, slate: &mut Slate) {
        let Some(table) = self.viewers_table(probe.id) else { return };
        slate.aim(probe);
        self.facts.note(table, &slate.key, probe.known);
        let mut cursor = self.facts.table_mut(table).open(&slate.key, probe.known);
        while let Some(row) = self.next_seen(probe, slate, (table, &mut cursor), self.sight()) {
            self.work.fuel -= 1;
            slate.changes.doubts.push(Doubt { predicate: probe.id, table, row });
        }
    }
}
