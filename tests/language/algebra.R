source("tests/language/describe.r")
s <- matrix(c(4, 1, 2, 1, 5, 3, 2, 3, 9), 3, dimnames = list(NULL, c("x", "y", "z")))
g <- matrix(c(1, 3, 2, 7, -2, 1, 4, 1, 3, -5, 1, 2), 4)
flat <- cbind(a = 1, b = 2, c = c(1, 4, 2, 8))
y <- c(2, 3, 7, 1)
describe(
    solve(s), solve(s, 1:3), solve(matrix(0, 2, 2)), solve(g), solve(s * 1i, 1:3), chol(s), chol(s, pivot = TRUE), chol(-s), chol2inv(chol(s)),
    backsolve(chol(s), 1:3), forwardsolve(t(chol(s)), diag(3)), det(s), determinant(-s), det(matrix(0, 2, 2)), norm(g), norm(g, "F"), norm(g, "2"),
    rcond(s), kappa(g), svd(g), svd(g, 0, 1), eigen(s), eigen(g[1:3, ]), eigen(s, only.values = TRUE), qr(g), qr(flat)[-1], qr(g, LAPACK = TRUE),
    qr.coef(qr(flat), y), qr.resid(qr(g), y), qr.fitted(qr(g), cbind(y)), qr.Q(qr(g)), qr.R(qr(g)), qr.X(qr(g)), qr.solve(g, y), solve(qr(s)),
    qr.coef(qr(g, LAPACK = TRUE), y), sort(Re(polyroot(c(6, -5, 1))))
)
