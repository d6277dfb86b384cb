source("tests/language/describe.r")
m <- matrix(1:6, 2, dimnames = list(r = c("a", "b"), c = c("x", "y", "z")))
a <- array(1:12, c(2, 3, 2), list(NULL, letters[1:3], c("p", "q")))
v <- c(i = 1, j = 2)
describe(
    matrix(1:6, ncol = 2, byrow = TRUE), matrix(1:5, 2), matrix(1:4, 2, 3), matrix(), matrix(list(), 1, 1), array(1:2, 3), t(m), t(v), aperm(a),
    aperm(a, c(2, 1, 3)), drop(a[, 1, 1, drop = FALSE]), drop(m[1, , drop = FALSE]), row(m), col(m), upper.tri(m), diag(2), diag(v), diag(m),
    diag(1:2, 2, 3), `diag<-`(m, 0L), slice.index(a, 3), `rownames<-`(m, NULL), `colnames<-`(diag(2), 1:2), colnames(diag(2), FALSE),
    cbind(v, 3, w = 4:5), rbind(m, 0), rbind(v, v + 1, deparse.level = 2), cbind(m, NULL, "k"), cbind(1:3, 1:2), cbind(m, diag(3)), cbind(NULL),
    cbind(list(1, "a"), 2), cbind(integer()), rbind(matrix(0, 0, 2), 1:2), cbind(factor(c("u", "v"))), as.matrix(v),
    m %*% t(m), v %*% m, m %*% 1:3, 1:2 %*% 1:2, 1:2 %*% t(1:2), 1:3 %*% 2, m %*% m, crossprod(m), tcrossprod(m), crossprod(1:2), tcrossprod(1:2),
    crossprod(m, 1:2), tcrossprod(1:3, m), (1i * diag(2)) %*% v, sum(matrix(1:400, 20) %*% matrix(400:1, 20)), sum(crossprod(matrix(1:600, 30))),
    outer(v, 1:2), outer(1:2, 1:2, "+"), kronecker(diag(2), m), rowSums(m), colMeans(a), rowSums(a, dims = 2), colSums(cbind(c(1, NA)), TRUE), rowSums(1),
    rowsum(c(1, 2, 3), c("b", "a", "b")), apply(m, 1, sum), apply(m, 2, range), apply(m, 1, identity), apply(m, 1:2, sqrt), apply(a, 3, dim),
    apply(a, c(1, 3), sum), apply(m, 1, list), apply(m, 2, function(x) NULL), apply(matrix(0, 0, 2), 1, sum), apply(m, "c", max), asplit(m, 1),
    sweep(m, 2, 1:3), scale(m), scale(m, FALSE, 1:3), max.col(m, "first"), isSymmetric(diag(2)), isSymmetric(m[, 1:2])
)

# Names that no dimension shows are printed as an attribute.
print(structure(1:2, dim = 2:1, names = c("a", "b")))
print(structure(1:2, dim = 2L, names = c("a", "b")))
print(isS4(`attributes<-`(asS4(list(1)), NULL)))
print(deparse(quote(a + b), width.cutoff = NULL))
