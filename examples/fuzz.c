/* A routine under libFuzzer: `make -C examples fuzz`. An R error is a quiet rejection, and only a crash is a finding. */
#include <stdint.h>
#include <stdlib.h>
#include <Rinternals.h>
#include <rsub.h>

/* The routine: expands pairs of a count and a byte. */
static SEXP expand_runs(SEXP packed)
{
    const Rbyte *pairs = RAW(packed);
    R_xlen_t length = XLENGTH(packed), total = 0, at = 0;
    if (length % 2) Rf_error("the last run has no value");
    for (R_xlen_t i = 0; i < length; i += 2) total += pairs[i];
    SEXP plain = Rf_allocVector(RAWSXP, total);
    for (R_xlen_t i = 0; i < length; i += 2)
        for (int k = 0; k < pairs[i]; k++) RAW(plain)[at++] = pairs[i + 1];
    return plain;
}

static rsub_value call_routine(void *input) { return expand_runs(input); }

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static rsub_runtime *rt;
    rsub_value input;
    size_t scope;
    if (!rt && rsub_open(&rt)) abort();
    if (rsub_begin_scope(rt, &scope) || rsub_new_bytes(rt, data, size, &input)) abort();
    rsub_status status = rsub_guarded(rt, call_routine, input, NULL);
    rsub_end_scope(rt, scope);
    return status == RSUB_OK ? 0 : -1;
}

#ifdef WITHOUT_LIBFUZZER
int main(void)
{
    return LLVMFuzzerTestOneInput((const uint8_t *) "\3a", 2) != 0 || LLVMFuzzerTestOneInput((const uint8_t *) "\3", 1) != -1;
}
#endif
