//! What scripts in production lean on: workers, time limits, profiles, `Rscript` and reports of errors.

use crate::support::{RSUB, Scratch, assert_has, assert_transcript, succeed};

#[test]
fn sockets_clusters_and_forks_behave_as_in_gnu_r() {
    assert_transcript("workers");
}

#[test]
fn time_limits_and_profiles_behave_as_in_gnu_r() {
    assert_transcript("clocks");
}

#[test]
fn saved_objects_have_gnu_rs_bytes() {
    assert_transcript("saved_bytes");
}

#[test]
fn a_base_function_is_saved_as_a_call_of_its_name() {
    // With the global environment for its own, it is read as it was written, which is how GNU R reads it.
    let code =
        "bytes <- serialize(list(eval, lapply), NULL); cat(identical(unserialize(bytes), list(eval, lapply)), '')
        text <- rawToChar(serialize(nchar, NULL, ascii = TRUE))
        foreign <- unserialize(charToRaw(sub('\\n250\\n', '\\n253\\n', text)))
        cat(identical(foreign, nchar), foreign(type = 'bytes', 'abc'), '.Internal' %in% all.names(body(foreign)))";
    assert_eq!(Scratch::new().ok(&["eval", code]), "TRUE FALSE 3 FALSE");
}

#[test]
fn a_job_that_fails_or_is_killed_leaves_no_child() {
    for ending in ["stop('failed')", "tools::pskill(Sys.getpid(), tools::SIGKILL)"] {
        let scratch = Scratch::new();
        let start = "job <- parallel::mcparallel({ file.create('started'); Sys.sleep(600); file.create('outlived') })
            while (!file.exists('started')) Sys.sleep(0.01)";
        // The output ends only when the child has gone too.
        scratch.fails(&["eval", &format!("{start}; {ending}")]);
        assert!(scratch.path("started").exists() && !scratch.path("outlived").exists());
    }
}

#[test]
fn connections_run_out_before_a_file_is_emptied() {
    let code = "for (i in 1:1100) textConnection('forgotten'); invisible(gc()); writeLines('kept', 'f'); held <- list()
        cat(tryCatch(repeat held <- c(held, list(rawConnection(raw()))), error = conditionMessage), '')
        try(file('f', 'w'), silent = TRUE); cat(length(held), readLines('f'))";
    assert_eq!(Scratch::new().ok(&["eval", code]), "all 1024 connections are in use 1021 kept");
}

#[test]
fn a_link_named_rscript_acts_as_it() {
    let scratch = Scratch::new();
    std::os::unix::fs::symlink(RSUB, scratch.path("Rscript")).unwrap();
    scratch.write("s.R", "#!/usr/bin/env Rscript\ncat(R.version$nickname, commandArgs(TRUE), '')");
    let printed = scratch.shell("chmod +x s.R; PATH=$PWD:$PATH; ./s.R --help -e a; Rscript --vanilla -e 'cat(1)'");
    assert_eq!(printed, "rsub --help -e a 1");
}

#[test]
fn an_uncaught_error_shows_its_calls() {
    let report = |code: &str| Scratch::new().fails(&["eval", &format!("f <- function() stop('e'); {code}")]);
    assert_eq!(report("g <- function() f(); g()"), "Error in f() : e\nCalls: g -> f\nExecution halted\n");
    let deep = report("r <- function(n) if (n) r(n - 1) else f(); r(30)");
    assert_has(&deep, "\nCalls: r ... r -> r -> r -> r -> r -> r -> r -> r -> r -> r -> f\n");
    assert_eq!(report("options(showErrorCalls = FALSE); (function() f())()"), "Error in f() : e\nExecution halted\n");
}

#[test]
fn a_load_hook_can_read_the_namespace_that_imports_it() {
    let scratch = Scratch::new();
    scratch.write("inner/DESCRIPTION", "Package: inner\nVersion: 1\n").write("inner/NAMESPACE", "");
    scratch.write("inner/R/a.R", ".onLoad <- function(...) cat(sapply(loadedNamespaces(), getNamespaceVersion))");
    scratch.write("outer/DESCRIPTION", "Package: outer\nVersion: 7.7\nImports: inner\n");
    scratch.write("outer/NAMESPACE", "import(inner)").write("outer/R/a.R", "x <- 1");
    scratch.shell("rsub install inner --library library; rsub install outer --library library");
    assert_has(&scratch.ok(&["eval", "library(outer)"]), "7.7");
}

#[test]
fn a_site_profile_sets_the_site_library() {
    let scratch = Scratch::new();
    scratch.write("site.R", ".Library.site <- normalizePath('site')").write("site/empty", "");
    let code = "cat(length(ls(all.names = TRUE)), basename(.Library.site), .Library.site %in% .libPaths())";
    assert_eq!(scratch.shell(&format!("R_PROFILE=site.R rsub eval '{code}'")), "0 site TRUE");
}

#[test]
fn a_server_in_a_package_answers_without_delay() {
    let source = "#include <netinet/in.h>\n#include <netinet/tcp.h>\n#include <sys/socket.h>
        void serve(int *no_delay, int *local_status, int *bad_status) {
            struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
            socklen_t address_size = sizeof address, option_size = sizeof *no_delay;
            int server = socket(AF_INET, SOCK_STREAM, 0), client = socket(AF_INET, SOCK_STREAM, 0);
            bind(server, (struct sockaddr *)&address, address_size);
            listen(server, 1);
            getsockname(server, (struct sockaddr *)&address, &address_size);
            connect(client, (struct sockaddr *)&address, address_size);
            getsockopt(accept(server, 0, 0), IPPROTO_TCP, TCP_NODELAY, no_delay, &option_size);

            struct sockaddr unnamed = {.sa_family = AF_UNIX};
            int local = socket(AF_UNIX, SOCK_STREAM, 0);
            bind(local, &unnamed, sizeof unnamed.sa_family);
            *local_status = listen(local, 1);
            *bad_status = listen(-1, 1);
        }";
    let code = "dyn.load('server.so'); cat(unlist(.C('serve', 9L, 9L, 9L)))";
    assert_eq!(Scratch::new().build("server.c", source).ok(&["eval", code]), "1 0 -1");
}

#[test]
fn a_cluster_has_workers_on_another_host() {
    let scratch = Scratch::new();
    // Each host is a network namespace, and `remote` stands for ssh.
    let hosts = r#"
        mount -t tmpfs none /run
        ip netns add far
        ip link add near type veth peer name far netns far
        ip address add 192.0.2.1/24 dev near
        ip link set near up
        ip -n far address add 192.0.2.2/24 dev far
        ip -n far link set far up
        printf '#!/bin/sh\nshift\nexec ip netns exec far sh -c "$*"\n' >remote
        chmod +x remote
        ln -s "$(command -v rsub)" Rscript
        rsub run job.R"#;
    let job = "cluster <- parallel::makeCluster(
            rep('192.0.2.2', 2), master = '192.0.2.1', rshcmd = './remote', rscript = './Rscript', setup_timeout = 60
        )
        network <- function() Sys.readlink('/proc/self/ns/net')
        cat(unlist(parallel::clusterCall(cluster, network)) != network(), parallel::parSapply(cluster, 1:3, `^`, 2))
        parallel::stopCluster(cluster)";
    scratch.write("job.R", job);
    let mut command = scratch.program("unshare", &["--map-root-user", "--net", "--mount", "bash", "-ec", hosts]);
    assert_eq!(succeed(&mut command), "TRUE TRUE 1 4 9");
}

#[test]
fn collections_are_reported_on_request() {
    let code = "sink(log <- textConnection('lines', 'w'), type = 'message'); before <- gcinfo(TRUE)
        for (i in 1:3) garbage <- numeric(1e6)
        invisible(gc()); during <- gcinfo(FALSE); count <- length(lines); invisible(gc())
        levels <- sub('^Garbage collection [0-9]+ = [0-9+]+ [(]level (.)[)].*', '\\\\1', lines[c(TRUE, FALSE)])
        cat(before, during, length(levels) > 1, all(levels %in% 0:2), tail(levels, 1), count == length(lines))";
    assert_eq!(Scratch::new().ok(&["eval", code]), "FALSE TRUE TRUE TRUE 2 TRUE");
}
