source("tests/language/describe.r")
f <- factor(c(p = "b", q = "a", r = NA, s = "b"))
o <- ordered(c("lo", "hi"), c("lo", "hi"))
g <- gl(2, 2, labels = c("u", "v"))
describe(
    f, factor(c(10, 2, NA), exclude = NULL), factor(1:3, labels = c("x", "y", "x")), factor(1:2, labels = "L"), factor(1, c(1, 1)), as.factor(2:1),
    f[1], f[1, drop = TRUE], f[[2]], `[<-`(f, 1, value = "z"), `levels<-`(f, c("k", "k")), `levels<-`(f, list(A = "b", B = "a")), rep(o, 2), addNA(f), c(f, g),
    as.character(f), as.vector(f), as.integer(f), as.list(o), f == "b", f != f, f + 1, o < "hi", o >= o[2], max(o), sum(f), droplevels(g[1]),
    interaction(f, g), interaction(f, g, drop = TRUE, lex.order = TRUE), cut(c(1, 5, 10), 3), cut(0:3, c(0, 1, 3), include.lowest = TRUE),
    cut(0:3, c(0, 1, 3), right = FALSE, labels = FALSE), table(f), table(f, g), table(k = c(1, NA), useNA = "ifany"), table(f, useNA = "always"),
    table(c(1, 2, NA), exclude = 1), table(character()), prop.table(table(f, g), 1), margin.table(table(f, g), 2), as.data.frame(table(g)), as.table(diag(2)),
    split(1:4, f), split(c(a = 1, b = 2), 1:2), split(1:4, list(f, g), drop = TRUE), unsplit(split(1:4, g), g), tapply(1:4, g, sum),
    tapply(1:4, list(f = f, g = g), sum), tapply(1:4, g, range), tapply(1:4, g), expand.grid(a = 1:2, c("x", "y"))
)
