#define R_NO_REMAP
#include <Rinternals.h>
#include <numeric>
#include <cstring>
#include <vector>

struct Shield {
    SEXP x;
    explicit Shield(SEXP x) : x(PROTECT(x)) {}
    ~Shield() { UNPROTECT(1); }
};

// CALL: .Call("view")
extern "C" SEXP view() {
    Shield kept(Rf_mkChar("kept"));
    const char *text = CHAR(BUG ? Shield(Rf_mkChar("temporary")).x : kept.x);
    Shield out(Rf_ScalarInteger(0));
    std::vector<char> copy(text, text + std::strlen(text)); // HERE
    *INTEGER(out.x) = std::accumulate(copy.begin(), copy.end(), 0);
    return out.x;
}

// CALL: .Call("after_growth")
extern "C" SEXP after_growth(void) {
    std::vector<double> values(1, 2.0);
    volatile double *first = values.data();
    values.resize(100);
    if (!BUG) first = values.data();
    double total = *first; // HERE
    return Rf_ScalarReal(total);
}
