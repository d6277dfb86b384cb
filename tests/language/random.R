source("tests/language/describe.r")
after <- function(draw, ...) {
    suppressWarnings(set.seed(42, ...))
    on.exit(RNGkind("default", "default", "default"))
    draw
}
describe(
    after(sample(10)), after(sample(1e9, 3)), after(sample(1e12, 2)), after(sample(letters, 5, TRUE)), after(sample(5, 3, prob = 1:5)),
    after(sample(5, 9, TRUE, c(1, 1, 2, 2, 1))), after(sample(300, 5, TRUE, 1:300)), after(sample(10), sample.kind = "Rounding"),
    after(sample(300, 5, TRUE, 1:300), sample.kind = "Rounding"), after(.Random.seed[1:4]), sample(2, 3), sample(2, 1, prob = c(0, 0)),
    after(sample(1e6, 3), "Wich"), after(sample(1e6, 3), "Mars"), after(sample(1e6, 3), "Super"), after(sample(1e6, 3), "Knuth-TAOCP"),
    after(sample(1e6, 3), "Knuth-TAOCP-2002"), after(sample(1e6, 3), "L'Ecu"), after(RNGkind(), "L'Ecu", "Box"),
    after({ RNGkind("Wich"); .Random.seed }), after({ saved <- .Random.seed; a <- sample(9); .Random.seed <- saved; identical(a, sample(9)) }),
    after(max.col(matrix(1, 4, 3))), after(sample(1e6, 700)[698:700])
)
