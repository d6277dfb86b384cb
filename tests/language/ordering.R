source("tests/language/describe.r")
x <- c(b = 3, a = NA, c = 1, d = 3, e = -Inf)
describe(
    match(c(3, NA, NaN, 0), c(NaN, -0, NA, 3)), match(1:2, c("2", "1")), match(factor(c("u", "v")), "v", 0L), match(list(1, "a"), "a"),
    match(1:20, 20:1, incomparables = 2), NULL %in% 1, "é" %in% iconv("é", "UTF-8", "latin1"), match(sum, 1),
    pmatch(c("me", "mea", "mean", "", "mean"), c("mean", "median")), pmatch(c("a", "a"), "ab", duplicates.ok = TRUE),
    charmatch(c("me", "med", "x"), c("mean", "median")), unique(x), unique(list(1, 1L, 1)), unique(factor(c("b", "a", "b"))),
    duplicated(x, fromLast = TRUE), duplicated(c(1, 1, 2, 2), incomparables = 1), anyDuplicated(c(1, 2, 1, 2), fromLast = TRUE),
    unique(matrix(c(1, 1, 2, 2), 2)), duplicated(matrix(c(1, 1, 2, 2), 2)), union(1:3, 2:5), intersect(1:3, c(2, 5)), setdiff(letters[1:3], "b"),
    setequal(1:2, 2:1), order(x), order(x, decreasing = TRUE), order(x, na.last = NA), order(x, na.last = FALSE), order(c(1, 1, 0), c(2, 1, 3)),
    order(c("b", "B", "a")), order(c(1, 1, 0), 1:3, decreasing = c(FALSE, TRUE), method = "radix"), order(1:2, 1:3), order(c(2i, 1i)),
    sort(x), sort(x, TRUE, na.last = TRUE), sort(factor(c("b", "a"))), sort(c(5, 3, 9, 1, 7, 2), partial = c(2, 5)), sort.int(list(2, 1)), sort(c("b", "_x", "É", "e", "B", "ef", "1", "ß", "st", "a b")), sort(c("a", "B"), method = "radix"),
    sort.int(c(3, 1, 2), index.return = TRUE), sort.int((1:60 * 37) %% 7, method = "quick", index.return = TRUE)$ix,
    rank(x), rank(x, "keep", "min"), rank(x, FALSE, "max"), rank(x, NA, "first"), rank(c("b", "a", "b"), ties.method = "last"),
    rev(x), rev(NULL), is.unsorted(c(1, 1), strictly = TRUE), is.unsorted(x), tabulate(c(1, 3, 3)), rle(c(1, 1, NA, 2)), inverse.rle(rle(c(1, 1, 2)))
)

# Comparing two strings agrees with sorting them.
words <- c("a", "B", "b", "A1", "a_1", "a-b", "ab", "aB", "Ab", "a b", "10", "9", "_x", "ae", "a\u00e9", "af", "")
dput(unname(rowSums(outer(words, words, ">"))))
dput(c(max(words), min(words[-17])))
dput(list(sort(c(3L, 1L, 3L, -1L, 2L)), sort(c(2L, NA, 1L), na.last = TRUE), sort(c(b = 2L, a = 1L)), sort(c(9L, 1L))))
for (span in c(3, 200, 1000, 1900)) {
    drawn <- sample(span, 1000, replace = TRUE) - 50L
    print(identical(sort(drawn), drawn[order(drawn)]) && !is.unsorted(sort(drawn)))
}
