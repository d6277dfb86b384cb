#define R_NO_REMAP
#include <Rinternals.h>
#include <numeric>
#include <string_view>
#include <vector>

struct Shield {
    SEXP x;
    explicit Shield(SEXP x) : x(PROTECT(x)) {}
    ~Shield() { UNPROTECT(1); }
};

// CALL: .Call("view")
extern "C" SEXP view() {
    Shield kept(Rf_mkChar("kept"));
    std::string_view text = CHAR(BUG ? Shield(Rf_mkChar("temporary")).x : kept.x);
    Shield out(Rf_ScalarInteger(0));
    std::vector<char> copy(text.begin(), text.end()); // HERE
    *INTEGER(out.x) = std::accumulate(copy.begin(), copy.end(), 0);
    return out.x;
}
