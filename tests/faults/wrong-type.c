#include <R.h>
#include <Rinternals.h>
#include <string.h>

/* A routine that applies `use` to its first argument, which is of the wrong type, or else to its second. */
#define MISUSE(name, use) SEXP name(SEXP wrong, SEXP right) { SEXP x = BUG ? wrong : right; use; return right; }

// CALL: .Call("real", 1L, 1)
// CALL: .Call("real", NULL, 1)
MISUSE(real, REAL(x)) // HERE
// CALL: .Call("logical", 1L, TRUE)
MISUSE(logical, LOGICAL(x)) // HERE
// CALL: .Call("text", "a", quote(a))
MISUSE(text, CHAR(isSymbol(x) ? PRINTNAME(x) : x)) // HERE
// CALL: .Call("string_element", list("a"), "a")
MISUSE(string_element, STRING_ELT(x, 0)) // HERE
// CALL: .Call("list_element", pairlist(1), list(1))
// CALL: .Call("list_element", "a", list(1))
MISUSE(list_element, VECTOR_ELT(x, 0)) // HERE
// CALL: .Call("head", list(1), pairlist(1))
// CALL: .Call("head", new.env(), quote(f()))
// CALL: .Call("head", quote(f), quote(f()))
MISUSE(head, CAR(x)) // HERE
// CALL: .Call("vector_length", new.env(), 1)
MISUSE(vector_length, LENGTH(x)) // HERE
// CALL: .Call("evaluate_in", list(), globalenv())
MISUSE(evaluate_in, eval(install("pi"), x)) // HERE
// CALL: .Call("define", "a", quote(a))
MISUSE(define, defineVar(x, right, R_GlobalEnv)) // HERE
// CALL: .Call("closure_body", sum, function() 1)
MISUSE(closure_body, BODY(x)) // HERE
// CALL: .Call("rows", sum, 1)
MISUSE(rows, nrows(x)) // HERE
// CALL: .Call("attributes", list(a = 1), NULL)
MISUSE(attributes, SET_ATTRIB(ScalarReal(1), x)) // HERE
// CALL: .Call("resized", pairlist(1), 1)
MISUSE(resized, SETLENGTH(duplicate(x), 0)) // HERE
