//! What the server lets in, as a browser would meet it.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use npc_serve::Server;

/// The address of the server, and the path of its page.
fn parts(server: &Server) -> (String, String) {
    let rest = server.url().strip_prefix("http://").unwrap();
    let (host, path) = rest.split_at(rest.find('/').unwrap());
    (host.into(), path.into())
}

/// The status and the body of the reply, and how many requests reached the game.
fn send(server: &Server, line: &str, headers: &str, body: &[u8]) -> (u16, String, usize) {
    let mut stream = TcpStream::connect(parts(server).0).unwrap();
    let length = body.len();
    let head = format!(
        "{line} HTTP/1.1\r\n{headers}Content-Length: {length}\r\nConnection: close\r\n\r\n"
    );
    stream.write_all(&[head.as_bytes(), body].concat()).unwrap();
    let reader = std::thread::spawn(move || {
        let mut reply = Vec::new();
        // A refusal may close the connection with the body unread, which resets it.
        let _ = stream.read_to_end(&mut reply);
        String::from_utf8(reply).unwrap()
    });
    let mut asked = 0;
    while !reader.is_finished() {
        server.answer_for(Duration::from_millis(2), |request| {
            asked += 1;
            request.to_uppercase()
        });
    }
    let reply = reader.join().unwrap();
    (reply[9..12].parse().unwrap(), reply.split_once("\r\n\r\n").unwrap().1.into(), asked)
}

fn start() -> Server {
    Server::start(0, "the page".into()).unwrap()
}

#[test]
fn the_page_and_its_requests_get_through() {
    let server = start();
    let (host, path) = parts(&server);
    assert!(host.starts_with("127.0.0.1:"));
    for host in [host.as_str(), "localhost:9000"] {
        let page = send(&server, &format!("GET {path}?x=1"), &format!("Host: {host}\r\n"), b"");
        assert_eq!(page, (200, "the page".into(), 0));
        let headers = format!("Host: {host}\r\nOrigin: http://{host}\r\n");
        let answer = send(&server, &format!("POST {path}ask"), &headers, "é".as_bytes());
        assert_eq!(answer, (200, "É".into(), 1));
    }
}

#[test]
fn a_request_needs_the_token_and_the_pages_own_host_and_origin() {
    let server = start();
    let ((host, path), (_, others_path)) = (parts(&server), parts(&start()));
    let own = format!("Host: {host}\r\n");
    for (path, headers) in [
        ("/", own.clone()),
        ("//", own.clone()),
        (&others_path, own.clone()),
        (&format!("{}/", &path[..path.len() - 2]), own.clone()),
        (&path, String::new()),
        (&path, "Host: other.test\r\n".into()),
        (&path, "Host: localhost.other.test:80\r\n".into()),
        (&path, "Host: localhost:80@other.test\r\n".into()),
        (&path, format!("{own}Origin: http://other.test\r\n")),
        (&path, format!("{own}Origin: http://127.0.0.1:1\r\n")),
        (&path, format!("{own}Origin: null\r\n")),
    ] {
        for line in [format!("GET {path}"), format!("POST {path}ask")] {
            let (status, _, asked) = send(&server, &line, &headers, b"");
            assert_eq!((status, asked), (403, 0), "{line} with {headers}");
        }
    }
}

#[test]
fn a_bad_request_never_reaches_the_game() {
    let server = start();
    let (host, path) = parts(&server);
    let (ask, own) = (format!("POST {path}ask"), format!("Host: {host}\r\n"));
    let status = |line: &str, body: &[u8]| {
        let (status, _, asked) = send(&server, line, &own, body);
        (status, asked)
    };
    assert_eq!(status(&ask, &[b'x'; (64 << 10) + 1]), (413, 0));
    assert_eq!(status(&ask, b"\xff"), (400, 0));
    assert_eq!(status(&format!("GET {path}ask"), b""), (404, 0));
    assert_eq!(status(&format!("GET {path}../Cargo.toml"), b""), (404, 0));
}

#[test]
fn a_port_is_free_again_once_its_server_is_dropped() {
    let server = start();
    let (host, _) = parts(&server);
    let port = host.split_once(':').unwrap().1.parse().unwrap();
    assert!(Server::start(port, String::new()).is_err());
    let idle = TcpStream::connect(&host).unwrap();
    drop(server);
    drop(idle);
    assert!(Server::start(port, String::new()).is_ok());
}
