//! The screen: the house, each guard's mind, and what they have said.

use npc::{Queue, Term};
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout};
use ratatui::style::{Color, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Paragraph};

use crate::map::{Cell, DOOR, HEIGHT, JEWEL, WIDTH};
use crate::{Ending, Sneak};

/// How many frames a noise stays on the map.
const ECHO: i64 = 15;
const KEYS: &str =
    " arrows or wasd: creep   WASD: sprint   t: throw a pebble   r: restart   q: quit";

pub fn draw(game: &Sneak, frame: &mut Frame) {
    let rows = [Constraint::Length(HEIGHT as u16 + 2), Constraint::Fill(1), Constraint::Length(1)];
    let [top, bottom, keys] = Layout::vertical(rows).areas(frame.area());
    let columns = [Constraint::Length(WIDTH as u16 + 2), Constraint::Fill(1)];
    let [left, right] = Layout::horizontal(columns).areas(top);
    let minds: Vec<_> = game.bodies.guards.iter().map(|g| game.world.queues(&g.name)).collect();

    let row = |y| (0..WIDTH).map(|x| glyph(game, &minds, Cell(x, y))).collect::<Line>();
    let house = Paragraph::new((0..HEIGHT).map(row).collect::<Vec<_>>());
    frame.render_widget(house.block(Block::bordered().title(status(game))), left);

    let guards = game.bodies.guards.iter().zip(&minds);
    let lines: Vec<_> = guards.flat_map(|(guard, queues)| mind(&guard.name, queues)).collect();
    frame.render_widget(Paragraph::new(lines).block(Block::bordered().title(" Minds ")), right);

    let recent = &game.log[game.log.len().saturating_sub(bottom.height.into())..];
    let log: Vec<_> = recent.iter().map(|line| Line::from(format!(" {line}"))).collect();
    frame.render_widget(Paragraph::new(log), bottom);
    frame.render_widget(KEYS.dim(), keys);
}

fn status(game: &Sneak) -> Span<'static> {
    match game.ending {
        Some(Ending::Caught) => " Caught! Press r to try again ".red().bold(),
        Some(Ending::Escaped) => " You got away with the jewel! ".green().bold(),
        None if game.has_jewel => " Now get back to the door (+) ".into(),
        None => " You are @. Steal the jewel ($) ".into(),
    }
}

fn colour(queues: &[Queue]) -> Color {
    match queues.first().and_then(|top| top.goal.name()) {
        Some("chase") => Color::Red,
        Some("investigate") => Color::Yellow,
        _ => Color::Cyan,
    }
}

fn glyph(game: &Sneak, minds: &[Vec<Queue>], cell: Cell) -> Span<'static> {
    let guards = || game.bodies.guards.iter().zip(minds);
    if let Some((guard, queues)) = guards().find(|(guard, _)| guard.cell == cell) {
        let initial = guard.name.to_string()[..1].to_uppercase();
        return initial.fg(colour(queues)).bold().reversed();
    }
    let rings = |(place, tick): (Cell, i64)| place == cell && game.world.now() - tick < ECHO;
    match cell {
        _ if cell == game.thief() => "@".green().bold(),
        _ if !cell.is_floor() => "█".dark_gray(),
        _ if game.noise.is_some_and(rings) => "*".yellow().bold(),
        JEWEL if !game.has_jewel => "$".magenta().bold(),
        DOOR => "+".green(),
        _ => match guards().find(|(guard, _)| guard.sees(cell)) {
            Some((_, queues)) => "·".fg(colour(queues)),
            None => " ".into(),
        },
    }
}

/// A guard's goal, the action under way, the rest of the plan, and the goals put aside.
fn mind(name: &Term, queues: &[Queue]) -> Vec<Line<'static>> {
    let mut lines = Vec::new();
    if let [top, others @ ..] = queues {
        lines.push(format!("{name}: {}", top.goal).fg(colour(queues)).bold().into());
        lines.extend(top.action.iter().map(|action| format!("> {}", order(action)).into()));
        lines.extend(top.plan.iter().map(|action| format!("  {}", order(action)).into()));
        let aside: Vec<_> = others.iter().map(|queue| queue.goal.to_string()).collect();
        if !aside.is_empty() {
            lines.push(format!("  later: {}", aside.join(", ")).dim().into());
        }
    }
    lines.resize(5, Line::default());
    lines
}

/// An action without its actor, to fit the panel.
fn order(action: &Term) -> Term {
    Term::compound(action.name().unwrap_or_default(), action.args().iter().skip(1).cloned())
}
