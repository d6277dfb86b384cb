//! `url` and `download.file`, against servers on loopback.

use crate::support::{RSUB, Scratch, assert_has, project, succeed};
use std::io::{BufRead, BufReader};
use std::process::Stdio;

const CERTIFY: &str = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test \
    -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE -keyout key.pem -out certificate.pem";

/// `at(path, server)` is an address, and `say(x)` prints a value or the first complaint.
const PRELUDE: &str = r#"
    Sys.setenv(no_proxy = "127.0.0.1")
    ports <- commandArgs(TRUE)
    at <- function(path, server = 1) paste0("http", if (server == 3) "s", "://127.0.0.1:", ports[server], "/", path)
    say <- function(x) writeLines(toString(tryCatch(x, condition = conditionMessage)))
"#;

fn with_servers(code: &str) -> Vec<String> {
    let scratch = Scratch::new();
    scratch.write("t.csv", "a,b\n1,2\n").shell(CERTIFY);
    let mut command = scratch.program("python3", &[project("tests/suite/web_server.py").to_str().unwrap()]);
    let mut servers = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let ports = BufReader::new(servers.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let printed = succeed(scratch.program(RSUB, &["eval", &format!("{PRELUDE}{code}")]).args(ports.split(' ')));
    // This closes their input, which ends them.
    servers.wait().unwrap();
    printed.lines().map(String::from).collect()
}

#[test]
fn readers_take_urls() {
    let printed = with_servers(
        "say(read.csv(at('t.csv'))); say(readLines(at('t.csv'))); say(attr(curlGetHeaders(at('absent')), 'status'))
        x <- 1:3; saveRDS(x, 'x.rds'); save(x, file = 'x.rda')
        say(readRDS(url(at('x.rds')))); say(load(url(at('x.rda'))))
        download.file(at('x.rds'), 'copy', quiet = TRUE); say(readRDS('copy'))
        say(read.csv(url(paste0('file://', normalizePath('t.csv')))))",
    );
    assert_eq!(printed, ["1, 2", "a,b, 1,2", "404", "1, 2, 3", "x", "1, 2, 3", "1, 2"]);
}

#[test]
fn a_failure_is_named_and_leaves_the_destination_whole() {
    let printed = with_servers(
        "writeLines('old', 'kept'); options(timeout = 1)
        for (path in c('absent', 'short', 'silent')) say(download.file(at(path), 'kept', quiet = TRUE))
        say(readLines('kept')); say(open(url(at('t.csv')), 'w'))",
    );
    let parts =
        ["'404 Not Found'", "cannot read from URL", "Timeout of 1 seconds", "old", "only open URLs for reading"];
    assert_eq!(printed.len(), parts.len());
    printed.iter().zip(parts).for_each(|(line, part)| assert_has(line, part));
}

#[test]
fn a_login_does_not_follow_a_redirect_to_another_server() {
    let printed = with_servers(
        "headers <- c(Authorization = 'secret', 'X-Team' = 'a')
        for (port in ports[1:2]) say(readLines(url(at(paste0('to/', port)), headers = headers)))
        say(readLines(sub('//', '//u:p@', at('echo'))))",
    );
    assert_eq!(printed, ["secret, a", "None, a", "Basic dTpw, None"]);
}

#[test]
fn certificates_are_verified() {
    let printed = with_servers(
        "say(readLines(at('t.csv', 3)))
        Sys.setenv(CURL_CA_BUNDLE = 'certificate.pem'); say(readLines(at('t.csv', 3)))",
    );
    assert_has(&printed[0], "certificate");
    assert_eq!(printed[1], "a,b, 1,2");
}

#[test]
fn a_proxy_is_used() {
    let printed =
        with_servers("Sys.setenv(http_proxy = at(''), no_proxy = 'other'); say(readLines('http://127.0.0.1:1/echo'))");
    assert_eq!(printed, ["None, None"]);
}
