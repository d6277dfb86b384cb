//! `Rinterface.h`: the hooks through which a front end takes over the console and the end of the session.

use super::prelude::*;
use crate::base::BaseState;
use crate::base::FrontEnd;
use crate::base::front_end;
use crate::eval::{Stream, Uncaught};
use std::rc::Rc;

type SA_TYPE = c_uint;
pub(super) const SA_NOSAVE: SA_TYPE = 3;
/// The size of the buffer that a front end is asked to fill.
const LINE: usize = 4096;

// Reached through the linker, since a program that uses a variable may have moved it into itself.
unsafe extern "C" {
    static stdin: *mut libc::FILE;
    static stdout: *mut libc::FILE;
    static stderr: *mut libc::FILE;
    static mut R_Interactive: c_int;
    static mut R_NoEcho: c_int;
    static mut R_Outputfile: *mut libc::FILE;
    static mut R_Consolefile: *mut libc::FILE;
    static mut ptr_R_WriteConsole: Option<unsafe extern "C-unwind" fn(*const c_char, c_int)>;
    static mut ptr_R_WriteConsoleEx: Option<unsafe extern "C-unwind" fn(*const c_char, c_int, c_int)>;
    static mut ptr_R_ReadConsole: Option<unsafe extern "C-unwind" fn(*const c_char, *mut u8, c_int, c_int) -> c_int>;
    static mut ptr_R_FlushConsole: Option<unsafe extern "C-unwind" fn()>;
    static mut ptr_R_ResetConsole: Option<unsafe extern "C-unwind" fn()>;
    static mut ptr_R_ShowMessage: Option<unsafe extern "C-unwind" fn(*const c_char)>;
    static mut ptr_R_Busy: Option<unsafe extern "C-unwind" fn(c_int)>;
    static mut ptr_R_CleanUp: Option<unsafe extern "C-unwind" fn(SA_TYPE, c_int, c_int)>;
}

/// Only the primary runtime has it, so only that runtime's thread uses the variables.
struct Hooks;

/// Gives the hooks their first values, which a front end may keep and call, and makes `rt` use them.
pub(super) fn install(rt: &Runtime, is_silent: bool) {
    // SAFETY: see `Hooks`.
    unsafe {
        (R_Outputfile, R_Consolefile) = (stdout, stderr);
        ptr_R_WriteConsole = Some(rsub_internal_write);
        ptr_R_WriteConsoleEx = None;
        ptr_R_ReadConsole = Some(rsub_internal_read);
        ptr_R_CleanUp = Some(rsub_internal_clean_up);
    }
    set_manner(true, is_silent);
    BaseState::of(rt).front_end.set(Some(&Hooks));
    rt.set_writer(Some(Rc::new(write)));
}

pub(super) fn set_manner(is_interactive: bool, is_silent: bool) {
    // SAFETY: see `Hooks`.
    unsafe { (R_Interactive, R_NoEcho) = (is_interactive.into(), is_silent.into()) };
}

pub(super) fn shows_prompts() -> bool {
    // SAFETY: see `Hooks`.
    unsafe { R_NoEcho == 0 }
}

fn write(stream: Stream, text: &[u8]) {
    let is_message = stream == Stream::Messages;
    // SAFETY: see `Hooks`. A hook gets a C string and its length.
    unsafe {
        let file = if is_message { R_Consolefile } else { R_Outputfile };
        if !file.is_null() {
            is_message.then(Stream::flush_process);
            libc::fwrite(text.as_ptr().cast(), 1, text.len(), file);
            return;
        }
        for part in text.chunks(c_int::MAX as usize) {
            let (ended, length) = ([part, b"\0"].concat(), part.len() as c_int);
            match (ptr_R_WriteConsole, ptr_R_WriteConsoleEx) {
                (Some(plain), _) => plain(ended.as_ptr().cast(), length),
                (None, Some(typed)) => typed(ended.as_ptr().cast(), length, is_message.into()),
                (None, None) => stream.write_to_process(part),
            }
        }
    }
}

pub(super) fn set_busy(rt: &Runtime, is_busy: bool) -> Result<()> {
    // SAFETY: see `Hooks`.
    rt.heap.foreign(move || unsafe { ptr_R_Busy.map_or((), |hook| hook(is_busy.into())) })
}

/// Says whether a front end has shown the message.
pub(super) fn show_message(rt: &Runtime, message: In<c_char>) -> Result<bool> {
    // SAFETY: see `Hooks`. The message is the caller's C string.
    let show = move || unsafe { ptr_R_ShowMessage.map(|hook| hook(message.raw())).is_some() };
    Ok(front_end::front_end(rt).is_some() && rt.heap.foreign(show)?)
}

/// Prints an uncaught error. A front end has no other chance to see the warnings that came before it.
pub(super) fn report(rt: &Runtime, uncaught: &Uncaught) {
    rt.report(uncaught);
    if front_end::front_end(rt).is_some() && matches!(uncaught, Uncaught::Error(_)) {
        if rt.conditions.has_collected_warnings() {
            rt.write_to_console(Stream::Messages, b"In addition: ");
        }
        // SAFETY: see `Hooks`.
        let reset = || unsafe { ptr_R_ResetConsole.map_or((), |hook| hook()) };
        // A failure here has nowhere to be reported.
        let _ = rt.top_level(|| rt.print_collected_warnings().and_then(|()| rt.heap.foreign(reset)));
    }
}

impl FrontEnd for Hooks {
    fn is_interactive(&self) -> bool {
        // SAFETY: see `Hooks`.
        unsafe { R_Interactive != 0 }
    }

    fn read_line(&self, rt: &Runtime, prompt: &str) -> Result<Vec<u8>> {
        let (mut line, mut prompt) = (Vec::new(), [prompt.as_bytes(), b"\0"].concat());
        loop {
            let mut buffer = [0u8; LINE];
            let (shown, place) = (prompt.as_ptr().cast(), buffer.as_mut_ptr());
            // SAFETY: see `Hooks`. The prompt is a C string, and the buffer has that size.
            let read = move || unsafe { ptr_R_ReadConsole.map_or(0, |hook| hook(shown, place, LINE as c_int, 1)) };
            let is_read = rt.heap.foreign(read)? > 0;
            let part = buffer.split(|&byte| byte == 0).next().filter(|_| is_read).unwrap_or_default();
            line.extend(part);
            if part.len() < LINE - 1 || part.ends_with(b"\n") {
                line.extend((is_read && !line.ends_with(b"\n")).then_some(b'\n'));
                return Ok(line);
            }
            prompt = vec![0];
        }
    }

    fn flush(&self, rt: &Runtime) -> Result<()> {
        // SAFETY: see `Hooks`.
        rt.heap.foreign(|| unsafe { ptr_R_FlushConsole.map_or((), |hook| hook()) })
    }

    fn clean_up(&self, rt: &Runtime, status: i32, runs_last: bool) -> Result<()> {
        // SAFETY: see `Hooks`.
        rt.heap.foreign(move || unsafe { ptr_R_CleanUp.map_or((), |hook| hook(SA_NOSAVE, status, runs_last.into())) })
    }
}

entry! {
    /// Runs the function .Last of the global environment, if there is one.
    fn R_dot_Last(rt) { front_end::run_last(rt) }

    leaf fn rsub_internal_write(text: *const c_char, length: c_int) {
        Stream::Output.write_to_process(text.unsigned().elements(length));
        Ok(())
    }

    leaf fn rsub_internal_read(prompt: *const c_char, buffer: *mut u8, size: c_int, _remembers: c_int) -> c_int {
        Stream::Output.write_to_process(prompt.c_bytes());
        Stream::flush_process();
        // SAFETY: the caller's buffer and its size.
        Ok((!unsafe { libc::fgets(buffer.raw().cast(), size, stdin) }.is_null()).into())
    }

    fn rsub_internal_clean_up(rt, _saves: SA_TYPE, status: c_int, runs_last: c_int) {
        if runs_last != 0 {
            front_end::run_last(rt)?;
        }
        super::rembedded::finish(rt);
        std::process::exit(status)
    }
}
