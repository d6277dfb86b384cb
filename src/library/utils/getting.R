# utils::install.packages, through `rsub get`. With no repos, pkgs are the paths of sources.
.install_packages <- function(
    pkgs,
    lib,
    repos = getOption("repos"),
    dependencies = NA,
    type = "both",
    Ncpus = getOption("Ncpus"),
    quiet = FALSE,
    INSTALL_opts = NULL,
    ...
) {
    if (...length()) {
        stop(sprintf("the argument '%s' is not supported by rsub", c(...names(), "...")[1L]))
    }
    needs <- c("Depends", "Imports", "LinkingTo")
    .refuse_arguments(
        dependencies = !identical(dependencies, NA) && !setequal(dependencies, needs),
        type = !type %in% c("both", "source"),
        INSTALL_opts = length(INSTALL_opts) && (!is.null(repos) || any(grepl("://", pkgs)))
    )
    command <- .installed_command()
    if (is.null(command)) {
        stop("install.packages needs the command rsub, which is not installed beside this library")
    }
    if (!length(pkgs)) {
        return(invisible())
    }
    if (missing(lib) || is.null(lib)) {
        # The folders of the system, of a conda environment and of a bundle are not ours to fill.
        lib <- grep("/R/(site-)?library$", .libPaths(), value = TRUE, invert = TRUE)
    }
    library <- shQuote(sprintf("--library=%s", path.expand(utils::head(lib, 1L))))
    if (is.null(repos)) {
        pkgs <- ifelse(grepl("://", pkgs), pkgs, normalizePath(pkgs, mustWork = FALSE))
    }
    variables <- if (!is.null(.stats_folder())) paste0("RSUB_R_VERSION=", getRversion())
    if (length(INSTALL_opts)) {
        # The options are text for the shell, and one string may hold several.
        words <- c("as-r", "R", "CMD", "INSTALL", library, INSTALL_opts, shQuote(pkgs))
        variables <- c(variables, paste0("R_LIBS=", shQuote(paste(.libPaths(), collapse = ":"))))
    } else {
        choices <- c(sprintf("--repository=%s", setdiff(repos, "@CRAN@")), sprintf("--jobs=%d", as.integer(Ncpus)))
        words <- c("get", library, shQuote(c(choices, "--", pkgs)))
    }
    log <- if (quiet) tempfile() else ""
    if (system2(command, words, stdout = log, stderr = log, env = variables) != 0L) {
        stop(paste(c("the packages were not installed", if (quiet) readLines(log)), collapse = "\n"))
    }
    # The default library may be new.
    .libPaths(.libPaths())
    invisible()
}
