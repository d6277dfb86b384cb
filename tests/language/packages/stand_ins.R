source("tests/language/describe.r")
describe(graphics::hist(c(1, 2, 2, 9), breaks = c(1, 2, 10), plot = FALSE)$counts, compiler::cmpfun(sqrt)(4), eval(compiler::compile(quote(1 + 1))))
describe(parallel::mclapply(c(a = 4), sqrt, mc.cores = 2), parallel::mcmapply(max, 1:2, 2:1))
set.seed(1, kind = "L'Ecuyer-CMRG")
describe(parallel::nextRNGStream(.Random.seed), parallel::nextRNGSubStream(.Random.seed))
describe(utils::adist(c(x = "lazy", y = NA), c("lasy", "1 lazy")), utils::adist("lasy", "1 lazy 2", partial = TRUE))
describe(utils::adist("ab", "BA", costs = list(substitutions = 3), ignore.case = TRUE), format(grid::unit(1, "npc")))
table <- utils::hashtab()
utils::sethash(table, list(1, "a"), 2)
describe(utils::gethash(table, list(1, "a")), utils::numhash(table))
summary(as.table(matrix(c(7, 3, 2, 7), 2)))
invisible(stats::optim(c(3, 3), function(p) sum(p^4), method = "BFGS", control = list(trace = 1, REPORT = 2, maxit = 4)))

# An archive with one deflated file in a folder, and one stored file.
digits <- paste0("504b0304140000000800a02043507eb8c05f070000001b00000003000000642f614b4ce24ac48100504b0304140000000000",
                 "a020435085c3dcef02000000020000000100000062630a504b01021403140000000800a02043507eb8c05f070000001b0000",
                 "00030000000000000000000000800100000000642f61504b01021403140000000000a020435085c3dcef0200000002000000",
                 "01000000000000000000000080012800000062504b0506000000000200020060000000490000000000")
writeBin(as.raw(strtoi(substring(digits, seq(1, nchar(digits), 2), seq(2, nchar(digits), 2)), 16L)), archive <- tempfile())
utils::unzip(archive, list = TRUE)
describe(lapply(utils::unzip(archive, exdir = tempfile()), readLines), readLines(unz(archive, "b")))
