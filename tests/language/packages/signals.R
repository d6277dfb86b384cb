# Conditions, frames and calls as packages and their suites see them.
source("tests/language/describe.r")
call_of <- function(code) conditionCall(tryCatch(code, condition = identity))

# A handler of tryCatch runs within those listed after it, and outside those before it.
describe(
    tryCatch(stop("a"), error = function(e) warning("b"), warning = function(w) "later"),
    tryCatch(tryCatch(stop("a"), warning = function(w) "earlier", error = function(e) warning("b")),
             warning = function(w) "outer"),
    tryCatch(stop("a"), error = function(e) stop("b"), message = identity, error = conditionMessage),
    tryCatch(stop("a"), error = function(e) sys.call()),
    tryCatch(stop("a"), error = function(e) sys.call(-1)[[1]]),
    withCallingHandlers(length(sys.frame(sys.nframe())$handlers), a = identity, b = identity)
)
conditionMessage.lazy <- function(c) stop("from the method")
describe(
    tryCatch(stop(errorCondition("", class = "lazy")), error = class),
    conditionMessage(list(message = "a")),
    call_of(parse(text = "1 1")),
    call_of(sample.int(2, 3)),
    call_of(library(absent.package)),
    do.call(function(...) as.list(sys.call())[-1], list(1, quote(a)), quote = TRUE)
)
makeActiveBinding("active", function() 1, environment())
describe(active <- 2)

# A primitive that dispatches has a frame below its method's, unless it is in a group.
`[.seen` <- length.seen <- Ops.seen <- function(...) sys.call(sys.nframe() - 1L)
seen <- structure(1, class = "seen")
outer_call <- function() seen + 1
describe(seen[1], outer_call())

empty <- quote(expr = )
fetch <- function() {
    here <- 1
    mget("here", as.environment(-1))
}
rep.counted <- function(x, ...) list(...)
counted <- structure(1, class = "counted")
x <- 1
describe(
    (function(x) missing(x))(empty),
    fetch(),
    (1:3)[[NA]],
    list(1)[[NA]],
    rep_len(counted, 2),
    rep.int(counted, 2),
    cbind(x, deparse.level = 3),
    factor(1) %*% 1,
    expand.grid(a = integer(), b = "b")$b,
    scan(text = "a", what = list("", ""), fill = TRUE, na.strings = "", quiet = TRUE),
    print(1, na.print = TRUE),
    lapply(list(.Call, .C, quote, switch, `[`, `$`), function(f) if (!is.null(args(f))) names(formals(args(f)))),
    inherits(try(parseNamespaceFile("absent", tempdir(), FALSE)), "try-error")
)
table(exclude = cat("exclude "), deparse.level = {
    cat("level\n")
    1
}, 1)[[1]]

# Which way a vector lies in a product.
shapes <- list(numeric(), 1, 1:3, matrix(1), matrix(1:3, 1), matrix(1:3), matrix(0, 0, 3), matrix(0, 3, 0))
for (product in c(`%*%`, crossprod, tcrossprod)) {
    for (left in shapes) {
        shape <- function(right) tryCatch(paste(dim(product(left, right)), collapse = "x"), error = function(e) "-")
        cat(vapply(shapes, shape, ""), "\n")
    }
}

# Files.
from <- tempfile()
to <- tempfile()
writeLines("copied", from)
describe(download.file(paste0("file://", from), to, quiet = TRUE), readLines(to))
inner <- new.env()
writeLines("top <- topenv()", from)
sys.source(from, inner)
identical(inner$top, inner)
library(stats4, include.only = "mle")
bindingIsLocked("mle", as.environment("package:stats4"))
x <- 1:3
grepl("INTSXP .* 1 : 3 \\(compact\\)", capture.output(.Internal(inspect(x))))
c(gctorture2(500), gctorture2(0))

# S4.
invisible({
    setClass("Top", representation("VIRTUAL"))
    setClass("Typed", contains = c("Top", "VIRTUAL"))
    setClass("Sparse", contains = c("Top", "VIRTUAL"))
    setClass("Columns", contains = c("Sparse", "VIRTUAL"))
    setClass("Both", contains = c("Typed", "Sparse", "VIRTUAL"))
    setClass("Leaf", contains = c("Columns", "Both"), representation(x = "numeric"))
    suppressMessages(setMethod("[<-", c(x = "Leaf", value = "numeric"), function(x, value) "whole"))
    setMethod("Summary", "Leaf", function(x, ..., na.rm) na.rm)
    setMethod("show", "Leaf", function(object) "shown")
    setMethod("c", "Leaf", function(x, ...) x)
    setAs("vector", "Top", function(from) new("Leaf"))
})
leaf <- new("Leaf")
describe(
    names(getClass("Leaf")@contains),
    `[<-`(leaf, , value = 1),
    existsMethod("[<-", c("Leaf", "missing", "missing", "numeric")),
    max(leaf),
    show(leaf),
    isVirtualClass(getClassDef("Top")),
    exists("Leaf", environment(getGeneric("c"))$.MTable),
    selectMethod("coerce", c("character", "Top"))@defined@.Data,
    is.null(selectMethod("coerce", c("character", "Sparse"), TRUE, c(from = TRUE, to = FALSE)))
)
describe(is.function(selectMethod("show", "Top")))

save(x, file = to, version = 2)
folder <- tempfile()
describe(
    tools:::get_serialization_version(to)[[1]],
    environmentName(topenv(1)),
    get0(c("a", "b")),
    dir.exists(file.path(folder, ".")) + dir.create(file.path(folder, "."), FALSE, TRUE) + dir.exists(folder) > 0,
    substitute(mtcars, as.environment("package:datasets"))[[1]]
)
print(matrix("a", dimnames = list(NA, NA)), na.print = "none")
print(c(a = 1)[2], na.print = "none")

traced <- function(x) {
    y <- x
    y + 1
}
trace(traced, quote(x <- 10), exit = quote(cat("gave", returnValue(), "\n")))
traced(1)
trace("traced", function() cat("step\n"), at = 3, print = FALSE)
traced(1)
untrace(traced)
traced(1)
suppressMessages(trace("sd", quote(cat("in sd\n")), print = FALSE))
c(sd(1:3), stats::sd(1:3))
suppressMessages(untrace("sd"))
stats::sd(1:3)

`units<-.fixed` <- function(x, value) x
hour <- structure(3600, units = "secs", class = c("fixed", "difftime"))
pointer <- new("externalptr")
describe(
    (function(finally) tryCatch(1, finally = finally))(),
    as.Date("2016-03-31") + hour,
    cut(as.Date("2020-01-01"), "year", right = TRUE, include.lowest = TRUE),
    cut(as.Date(c("2020-01-01", "2020-02-01")), "month", right = TRUE),
    regmatches("a,b", list(structure(integer(), match.length = integer())), invert = TRUE),
    is.list(close(file("", "r"))),
    all.equal(pointer, new("externalptr")),
    isTRUE(all.equal(pointer, 1)),
    exists("{", .ArgsEnv)
)

invisible({
    setClass("Tagged", contains = "complex")
    setMethod("Summary", "Tagged", function(x, ..., na.rm = FALSE) "group")
    setMethod("sum", "Tagged", function(x, ..., na.rm = FALSE) Re(callNextMethod()))
})
tagged <- new("Tagged", c(a = 1i, b = 2))
as.double.boxed <- function(x, ...) x[[1]]
boxed <- structure(list(1.5), class = "boxed")
unnamed <- structure(list(1:2), row.names = 1:2, class = "data.frame")
describe(
    sum(tagged),
    names(new("Tagged", tagged)),
    names(`S3Part<-`(tagged, TRUE, value = c(z = 1i))),
    sprintf("%.2f", boxed),
    diag(counted, 1),
    "stats4" %in% library(stats4, lib.loc = tempdir()),
    file.show(from, pager = function(files, header, title, delete.file) title),
    deparse(call("^", 10, -3)),
    names(`[<-`(unnamed, , 1, value = 3:4))
)
invisible(.Internal(remove("boxed", globalenv(), FALSE)))
exists("boxed")
call_of(as.Date("20100101"))

# A function can be traced by a name that is given as a symbol.
holder <- list2env(list(FUN = function() 1))
invisible(suppressMessages(trace(quote(FUN), exit = quote(cat("left\n")), where = holder, print = FALSE)))
holder$FUN()
