//! Serves the page of npc's inspector to a browser on the same machine, and brings the page's
//! requests to the game's own thread.
//!
//! ```
//! let server = npc_serve::Server::start(0, "<p>The page</p>".to_owned())?;
//! println!("Open {}", server.url());
//! // On each frame:
//! server.answer(|request| format!("{{\"length\": {}}}", request.len()));
//! # Ok::<(), std::io::Error>(())
//! ```
//!
//! It listens on the loopback address only. A request must have the random token that is part of
//! [`Server::url`], and must not come from another site.

mod site;

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::mpsc::{self, Receiver};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use tokio::sync::oneshot;

use site::{Question, Site};

/// How many requests may wait for the game, and so how many one frame can be made to answer.
const MOST_WAITING: usize = 8;

/// A web server on a thread of its own, which stops when this is dropped.
pub struct Server {
    url: String,
    questions: Receiver<Question>,
    /// The thread ends when the sender is dropped.
    thread: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

impl Server {
    /// Serves `page` on this port of 127.0.0.1. With 0, the system chooses a free port.
    pub fn start(port: u16, page: String) -> io::Result<Server> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        listener.set_nonblocking(true)?;
        let token = format!("{:016x}{:016x}", getrandom::u64()?, getrandom::u64()?);
        let url = format!("http://{}/{token}/", listener.local_addr()?);

        let (sender, questions) = mpsc::sync_channel(MOST_WAITING);
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let listener = {
            let _inside = runtime.enter();
            tokio::net::TcpListener::from_std(listener)?
        };
        runtime.spawn(Site { token, page: page.into(), questions: sender }.serve(listener));
        let (stop, stopped) = oneshot::channel();
        let run = move || _ = runtime.block_on(stopped);
        let thread = thread::Builder::new().name("npc-serve".into()).spawn(run)?;
        Ok(Server { url, questions, thread: Some((stop, thread)) })
    }

    /// The address to open. Whoever has it, on this machine, can use the page.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// Has `respond` answer the requests that are waiting, if there are any. It never waits for one.
    pub fn answer(&self, mut respond: impl FnMut(&str) -> String) {
        self.questions.try_iter().take(MOST_WAITING).for_each(|own| own.answer(&mut respond));
    }

    /// Answers requests as they come for this long, in place of sleeping.
    pub fn answer_for(&self, time: Duration, mut respond: impl FnMut(&str) -> String) {
        let start = Instant::now();
        self.answer(&mut respond);
        while let Some(left) = time.checked_sub(start.elapsed())
            && let Ok(question) = self.questions.recv_timeout(left)
        {
            question.answer(&mut respond);
        }
    }
}

impl Drop for Server {
    /// Waits for the thread, so that the port is free and a library that holds this can be unloaded.
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.thread.take() {
            drop(stop);
            let _ = thread.join();
        }
    }
}
