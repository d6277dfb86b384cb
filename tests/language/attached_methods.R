# A method that is only on the search path is not dispatched to, unless the caller's own code is there.
attach(list(length.box = function(x) 99L, open_up.box = function(x) "found"), name = "boxes")
box <- structure(1:2, class = "box")
open_up <- function(x) UseMethod("open_up")
try_both <- function(generic, x) c(tryCatch(generic(x), error = function(e) "none"), length(x))
for (env in list(globalenv(), .BaseNamespaceEnv, as.environment("boxes"))) {
    environment(try_both) <- env
    print(try_both(open_up, box))
}
detach("boxes")
