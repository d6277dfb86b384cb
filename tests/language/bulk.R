# Operations whose large cases take paths of their own.
x <- 1:10
print(strsplit(rawToChar(serialize(x, NULL, ascii = TRUE)), "\n")[[1]][-(1:6)])
print(identical(unserialize(serialize(5:-5, NULL)), 5:-5))
print(c(sum(1:1e5), sum(-3:3), min(9:2), max(9:2), min(2:9), sum(3e9:(3e9 + 2))))
y <- x
y[2] <- 0L
print(list(x, y, x[c(3, NA, 11)], x[12:9], x[0:2], x[-(1:8)], (1.5:3)[2], x[[4]]))

print(pmatch(c("a", "a", "ab", "", "b", "me", NA), c("a", "abc", "a", "bc", "bd", "mean", "NA")))
print(pmatch(c("a", "a", "m", "m"), c("a", "mean"), duplicates.ok = TRUE))
print(pmatch(c("m", "m", "mea"), c("mean", "mode", "mea")))
print(charmatch(c("a", "ab", "", "b", "z", "bc"), c("a", "abc", "bc", "bc", "bd")))
print(charmatch("", ""))

set.seed(1)
for (keys in list(sample(9L, 20, TRUE), c(sample(9L, 19, TRUE), NA), sample(1e9, 20), c(-Inf, Inf, NaN, sin(1:17)))) {
    for (na.last in c(TRUE, FALSE, NA)) {
        cat(order(keys, na.last = na.last), "|", order(keys, decreasing = TRUE, na.last = na.last), "\n")
    }
    cat(order(rep(c("b", "a", NA, "c"), 5), keys), "\n")
}
print(order(integer()))
print(order(c(NA, NA)))

m <- matrix(1:40, 20, dimnames = list(letters[1:20], c("u", "v")))
print(m[c(20:10, NA), c(2, NA, 1)])
print(m[cbind(c("c", "t", NA, "a", "b", "b"), "v")])
print(inherits(try(m[cbind("z", "v")], silent = TRUE), "try-error"))
print(substring("h\u00e9llo w\u00f6rld", c(1, 2, 8, 3, 30, 1), c(2, 4, 9, 2, 31, 99)))
nest <- function(i) list(list(list(list(list(list(i))))))
print(duplicated(lapply(c(1, 2, 1), nest)))

for (pattern in rep(c("(a|ab)(c|bcd)", "^x+"), 2)) cat(sub(pattern, "<\\1>", "abcd"), grepl(pattern, "XX", TRUE), "\n")

order_of <- function(x) cat(names(attributes(x)), "\n")
d <- data.frame(a = 1:2, b = as.Date("2020-01-01") + 0:1)
order_of(d[, 1:2])
order_of(d[1])
order_of(merge(d, d))
order_of(rep(factor(1), 2))
order_of(.POSIXct(0, "UTC") + 1)
order_of(`names<-`(structure(1, a = 1), "k"))
print(rbind(d, d, d))
print(format(as.POSIXct(c("2020-01-01", "2020-07-01"), tz = "UTC"), tz = "CET-1CEST", usetz = TRUE))

report <- function(expr, value, ok, visible, data) {
    cat(data, is.call(expr), ok, visible, "\n")
    !identical(value, 3)
}
addTaskCallback(report, "after", "mine")
1 + 1
invisible(3)
print(getTaskCallbackNames())
print(removeTaskCallback("mine"))
env <- new.env(size = 7L)
env$a <- env$b <- 1
print(env.profile(env))
print(list(names(memory.profile()), names(Cstack_info()), names(pcre_config()), length(gc.time())))
print(memory.profile()[["closure"]] > 0)
print(format(.POSIXct(1625356800, "UTC"), "%^a|%10B|%_5d|%-d|%0e|%#p|%#b|%010b|%^c"))
options(OutDec = ",")
cat(paste(1.5, 2.5i), as.character(1.5), "\n")
options(OutDec = ".", scipen = 20)
cat(as.character(c(1e18, 1e-10)), c(1e5, "a"), levels(factor(1e5)), "\n")
f <- eval(parse(text = "function(x)   x # kept", keep.source = TRUE))
print.default(list(f))
print.default(list(f), useSource = FALSE)

# Long vectors take other ways than short ones, which must end in the same place.
fingerprint <- function(x) sum(as.double(x) * (seq_along(x) %% 97), na.rm = TRUE)
scrambled <- (1:5000 * 7919L) %% 5003L
spread <- c(scrambled^3 / 7 - 1e9, NA, -0, 0, Inf, NaN, -Inf, scrambled[1:500]^3 / 7 - 1e9)
labels <- c(paste0("a common beginning ", scrambled), NA, "", "a common beginning 1")
print(vapply(list(
    order(spread), order(spread, decreasing = TRUE, na.last = NA), order(seq_along(spread) %% 3, -spread),
    order(labels, method = "radix"), order(labels, method = "radix", decreasing = TRUE, na.last = FALSE),
    match(c(scrambled, NA, -5L), 4000:1), match(scrambled, c(3L, NA, 3L, 1L), 0L),
    match(c(NA, scrambled), c(scrambled[1:20], NA, .Machine$integer.max)),
    findInterval(spread, sort(spread[1:999])), findInterval(scrambled, c(0, 9, 9, 5002), TRUE, left.open = TRUE),
    ifelse(c(NA, scrambled %% 3 == 0), scrambled, 1:2), sort(scrambled / 4, partial = c(10, 2500))[c(10, 2500)]
), fingerprint, 0), digits = 15)
print(paste(c(scrambled, NA, -.Machine$integer.max), c("\u00e9", NA), character(), 1e5L, sep = "|")[5000:5002])
print(sprintf("%.*f", c(0L, 1L, 2L, 2L, 3L, 0L), c(2.5, 0.25, 1.005, -0.001, 999.9995, 1e15 + 0.5)))
print(lapply(strsplit(c("a\u00e9b", NA, "", "aa"), ""), nchar, "bytes"))

# A function of a vector may write over a temporary, and over nothing else.
long <- c(-1, NA, seq_len(200000) / 8)
roots <- withCallingHandlers(sqrt(long + 0), warning = function(w) {
    print(conditionMessage(w))
    invokeRestart("muffleWarning")
})
print(c(roots[1:3], vapply(list(floor(long), exp(-long), long^0.3, long %% c(3, 7), long), fingerprint, 0)), digits = 15)

# The type of `ifelse` is the widest among the branches that are used.
for (test in list(c(TRUE, TRUE), c(FALSE, NA), c(TRUE, FALSE))) {
    branches <- list(NA, 2:3, 0.5)
    cat(unlist(lapply(branches, function(yes) lapply(branches, function(no) typeof(ifelse(test, yes, no))))), "\n")
}

# Extremes and missing values are looked for a block at a time.
late <- c(NaN, scrambled / 2, NA, 1e4, -0, 1e4, -3, -3)
print(c(which.max(late), which.min(late), which.max(c(NA, -Inf, -Inf)), which.min(c(NaN, NA))))
print(c(max(late), min(late[-5002]), max(late, 2e4, na.rm = TRUE), min(NA, late, 1L, na.rm = TRUE), max(NaN, NA, 1)))
print(c(1 / max(-0, 0), 1 / min(0, -0, na.rm = TRUE), sum(late, na.rm = TRUE), anyNA(late[-1]), anyNA(late[2:5001])))
print(max.col(rbind(c(1, 3, 3), c(NA, 1, 2), c(-Inf, -Inf, -Inf)), "last"))

# A matrix times its own transpose, in one block of columns and in several.
for (size in list(c(40, 30), c(600, 1100))) {
    whole <- matrix(rep_len(scrambled %% 7, prod(size)), size[1])
    print(c(identical(crossprod(whole), t(whole) %*% whole), identical(tcrossprod(t(whole)), t(whole) %*% whole)))
}

latin <- iconv("\u00e9", "UTF-8", "latin1")
print(make.unique(c("a", "a.2", "a", "a", "a.1", "\u00e9", "\u00e9", NA, "NA", NA, "", "")))
print(rbind(startsWith(c("ab", "", NA, latin, "a"), c("ab", "")), endsWith(c("ab", "b", "", latin, "ba"), "b")))
print(c(endsWith(latin, "\u00e9"), startsWith(character(), "a"), startsWith("a", character())))
dput(as.Date(.POSIXct(c(a = -1, b = 86399.5, c = 86400, d = NA, e = -Inf), "Asia/Tokyo"), tz = "UTC"))
dput(as.Date(.POSIXct(100000L, "UTC"), tz = "GMT"))
