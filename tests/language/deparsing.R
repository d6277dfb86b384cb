# Code and data as text.
show <- function(x, ...) writeLines(deparse(x, ...))
show(function(x, y = 2, ...) { if (a) b else c; if (a) { b } else if (d) e; for (i in x) { next }; repeat break; while (a) b
    x[1, , drop = FALSE][[2]]$a@b; -(1 + 2); a %in% b; a / b^c * d:e; !a; ~a; a ~ b; (function(x) x)(1); `a b`(`c d` = 2); \(x) x; a |> f(b); 1 -> a; r"(\d)" })
show(call("*", quote(a + b), quote(-c))); show(call("-", quote(a), quote(b - c))); show(call("[", quote(-a), 1)); show(call("+", quote(if (a) b), 1)); show(call("+", 1, 2, 3))
dput(list(c(a = 1, b = 2), c(a = 1L, b = 3L), c(a = 1L, b = 2L), 3:1, c(1L, NA), NA_integer_, c(NA_real_, NA), c("a", NA), as.raw(1:2), 1i, NULL, numeric()))
dput(data.frame(a = 1:2, `b c` = factor(c("x", "y")), check.names = FALSE)); dput(matrix(1:4, 2)); dput(pairlist(a = 1, 2)); dput(alist(a = ))
dput(1:30 + 0.5); show(as.list(letters)); show(c(1, 2, 3)); show(c(a = 1L, b = NA), control = NULL); show(list(quote(a), pi), control = "all"); show(pi, control = "exact")
show(quote(aaaaaaaaaaaaaaaaaaaaaaa + bbbbbbbbbbbbbbbbbbbbbbbbbbbbbb * cccccccccccccccccccccccc / ddddddddddddddddd && eeeeeeeeeeeeeeeeeeeeeeeeee))
as.character(list(1L, "a", c("a", "b"), quote(f(x)), NULL)); as.character(quote(a + f(`c d`)))
for (text in c("a b", "1 +", "f(,", "x <- )", "a\n'b", "1 < 2 < 3", "if (a) b\nelse c", "'\\q'", "a %b", "x[[1]", "{1 2}", "a |> b", "1 -> ;"))
    writeLines(tryCatch(deparse(parse(text = text)), error = conditionMessage))
as.list(str2lang("a = b <- c")); as.list(str2lang("-a^b:c")); as.list(str2lang("!a == b && c")); c(0x10L, 1e3L, 0x1p-2, .5e1); "\x41\101"
kept <- parse(text = c("a;  f(1, # one", "  2) # two"), keep.source = TRUE); lapply(attr(kept, "srcref"), as.character); as.integer(attr(kept, "srcref")[[2]])
