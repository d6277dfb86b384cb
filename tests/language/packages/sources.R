# Source references and parse data.
library(utils)
text <- c(
    "# first",
    "f = function(a, b = 2) {   # kept",
    "\tfor (i in 1) if (-a) next else base::c(n = 1, 's' = 2)$z[[2]]",
    "  1 |> g(x = _)",
    "}",
    "g <- \\(x) { 'e'; sys.call() }",
    "h <- function(x) x@y ** 2"
)
code <- parse(text = text, keep.source = TRUE)
data <- getParseData(code)
parents <- match(abs(data$parent), data$id) * sign(data$parent)
writeLines(with(data, paste(line1, col1, line2, col2, token, terminal, text, parents)))
eval(code)
f
print(f, useSource = FALSE)
deparse(h, control = "useSource")
deparse(h)
for (reference in c(attr(body(f), "srcref"), attr(body(g), "srcref"), list(attr(g, "srcref")))) print(c(reference))
c(attr(body(f), "wholeSrcref"))
as.character(attr(f(1), "srcref"))
getSrcLocation(f(1))
getSrcFilename(f)
attributes(g())
removeSource(h)
identical(h, function(x) x@y^2)
as.character(attr(eval(parse(text = "1\n  g( )", keep.source = TRUE)), "srcref"))

# A calling handler of a plain error has two frames more above it.
heads <- function(e) print(sapply(tail(sys.calls(), 3), function(call) deparse(call[[1]])))
try(withCallingHandlers(stop("plain"), error = heads), silent = TRUE)
