source("tests/language/describe.r")
m <- matrix(1:4, 2, dimnames = list(c("a", "b"), NULL))
describe(
    1:6 + 1:4, 2147483647L + 1L, 46341L * 46341L, -7:7 %% 3L, -7:7 %/% -3L, 5L %/% 0L, 5L / 2L, 2L^2L, TRUE + TRUE, -TRUE,
    c(5.5, -5.5, Inf, 1) %% c(2, 2, 2, 0.1), c(5.5, -5.5, Inf, 1) %/% c(2, 2, 2, 0.1), c(1, -1) %% Inf, c(1, -1) %/% Inf,
    1e20 %% 3, 1 %% 0, c(NA, NaN, 1, -8, -Inf, 0)^c(0, 1, NA, 1 / 3, 3, -1), NA_real_ + NaN, NULL + 1, "a" + 1, -"a",
    c(a = 1, b = 2) * c(x = 3, y = 4), 1 + c(x = 3, y = 4), m * 2, m + 1:8, m + matrix(1:4, 1), matrix(2) * 1:3, m * numeric(),
    structure(1:2, u = 1, v = 1) + structure(1:2, v = 2, w = 2), structure(1, u = 1) + 1:2, -m,
    (1 + 2i) * (3 - 1i), (1 + 2i) / (3 - 1i), 1i^2, (1 + 1i)^0.5, Im(1i / 0), 1i %% 2, 2^1i,
    m > 2, c(a = 1, b = NA) == 1, 1:3 <= c(2, NaN, 2), c("a", "B", NA) < "b", "1" == 1, TRUE == "TRUE", quote(a) == "a",
    quote(f(x)) == "f(x)", list(1, 2) == 1, 1i < 2, 1i == 1i, as.raw(1:2) == 1, NULL == 1, sum == 1, c(TRUE, NA) != c(TRUE, TRUE),
    c(TRUE, FALSE, NA) & NA, c(TRUE, FALSE, NA) | NA, m & 0.5, !m, !c(a = 0), "a" & TRUE, as.raw(12) & as.raw(10), !as.raw(1),
    as.integer("NA"), { call <- quote(f(a = 1, ... = 2)); call$... <- NULL; call }, 1[substitute()], logical() & 1:40,
    xor(c(TRUE, NA), TRUE), any(NA, FALSE), all(NA, FALSE), any(NA, na.rm = TRUE), all(NULL), any(1),
    bitwAnd(12L, c(10L, NA)), bitwXor(12, 10), bitwNot(0L), bitwShiftL(1L, c(4L, 31L, 32L)), bitwShiftR(-1L, 1L)
)
