/* The setjmp half of the unwind guards. Rust cannot call a function that returns twice. */
#include <setjmp.h>
#include <stddef.h>
#include <stdint.h>
#include <unwind.h>

#ifdef __x86_64__
/* The compiler's own setjmp saves three words inline, where the C library's costs three calls. */
typedef void *landing_place[5];
#define MARK __builtin_setjmp
#define JUMP __builtin_longjmp
#else
/* Clang has those only on x86-64. */
typedef jmp_buf landing_place;
#define MARK _setjmp
#define JUMP _longjmp
#endif

struct guard {
    landing_place landing;
    struct guard *outer;
    struct guard **innermost;
    struct _Unwind_Exception unwinding;
};

static void pop(struct guard *guard) { *guard->innermost = guard->outer; }

/* Runs body(data) under a new guard. Returns 0 when it returned and 1 when it jumped.
   The cleanup attribute also pops the guard when a C++ exception passes. */
int rsub_guard_call(struct guard **innermost, void (*body)(void *), void *data)
{
    struct guard guard __attribute__((cleanup(pop)));
    guard.outer = *innermost;
    guard.innermost = innermost;
    *innermost = &guard;
    if (MARK(guard.landing)) return 1;
    body(data);
    return 0;
}

/* AddressSanitizer, where a host has it, must forget the frames that are skipped. */
extern void __asan_handle_no_return(void) __attribute__((weak, visibility("default")));

_Noreturn void rsub_guard_jump(struct guard *guard)
{
    if (__asan_handle_no_return) __asan_handle_no_return();
    JUMP(guard->landing, 1);
}

static _Unwind_Reason_Code stop_at_guard(int version, _Unwind_Action actions, _Unwind_Exception_Class kind,
                                         struct _Unwind_Exception *exception, struct _Unwind_Context *frame, void *guard)
{
    (void) version, (void) kind, (void) exception;
    /* The unwinder runs below the guard's frame, which is still whole when its caller's turn comes. */
    if (actions & _UA_END_OF_STACK || _Unwind_GetCFA(frame) > (uintptr_t) guard) rsub_guard_jump(guard);
    return _URC_NO_REASON;
}

/* As rsub_guard_jump, but destructors and cleanups run on the way, as far as there are unwind tables. */
_Noreturn void rsub_guard_unwind(struct guard *guard)
{
    guard->unwinding = (struct _Unwind_Exception) {0};
    _Unwind_ForcedUnwind(&guard->unwinding, stop_at_guard, guard);
    rsub_guard_jump(guard);
}
