# Answers that differ between releases.
source("tests/language/describe.r")
shown <- function(...) writeLines(paste0("| ", capture(...)))
capture <- function(x, ...) {
    sink(log <- textConnection("text", "w", local = TRUE))
    print(x, ...)
    sink()
    close(log)
    text
}
describe(
    is.atomic(NULL), NCOL(NULL), Im(as.complex(NA)), Im(as.complex(NA_integer_)), Im(as.complex(NA_real_)), Im(c(NA, 1i)),
    Im(cumsum(c(1i, NA, 1i))), class(warnings()), format(NULL),
    as.character(c(1e15, 1e5, 100000.5, 0.1 + 0.2, 1 / 3, 123456789012345678, 1e-5, 1234567890123456, 2^62, 1e15 + 2)),
    as.character(c(1 / 3 + 1e5i, 1e-20 + 1i, 1e15 + 0.1i)), paste(1 / 3 + 1e5i), deparse(1 / 3 + 1e5i),
    format(c(1e-20 + 1i, 100 + 1e-3i)), format(1 / 3 + 1e5i), format(c(pi + 100i, NA)), format(1e10 + 1i), format(exp(pi * 1i)),
    format(list(as.Date("2020-01-01"), factor("a"), 1:2, list(1, "a"))), names(rep_len(factor(c(a = "x")), 2)),
    numeric_version(1.5), quote(a) < quote(b),
    diff(matrix(1:4, 2), 2), names(transform(data.frame(`a b` = 1, check.names = FALSE), z = 2)),
    seq.int(1, 3, by = 1), seq(1, 3, by = 1), seq(1L, 3L, by = 1), seq(3, 1, by = -1), NULL[[]], inherits(try(solve(matrix(c(1, 2i, 1, 2i + 1e-17), 2)), TRUE), "try-error"),
    inherits(try(suppressWarnings(structure(NULL, a = 1)), TRUE), "try-error"), format(getRversion()[, 1:2]),
    serialize(1, NULL)[8:9], substr(R.version.string, 1, 13), class(tryCatch(sum[1], error = identity)),
    union(factor("a"), factor("b")), intersect(as.Date("2020-01-01"), as.Date("2020-01-01")), setdiff(factor(1:2), factor(2)),
    union(as.Date("2020-01-01"), as.Date("2020-01-02")), setdiff(c(a = 1, b = 2), 2), union(matrix(1:2), matrix(2:3)), setdiff(.Date(1:2), 2),
    is.element(.Date(1), "1970-01-02"), .Date(1) %in% "1970-01-02", match(.POSIXct(0, "UTC"), .POSIXct(0, "CET")),
    as.character(as.hexmode(c(a = 1, b = 255))),
    chol(matrix(0)), suppressWarnings(attr(chol(matrix(0), TRUE), "rank")), kappa(matrix(0:3 * c(1, 0), 2), exact = TRUE),
    match.arg("x", c("a", "b")), as.data.frame.vector(1:2, "a"), subset(data.frame(a = 1), b = 2),
    class(tryCatch(get("x", (function(x) environment())()), error = identity)), class(tryCatch((function(x) x)(), error = identity)),
    `[[<-`(1, , 1),
    merge(data.frame(a = 1), data.frame(b = 1), by = 0),
    as.data.frame(list(1, 2), col.names = c(NA, "a"))
)
shown(c(1e-20 + 1i, 100.5 + 1e-3i))
shown(matrix(c("a", "bbbbbb"), 1), right = TRUE)
shown(1:10, max = 3)
shown(as.list(1:5), max = 1)
shown(matrix(1:20, 5), max = 9)
shown(matrix(1:20, 2), max = 4)
shown(matrix(1:20, 1), max = 4)
shown(array(1:24, 2:4), max = 9)
shown(array(1:24, 2:4), max = 12)
shown(array(1:24, 2:4), max = 2)
shown(data.frame(a = 1:5), max = 2)
shown(factor(character()))
shown(factor(character(), "a", ordered = TRUE))
shown(numeric_version(c("1.2", "x"), FALSE))
shown(summary(c(1.23456, NA, 123456.7)))
shown(summary(c(1e-9, 1, 123456.7)))
shown(summary(c(0.001234567, 0.01, 12.34567)))
shown(summary(c(TRUE, NA)))
shown(summary(c("a", "bb", "", NA)))
shown(summary(factor(c("a", NA))))
shown(summary(1:2 + 1i))
shown(summary(.Date(c(1, 20, NA))))
shown(summary(.POSIXct(c(1, 20000.5, NA), "UTC")))
shown(summary(.difftime(c(1, 20.5, NA), "days")))
shown(summary(data.frame(d = .Date(c(1, 20, NA)), t = .POSIXct(c(1, 2e4, 3), "UTC"), s = "a", n = c(1.5, NA, 1e4), k = .difftime(1:3, "days"))))
describe(as.character(structure(c(a = 10L), class = "hexmode")))
shown(summary(c(-19.94994, 0.07538, 0.07538, 0.07538, 16.24808, rep(NA, 1254))))
assigned <- function(x, ..., value) `[<-`(x, ..., value = value)
counts <- array(1:2, 2, list(c("a", "b")))
describe(
    suppressWarnings(as.numeric(c("12E", "1e+", "0x1p", "1e1"))), suppressWarnings(as.integer("12E")),
    Im(assigned(1i, 1, value = NA)), Im(assigned(matrix(1i), 1, 1, value = NA_real_)), Im(`[[<-`(1i, 1, NA_integer_)),
    Im(assigned(1i, 1, value = NaN)), assigned(counts, "a", value = 3L), assigned(counts, cbind("a"), value = 3L),
    assigned(table(c("a", "b")), "b", value = 0.5), assigned(diag(2), character(), value = 1), `[[<-`(counts, "a", 3L),
    assigned(counts, character(), value = integer())
)
describe(data.frame(a = structure(1:2, class = "unknown"))$a, as.data.frame(structure(list(1), class = "unknown")))
unnamed <- `names<-`(data.frame(1, 2), c("a", NA))
shown(unnamed); describe(is.na(names(format(unnamed))))
describe(intersect(list(p = 1, q = 2), list(r = 2)), setdiff(list(p = 1, q = 2), 1), union(list(p = 1), list(q = 2)))
