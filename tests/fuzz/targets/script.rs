//! The targets whose input is a script.

use super::{builder, inspect, play, restore_own_save};

/// Checks the input as a file, and reads each line as a term, which must survive being written.
pub fn parse(input: &[u8]) {
    inspect(&builder(input).check().diagnostics);
    let world = builder(b"").build().unwrap();
    for line in String::from_utf8_lossy(input).lines() {
        match world.parse(line) {
            Ok(term) => assert_eq!(world.parse(&term.to_string()), Ok(term)),
            Err(errors) => inspect(&errors),
        }
    }
}

/// Loads the input and runs it. What it then saves, it must be able to restore.
pub fn run(input: &[u8]) {
    let mut world = match builder(input).build() {
        Ok(world) => world,
        Err(errors) => return inspect(&errors),
    };
    let _ = world.start_test(0);
    play(&mut world, 8);
    restore_own_save(&mut world);
    play(&mut world, 3);
}

/// The input is a script, a zero byte, and a save to restore into that script's world.
pub fn restore(input: &[u8]) {
    let Some((script, save)) = str::from_utf8(input).ok().and_then(|it| it.split_once('\0')) else {
        return;
    };
    let Ok(mut world) = builder(script.as_bytes()).build() else { return };
    // The checksum is optional, and would turn away every changed save at the door.
    let unsealed = save
        .split_once(r#""checksum":"#)
        .and_then(|(before, rest)| Some(format!("{before}{}", rest.split_once(',')?.1)));
    match world.restore(unsealed.as_deref().unwrap_or(save)) {
        Ok(notes) => inspect(&notes),
        Err(error) => inspect([&error]),
    }
    play(&mut world, 4);
    let _ = world.save();
}
