# Common operations on long vectors in no order. Help pages use short ones, from which the compiler would learn that
# loops end soon and that comparisons are easy to predict.
set.seed(1)
n <- 1e5
normal <- rnorm(n)
uniform <- runif(n)
gapped <- replace(normal, uniform < 0.01, NA)
shuffled <- sample(n)
groups <- sample(300L, n, replace = TRUE)
chosen <- uniform > 0.5
labels <- paste0(sample(c("north", "South", "east side"), n, replace = TRUE), groups)
keys <- paste0("k", shuffled)
text <- paste(labels[1:1e4], collapse = " ")
grid <- matrix(normal, 400)
items <- as.list(normal)
frame <- data.frame(normal, groups, labels)
days <- as.Date("2001-01-01") + groups
times <- as.POSIXct("2021-01-01", tz = "UTC") + 70 * shuffled
file <- tempfile()

for_each_type <- function(x) {
    sort(x, method = "radix")
    order(x, decreasing = TRUE, method = "radix")
    order(groups, x, method = "radix")
    unique(x)
    duplicated(x)
    match(x, rev(x))
    x[shuffled]
    x[chosen]
    x[chosen] <- x[[1]]
    c(x, x)
    rep(x, each = 2)
    ifelse(chosen, x, x[[1]])
    which(is.na(x) | x == x[[1]])
    split(x, groups)
    rle(x)
    paste(x[1:1e4], "end")
    format(x[1:1e4])
    unserialize(serialize(x, NULL))
}

for_numbers <- function(x) {
    list(2 * x + uniform, x * uniform - x, x / 3, x^2, x %% 7L, x %/% 7L, x > 0 & chosen, -x, abs(x))
    list(sum(x), mean(x), range(x), which.max(x), var(x), median(x), cumsum(x + 0), cummax(x), diff(x))
    list(round(x, 2), floor(x), pmin(x, uniform), is.finite(x), as.integer(x), as.numeric(x), rank(x))
    list(cut(x, 10), tapply(x, groups, mean), rowsum(x, groups), quantile(x, na.rm = TRUE))
}

for_matrices <- function(m) {
    list(t(m), m[, 1:100], m[sample(nrow(m)), ], m[m > 0], cbind(m, m), rbind(m, m), aperm(m))
    list(rowSums(m), colMeans(m), apply(m, 2, max), scale(m), outer(m[, 1], m[1, ]), m %*% m[1, ])
}

for_text <- function(x) {
    list(nchar(x), toupper(x), substr(x, 2, 4), trimws(x), startsWith(x, "n"), chartr("st", "ts", x))
    list(grepl("^[a-z]+1", x), grepl("th", x, fixed = TRUE), sub("[0-9]+$", "", x), gsub("(t)h", "\\1", x))
    list(strsplit(x, " "), strsplit(text, "[0-9]+"), gregexpr("[0-9]+", text), paste(x, collapse = ""))
    list(factor(x), table(x), sort(x[1:1e4]), sprintf("%s: %d, %.2f", x, groups, normal))
}

for_tables <- function(d) {
    list(d[order(d$normal), ], d[chosen, ], rbind(d, d), aggregate(normal ~ groups, d, sum))
    merge(d, data.frame(groups = 1:300, weight = runif(300)))
    write.csv(d, file)
    list(read.csv(file), readLines(file))
    saveRDS(d, file, compress = FALSE)
    readRDS(file)
}

for (turn in 1:3) {
    lapply(list(normal, gapped, shuffled, groups, chosen, labels, keys), for_each_type)
    lapply(list(normal, gapped, shuffled, groups), for_numbers)
    for_matrices(grid)
    for_text(labels)
    for_tables(frame)
    list(exp(normal), log(uniform), sqrt(uniform), dnorm(normal), rexp(n), sample(n), seq(0, 1, length.out = n))
    list(unlist(items), lengths(items), sapply(items, abs), as.list(list2env(setNames(items, keys))))
    list(as.Date(format(days)), as.POSIXct(format(times), tz = "UTC"), as.numeric(as.character(normal)))
}
