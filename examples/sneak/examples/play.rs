//! The game in a terminal: `cargo run -p sneak --example play`.

use std::error::Error;
use std::time::{Duration, Instant};

use ratatui::DefaultTerminal;
use ratatui::crossterm::event::{self, KeyCode, KeyEvent, KeyModifiers};
use sneak::map::Heading;
use sneak::{Input, Sneak, view};

const FRAME: Duration = Duration::from_millis(33);

fn main() -> Result<(), Box<dyn Error>> {
    let result = play(&mut ratatui::try_init()?);
    ratatui::restore();
    result
}

fn play(terminal: &mut DefaultTerminal) -> Result<(), Box<dyn Error>> {
    let mut game = Sneak::new()?;
    loop {
        let deadline = Instant::now() + FRAME;
        game.frame()?;
        terminal.draw(|frame| view::draw(&game, frame))?;
        while Instant::now() < deadline && event::poll(deadline - Instant::now())? {
            let Some(key) = event::read()?.as_key_press_event() else { continue };
            match key.code {
                KeyCode::Char('q') | KeyCode::Esc => return Ok(()),
                KeyCode::Char('c') if key.modifiers == KeyModifiers::CONTROL => return Ok(()),
                KeyCode::Char('r') => game = Sneak::new()?,
                KeyCode::Char('t') => game.press(Input::Throw),
                _ => movement(key).into_iter().for_each(|input| game.press(input)),
            }
        }
    }
}

fn movement(key: KeyEvent) -> Option<Input> {
    let heading = match key.code {
        KeyCode::Up | KeyCode::Char('w' | 'W') => Heading::North,
        KeyCode::Right | KeyCode::Char('d' | 'D') => Heading::East,
        KeyCode::Down | KeyCode::Char('s' | 'S') => Heading::South,
        KeyCode::Left | KeyCode::Char('a' | 'A') => Heading::West,
        _ => return None,
    };
    let sprints = key.modifiers.contains(KeyModifiers::SHIFT);
    Some(if sprints { Input::Sprint(heading) } else { Input::Creep(heading) })
}
