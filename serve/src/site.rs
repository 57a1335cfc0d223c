//! Which requests are let in, and what each gets.

use std::convert::Infallible;
use std::sync::Arc;
use std::sync::mpsc::SyncSender;
use std::time::Duration;

use http_body_util::{BodyExt, Full, Limited};
use hyper::body::{Bytes, Incoming};
use hyper::header::{self, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, Response, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::TcpListener;
use tokio::sync::{Semaphore, oneshot};
use tokio::time::{sleep, timeout};

const MOST_CONNECTIONS: usize = 64;
const LONGEST_REQUEST: usize = 64 << 10;
/// How long a browser may take to send a request, and the game to answer it.
const PATIENCE: Duration = Duration::from_secs(10);

type Reply = Response<Full<Bytes>>;
type Refusal = (StatusCode, &'static str);

const FORBIDDEN: Refusal = (StatusCode::FORBIDDEN, "Open the whole address that the game printed.");
const BUSY: Refusal = (StatusCode::SERVICE_UNAVAILABLE, "The game is not answering.");

/// A request of the page's, on its way to the game.
pub struct Question {
    text: String,
    reply: oneshot::Sender<String>,
}

impl Question {
    /// A request that the page has given up on is not carried out.
    pub fn answer(self, respond: impl FnOnce(&str) -> String) {
        if !self.reply.is_closed() {
            let _ = self.reply.send(respond(&self.text));
        }
    }
}

pub struct Site {
    pub token: String,
    pub page: Bytes,
    pub questions: SyncSender<Question>,
}

impl Site {
    pub async fn serve(self, listener: TcpListener) {
        let (site, places) = (Arc::new(self), Arc::new(Semaphore::new(MOST_CONNECTIONS)));
        while let Ok(place) = places.clone().acquire_owned().await {
            let Ok((stream, _)) = listener.accept().await else {
                // The process may be out of files for now.
                sleep(Duration::from_millis(100)).await;
                continue;
            };
            let site = site.clone();
            tokio::spawn(async move {
                let service = service_fn(|request| site.reply(request));
                let mut http = http1::Builder::new();
                http.timer(TokioTimer::new()).header_read_timeout(PATIENCE);
                // A connection that breaks concerns only its own browser.
                let _ = http.serve_connection(TokioIo::new(stream), service).await;
                drop(place);
            });
        }
    }

    async fn reply(&self, request: Request<Incoming>) -> Result<Reply, Infallible> {
        let routed = timeout(PATIENCE, self.route(request)).await.unwrap_or(Err(BUSY));
        Ok(routed.unwrap_or_else(|(status, text)| reply(status, "text/plain", text.into())))
    }

    async fn route(&self, request: Request<Incoming>) -> Result<Reply, Refusal> {
        let mut parts = request.uri().path().splitn(3, '/').skip(1);
        if !is_from_own_page(&request) || !parts.next().is_some_and(|own| self.is_token(own)) {
            return Err(FORBIDDEN);
        }
        match (request.method(), parts.next()) {
            (&Method::GET, Some("")) => {
                Ok(reply(StatusCode::OK, "text/html; charset=utf-8", self.page.clone()))
            }
            (&Method::POST, Some("ask")) => {
                let answer = self.ask(request.into_body()).await?;
                Ok(reply(StatusCode::OK, "application/json", answer.into()))
            }
            _ => Err((StatusCode::NOT_FOUND, FORBIDDEN.1)),
        }
    }

    /// It takes the same time wherever a guess is wrong.
    fn is_token(&self, guess: &str) -> bool {
        let wrong = guess.bytes().zip(self.token.bytes()).fold(0, |all, (a, b)| all | (a ^ b));
        wrong == 0 && guess.len() == self.token.len()
    }

    async fn ask(&self, body: Incoming) -> Result<String, Refusal> {
        let bytes = Limited::new(body, LONGEST_REQUEST).collect().await;
        let bytes = bytes.or(Err((StatusCode::PAYLOAD_TOO_LARGE, "The request is too long.")))?;
        let text = String::from_utf8(bytes.to_bytes().into());
        let text = text.or(Err((StatusCode::BAD_REQUEST, "The request is not UTF-8.")))?;
        let (reply, answer) = oneshot::channel();
        self.questions.try_send(Question { text, reply }).or(Err(BUSY))?;
        answer.await.or(Err(BUSY))
    }
}

/// Another site can reach this port under a name of its own that it points at 127.0.0.1, which `Host`
/// gives away, or from its own page, which `Origin` does. Any port will do, as it may be forwarded.
fn is_from_own_page(request: &Request<Incoming>) -> bool {
    let Some(Ok(host)) = request.headers().get(header::HOST).map(HeaderValue::to_str) else {
        return false;
    };
    let (name, port) = host.split_once(':').unwrap_or((host, "80"));
    let mut origins = request.headers().get_all(header::ORIGIN).iter();
    matches!(name, "127.0.0.1" | "localhost")
        && port.parse::<u16>().is_ok()
        && origins.all(|origin| *origin == format!("http://{host}"))
}

fn reply(status: StatusCode, kind: &'static str, body: Bytes) -> Reply {
    let mut reply = Response::new(Full::new(body));
    *reply.status_mut() = status;
    for (name, value) in [
        (header::CONTENT_TYPE, kind),
        (header::CACHE_CONTROL, "no-store"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::X_FRAME_OPTIONS, "DENY"),
    ] {
        reply.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    reply
}
