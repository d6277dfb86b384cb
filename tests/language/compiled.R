# What compiled code must leave as the tree walker has it. Each function runs often enough to be compiled.
hot <- function(f, ...) {
  for (k in 1:16) value <- f(...)
  print(value)
}
failure <- function(code) tryCatch(code, error = conditionMessage, warning = conditionMessage)

# Unboxed scalars keep their type, NA and warnings.
hot(function(n) { s <- 0L; for (i in seq_len(n)) s <- s + i * 2L; s }, 100)
hot(function() failure({ s <- 2147483600L; for (i in 1:100) s <- s + 1L; s }))
hot(function(x) c(x %/% 2L, x %% 2L, -x %/% 2L, -x %% 2L, x / 0L, x %/% 0L), 7L)
hot(function(x) c(x + 1, x > 1, -x, x^0), NA_real_)
hot(function(x) x + 1, c(a = 1))
hot(function(x) failure(if (x > 1) 1 else 2), NaN)
hot(function(x) failure(sqrt(x)), -1)

# So do loops whose variables are unboxed, also where a turn leaves that path.
hot(function(x) { s <- 0; for (i in seq_along(x)) s <- s + if (x[i] > 2 && i != 5) sqrt(x[i]) else -x[i]; s }, 1:9 + 0)
hot(function(x) { for (i in 2:12) x[i] <- x[i - 1L] * 2L + abs(-i); x }, rep(1L, 10))
hot(function(x) { for (i in 1:10) x[i] <- if (i < 8) i else i / 2; x }, integer(10))
hot(function(m) { for (j in 1:2) for (i in 2:8) m[i, j] <- m[i - 1, j] + floor(m[i, j] / 3); m }, matrix(1:16 + 0, 8))
hot(function(x) { s <- 0; for (i in 1:10) s <- s + x[i]; c(s, i) }, c(1, 2, 3, 4, 5, 6, 7))
hot(function() { n <- 0L; repeat { n <- n + 1L; if (n %% 2L == 0L) next; if (n > 9000L) break; last <- n }; c(n, last) })
hot(function() failure({ s <- 0; for (x in c(9, 4, 1, 1, 1, 1, 1, -1)) s <- s + sqrt(x); s }))
hot(function(a = 1) { for (i in 1:9) if (i > 20) a <- 2; missing(a) })
hot(function() { x <- numeric(9); y <- x; for (i in 1:9) x[i] <- exp(0); c(sum(x), sum(y)) })

# A change in place is never seen through another name.
hot(function() { x <- c(1, 2); y <- x; x[1] <- 5; c(x, y) })
hot(function() { x <- 1; kept <- list(); for (i in 1:3) { x <- x + 1; kept[[i]] <- x }; unlist(kept) })
hot(function() { kept <- list(); for (i in 1:3) kept[[i]] <- i; unlist(kept) })
hot(function() { x <- c(1, 2); x + { x[1] <- 10; x } })
hot(function() { x <- 1:3; x[2] <- 2.5; x[5] <- 1; x })

# The frame is an ordinary environment.
hot(function() { x <- 1; rm(x); exists("x", inherits = FALSE) })
hot(function() { x <- 1; assign("x", 2); eval(quote(x <- x * 2)); x })
hot(function() { x <- 1; (function() x <<- x + 1)(); x })
hot(function() { x <- 1; lockBinding("x", environment()); failure(x <- 2) })
hot(function() { n <- 0; makeActiveBinding("x", function() n <<- n + 1, environment()); x + x + x })
hot(function(a, b) list(substitute(a), missing(b), nargs()), 1 + 2)
hot(function(x) (function(y) substitute(y))(x + 1), 1)

# A new definition is seen at once.
add <- function(a, b) a + b
hot(add, 1, 2)
environment(add) <- list2env(list(`+` = function(a, b) "mine"))
add(1, 2)
hot(function() { c <- function(...) "local"; c(1) })
size <- function(x) length(x)
hot(size, structure(1, class = "wide"))
length.wide <- function(x) 99L
size(structure(1, class = "wide"))

# Jumps out of promises land in the loop or the function that they were written in.
hot(function() { for (i in 1:5) identity(if (i == 3) break else next); i })
hot(function() { for (i in 1:5) tryCatch(if (i == 2) return(i), error = identity); 0 })
hot(function() failure((function() break)()))
hot(function() withVisible((function() x <- 1)())$visible)

# A turn that the byte code for numbers cannot finish is undone, and taken once.
hot(function(x) { for (i in 1:200) { x[1] <- x[1] + 1; x[2] <- x[2] + x[if (i == 150) 3 else 1] }; x }, c(0, 0))
hot(function() { s <- 0; n <- 0; for (i in 1:300) { n <- n + 1; if (i %% 70 == 0) s <- s + nchar("ab") }; c(s, n, i) })
hot(function(x) { k <- 0L; for (v in x) { k <- k + 1L; z <- 0L * -v; x[k] <- max(v, 2L) }; c(x, 1 / z) }, c(1L, 5L, 0L, 7L, 3L))
hot(function() { s <- 0L; i <- 0; while (i < 100) { i <- i + 1; s <- if (i < 50) s + 1L else s + 0.5 }; s })
hot(function(x) { n <- 0L; for (i in 1:6) n <- n + (x[i] > 1 || length(x) < 2); n }, c(1, 2, 3, 4, NA, 6))
hot(function() { min <- function(a, b) 7; s <- 0; for (i in 1:9) s <- s + min(i, 2); s })

# Slots follow what other code does to the frame.
hot(function() { x <- 1; rm(x); assign("x", 2); y <- x; x <- 3; c(y, get("x"), length(ls())) })
hot(function() { evalq(z <- 4); f <- function() z <<- z + 1; f(); z <- z * 2; z })
hot(function() { x <- 1; lockBinding("x", environment()); failure(x <- 2) })
hot(function() { lockEnvironment(environment()); is.character(failure(x <- 2)) })
hot(function() { n <- 0; makeActiveBinding("x", function(v) n <<- n + 1, environment()); x; x <- 5; c(x, n) })
hot(function() { c <- 3; names <- "a"; c(c, length(names(names))) })
hot(function(a, bb, ..., cc = 3) list(a, bb, cc, names(list(...))), b = 1, 2, c = 4, cc = 5, 6)
hot(function() failure((function(a, b) a)(a = 1, a = 2)))
hot(function(x) identical(formals(function(a) 1)[[1]], quote(expr = )), 1)

# What was remembered of a name is forgotten when the name changes.
helper <- function() 1
caller <- function() c(helper(), nchar("ab"), levels(structure(1, class = "tagged")), mean(1:2))
hot(caller)
helper <- function() 2
nchar <- function(x) 9
levels.tagged <- function(x) 8
mean.integer <- function(x) 7
hot(caller)
rm(nchar, levels.tagged, mean.integer)
hot(caller)
adder <- function(a, b) a + b
hot(adder, 1, 2)
environment(adder) <- list2env(list(`+` = function(a, b) "redefined"))
hot(adder, 1, 2)
environment(adder) <- globalenv()
hot(adder, 1, 2)
hot(function() { s <- 0; for (i in 1:1000) { if (i == 500) assign("+", `-`); s <- s + i }; s })

# Integers as text are ordinary strings to every reader and writer.
hot(function(n) { a <- as.character(seq_len(n)); b <- a; b[2] <- "x"; c(a[2:3], b[2:3], rev(a)[1], a[a == "40"]) }, 50)
hot(function(k) { a <- as.character(k); k[1] <- 0L; c(a[1], is.na(a[41]), unserialize(serialize(a, NULL))[40]) }, c(40:1, NA))

# A subscript that assigns to the variable does not change the object that is being assigned to.
hot(function() { y <- c(1, 2, 3) + 0; y[{ y[1] <- 9; 2 }] <- 5; y })

# A setter that is called by its name replaces, however often it has been called.
setters <- function(m) list(`[<-`(m, 1, 2), `[[<-`(m, 1, 2), `[<-`(m, 1))
for (i in 1:30) replaced <- setters(matrix(c(5, 6, 7, 8), 2))
dput(replaced)

# A closure that passes on the `...` of another frame.
scaled <- function(x, by = 1) x * by
wrapped <- function(...) function(x) scaled(x, ...)
plain <- wrapped()
dput(c(sum(sapply(1:30, plain)), sum(sapply(1:30, wrapped(by = 2))), sum(sapply(1:30, wrapped(3))), plain(1)))
