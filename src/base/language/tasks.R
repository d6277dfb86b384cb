# Functions that are called after each top-level expression of a script.

.tasks_are_watched <- FALSE
.tasks <- list2env(list(callbacks = list()))

addTaskCallback <- function(f, data = NULL, name = character()) {
    if (!is.function(f)) {
        stop("handler must be a function")
    }
    position <- length(.tasks$callbacks) + 1L
    name <- if (length(name)) as.character(name)[1L] else as.character(position)
    # An environment, so that it can be told from its like however the list changes.
    callback <- list2env(list(f = f, data = if (!missing(data)) list(data)))
    assign("callbacks", c(.tasks$callbacks, `names<-`(list(callback), name)), .tasks)
    .watch_tasks()
    `names<-`(position, name)
}
getTaskCallbackNames <- function() as.character(names(.tasks$callbacks))
removeTaskCallback <- function(id) {
    position <- match(id[1L], if (is.character(id)) getTaskCallbackNames() else seq_along(.tasks$callbacks))
    if (!is.na(position)) {
        assign("callbacks", .tasks$callbacks[-position], .tasks)
    }
    !is.na(position)
}

# A callback stays for as long as it gives TRUE.
.run_task_callbacks <- function(task) {
    for (callback in .tasks$callbacks) {
        if (!isTRUE(try(do.call(callback$f, c(task, callback$data), quote = TRUE)))) {
            removeTaskCallback(Position(function(other) identical(other, callback), .tasks$callbacks))
        }
    }
}

taskCallbackManager <- function(handlers = list(), registered = FALSE, verbose = FALSE) {
    is_suspended <- FALSE
    .verbose <- verbose
    manager <- list(
        add = function(f, data = NULL, name = NULL, register = TRUE) {
            name <- name %||% as.character(length(handlers) + 1L)
            handlers[[name]] <<- c(list(f = f), if (!missing(data)) list(data = data))
            if (register && !registered) {
                manager$register()
            }
            name
        },
        evaluate = function(expr, value, ok, visible) {
            for (name in if (!is_suspended) names(handlers)) {
                handler <- handlers[[name]]
                arguments <- c(list(expr, value, ok, visible), unname(handler[names(handler) == "data"]))
                if (!do.call(handler$f, arguments, quote = TRUE)) {
                    if (.verbose) {
                        cat("Removing", name, "\n")
                    }
                    manager$remove(name)
                }
            }
            TRUE
        },
        remove = function(which) {
            if (is.character(which) && !all(which %in% names(handlers))) {
                stop(sprintf("no such element '%s'", setdiff(which, names(handlers))[1L]))
            }
            handlers[which] <<- NULL
            TRUE
        },
        register = function(name = "R-taskCallbackManager", verbose = .verbose) {
            if (verbose) {
                cat("Registering 'evaluate' as low-level callback\n")
            }
            registered <<- TRUE
            addTaskCallback(manager$evaluate, name = name)
        },
        suspend = function(status = TRUE) is_suspended <<- status,
        callbacks = function() handlers
    )
    manager
}
