# Closures that call themselves often enough to get machine code, and then meet something unusual.
attempt <- function(code) {
    dput(tryCatch(code, error = conditionMessage, warning = conditionMessage))
}

fibonacci <- function(n) if (n < 2) n else fibonacci(n - 1L) + fibonacci(n - 2L)
attempt(list(fibonacci(20L), fibonacci(20), fibonacci(TRUE), fibonacci(c(a = 3))))
attempt(fibonacci(NA))
attempt(fibonacci(1.5 + 10))

# Integers overflow with a warning, however deep the call is.
doubling <- function(n, unit) if (n == 0L) unit else doubling(n - 1L, unit) + doubling(n - 1L, unit)
attempt(doubling(14L, 1L))
attempt(doubling(14L, 200000L))
attempt(doubling(14L, 200000))

# An argument that is never needed is never computed: doing so would take for ever here.
tarai <- function(x, y, z) if (x <= y) y else tarai(tarai(x - 1, y, z), tarai(y - 1, z, x), tarai(z - 1, x, y))
attempt(vapply(c(8, 20, 40), function(x) tarai(x, x / 2, 0), 0))
ackermann <- function(m, n) {
    if (m == 0) {
        return(n + 1)
    }
    if (n == 0) ackermann(m - 1, 1) else ackermann(m - 1, ackermann(m, n - 1))
}
attempt(c(ackermann(2, 3), ackermann(3, 4), ackermann(2, 40)))

# Variables of its own, one outside, and a name that comes to mean something else.
bonus <- 1
paths <- function(rows, columns) {
    if (rows == 0 || columns == 0) {
        return(bonus)
    }
    above <- paths(rows - 1, columns)
    max(above, 0) + paths(columns = columns - 1, rows)
}
attempt(paths(8, 8))
bonus <- 2L
attempt(paths(8, 8))
first <- paths
paths <- function(rows, columns) 100
attempt(first(8, 8))
max <- function(...) 0
paths <- first
attempt(paths(8, 8))
rm(max)

# The limit on depth holds.
depth <- function(n) if (n == 0) 0 else 1 + depth(n - 1)
attempt(sum(vapply(1:100, depth, 0)))
options(expressions = 400)
print(grepl("nested too deeply", tryCatch(depth(1000), error = conditionMessage)))
options(expressions = 5000)
attempt(depth(300))

# So does a limit on time.
print(tryCatch(
    {
        setTimeLimit(elapsed = 0.05, transient = TRUE)
        fibonacci(70)
    },
    error = conditionMessage
))
