/* A C++ exception that leaves a host's function becomes an R error. */
#include <exception>
#include <stdexcept>
#include "expect.h"

static rsub_status callback(rsub_runtime *, void *, const rsub_value *, size_t, rsub_value *)
{
    throw std::runtime_error("no");
}

static rsub_value guarded(void *) { throw 1; }

RSUB_HOST_TEST(an_exception_is_an_error_and_the_runtime_goes_on)
{
    rsub_runtime *rt;
    rsub_value function;
    RSUB_ASSERT(rsub_open(&rt) == RSUB_OK);
    OK(rsub_new_function(rt, callback, NULL, &function));
    OK(rsub_assign(rt, "f", function));
    FAILS_WITH(rsub_eval(rt, "g <- function() { on.exit(left <<- TRUE); f() }; g()", NULL),
               "the host's function threw a C++ exception");
    FAILS_WITH(rsub_guarded(rt, guarded, NULL, NULL), "the host's function threw a C++ exception");
    OK(rsub_eval(rt, "stopifnot(left)", NULL));
    RSUB_ASSERT(std::uncaught_exceptions() == 0);
    RSUB_ASSERT(rsub_close(rt) == RSUB_OK);
}
