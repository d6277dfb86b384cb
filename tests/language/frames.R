source("tests/language/describe.r")
d <- data.frame(k = c("a", "b", "c"), n = c(1.5, NA, 3), f = factor(c("u", "v", "u")))
e <- data.frame(k = c("c", "a", "z", "a"), n = 1:4)
m <- matrix(1:4, 2, dimnames = list(c("r", "s"), NULL))
changed <- function(code) { eval(substitute(code)); d }
describe(
    d, data.frame(), data.frame(1:2, "x", m), data.frame(a = c(p = 1, q = 2), b = list(x = 1, y = 2)), data.frame(a = 1:2, b = 1:3), data.frame(z = m),
    data.frame(a = I(list(1, 2)), `b c` = 1), data.frame(a = c("x", "y"), b = 1:2, row.names = "a"), data.frame(a = "x", stringsAsFactors = TRUE),
    as.data.frame(m), as.data.frame(list(a = 1, b = "x")), dim(d), dimnames(d), `rownames<-`(d, c("x", "y", "z")), `row.names<-`(d, c(1, 1, 2)),
    d[2], d[, 2], d[2, ], d[-1, c("k", "n")], d[c(1, 1, NA), 1:2], d[d$n > 2, "k"], d[, 1, drop = FALSE], d[0, ], d["zz"], d[[2, "k"]], d[["n"]],
    d[1:3, ], d[1, , drop = TRUE], e[cbind(1, 2)], changed(d$z <- 0), changed(d$k <- NULL), changed(d$z <- 1:2), changed(d[["n"]] <- 3:1),
    changed(d[2, "n"] <- 9), changed(d[4, ] <- list("d", 4, "v")), changed(d[c("y", "z")] <- list(1, 2)), changed(d[is.na(d)] <- 0),
    changed(d[1:2, "new"] <- 1:2), changed(d[, 2] <- NULL), changed(d[] <- lapply(d, as.character)), changed(d[[1, 2]] <- 0), changed(d[, 1:2] <- matrix(1:6, 3)),
    rbind(d, d), rbind(d[3, ], list("q", 0, "v")), rbind(x = e[1:2, ], y = e[1, ]), cbind(e, w = 0), do.call(rbind, list(e[0, ], e[2, 2:1])),
    merge(d, e, "k"), merge(d, e, "k", all = TRUE), merge(e[1:2, ], data.frame(w = 1:2)), merge(d, e, by = "k", sort = FALSE), merge(e, e),
    as.matrix(d), as.matrix(e[2]), data.matrix(d), t(e[1:2, ]), is.na(d), e[2] * 2, e == "a", sqrt(e[2]), max(e[2]), colMeans(e[2]), unique(e[1]), duplicated(e),
    subset(d, n > 1, -f), with(d, n * 2), within(e, { u <- n; v <- 1; rm(k) }), transform(e, n = -n, w = n), split(e, e$k == "a"), as.list(e)
)
describe(d[1, "none"], changed(d[d$k == "z", "new"] <- 1), data.frame(a = I(c(x = 1)))$a, data.frame(a = 1, row.names = "a"), order(e[2]))
names(attributes(structure(d, note = 1)[1, ]))
many <- data.frame(k = c(1, 3, 1, 2, 1, 3, 3, 2, 2, 3, 3, 1, 1, 4, 2, 4, 4), a = 1:17)
describe(merge(many, data.frame(k = c(1, 2, 1, 3), b = 1:4), sort = FALSE, all = TRUE)[-1])

describe(merge(data.frame(k = 1, n = c(2, 10)), data.frame(k = 1, n = 10), all.x = TRUE)$n)
describe(
    merge(data.frame(a = 1:2), data.frame(b = 3:4), all = NULL),
    as.data.frame(matrix(1:4, 2, dimnames = list(c("a", "b"), NULL)), row.names = FALSE)
)
numbered <- data.frame(a = 1:3)
describe(.row_names_info(structure(numbered, z = 1)), .row_names_info(structure(numbered)), as.matrix(structure(numbered, z = 1)))
times <- as.POSIXct(c("2024-02-15 11:59:59", "2024-02-15 12:00:00", "2024-07-01 23:59:59", "2024-07-02 00:00:00", NA), "UTC")
format(round(times, "months")); format(round(times, "years")); class(round(times, "years"))
names(attributes(data.frame()))
