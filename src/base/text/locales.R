# The locales that rsub has: C.UTF-8, and C.

l10n_info <- function() {
    is_utf8 <- !.reads_ascii()
    list(MBCS = is_utf8, `UTF-8` = is_utf8, `Latin-1` = FALSE, codeset = if (is_utf8) "UTF-8" else "ANSI_X3.4-1968")
}
# The names that `Sys.setlocale` has given to categories, of which only two make any difference.
.chosen_locales <- new.env(parent = emptyenv())
.localeNames <- c(
    LC_CTYPE = "C.UTF-8",
    LC_NUMERIC = "C",
    LC_TIME = "C.UTF-8",
    LC_COLLATE = "C.UTF-8",
    LC_MONETARY = "C.UTF-8",
    LC_MESSAGES = "C.UTF-8",
    LC_PAPER = "C.UTF-8",
    LC_MEASUREMENT = "C.UTF-8"
)
.LC.categories <- c("LC_ALL", names(.localeNames))
Sys.getlocale <- function(category = "LC_ALL") {
    if (!(category %in% .LC.categories)) {
        stop("invalid 'category' argument")
    }
    .localeNames[names(.chosen_locales)] <- as.character(as.list(.chosen_locales))
    if (.collate_by_bytes()) {
        .localeNames[["LC_COLLATE"]] <- "C"
    }
    if (category == "LC_ALL") {
        paste(names(.localeNames), .localeNames, sep = "=", collapse = ";")
    } else {
        .localeNames[[category]]
    }
}
Sys.setlocale <- function(category = "LC_ALL", locale = "") {
    Sys.getlocale(category)
    wanted <- if (category == "LC_ALL" && grepl("=", locale, fixed = TRUE)) {
        settings <- strsplit(strsplit(locale, ";", fixed = TRUE)[[1L]], "=", fixed = TRUE)
        `names<-`(vapply(settings, `[`, "", 2L), vapply(settings, `[`, "", 1L))
    } else {
        categories <- if (category == "LC_ALL") c("LC_COLLATE", "LC_CTYPE", "LC_MONETARY", "LC_TIME") else category
        if (nzchar(locale)) `names<-`(rep(locale, length(categories)), categories) else .localeNames[categories]
    }
    if (!all(wanted %in% c("C", "POSIX", "C.UTF-8", "C.utf8"))) {
        warning(sprintf("request to set locale to \"%s\" cannot be honored: rsub has only C.UTF-8 and C", locale))
        return("")
    }
    wanted[wanted == "POSIX"] <- "C"
    list2env(as.list(wanted[names(wanted) %in% names(.localeNames)]), .chosen_locales)
    if ("LC_COLLATE" %in% names(wanted)) {
        .collate_by_bytes(wanted[["LC_COLLATE"]] == "C")
    }
    .reads_ascii(identical(.chosen_locales$LC_CTYPE, "C"))
    Sys.getlocale(category)
}
Sys.localeconv <- function() {
    c(
        decimal_point = ".",
        thousands_sep = "",
        grouping = "",
        int_curr_symbol = "",
        currency_symbol = "",
        mon_decimal_point = "",
        mon_thousands_sep = "",
        mon_grouping = "",
        positive_sign = "",
        negative_sign = ""
    )
}
icuGetCollate <- function(type = c("actual", "valid")) if (.collate_by_bytes()) "ASCII" else "root"
icuSetCollate <- function(...) {
    settings <- list(...)
    if (!identical(names(settings), "locale") || !settings$locale %in% c("ASCII", "root", "default")) {
        stop("only the locales \"ASCII\", \"root\" and \"default\" are supported by rsub, with no other setting")
    }
    .collate_by_bytes(settings$locale == "ASCII")
    invisible()
}
