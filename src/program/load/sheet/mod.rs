//! `:- sheet(File, Fact).` makes a fact of each row of a spreadsheet that is saved as text.

mod columns;
mod doubts;
mod header;
mod number;
mod rows;

use std::sync::Arc;

use super::files::start_of;
use super::{Clause, Loading};
use crate::diagnostic::Diagnostic;
use crate::term::Node;
use columns::Column;
use header::Header;
use number::Notation;
use rows::Row;

impl Loading<'_> {
    pub(super) fn sheet(&mut self, file: &Node, fact: &Node) {
        if let Err(error) = self.add_rows(file, fact) {
            self.report.add(error);
        }
        self.previous = None;
    }

    fn add_rows(&mut self, file: &Node, fact: &Node) -> Result<(), Diagnostic> {
        let (name, columns) = (fact.term.name().unwrap_or_default(), columns::of(fact)?);
        let Some(source) = self.read_sheet(file)? else { return Ok(()) };
        if let Some(earlier) = self.sheets.insert((source, fact.term.clone()), fact.span()) {
            self.report.add(
                Diagnostic::warning(
                    "included-twice",
                    "this sheet has been read in this way already",
                )
                .label(fact.span(), "this gives each of its facts a second time")
                .label(earlier, "it was read here")
                .help("remove one of the two"),
            );
        }
        // A label shares the text, and leaves the loader free to change meanwhile.
        let Some(sheet) = self.program.sources.label(start_of(source), "") else { return Ok(()) };
        let (header, mut rows) = header::find((sheet.text(), source), &columns, file.span())?;
        let mut notation = Notation::new(rows.separator);
        for row in rows.rest().flatten() {
            row.cells.iter().for_each(|cell| notation.learn(&cell.text));
        }
        let (mut facts, mut last) = (Vec::new(), None);
        while let Some(row) = rows.next().filter(|_| !self.report.is_hopeless()) {
            if row.as_ref().is_ok_and(|row| header.passes_over(row)) {
                continue;
            }
            match row.and_then(|row| fact_of(last.insert(row), fact, &columns, &header, notation)) {
                Ok(None) => {}
                Ok(Some(node)) => {
                    facts.push(node.clone());
                    self.clause(Clause { span: node.span(), node, is_directive: false });
                }
                Err(error) => self.report.add(error),
            }
        }
        let warnings = last.as_ref().and_then(doubts::totals).into_iter();
        warnings.chain(doubts::stray_names(&facts)).for_each(|own| self.report.add(own));
        let places = facts.into_iter().rev().map(|fact| (fact.term.clone(), fact.span()));
        Arc::make_mut(&mut self.program.text.rows).extend(places);
        // The predicate exists even if the sheet has no rows yet.
        self.announce(
            "discontiguous",
            (name.into(), fact.term.args().len()),
            fact.span(),
            fact.span(),
        );
        Ok(())
    }
}

fn fact_of(
    row: &Row,
    fact: &Node,
    columns: &[Column],
    header: &Header,
    notation: Notation,
) -> Result<Option<Node>, Diagnostic> {
    header.check_width(row)?;
    let cells = columns.iter().zip(header.positions.iter().map(|at| row.cells.get(*at)));
    if cells.clone().any(|(column, cell)| column.leaves_out(cell)) {
        return Ok(None);
    }
    let mut values = cells.map(|(column, cell)| column.read(cell, row.span, notation));
    let arguments =
        fact.args().filter_map(|own| columns::constant(&own).map(Ok).or_else(|| values.next()));
    let arguments = arguments.collect::<Result<Vec<_>, _>>()?;
    Ok(Some(Node::compound(fact.term.name().unwrap_or_default(), row.span, &arguments)))
}

fn mistake(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error("bad-sheet", message)
}
