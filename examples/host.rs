//! The least that a game needs: load a script, tick on every frame, and show what happens.

fn main() -> Result<(), npc::Diagnostics> {
    let script = r#"action walk(Who, To) causes at(Who, To) takes 3 says "{Who} is at the {To}.".
                    npc guard steps achieve(at(guard, gate))."#;
    let mut world = npc::World::from_source("guard.npc", script)?;
    for _frame in 0..60 {
        let events = world.tick(&mut (), Some(10_000));
        events.iter().filter_map(npc::Event::output).for_each(|text| print!("{text}"));
    }
    Ok(())
}
