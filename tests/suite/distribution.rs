//! Each way of installing rsub, used from outside the checkout. They take minutes, so only `make test` runs them.

use crate::support::{RSUB, Scratch, assert_has, project, succeed};
use std::path::Path;

/// Builds and calls a package with the command at `rsub`.
fn main_job(scratch: &Scratch, rsub: &str) {
    let script = format!("{rsub} install \"$1\" --library library >&2; {rsub} call legacy::polynomial 'c(1, 0, 2)' 10");
    assert_eq!(succeed(scratch.program("sh", &["-ec", &script, "sh"]).arg(project("examples/legacy"))), "[1] 102\n");
}

fn cargo(scratch: &Scratch, arguments: &[&str]) -> String {
    let mut cargo = scratch.program(env!("CARGO"), arguments);
    // With one profile, the two builds share their dependencies.
    succeed(cargo.env("CARGO_TARGET_DIR", project("target/downstream")).env("CARGO_PROFILE_DEV_DEBUG", "false"))
}

#[test]
fn an_installed_prefix_works_after_it_is_moved() {
    let scratch = Scratch::new();
    let build = Path::new(RSUB).parent().unwrap();
    succeed(scratch.program(project("tools/install"), &[]).arg(build).arg(scratch.path("first")));
    scratch.shell("tar czf dist.tgz -C first .; rm -r first; mkdir moved; tar xzf dist.tgz -C moved");
    scratch.shell("test -s moved/share/man/man1/rsub-call.1 -a -s moved/share/bash-completion/completions/rsub");
    main_job(&scratch, "moved/bin/rsub");
    scratch.shell("grep -q '^| libloading |' moved/share/doc/rsub/THIRD-PARTY.md");
    scratch.write("maps.R", "x <- gamma(0.5); writeLines(readLines('/proc/self/maps'))");
    assert_has(&scratch.shell("moved/bin/rsub run maps.R"), "moved/lib/rsub/libRmath.so.1");
    std::fs::copy(project("examples/variance.c"), scratch.path("host.c")).unwrap();
    for flags in
        ["moved/bin/rsub config --cflags --libs", "PKG_CONFIG_PATH=moved/lib/pkgconfig pkg-config --cflags --libs rsub"]
    {
        assert_eq!(
            scratch.shell(&format!("unset LD_LIBRARY_PATH; eval \"cc host.c $({flags})\"; ./a.out")),
            "1.27272\n"
        );
    }
    // CMake cannot build in a folder whose name has a `#`.
    let plain = tempfile::tempdir().unwrap();
    let project = "cmake_minimum_required(VERSION 3.13)\nproject(host C)\nfind_package(rsub 0.1 REQUIRED)\n\
                   add_executable(host host.c)\ntarget_link_libraries(host rsub::rsub)\n";
    let script = "mv moved host.c CMakeLists.txt \"$1\"; cd \"$1\"; unset LD_LIBRARY_PATH
                  { cmake -B build -DCMAKE_PREFIX_PATH=\"$1/moved\" && cmake --build build; } >&2; build/host";
    scratch.write("CMakeLists.txt", project);
    assert_eq!(succeed(scratch.program("sh", &["-ec", script, "sh"]).arg(plain.path())), "1.27272\n");
}

#[test]
#[ignore = "builds the crate twice more; `make test` runs it"]
fn the_cargo_package_installs_and_serves_a_downstream_crate() {
    let scratch = Scratch::new();
    cargo(
        &scratch,
        &[
            "package",
            "--package=rsub",
            "--no-verify",
            "--allow-dirty",
            "--manifest-path",
            project("Cargo.toml").to_str().unwrap(),
        ],
    );
    let archive = project(concat!("target/downstream/package/rsub-", env!("CARGO_PKG_VERSION"), ".crate"));
    std::fs::create_dir(scratch.path("crate")).unwrap();
    succeed(scratch.program("tar", &["--touch", "--strip-components=1", "-C", "crate", "-xf"]).arg(archive));
    cargo(&scratch, &["install", "--debug", "--locked", "--path", "crate", "--root", "root"]);
    // Alone, it gets no features from the other crates of the workspace.
    cargo(&scratch, &["install", "--debug", "--locked", "--path", project("get").to_str().unwrap(), "--root", "root"]);

    // The steps in docs/embedding.md.
    scratch.write(
        "host/Cargo.toml",
        "[package]\nname = 'host'\nedition = '2024'\n[dependencies]\n\
         rsub = { path = '../crate' }\n",
    );
    scratch.write("host/build.rs", "fn main() { println!(\"cargo::rustc-link-arg=-rdynamic\"); }");
    scratch.write("host/src/main.rs", include_str!("../../examples/host.rs")).shell("cp crate/Cargo.lock host");
    assert_eq!(
        cargo(&scratch, &["run", "--manifest-path", "host/Cargo.toml"]),
        include_str!("../../examples/host.out")
    );

    scratch.shell("rm -r crate host");
    main_job(&scratch, "root/bin/rsub");
}

#[test]
fn only_a_release_build_of_rsub_by_a_known_compiler_gets_the_profile() {
    let scratch = Scratch::new();
    std::fs::copy(project("tools/profile/rustc"), scratch.path("wrapper")).unwrap();
    std::fs::copy(project("tools/profile/name"), scratch.path("name")).unwrap();
    scratch.write("9.9.9-here.profdata", "");
    scratch.write(
        "compiler",
        "#!/bin/sh\ncase $1 in --version) echo \"rustc $VERSION (a b)\";; --print) echo here;; *) echo \"$@\";; esac\n",
    );
    let run = |version: &str, arguments: &str| {
        scratch.shell(&format!("chmod +x compiler; VERSION={version} ./wrapper ./compiler {arguments}"))
    };
    let release = "--crate-name rsub -C opt-level=3 -C metadata=1f";
    assert_has(&run("9.9.9", release), "-C metadata=rsub -Cprofile-use=./9.9.9-here.profdata");
    for (version, arguments) in [
        ("9.9.8", release),
        ("9.9.9", &format!("{release} --target elsewhere")),
        ("9.9.9", "--crate-name rsub -C metadata=1f"),
        ("9.9.9", "--crate-name other -C opt-level=3 -C metadata=1f"),
    ] {
        assert_eq!(run(version, arguments), format!("{arguments}\n"));
    }
}
