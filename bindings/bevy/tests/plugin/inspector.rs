//! The inspector, asked over HTTP as its page asks.

use std::io::{Read, Write};
use std::net::TcpStream;

use bevy_ecs::prelude::*;
use bevy_npc::prelude::*;

use crate::game::{Game, WALKS};

fn ask(game: &mut Game, request: &str) -> String {
    let url = game.ecs().resource::<NpcInspector>().url().to_owned();
    let (host, token) = url["http://".len()..].split_once('/').unwrap();
    let mut stream = TcpStream::connect(host).unwrap();
    let head =
        format!("POST /{token}ask HTTP/1.0\r\nHost: {host}\r\nContent-Length: {}", request.len());
    write!(stream, "{head}\r\n\r\n{request}").unwrap();
    let reader = std::thread::spawn(move || {
        let mut reply = String::new();
        stream.read_to_string(&mut reply).map(|_| reply)
    });
    while !reader.is_finished() {
        game.app.update();
    }
    reader.join().unwrap().unwrap()
}

#[test]
fn the_page_sees_the_ecs_and_can_hold_an_npc() {
    let mut game = Game::new(&format!("{WALKS} :- host_predicate(bodies/1)."));
    let bodies = |In(_): In<Term>, npcs: Query<&Npc>| {
        vec![Term::compound("bodies", [Term::Int(npcs.count() as i64)])]
    };
    let inspector = npc::tools::Inspector::new("The walls").may_change(true);
    game.app.add_host_predicate("bodies", 1, bodies);
    game.app.insert_resource(NpcInspector::serve(inspector, 0).unwrap());
    game.load();
    for name in ["ash", "birch"] {
        game.spawn(name);
    }
    assert!(ask(&mut game, r#"{"ask": "query", "text": "bodies(N)"}"#).contains("N = 2"));

    ask(&mut game, r#"{"ask": "hold", "npc": "ash", "before": "walk_to", "isOn": true}"#);
    game.tick();
    assert_eq!(game.running(), ["walk_to(birch,gate)"]);
    assert!(ask(&mut game, r#"{"ask": "update"}"#).contains("walk_to(ash,gate)"));

    game.ecs().remove_resource::<NpcInspector>();
    game.tick();
    assert_eq!(game.running().len(), 2);
}
