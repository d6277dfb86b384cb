//! What a host is told when evaluation ends early.

use super::error::{Error, ErrorKind};
use crate::eval::{Runtime, Uncaught};
use crate::guard;
use crate::heap::Sexp;

#[cold]
pub fn describe(rt: &Runtime, uncaught: Uncaught) -> Error {
    let plain = |kind, message: String, class: &str| Error::with(kind, message, vec![class.to_owned()]);
    match uncaught {
        Uncaught::Error(condition) => describe_error(rt, condition),
        Uncaught::Interrupt if rt.is_overdue() => {
            plain(ErrorKind::TimedOut, "the deadline has passed".into(), "interrupt")
        }
        Uncaught::Interrupt => plain(ErrorKind::Interrupted, "interrupted".into(), "interrupt"),
        Uncaught::Abort => plain(ErrorKind::Failed, "evaluation was aborted".into(), "abort"),
        Uncaught::Quit(status) => plain(ErrorKind::Quit(status), format!("quit with status {status}"), "quit"),
    }
}

fn describe_error(rt: &Runtime, condition: Sexp) -> Error {
    let call = guard::contain(|| Ok(rt.call_text(condition.member("call")))).ok().flatten();
    let classes = condition.class().elts().iter().map(|class| class.shown().into_owned()).collect();
    let traceback = guard::contain(|| Ok(super::traceback::take(rt))).unwrap_or_default();
    let advice = crate::package::advice(rt, condition).map(|advice| format!("; {advice}"));
    let message = rt.message_of(condition) + &advice.unwrap_or_default();
    Error::with(ErrorKind::Failed, message, classes).at(call, traceback)
}
