//! Catching conditions and jumps from C.

use super::evaluation::evaluate;
use crate::capi::entry::{leave, with_runtime};
use crate::capi::prelude::*;
use crate::check;
use crate::eval::{Handler, Jump, Landing, Reaction, Uncaught};
use crate::guard::Error;
use crate::heap::Callback;

type Body = Option<unsafe extern "C-unwind" fn(*mut c_void) -> SEXP>;
type Action = Option<unsafe extern "C-unwind" fn(*mut c_void)>;
type OnCondition = Option<unsafe extern "C-unwind" fn(SEXP, *mut c_void) -> SEXP>;

fn run(rt: &Runtime, body: Body, data: *mut c_void) -> Result<Sexp> {
    let body = body.ok_or_else(|| error!("must supply a body function"))?;
    // SAFETY: the caller's function and its data.
    rt.heap.foreign(move || unsafe { body(data) }).map(|value| rt.heap.hold(value))
}

fn act(rt: &Runtime, action: Action, data: *mut c_void) -> Result<()> {
    // SAFETY: the caller's function and its data.
    action.map_or(Ok(()), |action| rt.heap.foreign(move || unsafe { action(data) }))
}

fn catch(
    rt: &Runtime,
    classes: &[Sexp],
    body: impl FnOnce() -> Result<Sexp>,
    handler: OnCondition,
    data: *mut c_void,
) -> Result<Sexp> {
    match (rt.catching(classes, || check::in_own_frame(&rt.heap, body))?, handler) {
        (Ok(value), _) => Ok(value),
        (Err((_, condition)), Some(handler)) => {
            // SAFETY: the caller's function and its data.
            rt.heap.foreign(move || unsafe { handler(condition, data) }).map(|value| rt.heap.hold(value))
        }
        (Err(_), None) => Ok(Sexp::NIL),
    }
}

/// Runs `body` at top level, giving `None` if it failed. Only a request to quit goes further.
fn isolate<T>(rt: &Runtime, reports: bool, body: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
    match rt.top_level(body) {
        Ok(value) => Ok(Some(value)),
        Err(Uncaught::Quit(status)) => Err(rt.quit(status)),
        Err(uncaught) => {
            reports.then(|| crate::capi::rinterface::report(rt, &uncaught));
            Ok(None)
        }
    }
}

fn try_eval(rt: &Runtime, code: Sexp, env: Sexp, failed: InOut<c_int>, reports: bool) -> Result<Sexp> {
    check::call_must_be_protected(&rt.heap, "R_tryEval", code)?;
    let value = isolate(rt, reports, || {
        evaluate(rt, code, if env.is_null_pointer() { rt.heap.global_env.sexp() } else { env })
    })?;
    failed.store(value.is_none().into());
    // SAFETY: it is handed straight to C.
    Ok(value.unwrap_or(unsafe { Sexp::null_pointer() }))
}

/// A token is a cell with the value, whose tail has the landing and the target of a jump.
fn new_token(rt: &Runtime) -> Sexp {
    rt.heap.cons(Sexp::NIL, rt.heap.list([Sexp::NIL; 2]))
}

fn resume(rt: &Runtime, token: Sexp) -> Error {
    match Landing::ALL.get(rt.heap.as_int(token.cdr().elt(0)) as usize) {
        Some(&landing) => rt.jump(Jump { landing, target: token.cdr().elt(1), value: token.car() }),
        None => error!("bad unwind continuation"),
    }
}

entry! {
    /// Evaluates at top level. On an error it prints the message, sets `failed` and gives a null pointer.
    fn R_tryEval(rt, code: SEXP, env: SEXP, failed: *mut c_int) -> SEXP { try_eval(rt, code, env, failed, true) }
    fn R_tryEvalSilent(rt, code: SEXP, env: SEXP, failed: *mut c_int) -> SEXP {
        try_eval(rt, code, env, failed, false)
    }
    /// The text of the last error that reached top level.
    steady fn R_curErrorBuf(rt) -> *const c_char {
        Ok(rt.conditions.last_error.get().plain_data::<c_char>().cast_const())
    }
    /// Calls `action` at top level, and says whether it returned.
    fn R_ToplevelExec(rt, action: Option<unsafe extern "C-unwind" fn(*mut c_void)>, data: *mut c_void) -> Rboolean {
        Ok(isolate(rt, true, || check::in_own_frame(&rt.heap, || act(rt, action, data)))?.is_some().into())
    }
    /// Calls `body`, and then `cleanup` however that ended.
    steady fn R_ExecWithCleanup(
        rt,
        body: Option<unsafe extern "C-unwind" fn(*mut c_void) -> SEXP>,
        data: *mut c_void,
        cleanup: Option<unsafe extern "C-unwind" fn(*mut c_void)>,
        cleanup_data: *mut c_void,
    ) -> SEXP {
        rt.finally(|| run(rt, body, data), || act(rt, cleanup, cleanup_data))
    }
    /// `tryCatch` for the conditions of `classes`. `handler` and `finally` may be null.
    fn R_tryCatch(
        rt,
        body: Option<unsafe extern "C-unwind" fn(*mut c_void) -> SEXP>,
        data: *mut c_void,
        classes: SEXP,
        handler: Option<unsafe extern "C-unwind" fn(SEXP, *mut c_void) -> SEXP>,
        handler_data: *mut c_void,
        finally: Option<unsafe extern "C-unwind" fn(*mut c_void)>,
        finally_data: *mut c_void,
    ) -> SEXP {
        let classes = &if classes.is_null_pointer() { Sexp::NIL } else { classes }.elts();
        rt.finally(
            || catch(rt, classes, || run(rt, body, data), handler, handler_data),
            || act(rt, finally, finally_data),
        )
    }
    fn R_tryCatchError(
        rt,
        body: Option<unsafe extern "C-unwind" fn(*mut c_void) -> SEXP>,
        data: *mut c_void,
        handler: Option<unsafe extern "C-unwind" fn(SEXP, *mut c_void) -> SEXP>,
        handler_data: *mut c_void,
    ) -> SEXP {
        catch(rt, &[rt.heap.chars("error")], || run(rt, body, data), handler, handler_data)
    }
    /// Calls `handler` where an error arises, before anything is unwound.
    fn R_withCallingErrorHandler(
        rt,
        body: Option<unsafe extern "C-unwind" fn(*mut c_void) -> SEXP>,
        data: *mut c_void,
        handler: Option<unsafe extern "C-unwind" fn(SEXP, *mut c_void) -> SEXP>,
        handler_data: *mut c_void,
    ) -> SEXP {
        // SAFETY: the caller's function and its data, which last until `body` returns.
        let reaction = handler.map(|handler| Reaction::Native(unsafe { Callback::handler(handler, handler_data) }));
        let handler = reaction.map(|reaction| Handler { class: rt.heap.chars("error"), reaction });
        rt.with_handlers(handler.as_slice(), || run(rt, body, data))
    }
    fn R_MakeUnwindCont(rt) -> SEXP { Ok(new_token(rt)) }
    /// Resumes the jump that `R_UnwindProtect` stored in `token`.
    steady fn R_ContinueUnwind(rt, token: SEXP) -> Never { Err(resume(rt, token)) }
}

/// Calls `body`, then `cleanup` with whether a jump left it. The jump goes on when `cleanup` returns; if that leaves by
/// longjmp or an exception, `token` can resume the jump later.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn R_UnwindProtect(
    body: Option<unsafe extern "C-unwind" fn(*mut c_void) -> SEXP>,
    data: *mut c_void,
    cleanup: Option<unsafe extern "C-unwind" fn(*mut c_void, Rboolean)>,
    cleanup_data: *mut c_void,
    token: SEXP,
) -> SEXP {
    // Not in `entry!`: the clean-up must run outside every guard and `catch_unwind`, from a frame that owns nothing.
    let is_own_token = token.is_null_pointer();
    let outcome = with_runtime("R_UnwindProtect", |rt| {
        let token = if is_own_token { new_token(rt) } else { rt.heap.hold(token) };
        let outcome = rt.signalling(|| run(rt, body, data)).map_err(|_| rt.take_jump());
        super::cells::write(token, 0, outcome.unwrap_or_else(|jump| jump.value))?;
        if let Err(jump) = outcome {
            token.set_cdr(rt.heap.list([rt.heap.int(jump.landing as i32), jump.target]));
        }
        if is_own_token && !rt.heap.protect(token) {
            return Err(super::protection::overflow());
        }
        Ok((token, outcome.is_err()))
    });
    let value = outcome.and_then(|(token, jumped)| {
        // SAFETY: the caller's function and its data.
        cleanup.inspect(|cleanup| unsafe { cleanup(cleanup_data, jumped.into()) });
        with_runtime("R_UnwindProtect", |rt| {
            rt.heap.set_protect_depth(rt.heap.protect_depth() - usize::from(is_own_token));
            if jumped { Err(resume(rt, token)) } else { Ok(token.car()) }
        })
    });
    // SAFETY: this frame owns nothing.
    value.unwrap_or_else(|| unsafe { leave() })
}
