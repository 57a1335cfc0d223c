//! A variable that appears only once is usually a misspelling, or a name with a capital.

use rustc_hash::FxHashSet;

use crate::diagnostic::{Diagnostic, nearest};
use crate::program::report::Report;
use crate::syntax::{Form, Item, Keyword, Section};
use crate::term::Term;

pub(in crate::program) fn singletons(item: &Item, report: &mut Report) {
    if item.variables.is_empty() {
        return;
    }
    let (mut nodes, mut templates) = (Vec::new(), Vec::new());
    match &item.form {
        Form::Clause(clause) => nodes.push(clause),
        Form::Declaration(declaration) => {
            nodes.push(&declaration.head);
            nodes.extend(declaration.sections.iter().map(|(.., node)| node));
            templates.extend(declaration.section(Section::Says).map(|says| texts(&says.term)));
        }
    }
    let mut counts = vec![0u32; item.variables.len()];
    for number in nodes.iter().flat_map(|node| node.term.occurrences()) {
        counts[number as usize] += 1;
    }
    // The variables in the name of a quantity say what it is a number for.
    if matches!(&item.form, Form::Declaration(own) if own.kind == Keyword::Quantity) {
        nodes[0].term.occurrences().for_each(|number| counts[number as usize] += 1);
    }
    // A slot in the wrong case has an error of its own.
    let slots = templates.iter().flatten().flat_map(|template| template.split('{').skip(1));
    let narrated: FxHashSet<String> = slots
        .filter_map(|slot| Some(slot.split_once(['}', ':', '#'])?.0.trim().to_lowercase()))
        .collect();
    for (variable, _) in item.variables.iter().zip(counts).filter(|(_, count)| *count == 1) {
        let name = variable.name.as_str();
        if name.starts_with('_') || narrated.contains(&name.to_lowercase()) {
            continue;
        }
        let others = item.variables.iter().map(|other| other.name.as_str());
        let help = match nearest(name, others.take(if report.is_full() { 0 } else { 1000 })) {
            Some(near) if name.len() > 2 && !near.starts_with('_') => {
                format!("did you mean {near}? If any value will do, write _{name}")
            }
            _ if name.len() > 2 => format!(
                "if any value will do, write _{name}; a capital makes a variable, so if it is a name, write {} or '{name}'",
                name.to_lowercase()
            ),
            _ => format!("if any value will do, write _ or _{name}"),
        };
        report.add(
            Diagnostic::warning(
                "singleton-variable",
                format!("the variable {name} appears only once"),
            )
            .label(variable.span, "so it matches anything")
            .help(help),
        );
    }
}

/// The template of a `says`, or each of its variants.
fn texts(says: &Term) -> Vec<String> {
    let variants = match says.args() {
        [list] => list.as_list(),
        _ => None,
    };
    variants.unwrap_or(vec![says]).into_iter().filter_map(Term::quoted_text).collect()
}
