# print() for each kind of object.
1:30; c(a = 1, bb = 22.5, ccc = NA); c("a", NA, "long\n"); noquote(c("a", NA)); character(); c(a = 1)[0]; as.raw(1:3); NULL
matrix(1:6, 2); matrix(c("a", "bb", NA, "d"), 2, dimnames = list(c("x", "y"), c("first", NA)))
matrix(c(1.5, 2, 1000, NA), 2, dimnames = list(row = c("a", "b"), column = NULL)); matrix(0, 0, 2); matrix(0, 2, 0); matrix(0, 0, 0)
matrix(1:40 * 1000L, 2); matrix(strrep("x", 12), 1, 7); matrix(1:9, 9); print(matrix(c("a", "bb"), 1), quote = FALSE, right = TRUE)
array(1:8, c(2, 2, 2), list(a = c("x", "y"), b = NULL, c = c("p", "q"))); array(1:2, 2, list(k = c("a", "b"))); array(1:2, c(1, 1, 1, 2)); array(0L, c(2, 2, 0))
list(1, a = "x", `b c` = list(d = NULL, list()), e = sum, f = quote(a + b)); pairlist(a = 1, 2); expression(a, b + 1)
matrix(list(1, "a", 1:3, NULL, list(1), quote(f(x))), 2)
structure(1:2, unit = "m", inner = structure(1, deep = TRUE)); list(a = structure(1, b = list(2))); structure(list(1), class = "unknown")
function(x, y = 2) { x + y }
globalenv(); emptyenv(); quote(`a b`); `+`; `if`
factor(c("a", NA, "b")); factor(character()); factor(1:3, ordered = TRUE); factor(1:40); table(c("a", "b", "a")); table(x = c(1, 1, 2), y = c("u", "v", "u"))
data.frame(n = c(1.5, NA, 100), s = c("a", NA, "ccc"), f = factor(c("u", "v", NA)), l = c(TRUE, FALSE, NA)); data.frame(); data.frame(a = integer())
print(data.frame(a = 1:2, m = I(matrix(1:4, 2)), l = I(list(1:2, "x"))), row.names = FALSE)
print(1:20, max = 5); print(matrix(1:20, 10), max = 6); print(c(1, NA), na.print = "-"); print(1:3, print.gap = 3); print(letters, width = 30)
simpleError("oops"); simpleCondition("hello", quote(f(x))); I(1:2); encodeString(c("a\tb", NA), quote = '"'); "\001é中\\"; "\xff"
cat(1, 2.5, "a", TRUE, NA, NULL, 1e-20, 1i, quote(b), "\n"); cat(1:3, sep = c(" ", "\n")); cat(1:12, fill = 14, labels = "x"); write(1:7, "")
matrix(10000L + 1:14, 1, dimnames = list("V1", NULL))
leaves <- function() for (k in 1) return(-1); leaves()
format(globalenv()); Ops.a <- function(e1, e2) c(.Class, NextMethod()); Ops.b <- function(e1, e2) c(.Class); structure(1, class = c("a", "b")) + 1
as.call(list(quote(f), bquote(), 1))
