//! A call of `text/3` whose template is broken, or does not fit its values, and a verb that
//! was meant as a choice of lines, or to agree with someone who is not the actor.

use super::{Survey, kind};
use crate::diagnostic::Diagnostic;
use crate::program::narration::template_at;
use crate::program::uses::Role;
use crate::program::{Action, Program};
use crate::solver::Kind;

/// English words that show a form to be the player's, although it is unlike the other.
const OF_THE_PLAYER: [&str; 9] =
    ["you", "your", "yours", "yourself", "are", "were", "have", "aren", "weren"];

pub(super) fn check(survey: &mut Survey) {
    calls(survey);
    let Survey { program, report, .. } = survey;
    let player = ("player".into(), 1);
    let has_player = program.text.defines(&player) || program.text.implied.contains(&player);
    if has_player {
        program
            .actions
            .iter()
            .filter_map(|action| other_subject(program, action))
            .for_each(|own| report.add(own));
    }
    let lines = program.actions.iter().flat_map(|action| &action.says).flat_map(|says| &says.lines);
    for line in lines.filter(|line| !program.is_in_library(line.span)) {
        for (others, player, span) in line.template.verbs() {
            let is_sentence = |form: &str| form.trim_end().ends_with(['.', '!', '?']);
            let is_doubtful = !has_player || (is_sentence(others) && is_sentence(player));
            if is_doubtful && !may_be_conjugated(others, player) {
                report.add(
                    Diagnostic::warning("verb-as-choice", "{one|other} is the two forms of a verb, and no choice of words")
                        .label(span, "an NPC always says the first; the second is for the player")
                        .help("to vary a line, write whole lines in a list: says shuffle([\"Nice day.\", \"Foul weather.\"])"),
                );
            }
        }
    }
}

/// The warning for `{Thief} {gives|give}` in an action that someone else does.
fn other_subject(program: &Program, action: &Action) -> Option<Diagnostic> {
    let actor = program.written(action.head.arg(0).span());
    let lines = action.says.iter().flat_map(|says| &says.lines);
    let mut verbs = lines
        .filter(|line| !program.is_in_library(line.span))
        .flat_map(|line| line.template.subjects());
    let (subject, span) = verbs.find(|(subject, _)| *subject != actor)?;
    Some(
        Diagnostic::warning("verb-of-another", format!("this verb goes by the actor, {actor}, and not by {subject}"))
            .label(span, "the second form is used only when the actor is the player")
            .help(format!("write one plain form; if {subject} can be the player, put a declaration that needs player({subject}) before this one")),
    )
}

/// Whether the two could be what one says of a third person and of the player.
fn may_be_conjugated(others: &str, player: &str) -> bool {
    let words = |form: &str| -> Vec<String> {
        form.split(|letter: char| !letter.is_alphabetic())
            .filter(|word| !word.is_empty())
            .map(str::to_lowercase)
            .collect()
    };
    let are_openings = [others, player].iter().all(|form| form.starts_with(char::is_uppercase));
    let are_endings = [others, player].iter().all(|form| form.chars().count() <= 2);
    let (others, player) = (words(others), words(player));
    let differs_in_ending = |(one, other): (&String, &String)| {
        let shared = one.chars().zip(other.chars()).take_while(|(one, other)| one == other).count();
        let [longer, shorter] = [usize::max, usize::min]
            .map(|pick| pick(one.chars().count(), other.chars().count()) - shared);
        let are_two_words = are_openings || (one.ends_with('s') && other.ends_with('s'));
        longer <= 4 && (shorter == 0 || (!are_two_words && shared >= 2 && shorter <= 3))
    };
    let is_players =
        |word: &String| OF_THE_PLAYER.contains(&word.as_str()) && !others.contains(word);
    let is_parallel = others.len() == player.len();
    others.is_empty()
        || player.is_empty()
        || (are_endings && !are_openings)
        || player
            .iter()
            .take(if are_openings && !is_parallel { 1 } else { usize::MAX })
            .any(is_players)
        || (is_parallel && others.iter().zip(&player).all(differs_in_ending))
}

fn calls(Survey { program, machine, report, uses, .. }: &mut Survey) {
    for found in uses.iter().filter(|own| own.role == Role::Goal && own.node.term.is("text", 3)) {
        let (written, values) = (found.node.arg(0), found.node.arg(1));
        let is_built_in = matches!(kind(machine, &found.key), Kind::Library { .. });
        let Some(text) = written.term.quoted_text().filter(|_| is_built_in) else { continue };
        let fits = template_at(&text, written.span(), &program.sources).and_then(|template| {
            values.term.as_list().map_or(Ok(()), |all| template.takes(all.len()))
        });
        if let Err(error) = fits {
            let warning = Diagnostic::warning(error.code(), error.message()).label(
                error.span().unwrap_or(values.span()),
                "this is an error when it is reached",
            );
            report.add(warning.help(error.help_text().unwrap_or_default()));
        }
    }
}
