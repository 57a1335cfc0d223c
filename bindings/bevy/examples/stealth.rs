//! A guard and a thief in a corridor, with no window. It prints what the guard says.
//!
//! The guard's mind is `bindings/sample/stealth.npc`. This program owns sight and movement.

use std::process::ExitCode;

use bevy_app::{ScheduleRunnerPlugin, prelude::*};
use bevy_asset::AssetPlugin;
use bevy_ecs::prelude::*;
use bevy_npc::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};

const GATE: i64 = 0;
const TOWER: i64 = 10;
const WELL: i64 = 20;
const SIGHT: i64 = 4;

#[derive(Component)]
struct Position(i64);

#[derive(Component)]
struct Thief {
    speed: i64,
}

#[derive(Component)]
struct WalkTo(i64);

#[derive(Component)]
struct Chase(Entity);

fn main() -> ExitCode {
    let assets = AssetPlugin { file_path: "../sample".into(), ..Default::default() };
    let exit = App::new()
        .add_plugins((TaskPoolPlugin::default(), TimePlugin, ScheduleRunnerPlugin::default()))
        .add_plugins((assets, NpcPlugin))
        // One tick in each frame, without waiting for the clock.
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1))
        .insert_resource(NpcScript::new("stealth.npc").with(|builder| builder.strict(true)))
        .add_host_predicate("sees", 2, sees)
        .add_host_action("walk_to", 2, start_walk)
        .add_host_action("chase", 2, start_chase)
        .add_systems(Startup, spawn_guard)
        .add_systems(FixedUpdate, (give_posts, direct).chain().before(NpcSystems))
        .add_systems(FixedUpdate, (flee, walk, chase, speak).chain().after(NpcSystems))
        .add_systems(Update, stop_if_broken)
        .run();
    if exit.is_success() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn spawn_guard(mut commands: Commands) {
    commands.spawn((Npc::new("ash"), Position(GATE)));
}

fn give_posts(guards: Query<&Npc, Added<Npc>>, mut world: If<ResMut<NpcWorld>>) -> Result {
    for guard in &guards {
        for post in [GATE, TOWER] {
            world.get().add(&Term::compound("post", [guard.name().clone(), post.into()]))?;
        }
    }
    Ok(())
}

fn sees(
    In(_goal): In<Term>,
    guards: Query<(&Npc, &Position)>,
    thief: Single<&Position, With<Thief>>,
) -> Vec<Term> {
    let near = guards.iter().filter(|(_, guard)| (guard.0 - thief.0).abs() <= SIGHT);
    near.map(|(guard, _)| Term::compound("sees", [guard.name().clone(), "thief".into()])).collect()
}

fn start_walk(In(action): In<Term>) -> Result<WalkTo, String> {
    action.args()[1].as_int().map(WalkTo).ok_or_else(|| "a place is a whole number".into())
}

fn start_chase(In(_action): In<Term>, thief: Single<Entity, With<Thief>>) -> Result<Chase, String> {
    Ok(Chase(*thief))
}

fn flee(mut thieves: Query<(&mut Position, &Thief)>) {
    for (mut position, thief) in &mut thieves {
        position.0 += thief.speed;
    }
}

fn walk(
    walks: Query<(&HostAction, &ActionOf, &WalkTo)>,
    mut positions: Query<&mut Position>,
    mut commands: Commands,
) -> Result {
    for (action, ActionOf(guard), WalkTo(place)) in &walks {
        let mut guard = positions.get_mut(*guard)?;
        guard.0 += (place - guard.0).signum();
        if guard.0 == *place {
            commands.queue(action.finish(true));
        }
    }
    Ok(())
}

fn chase(
    chases: Query<(&HostAction, &ActionOf, &Chase)>,
    mut positions: Query<&mut Position>,
    mut commands: Commands,
) -> Result {
    for (action, ActionOf(guard), Chase(quarry)) in &chases {
        let [mut guard, thief] = positions.get_many_mut([*guard, *quarry])?;
        guard.0 += (thief.0 - guard.0).signum();
        if guard.0 == thief.0 {
            commands.queue(action.finish(true));
        } else if (guard.0 - thief.0).abs() > SIGHT {
            commands.entity(*quarry).despawn();
            commands.queue(action.finish_with(Err("the thief got away".into())));
        }
    }
    Ok(())
}

/// The story. Each scene begins when the guard has come to a certain place.
fn direct(
    guard: Single<(&Npc, &Position)>,
    mut world: If<ResMut<NpcWorld>>,
    mut scene: Local<usize>,
    mut commands: Commands,
) -> Result {
    let ((guard, &Position(place)), world) = (*guard, world.get());
    match (*scene, place) {
        (0, TOWER) | (2, WELL) | (4, TOWER) => {}
        (1, GATE) => world.notify(guard.name(), &Term::compound("noise", [WELL.into()]))?,
        (3, GATE) => _ = commands.spawn((Thief { speed: 2 }, Position(place + 1))),
        (5, GATE) => _ = commands.spawn((Thief { speed: 0 }, Position(place + 3))),
        (6, _) if world.holds(&Term::compound("caught", ["thief".into()]))? => {
            commands.write_message(AppExit::Success);
        }
        _ => return Ok(()),
    }
    *scene += 1;
    Ok(())
}

fn speak(mut events: MessageReader<NpcEvent>) {
    for event in events.read() {
        match &event.kind {
            EventKind::Output { text, .. } => print!("{text}"),
            EventKind::Error { error, .. } => eprintln!("{error:#}"),
            _ => {}
        }
    }
}

fn stop_if_broken(mut loads: MessageReader<NpcLoad>, mut exit: MessageWriter<AppExit>) {
    for load in loads.read() {
        if let NpcLoad::Failed { errors, .. } = load {
            eprintln!("{errors}");
            exit.write(AppExit::error());
        }
    }
}
