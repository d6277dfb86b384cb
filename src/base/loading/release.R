# The release of R that this runtime follows, and its installation.

R.version <- .describe_release()
.release_title <- function() sprintf("R version %s (rsub)", paste(.release(), collapse = "."))
# The days on which the patches of each series came out, from the .0 on.
.release_dates <- list(
    `2` = c("2022-04-22", "2022-06-23", "2022-10-31", "2023-03-15"),
    `3` = c("2023-04-21", "2023-06-16", "2023-10-31", "2024-02-29"),
    `4` = c("2024-04-24", "2024-06-14", "2024-10-31", "2025-02-28"),
    `5` = c("2025-04-11", "2025-06-13", "2025-10-31", "2026-03-11"),
    `6` = c("2026-04-24", "2026-06-24")
)
.describe_release <- function() {
    release <- .release()
    machine <- Sys.info()[["machine"]]
    dates <- .release_dates[[as.character(release[2L])]]
    date <- strsplit(dates[min(release[3L] + 1L, length(dates))], "-", fixed = TRUE)[[1L]]
    details <- list(
        platform = paste0(machine, if (machine == "x86_64") "-pc" else "-unknown", "-linux-gnu"),
        arch = machine,
        os = "linux-gnu",
        system = paste0(machine, ", linux-gnu"),
        status = "",
        major = as.character(release[1L]),
        minor = paste(release[-1L], collapse = "."),
        year = date[1L],
        month = date[2L],
        day = date[3L],
        `svn rev` = "0",
        language = "R",
        version.string = .release_title(),
        nickname = "rsub"
    )
    `class<-`(details, "simple.list")
}
version <- R.version
R.version.string <- .release_title()
R.Version <- function() unclass(R.version)
getRversion <- function() `class<-`(list(.release()), c("R_system_version", "package_version", "numeric_version"))
# No compiler of R's took part.
R_compiled_by <- function() c(C = "", Fortran = "")
.home_library <- function() if (is.null(.stats_folder())) rev(.libPaths())[1L] else dirname(.stats_folder())
# The folder above the library that holds stats.
R.home <- function(component = "home") {
    home <- Sys.getenv("R_HOME")
    if (!dir.exists(home)) {
        home <- dirname(dirname(normalizePath(.stats_folder() %||% "/usr/lib/R/library/stats", mustWork = FALSE)))
    }
    if (component == "home") {
        return(home)
    }
    if (component == "bin" && !is.null(.own_command()) && !file.exists(file.path(home, "bin", "rsub"))) {
        return(.stand_in_programs())
    }
    places <- file.path(home, component)
    if (component %in% c("share", "doc", "include")) {
        # Debian keeps these three apart from the rest.
        apart <- if (home == "/usr/lib/R") file.path("/usr/share/R", component)
        places <- c(Sys.getenv(sprintf("R_%s_DIR", toupper(component))), places, apart)
    }
    c(places[dir.exists(places)], file.path(home, component))[1L]
}
# A folder with an R and an Rscript that start rsub, for packages that run R in another process.
.stand_in_programs <- function() {
    folder <- file.path(tempdir(check = TRUE), ".rsub-bin")
    if (dir.create(folder, showWarnings = FALSE)) {
        # `install.packages` looks for the third.
        programs <- c(R = "R", Rscript = "Rscript", INSTALL = "R CMD INSTALL")
        for (program in names(programs)) {
            start <- sprintf('exec %s r-front -- %s "$@"', shQuote(.own_command()), programs[[program]])
            writeLines(c("#!/bin/sh", start), file.path(folder, program))
            Sys.chmod(file.path(folder, program), "755")
        }
    }
    folder
}
# Reads a file such as `.Renviron`, which may name more libraries.
.read_start_up_variables <- function(file) {
    libraries <- function() Sys.getenv(c("R_LIBS", "R_LIBS_USER", "R_LIBS_SITE"))
    before <- libraries()
    readRenviron(file)
    added <- unlist(strsplit(setdiff(libraries(), before), ":", fixed = TRUE))
    .libPaths(c(.expand_R_libs_env_var(as.character(added)), .libPaths()))
}
.add_site_library <- function(folders) .libPaths(c(.libPaths(), folders))
# A profile may have defined `.First`, and chosen other default packages.
.finish_profiles <- function() {
    if (exists(".First", globalenv(), mode = "function", inherits = FALSE)) {
        eval(quote(.First()), globalenv())
    }
    usual <- c("datasets", "utils", "grDevices", "graphics", "stats", "methods")
    wanted <- getOption("defaultPackages")
    for (name in sprintf("package:%s", setdiff(usual, c(wanted, "methods")))) {
        if (name %in% search()) detach(name, character.only = TRUE)
    }
    for (name in setdiff(wanted, c(usual, ""))) {
        require(name, character.only = TRUE, quietly = TRUE)
    }
}
.expand_R_libs_env_var <- function(x) {
    release <- .release()
    meanings <- c(
        `%V` = paste(release, collapse = "."),
        `%v` = paste(release[1:2], collapse = "."),
        `%p` = R.version$platform,
        `%o` = R.version$os,
        `%a` = R.version$arch,
        `%%` = "%"
    )
    found <- gregexpr("%[Vvpoa%]", x)
    regmatches(x, found) <- lapply(regmatches(x, found), function(marks) meanings[marks])
    x
}
# The description of a base package that is not installed, for packageVersion() and sessionInfo().
.describe_base <- function(fields, drop) {
    version <- as.character(getRversion())
    details <- list(
        Package = "base",
        Version = version,
        Priority = "base",
        Title = "The base library of rsub",
        License = "MIT | Apache License 2.0",
        Built = sprintf("R %s; ; rsub; unix", version)
    )
    if (!is.null(fields)) {
        details <- sapply(fields, function(field) details[[field]] %||% NA, simplify = FALSE)
    }
    if (drop && length(details) == 1L) {
        details[[1L]]
    } else {
        structure(details, class = "packageDescription", fields = fields)
    }
}
