# Loggers count the frames that tryCatch and withRestarts add, and errors name the innermost.
heads <- function() writeLines(toString(vapply(sys.calls(), function(call) deparse(call[[1L]])[1L], "")))
tryCatch(heads())
tryCatch(heads(), error = identity)
tryCatch(heads(), error = identity, warning = identity, message = identity)
tryCatch(stop("x"), error = function(e) heads())
tryCatch(stop("x"), error = function(e) heads(), warning = identity)
tryCatch(stop("x"), warning = identity, error = function(e) heads())
invisible(tryCatch(1, error = identity, finally = heads()))
try(heads())
withRestarts(heads(), a = identity)
withRestarts(heads(), a = identity, b = identity)
withCallingHandlers(message("x"), message = function(m) { print(sys.nframe()); invokeRestart("muffleMessage") })
logged <- function() tryCatch(sys.call(-1L), error = identity)
counted <- function() tryCatch((function() sys.call(-6L))(), error = identity)
job <- function() list(logged(), counted()); job()
tryCatch(stop("x"), error = identity)
tryCatch(warning("x"), warning = as.character)
cat(try(stop("x"), TRUE))

# A primitive's warning of coercion names the function that called it.
parsed <- function(text) as.integer(text)
for (i in 1:10) caught <- tryCatch(parsed("a"), warning = identity); caught
tryCatch(as.numeric("a"), warning = identity)
tryCatch(as.vector("a", "integer"), warning = identity)
tryCatch(1:3 + 1:2, warning = identity)

# vapply takes the names that are stored.
names.files <- function(x) vapply(x, `[[`, "", "file")
files <- structure(list(list(file = "a"), list(file = "b")), class = "files")
names(files)
vapply(structure(list(p = list(file = "a")), class = "files"), length, 0L)

c("!", "sum", "length", "Re") %in% ls(.GenericArgsEnv); c("!", "sum", "is.null") %in% ls(.ArgsEnv)

# The frame of eval says where it evaluates, however hot its caller is.
place <- function() get("envir", sys.frame(sys.nframe() - 2L), inherits = FALSE)
asking <- function(env) identical(eval(quote(place()), env), env)
all(replicate(20, asking(new.env())))
