/* The setjmp half of the unwind guards. Rust cannot call a function that returns twice. */
#include <setjmp.h>
#include <stddef.h>

struct guard {
    jmp_buf landing;
    struct guard *outer;
    struct guard **innermost;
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
    if (_setjmp(guard.landing)) return 1;
    body(data);
    return 0;
}

_Noreturn void rsub_guard_jump(struct guard *guard) { _longjmp(guard->landing, 1); }
