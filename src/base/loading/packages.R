# Packages, namespaces and the search path.

.BaseNamespaceEnv <- .base_namespace()
.Library <- .home_library()
.Library.site <- character()
loadedNamespaces <- function() c(names(.Internal.getNamespaceRegistry()), "base")
isNamespaceLoaded <- function(name) !is.null(.getNamespace(name))
isBaseNamespace <- function(ns) identical(ns, .BaseNamespaceEnv)
requireNamespace <- function(package, ..., quietly = FALSE) {
    failure <- tryCatch(
        {
            loadNamespace(package, ...)
            NULL
        },
        error = identity
    )
    if (!quietly && !is.null(failure)) {
        message("Failed with error:  ", sQuote(conditionMessage(failure)))
    }
    invisible(is.null(failure))
}

.getNamespaceInfo <- function(ns, which) ns[[".__NAMESPACE__."]][[which]]
getNamespaceInfo <- function(ns, which) {
    ns <- asNamespace(ns)
    if (isBaseNamespace(ns)) {
        stop("operation not allowed on base namespace")
    }
    get(which, envir = ns[[".__NAMESPACE__."]], inherits = FALSE)
}
setNamespaceInfo <- function(ns, which, val) assign(which, val, envir = asNamespace(ns)[[".__NAMESPACE__."]])
.unless_base <- function(ns, base, other) if (isBaseNamespace(asNamespace(ns))) base else other
getNamespaceName <- function(ns) .unless_base(ns, "base", getNamespaceInfo(ns, "spec")["name"])
getNamespaceVersion <- function(ns) {
    .unless_base(ns, c(version = as.character(getRversion())), getNamespaceInfo(ns, "spec")["version"])
}
getNamespaceExports <- function(ns) .unless_base(ns, names(baseenv()), names(getNamespaceInfo(ns, "exports")))
getNamespaceImports <- function(ns) .unless_base(ns, NULL, getNamespaceInfo(ns, "imports"))
getNamespaceUsers <- function(ns) {
    Filter(function(user) getNamespaceName(ns) %in% names(getNamespaceImports(user)), loadedNamespaces())
}
namespaceExport <- function(ns, vars) {
    for (name in vars) {
        assign(name, name, envir = getNamespaceInfo(ns, "exports"))
    }
}

.declared_S3_methods <- function(folder) {
    methods <- parseNamespaceFile(basename(folder), dirname(folder))$S3methods
    unnamed <- is.na(methods[, 3L])
    methods[unnamed, 3L] <- paste(methods[unnamed, 1L], methods[unnamed, 2L], sep = ".")
    methods
}
registerS3method <- function(genname, class, method, envir = parent.frame()) {
    # A method that is given by name need not exist until it is called.
    holder <- new.env()
    if (is.character(method)) {
        delayedAssign("method", get(method, envir = envir), assign.env = holder)
    } else {
        holder$method <- method
    }
    generic <- get0(genname, envir = envir, mode = "function")
    # The S3 methods of a function that was made an S4 generic still belong to the function.
    generic <- if (isS4(generic)) attr(generic, "default") else generic
    home <- if (typeof(generic) == "closure") topenv(environment(generic)) else .BaseNamespaceEnv
    .register_method(genname, paste(genname, class, sep = "."), holder, home)
    invisible()
}
.S3method <- function(generic, class, method = paste(generic, class, sep = ".")) {
    registerS3method(generic, class, method, parent.frame())
    invisible(method)
}

# Hooks are kept as options, which is where the loader reads them.
packageEvent <- function(pkgname, event = c("onLoad", "attach", "detach", "onUnload")) {
    paste("UserHook", pkgname, match.arg(event), sep = "::")
}
getHook <- function(hookName) getOption(hookName, list())
setHook <- function(hookName, value, action = c("append", "prepend", "replace")) {
    old <- getHook(hookName)
    hooks <- switch(match.arg(action), append = c(old, value), prepend = c(value, old), replace = c(list(), value))
    options(structure(list(hooks), names = hookName))
    invisible()
}

library <- function(
    package,
    help,
    pos = 2,
    lib.loc = NULL,
    character.only = FALSE,
    logical.return = FALSE,
    warn.conflicts,
    quietly = FALSE,
    verbose = FALSE,
    mask.ok,
    exclude,
    include.only,
    attach.required = TRUE
) {
    if (missing(package) && !missing(help)) {
        name <- if (character.only) help else as.character(substitute(help))
        path <- find.package(name, lib.loc)
        fields <- read.dcf(file.path(path, "DESCRIPTION"))[1L, ]
        index <- if (file.exists(file.path(path, "INDEX"))) readLines(file.path(path, "INDEX"))
        return(structure(
            list(name = name, path = path, info = list(formatDL(paste0(names(fields), ":"), fields), index, NULL)),
            class = "packageInfo"
        ))
    }
    if (missing(package)) {
        stop("library() without a package is not supported by rsub")
    }
    if (!character.only) {
        package <- as.character(substitute(package))
    }
    if (logical.return) {
        call <- match.call()
        call$logical.return <- NULL
        call$package <- package
        call$character.only <- TRUE
        call[[1L]] <- library
        caller <- parent.frame()
        return(invisible(.succeeds(eval(call, caller), quietly)))
    }
    if (package != "base") {
        if (isNamespaceLoaded(package) && !nzchar(.package_folder(package, lib.loc))) {
            lib.loc <- dirname(getNamespaceInfo(package, "path"))
        } else if (!nzchar(.package_folder(package, lib.loc))) {
            stop(packageNotFoundError(package, lib.loc, sys.call()))
        }
        env <- .narrow(
            .attach_package(package, lib.loc, pos),
            if (!missing(exclude)) exclude,
            if (!missing(include.only)) include.only
        )
        if (!missing(warn.conflicts) && warn.conflicts && !quietly) {
            .report_conflicts(env)
        }
    }
    invisible(.packages())
}
# Puts a copy with fewer names in the place of a package that has just been attached.
.narrow <- function(env, exclude, only) {
    if (is.null(exclude) && is.null(only)) {
        return(env)
    }
    position <- match(attr(env, "name"), search())
    detach(pos = position)
    copy <- .attach_empty(attr(env, "name"), position)
    attr(copy, "path") <- attr(env, "path")
    list2env(mget(setdiff(only %||% names(env), exclude), env), copy)
    lockEnvironment(copy, bindings = TRUE)
    copy
}
require <- function(package, lib.loc = NULL, quietly = FALSE, warn.conflicts = FALSE, character.only = FALSE, ...) {
    if (!character.only) {
        package <- as.character(substitute(package))
    }
    invisible(.succeeds(
        library(package, lib.loc = lib.loc, character.only = TRUE, warn.conflicts = warn.conflicts, ...),
        quietly
    ))
}
.succeeds <- function(attempt, quietly) {
    failure <- tryCatch(
        {
            attempt
            NULL
        },
        error = identity
    )
    if (!quietly && !is.null(failure)) {
        warning(conditionMessage(failure), call. = FALSE)
    }
    is.null(failure)
}
attachNamespace <- function(ns, pos = 2L) {
    invisible(.attach_package(getNamespaceName(ns), dirname(getNamespaceInfo(ns, "path")), pos))
}
attach <- function(what, pos = 2L, name = deparse1(substitute(what)), warn.conflicts = TRUE) {
    if (typeof(what) == "externalptr") {
        stop("attaching a database of variables is not supported by rsub")
    }
    env <- .attach_empty(if (is.character(what) && missing(name)) paste0("file:", what) else name, pos)
    if (is.character(what)) {
        load(what, env)
    } else {
        list2env(if (is.environment(what)) as.list(what, all.names = TRUE) else as.list(what), env)
    }
    if (warn.conflicts) {
        .report_conflicts(env)
    }
    invisible(env)
}
searchpaths <- function() {
    vapply(search(), function(name) attr(as.environment(name), "path") %||% name, "", USE.NAMES = FALSE)
}
getCallingDLL <- function(f = sys.function(-1), doStop = FALSE) {
    if (isNamespace(environment(f))) {
        getCallingDLLe(environment(f))
    } else if (doStop) {
        stop("function is not in a namespace, so cannot locate associated DLL")
    }
}
detach <- function(name, pos = 2L, unload = FALSE, character.only = FALSE, force = FALSE) {
    if (!missing(name)) {
        if (!character.only) {
            name <- substitute(name)
        }
        pos <- if (is.numeric(name)) name else match(if (is.character(name)) name else deparse1(name), search())
        if (is.na(pos)) stop("invalid 'name' argument")
    }
    env <- as.environment(pos)
    if (identical(env, baseenv()) || identical(env, globalenv())) {
        stop(if (pos == 1L) "invalid 'pos' argument" else 'detaching "package:base" is not allowed')
    }
    if (startsWith(attr(env, "name") %||% "", "package:") && !is.null(attr(env, "path"))) {
        .before_detaching(.rmpkg(attr(env, "name")), attr(env, "path"), force)
    }
    above <- as.environment(pos - 1L)
    parent.env(above) <- parent.env(env)
    if (unload && startsWith(attr(env, "name"), "package:")) {
        unloadNamespace(.rmpkg(attr(env, "name")))
    }
    invisible(env)
}
.before_detaching <- function(name, path, force) {
    for (user in setdiff(.packages(), c(name, "base"))) {
        if (name %in% .depends_of(user)) {
            message <- sprintf("package %s is required by %s", sQuote(name), sQuote(user))
            if (!force) {
                stop(message, " so will not be detached", call. = FALSE)
            }
            warning(message, ", which may no longer work correctly", call. = FALSE)
        }
    }
    for (hook in rev(getHook(packageEvent(name, "detach")))) {
        try(hook(name, path))
    }
    namespace <- .getNamespace(name)
    hook <- if (is.function(namespace$.onDetach)) ".onDetach" else ".Last.lib"
    if (is.function(namespace[[hook]])) {
        tryCatch(namespace[[hook]](path), error = function(e) {
            details <- sprintf("  call: %s\n  error: %s", deparse(conditionCall(e))[1L], conditionMessage(e))
            warning(sprintf("%s failed in detach() for '%s', details:\n%s", hook, name, details), call. = FALSE)
        })
    }
}
unloadNamespace <- function(ns) {
    name <- if (is.environment(ns)) getNamespaceName(ns) else as.character(ns)
    if (is.null(ns <- .getNamespace(name))) {
        return(invisible())
    }
    users <- getNamespaceUsers(ns)
    if (length(users)) {
        stop(sprintf("namespace %s is imported by %s so cannot be unloaded", sQuote(name), toString(sQuote(users))))
    }
    if (paste0("package:", name) %in% search()) {
        detach(paste0("package:", name), character.only = TRUE)
    }
    for (hook in rev(getHook(packageEvent(name, "onUnload")))) {
        hook(name, getNamespaceInfo(ns, "path"))
    }
    if (is.function(ns$.onUnload)) {
        ns$.onUnload(getNamespaceInfo(ns, "path"))
    }
    rm(list = name, envir = .Internal.getNamespaceRegistry())
    .withdraw_package(name)
    .S4_forget()
}
packageHasNamespace <- function(package, package.lib) file.exists(file.path(package.lib, package, "NAMESPACE"))
.packages <- function(all.available = FALSE, lib.loc = NULL) {
    if (all.available) {
        return(unique(basename(dirname(Sys.glob(file.path(lib.loc %||% .libPaths(), "*", "DESCRIPTION"))))))
    }
    invisible(substring(search()[startsWith(search(), "package:")], 9L))
}

find.package <- function(package = NULL, lib.loc = NULL, quiet = FALSE, verbose = FALSE) {
    .refuse_arguments(verbose = verbose)
    if (is.null(package)) {
        package <- .packages()
    }
    folders <- vapply(package, .package_folder, "", lib.loc, USE.NAMES = FALSE)
    if (!quiet && !all(nzchar(folders))) {
        stop(packageNotFoundError(package[!nzchar(folders)], lib.loc, sys.call()))
    }
    folders[nzchar(folders)]
}
path.package <- function(package = NULL, quiet = FALSE) find.package(package, quiet = quiet)
system.file <- function(..., package = "base", lib.loc = NULL, mustWork = FALSE) {
    folder <- .package_folder(package, lib.loc)
    paths <- if (nzchar(folder)) file.path(folder, ...) else character()
    paths <- paths[file.exists(paths)]
    if (length(paths)) {
        paths
    } else if (mustWork) {
        stop("no file found")
    } else {
        ""
    }
}

library.dynam <- function(chname, package, lib.loc = NULL, verbose = FALSE, file.ext = ".so", ...) {
    linked <- getLoadedDLLs()[[chname]]
    if (!is.null(linked) && linked[["path"]] == "(linked)") {
        return(invisible(linked))
    }
    path <- system.file("libs", paste0(chname, file.ext), package = package, lib.loc = lib.loc)
    if (!nzchar(path)) {
        stop(sprintf("shared object %s not found", sQuote(paste0(chname, file.ext))))
    }
    if (verbose) {
        message(sprintf("now dyn.load(\"%s\") ...", path))
    }
    invisible(Find(function(dll) dll[["path"]] == path, getLoadedDLLs()) %||% dyn.load(path, ...))
}
library.dynam.unload <- function(chname, libpath, verbose = FALSE, file.ext = ".so") {
    path <- file.path(libpath, "libs", paste0(chname, file.ext))
    if (verbose) {
        message(sprintf("now dyn.unload(\"%s\") ...", path))
    }
    dyn.unload(path)
}

lazyLoadDBexec <- function(filebase, fun, filter) {
    opened <- .open_database(filebase)
    keys <- opened$index$variables
    if (!missing(filter)) {
        keys <- keys[filter(names(keys))]
    }
    fun(list2env(list(
        vars = names(keys),
        vals = keys,
        datafile = paste0(filebase, ".rdb"),
        compressed = opened$index$compressed,
        envhook = function(n) opened$restore(n, opened$database)
    )))
}

# A data set of a package that was installed from source.
.data_set <- function(path, name) {
    env <- new.env()
    switch(
        tolower(sub(".*\\.", "", path)),
        rda = ,
        rdata = load(path, env),
        r = sys.source(path, env),
        stop(sprintf("the format of the data file '%s' is not supported by rsub", basename(path)))
    )
    get(name, envir = env, inherits = FALSE)
}

# Where utils looks for the generics whose methods it lists.
.knownS3Generics <- local({
    homes <- list(
        base = "Math Ops Summary Complex as.character as.data.frame as.environment as.matrix as.vector cbind labels
                print rbind rep seq seq.int plot sequence solve summary t",
        utils = "edit str",
        graphics = "contour hist identify image lines pairs points text",
        stats = "add1 AIC anova biplot coef confint deviance df.residual drop1 extractAIC fitted formula logLik
                 model.frame model.matrix predict profile qqnorm residuals se.contrast terms update vcov"
    )
    generics <- lapply(homes, function(text) strsplit(text, "\\s+")[[1L]])
    `names<-`(rep(names(homes), lengths(generics)), unlist(generics))
})
.S3PrimitiveGenerics <- c(
    "anyNA",
    "as.character",
    "as.complex",
    "as.double",
    "as.environment",
    "as.integer",
    "as.logical",
    "as.call",
    "as.numeric",
    "as.raw",
    "c",
    "dim",
    "dim<-",
    "dimnames",
    "dimnames<-",
    "is.array",
    "is.finite",
    "is.infinite",
    "is.matrix",
    "is.na",
    "is.nan",
    "is.numeric",
    "length",
    "length<-",
    "levels<-",
    "names",
    "names<-",
    "rep",
    "seq.int",
    "xtfrm"
)
.rmpkg <- function(pkg) sub("package:", "", pkg, fixed = TRUE)


is.R <- function() TRUE
conflictRules <- function(pkg, mask.ok = NULL, exclude = NULL) {
    if (!is.null(mask.ok) || !is.null(exclude)) stop("setting conflict rules is not supported by rsub")
}

# Tells which names of an attached environment hide others, or are hidden. A function and a value do not compete.
.report_conflicts <- function(env) {
    places <- search()
    own <- match(attr(env, "name"), places)
    for (position in seq_along(places)[-own]) {
        other <- as.environment(position)
        competes <- function(name) {
            exists(name, other, inherits = FALSE) &&
                is.function(env[[name]]) == is.function(other[[name]]) &&
                !identical(env[[name]], other[[name]])
        }
        shared <- Filter(competes, ls(env))
        if (length(shared)) {
            packageStartupMessage(sprintf(
                "The following %s masked %s %s:\n\n    %s\n",
                if (length(shared) == 1L) "object is" else "objects are",
                if (position < own) "_by_" else "from",
                places[position],
                toString(shared)
            ))
        }
    }
}
