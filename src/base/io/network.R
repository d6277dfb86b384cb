# Sockets and URLs.

socketConnection <- function(
    host = "localhost",
    port,
    server = FALSE,
    blocking = FALSE,
    open = "a+",
    encoding = getOption("encoding"),
    timeout = getOption("timeout"),
    options = getOption("socketOptions")
) {
    .connect_socket(host, port, server, blocking, open, encoding, timeout, as.character(options))
}
socketAccept <- function(
    socket,
    blocking = FALSE,
    open = "a+",
    encoding = getOption("encoding"),
    timeout = getOption("timeout"),
    options = getOption("socketOptions")
) {
    .accept_socket(socket, blocking, open, encoding, timeout, as.character(options))
}

url <- function(
    description,
    open = "",
    blocking = TRUE,
    encoding = getOption("encoding"),
    method = getOption("url.method", "default"),
    headers = NULL
) {
    match.arg(method, c("default", "internal", "libcurl"))
    if (!is.character(description) || length(description) != 1L || is.na(description)) {
        stop("invalid 'description' argument")
    }
    if (startsWith(description, "file://")) {
        return(file(substring(description, 8L), open, blocking, encoding))
    }
    if (!grepl("^(https?|ftps?)://", description)) {
        stop("URL scheme unsupported by this method")
    }
    .url(description, open, encoding, .http_headers(headers))
}
.http_headers <- function(headers) {
    if (length(headers) && (is.null(names(headers)) || !all(nzchar(names(headers))) || anyNA(headers))) {
        stop("'headers' must have names and must not be NA", call. = FALSE)
    }
    `names<-`(as.character(headers), names(headers))
}
curlGetHeaders <- function(url, redirect = TRUE, verify = TRUE, timeout = 0L, TLS = "") {
    # No version of TLS before 1.2 is ever used.
    .refuse_arguments(verify = !verify, TLS = !TLS %in% c("", "1.0", "1.1", "1.2"))
    .url_headers(url, redirect, timeout)
}
# An empty version means that libcurl itself is not used.
libcurlVersion <- function() {
    structure("", ssl_version = "rustls", libssh_version = "", protocols = c("file", "http", "https"))
}
