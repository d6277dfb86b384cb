# Loops that get machine code. Each takes enough turns for that, and then meets something unusual.
many <- 4200
show <- function(f) {
    warned <- character()
    value <- withCallingHandlers(tryCatch(f(), error = conditionMessage), warning = function(w) {
        warned <<- c(warned, conditionMessage(w))
        invokeRestart("muffleWarning")
    })
    dput(value)
    if (length(warned)) print(table(warned))
}

# Types follow R's rules, and may change as the loop runs.
show(function() {
    whole <- 0L
    mixed <- 0L
    flags <- FALSE
    for (i in 1:many) {
        whole <- whole + i %% 7L
        mixed <- mixed + if (i == many - 5) 0.5 else 1L
        flags <- flags + (i > 10)
        zero <- (i - i) * -1L
        negated <- -(i < 0)
    }
    list(whole, mixed, flags, 1 / zero, negated, i)
})
show(function() {
    total <- 0L
    for (i in 1:many) total <- total + 512000L
    total
})
show(function() {
    x <- c(seq_len(many), NA, NaN, 1)
    both <- 0
    for (value in x) both <- both * 0 + value
    n <- 0L
    for (value in c(seq_len(many), NA)) n <- n + value %/% 1000L
    list(is.na(both), n)
})
show(function() {
    for (i in many:-2) root <- sqrt(i + 0.5) + log(i + 3)
    is.nan(root)
})
show(function() {
    out <- numeric(8)
    for (i in 1:many) {
        k <- i - many + 4
        out[1] <- k %% 3
        out[2] <- -k %/% 3
        out[3] <- (k + 0.5) %% 2
        out[4] <- 2^k + k^2
        out[5] <- min(k, 2L) + max(TRUE, -k) + abs(-k)
        out[6] <- bitwXor(bitwShiftL(i, 2), 5)
        out[7] <- i %% 0
        out[8] <- floor(i / 3) + exp(0)
    }
    out
})
show(function() {
    i <- 0
    while (if (i < many) TRUE else NA) i <- i + 1
})

# Vectors are changed in place only where nothing else could tell.
show(function() {
    x <- integer(3)
    kept <- list()
    for (i in 1:many) {
        x[[2]] <- x[[2]] + 1L
        x[1] <- i > 0
        if (i %% 2050 == 0) kept[[length(kept) + 1]] <- x
        if (i == many - 2) x[3] <- 0.5
        if (i == many) x[5] <- 1
    }
    list(kept, x)
})
show(function() {
    m <- matrix(0, 70, 70)
    for (j in seq_len(ncol(m))) for (i in 70:1) m[i, j] <- i - j + if (j > 1) m[i, j - 1] else 0
    for (k in 1:(many + 800)) last <- m[(k - 1) %% 70 + 1, (k - 1) %/% 70 + 1]
})
show(function() {
    x <- c(1, 2, 3)
    for (i in 1:many) {
        if (i == many - 3) names(x) <- c("a", "b", "c")
        first <- x[1]
        second <- x[[2]]
        all <- x[if (i < many) 3 else TRUE]
    }
    list(first, second, all)
})
show(function() {
    x <- 1:3
    for (value in rep(x, many)) x[value] <- x[value] + value
    x
})
show(function() {
    up <- 1:70
    down <- as.double(70:1)
    total <- 0
    for (i in seq_along(up)) for (j in up) total <- total + up[[i]] * down[j]
    c(total, up[3], down[[70]], up[71])
})

# Fields of lists and environments.
show(function() {
    record <- list(rate = 2, n = 0L, v = c(0, 0))
    place <- new.env()
    place$n <- 0
    same <- place
    for (i in 1:many) {
        record$n <- record$n + 1L
        record$v[2] <- record$v[2] + record$rate
        place$n <- same$n + 1
        if (i == many - 2) before <- record
    }
    list(before, record, same$n)
})
show(function() {
    here <- environment()
    n <- 0
    for (i in 1:many) {
        n <- n + 1
        n <- n + 1
        n <- n + 1
        here$n <- here$n - 1
    }
    n
})

# Closures are inlined while their names mean the same.
seed <- 1
draw <- function(scale = 1) {
    seed <<- (seed * 1309 + 13849) %% 65536
    share <- seed / 65536
    if (share < 0.5) {
        return(0)
    }
    share * scale
}
show(function() {
    total <- 0
    for (i in 1:many) total <- total + draw() + draw(scale = i) + seed
    c(total, seed)
})
show(function() {
    step <- function(x) x + offset
    offset <- 1
    n <- 0
    for (i in 1:many) {
        n <- step(n)
        offset <- 3 - offset
        if (i == many - 10) step <- function(x) x - 1000
        if (i == many - 5) abs <- function(x) 0
        n <- n + abs(-1)
    }
    n
})
show(function() {
    count <- 0
    late <- function(x) {
        count <<- count + 1
        x
    }
    total <- 0
    for (i in 1:many) total <- total + late(count)
    total
})

# Other code sees the variables, and may change them or leave the loop.
show(function() {
    peek <- function() get("n", parent.frame())
    seen <- NULL
    n <- 0
    repeat {
        n <- n + 1
        if (n %% 2 == 0) next
        if (n > many) seen <- c(seen, peek())
        if (n == many + 3) assign("n", n + 100)
        if (n > many + 106) eval(quote(break))
    }
    seen
})
show(function() {
    for (i in 1:many) {
        for (j in seq_len(i %% 3)) if (j == 2) break
        for (word in c("a", "b")) k <- i + 1
        for (h in 0.5:2) k <- k + h
        if (i == many - 3) return(list(i, j, word, h, k))
    }
})
show(function() {
    n <- 0
    home <- environment()
    count <- function() {
        for (i in 1:many) {
            n <<- n + 1
            if (i == many - 1) lockBinding("n", home)
        }
    }
    count()
})
show(function() {
    n <- 0
    bump <- function() for (i in 1:many) if ((k <- i %% 2) > 0) n <<- n + k
    bump()
    n
})

# Types that hold for most turns, and then do not.
drifting <- function(n) {
    total <- 2147483600L
    half <- 1L
    flag <- TRUE
    for (i in seq_len(n)) {
        total <- total + i
        half <- if (i %% 5L == 0L) half / 2 else i - 1L
        flag <- if (i == 7L) 2L else !flag
        last <- -i * 0 + (i - i)
    }
    list(total, half, flag, 1 / last, 1 / (last - 0L))
}
print(suppressWarnings(lapply(c(6, 7, 12), drifting)))
shifted <- function(x, n) {
    out <- integer(n)
    for (i in 1:n) for (j in c(2L, 1L, 3L)) out[i] <- out[i] + x[i + j - 1] * (i - 4L) %/% j
    out
}
print(tryCatch(shifted(c(5L, 6L, NA, 8L, 9L, 1L, 2L, 3L), 6), error = conditionMessage))
print(tryCatch(shifted(1:9, 6), error = conditionMessage))

# Strings.
relabelled <- function(x, labels) {
    kept <- x
    matches <- logical(length(x))
    for (i in seq_along(x)) {
        matches[i] <- x[[i]] == labels[1, 2]
        if (i %% 2 == 0) x[i] <- labels[[2, 1]] else if (i == 5) x[[i]] <- "five"
    }
    list(x, kept, matches)
}
accented <- "\u00e9"
print(relabelled(c("a", accented, NA, "NA", iconv(accented, "UTF-8", "latin1"), "b"), matrix(c("p", "q", accented, "r"), 2)))
print(relabelled(c(one = "a", two = "r", "r", "s", NA), matrix(c("p", NA, "r", "r"), 2)))
print(relabelled(1:6, matrix(c("p", "q", "1", "r"), 2)))

# The least and the greatest keep their types, and what is missing.
extremes <- function(x, y) {
    low <- high <- list()
    for (i in 1:many) {
        at <- (i - 1L) %% length(x) + 1L
        least <- min(x[at], y[at], 3L)
        most <- max(x[at], y[at]) + (x[at] != y[at])
        if (i > many - length(x)) {
            low[[at]] <- least
            high[[at]] <- most
        }
    }
    list(low, high)
}
show(function() extremes(c(1L, 5L, NA), c(2L, 4L, 1L)))
show(function() extremes(c(1, -Inf, NA, 7), c(TRUE, FALSE, TRUE, TRUE)))

# Two variables that hold one vector part at the first change.
show(function() {
    previous <- current <- c(0, 0, 0)
    for (i in 1:many) {
        for (j in 1:3) current[j] <- previous[j %% 3 + 1] + j
        older <- previous
        previous <- current
        current[1] <- -1
    }
    list(older, previous, current)
})

# A vector that grows by one at a time leaves its copies alone.
show(function() {
    numbers <- integer()
    things <- list()
    for (i in 1:many) {
        numbers[[length(numbers) + 1]] <- i
        things[[i]] <- i
        if (i == many - 3) kept <- list(numbers, things)
        if (i == many - 2) names(things) <- "first"
        if (i == many - 1) numbers[length(numbers) + 1] <- 0.5
    }
    list(lengths(kept), numbers[many + -2:1], things[many + -1:0])
})

# A row or a column is replaced whole, or not at all.
lines <- function(last) {
    m <- kept <- matrix(0L, 2, 3)
    for (i in 1:many) {
        m[i %% 2 + 1, ] <- c(i, TRUE, if (i == many) last else -i)
        m[, 2] <- c(m[2, 2], m[1, 2] + 1L)
        if (i == many - 2) kept <- m
    }
    c(kept, m)
}
show(function() lapply(list(7L, 0.5, NA), lines))
show(function() lines(1:2))
show(function() {
    m <- matrix(0, many, 4)
    for (i in 1:(many + 1)) m[i, ] <- c(i, -i)
})

# A closure that checks its arguments, asks which are missing, and computes a default.
scaled <- function(x, rate = 1, scale = 1 / rate) {
    if (x > many) stop("too large")
    if (missing(rate)) -x * scale else x * scale
}
show(function() {
    total <- 0
    for (i in 1:many) total <- total + scaled(i, 4) + scaled(i, scale = 2) + scaled(i)
    total
})
show(function() for (i in 1:(many + 1)) total <- scaled(i, 2))

# Tests and conversions, whose last operands are unusual.
show(function() {
    x <- c(seq_len(many) / 8, -2.5, NA, NaN, Inf, 3e9, -0.5)
    out <- matrix(0, 6, 12)
    for (i in seq_along(x)) {
        at <- max(1, i - many)
        out[at, ] <- c(
            is.na(x[i]), is.nan(x[i]), is.finite(x[i]), is.infinite(x[i]), as.integer(x[i]), as.logical(x[i]),
            round(x[i]), ceiling(x[i]), log(x[i], 2), x[i] > 0 & i > 3, isTRUE(x[i] < 0), isFALSE(x[i] * 0)
        )
    }
    for (i in 1:many) kinds <- list(as.integer(i / 2), as.numeric(i), round(i), signif(i, 2), atan2(i, -1), floor(i))
    list(out, kinds)
})

# Names as subscripts. They are kept wherever they could be seen.
show(function() {
    words <- c(rep(c("b", "a", "b"), many), "new", "", NA)
    counts <- c(a = 0, b = 0)
    longest <- 0
    for (word in words) {
        counts[word] <- if (is.na(counts[word])) 1 else counts[word] + 1
        if (counts["b"] > longest) longest <- counts[["b"]]
    }
    for (i in 1:many) first <- counts[1]
    list(counts, longest, word, first)
})
show(function() {
    following <- c(a = "b", b = "c", c = "a")
    state <- "a"
    seen <- list()
    score <- 0
    for (i in 1:many) {
        state <- following[[state]]
        score <- score + switch(state, a = , b = 1L, 0.5) + switch(i %% 2 + 1, 10, 20)
        if (i > many - 3) seen[[length(seen) + 1]] <- state
    }
    list(seen, score, following)
})

# A copy of a short vector is its own.
show(function() {
    current <- c(1, 2, 3)
    before <- current
    for (i in 1:many) {
        before <- current
        current[2] <- before[2] + 1
        if (i == many - 2) kept <- before
        if (i == many - 1) names(current) <- c("x", "y", "z")
    }
    list(current, before, kept)
})

# Closures that are given vectors and lists, the extents of matrices, and arrays.
show(function() {
    last_of <- function(m, row = 1) m[row, ncol(m)]
    clamped <- function(value, limits) {
        if (value < limits$low) value <- limits$low
        if (value > limits$high) value <- limits$high
        value
    }
    m <- matrix(1:6, 2)
    cube <- array(1:24 / 2, 2:4)
    limits <- list(low = 5.5, high = 9)
    items <- list(1, 2L, TRUE)
    total <- 0
    for (i in 1:many) {
        total <- total + clamped(last_of(m, i %% nrow(m) + 1), limits) + cube[2, i %% 3 + 1, 4] + items[[i %% 3 + 1]]
        if (i == many - 4) m <- matrix(1:12, 3)
        if (i == many - 1) items[[1]] <- 1:2
    }
    total
})
show(function() {
    cube <- array(0, c(2, 3, 2))
    for (i in 1:many) cube[1, if (i == many) 4 else 3, 1] <- i
})

# Variables that a loop makes join the frame in the order of their first assignments.
fresh <- function(n) {
    for (i in 1:n) {
        second <- if (i == 1) 0 else third
        if (i == 2) late <- 1
        third <- inner <- second + 1
    }
    as.list(environment())
}
for (call in 1:many) frame <- fresh(5)
dput(frame)
