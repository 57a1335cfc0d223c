//! Long calculations that can pause anywhere, written as `async` functions.
//!
//! Nothing waits here. The compiler turns such a function into the state that a pause must keep,
//! and a search polls it once for each piece of the work.

use std::panic::AssertUnwindSafe;
use std::pin::Pin;
use std::task::{Context, Poll, Waker};

use crate::planner::ground::Walker;

/// The effort of one piece.
const PIECE: u64 = 1 << 10;

/// A `World` holds these, and hosts rely on its being `Sync` and unwind safe.
pub(super) struct Pausable<T>(AssertUnwindSafe<Calculation<T>>);

type Calculation<T> = Pin<Box<dyn Future<Output = (T, Pacer)> + Send + Sync>>;

/// Counts the effort of a calculation, and pauses it after each piece.
#[derive(Default)]
pub(super) struct Pacer(u64);

impl<T> Pausable<T> {
    pub fn new(
        calculation: impl Future<Output = (T, Pacer)> + Send + Sync + 'static,
    ) -> Pausable<T> {
        Pausable(AssertUnwindSafe(Box::pin(calculation)))
    }

    /// Goes on until it has the result, or until the walker's deadline.
    pub fn advance(&mut self, walker: &mut Walker) -> Option<T> {
        loop {
            if let Poll::Ready((result, rest)) =
                self.0.as_mut().poll(&mut Context::from_waker(Waker::noop()))
            {
                walker.effort += rest.0;
                return Some(result);
            }
            walker.effort += PIECE;
            if walker.is_at_deadline() {
                return None;
            }
        }
    }
}

impl Pacer {
    #[inline]
    pub fn spend(&mut self, effort: usize) -> impl Future<Output = ()> {
        self.0 += effort as u64;
        std::future::poll_fn(|_| match self.0.checked_sub(PIECE) {
            Some(rest) => {
                self.0 = rest;
                Poll::Pending
            }
            None => Poll::Ready(()),
        })
    }
}
