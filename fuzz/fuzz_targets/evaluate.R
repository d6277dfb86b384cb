# Builds a language object from the bytes, well formed or not, and evaluates it in the tree walker and as compiled code.
# Stops if the two disagree, or if either meets a fault of the runtime.
function(bytes) {
  used <- 0L
  # Past the end of the bytes each choice is the first, which ends the tree.
  choice <- function(count) {
    used <<- used + 1L
    if (used > length(bytes)) 1L else as.integer(bytes[[used]]) %% count + 1L
  }
  pick <- function(options) options[[choice(length(options))]]
  words <- function(text) lapply(strsplit(text, "\\s+")[[1L]], as.name)

  # Each turn of a loop and each call of a function spends a step, so every program ends.
  steps <- 0L
  spend <- function() if ((steps <<- steps + 1L) > 100L) stop("out of steps")
  metered <- function(code) call("{", as.call(list(spend)), code)

  variables <- words("x y i l f e")
  constants <- list(
    1, 2L, 0L, -1, 2.5, 3L, NA, NA_integer_, NaN, TRUE, FALSE, NULL, "a", "x", "", NA_character_, 1i, as.raw(1), 1:3,
    c(a = 1, b = 2), list(1, b = "z"), matrix(1:4, 2L), factor("a"), pairlist(a = 1, 2), expression(x, 1), numeric(),
    structure(1, class = "k"), sum, emptyenv()
  )
  unary <- words("- ! ( length sqrt abs floor exp is.null is.na names c list quote invisible return missing seq_along")
  binary <- words("+ - * / %% %/% < <= == != > & | && || [ [[ c max min identical")
  anything <- c(unary, binary, words(
    "if for function { <- <<- = $ @ [<- [[<- $<- switch break next on.exit substitute eval do.call match.call
    sys.call sys.function parent.frame environment environment<- body body<- formals formals<- as.function as.call
    as.list as.pairlist as.environment call attr attr<- attributes<- names<- dim<- class<- length<- levels<-
    storage.mode<- unlist lapply vapply mapply UseMethod NextMethod nargs ...length ...elt tryCatch deparse format paste
    match order unique rev is.function all.names bquote match.arg structure"
  ))

  # Loops of these alone run with their variables unboxed.
  sum_of <- function(depth) {
    part <- function() sum_of(depth - 1L)
    switch(choice(if (depth > 0L) 8L else 2L),
      pick(list(1, 2L, 0L, 2.5, TRUE, NA_integer_, 1000000L, 3L)),
      pick(words("x i i x y")),
      as.call(list(pick(words("+ - * / ^ %% %/% < == && || min max")), part(), part())),
      as.call(list(pick(words("- abs sqrt exp log floor ! ( length")), part())),
      call("[", quote(y), part()),
      call("if", call(">", quote(i), part()), part(), part()),
      call("<-", quote(x), part()),
      call("<-", call("[", quote(y), pick(list(quote(i), 1L, quote(i %% 3L + 1L)))), part())
    )
  }

  assignment <- function() call("<-", pick(alist(x, x, y[i %% 3L + 1L], y[x])), sum_of(2L))

  tree <- function(depth) {
    part <- function() tree(depth - 1L)
    parts <- function() lapply(seq_len(choice(4L) - 1L), function(k) part())
    target <- function() {
      switch(choice(6L),
        pick(variables), pick(variables), call("[", target(), part()), call("[[", target(), part()),
        call("$", target(), quote(b)), as.call(list(pick(words("names body formals class dim")), target()))
      )
    }
    loose <- function(head) {
      arguments <- parts()
      if (choice(4L) == 2L) arguments <- c(arguments, pick(list(alist(, ), list(quote(...)), list(quote(..1)), alist(b = x))))
      as.call(c(list(head), arguments))
    }
    switch(choice(if (depth > 0L) 20L else 2L),
      pick(constants),
      pick(variables),
      call("for", quote(i), 1:9, call("{", sum_of(3L), sum_of(2L))),
      call("for", quote(i), quote(1:9), call("{", assignment(), call("if", sum_of(1L), assignment()))),
      as.call(list(pick(unary), part())),
      as.call(list(pick(binary), part(), part())),
      as.call(list(pick(binary), pick(variables), part())),
      call("<-", target(), part()),
      call(pick(c("<-", "<<-")), target(), part()),
      as.call(c(list(quote(`{`)), parts())),
      call("if", part(), part(), part()),
      call("for", pick(variables), part(), metered(part())),
      call("while", metered(part()), part()),
      call("repeat", metered(call("{", part(), call(pick(c("break", "next")))))),
      call("function", as.pairlist(pick(list(alist(x = ), alist(x = y, ... = ), list()))), metered(part())),
      call("tryCatch", part(), error = function(e) 0L),
      loose(pick(anything)),
      loose(pick(anything)),
      loose(quote(f)),
      loose(part())
    )
  }
  statements <- lapply(seq_len(choice(4L)), function(k) tree(4L))

  # Environments are each run's own, so they are left out of the comparison.
  shape <- function(x) {
    if (is.null(x) || is.environment(x) || is.function(x) || typeof(x) == "...") {
      typeof(x)
    } else if (is.list(x) || is.call(x) || is.expression(x)) {
      lapply(unclass(as.vector(x, "list")), function(element) if (!missing(element)) shape(element))
    } else if (is.atomic(x)) {
      list(gsub("0x[0-9a-f]+", "", as.vector(unclass(x), "character")), typeof(x), shape(attributes(x)))
    }
  }
  outcome <- function(when) {
    .compile(when)
    on.exit(.compile("hot"))
    steps <<- 0L
    # The outer variables keep `<<-` away from the global environment.
    start <- function() list(x = 1, y = c(1.5, 2, 3), i = 2L, l = list(1, b = 2), f = function(x, ...) x, e = new.env())
    scope <- list2env(start(), parent = list2env(start(), parent = baseenv()))
    attempt <- function(code) {
      body <- call("{", quote(y <- y + 0), quote(i <- i), call("list", code, quote(x), quote(y), quote(i), quote(l)))
      run <- as.function(c(formals(function(...) NULL), body), scope)
      failed <- function(problem) {
        if (grepl("internal error", conditionMessage(problem))) faults <<- c(faults, conditionMessage(problem))
        "failed"
      }
      tryCatch(suppressWarnings(shape(list(run(1, b = 2), mget(names(start()), scope)))), error = failed)
    }
    lapply(statements, attempt)
  }
  faults <- character()
  if (!identical(outcome("never"), outcome("always"))) faults <- c(faults, "the tree walker and compiled code disagree")
  if (length(faults)) stop(paste(c(faults, unlist(lapply(statements, deparse))), collapse = "\n"), call. = FALSE)
}
