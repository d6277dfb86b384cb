//! `Rembedded.h`: GNU R's interface for embedding, over the primary runtime.

use super::prelude::*;
use super::rinterface;
use super::variables::R_TempDir;
use crate::base::BaseState;
use crate::base::front_end;
use crate::embed::session::Session;
use crate::eval::Stream;
use crate::eval::script;
use crate::heap::Heap;
use std::cell::Cell;

thread_local! {
    /// A pointer, so that it is still there for the destructors that run when the program exits.
    static EMBEDDED: Cell<*mut Session> = const { Cell::new(std::ptr::null_mut()) };
    static HAS_ENDED: Cell<bool> = const { Cell::new(false) };
}

fn start(count: c_int, words: InOut<*mut c_char>) -> Result<()> {
    if HAS_ENDED.replace(false) {
        // SAFETY: an earlier call made the box, and no runtime is current after it goes.
        unsafe {
            drop(Box::from_raw(EMBEDDED.replace(std::ptr::null_mut())));
            Heap::make_current(std::ptr::null());
        }
    }
    let words: Vec<String> = (0..count.max(0) as usize).map(|index| words.text_at(index).c_text().into()).collect();
    let session = Box::new(Session::open().map_err(|cause| error!("{cause}"))?);
    if !session.variables.is_primary() {
        bail!("R is already initialized");
    }
    BaseState::of(&session.rt).command_line.0.replace(words.clone());
    if let Ok(folder) = session.make(|rt| rt.call_base::<Sexp>("tempdir", [], rt.heap.global_env)) {
        // SAFETY: only the primary runtime's thread writes it, and the string lasts as long as the runtime.
        unsafe { R_TempDir = folder.elt(0).plain_data() };
    }
    let is_silent = words.iter().any(|word| ["--no-echo", "--slave", "-s"].contains(&&**word));
    rinterface::install(&session.rt, is_silent);
    // SAFETY: the session is boxed, and is never freed.
    std::mem::forget(unsafe { session.rt.enter() });
    EMBEDDED.set(Box::into_raw(session));
    Ok(())
}

/// Ends the session. The runtime stays, since front ends go on to release objects, or are still inside a call.
pub(super) fn finish(rt: &Runtime) {
    // A failure to print them has nowhere to be reported.
    let _ = rt.top_level(|| rt.print_collected_warnings());
    rt.shut_down();
    BaseState::of(rt).scratch.remove();
    Stream::flush_process();
}

/// Reads one complete piece of code from the console, runs it and prints its values. False at the end of input.
fn read_and_run(rt: &Runtime) -> Result<bool> {
    let front_end =
        front_end::front_end(rt).ok_or_else(|| error!("only a runtime from Rf_initEmbeddedR has a console"))?;
    let mut text = String::new();
    while text.is_empty() || crate::syntax::is_incomplete(&rt.heap, &text) {
        let prompt = rt.heap.as_chars(rt.options.get(if text.is_empty() { "prompt" } else { "continue" })).shown();
        let line = front_end.read_line(rt, if rinterface::shows_prompts() { &prompt } else { "" })?;
        if line.is_empty() {
            return Ok(false);
        }
        text += str::from_utf8(&line).map_err(|_| error!("the input is not valid UTF-8"))?;
    }
    rinterface::set_busy(rt, true)?;
    match rt.top_level(|| script::evaluate_script(rt, &text, "<stdin>")) {
        Err(crate::eval::Uncaught::Quit(status)) => return Err(rt.quit(status)),
        Err(uncaught) => rinterface::report(rt, &uncaught),
        Ok(()) => {}
    }
    rinterface::set_busy(rt, false)?;
    Stream::flush_process();
    Ok(true)
}

entry! {
    /// Starts the primary runtime on this thread. The arguments are for commandArgs(); only --no-echo has effect.
    leaf fn Rf_initEmbeddedR(argc: c_int, argv: *mut *mut c_char) -> c_int { start(argc, argv).map(|()| 1) }

    /// The same, but gives 0.
    leaf fn Rf_initialize_R(argc: c_int, argv: *mut *mut c_char) -> c_int { start(argc, argv).map(|()| 0) }

    /// Prints the warnings that wait, runs finalizers and removes temporary files. Another runtime can then be started.
    leaf fn Rf_endEmbeddedR(_fatal: c_int) {
        if !EMBEDDED.get().is_null() && !HAS_ENDED.replace(true) {
            Runtime::if_current(finish);
        }
        Ok(())
    }

    /// Does nothing: the runtime is ready once it is initialized.
    leaf fn setup_Rmainloop() { Ok(()) }

    /// Does nothing: R_ReplDLLdo1 keeps no state.
    leaf fn R_ReplDLLinit() { Ok(()) }

    /// Runs the next complete code on standard input. Gives 1, or -1 at the end of the input.
    fn R_ReplDLLdo1(rt) -> c_int { Ok(if read_and_run(rt)? { 1 } else { -1 }) }

    /// Runs all the code on standard input.
    fn run_Rmainloop(rt) {
        let scope = rt.heap.scope();
        while read_and_run(rt)? {
            rt.heap.end_scope(scope);
        }
        Ok(())
    }

    /// Removes the runtime's temporary folder.
    fn R_CleanTempDir(rt) { rt.eval_text("unlink(tempdir(), recursive = TRUE)", rt.heap.base_env).map(drop) }

    /// Closes every graphics device.
    leaf fn Rf_KillAllDevices() {
        Runtime::if_current(crate::graphics::table::close_all);
        Ok(())
    }

    /// Does nothing: rsub leaves the floating-point unit as it is.
    leaf fn fpu_setup(_start: Rboolean) { Ok(()) }

    /// Starts the clock of proc.time() again. A runtime that starts later has its own.
    leaf fn R_setStartTime() {
        Runtime::if_current(|rt| crate::base::BaseState::of(rt).stopwatch.restart());
        Ok(())
    }
}
