//! `rsub get` with source packages, from repositories that each test makes.

use crate::get::{channel, get, serve};
use crate::support::{Scratch, assert_has};

/// Writes a package in `sources`, whose `made` is its version.
fn source(scratch: &Scratch, name: &str, version: &str, fields: &str) {
    scratch.write(&format!("sources/{name}/DESCRIPTION"), format!("Package: {name}\nVersion: {version}\n{fields}\n"));
    scratch.write(&format!("sources/{name}/NAMESPACE"), "export(made)");
    scratch.write(&format!("sources/{name}/R/made.R"), format!("made <- '{version}'"));
}

/// Also adds it to the repository `cran`, where it sends an earlier version to the archive.
fn release(scratch: &Scratch, name: &str, version: &str, fields: &str) {
    source(scratch, name, version, fields);
    scratch.shell(&format!(
        r#"to=cran/src/contrib; mkdir -p $to/Archive/{name}
        find $to -maxdepth 1 -name '{name}_*' -exec mv {{}} $to/Archive/{name} \;
        tar -C sources -czf $to/{name}_{version}.tar.gz {name}
        for file in $to/*.tar.gz; do
            tar -xOzf $file --wildcards '*/DESCRIPTION' | grep .; printf 'MD5sum: %.32s\n\n' "$(md5sum <$file)"
        done | gzip >$to/PACKAGES.gz"#
    ));
}

fn said(scratch: &Scratch, words: &str) -> String {
    scratch.shell(&format!("rsub get --channel channel {words} 2>&1"))
}

#[test]
fn what_has_no_build_is_compiled_and_locked() {
    let scratch = channel();
    release(&scratch, "Meter", "0.2", "Imports: Top, dial (< 2)");
    release(&scratch, "dial", "1.0", "");
    release(&scratch, "dial", "2.0", "");
    release(&scratch, "Top", "9.0", "");
    assert_has(&scratch.fails(&get(&["Meter"])), "--repository");
    scratch.ok(&get(&["meter", "--repository", "cran"]));
    let versions = "cat(Meter::made, dial::made, Top::version)";
    assert_eq!(scratch.ok(&["eval", versions]), "0.2 1.0 1.0-1");
    release(&scratch, "Meter", "0.3", "Imports: Top, dial");
    assert!(!said(&scratch, "headers -l library").contains("compiling"));
    assert_has(&scratch.fails(&get(&["dial@3"])), "has dial only as 2.0, 1.0");
    scratch.shell("rm -r cache; mv library first");
    scratch.ok(&get(&["--lock", "first/rsub.lock"]));
    assert_eq!(scratch.ok(&["eval", versions]), "0.2 1.0 1.0-1");
    assert_has(&said(&scratch, "--update -l library"), "* changed Meter 0.2 to 0.3, dial 1.0 to 2.0\n");
    scratch.shell("rm -r cache; echo >>cran/src/contrib/Archive/dial/dial_1.0.tar.gz");
    assert_has(&scratch.fails(&get(&["--lock", "first/rsub.lock"])), "has been changed");
}

#[test]
fn a_failure_is_named_early_and_changes_nothing() {
    let scratch = channel();
    scratch.ok(&get(&["Top"]));
    scratch.write("sources/needy/src/a.c", "#include <R.h>\n#include <absent/it.h>\n#if 0\n#include <other.h>\n#endif");
    scratch.write("sources/needy/src/Makevars", "PKG_LIBS = -lm -labsent");
    scratch.write("sources/broken/R/stop.R", "stop('not today')");
    for (name, fields) in [("fine", ""), ("needy", "Imports: fine"), ("broken", "Imports: fine")] {
        release(&scratch, name, "1.0", fields);
    }
    let listing = "find library ! -type d | sort; cat library/rsub.lock";
    let before = scratch.shell(listing);
    let said = scratch.fails(&get(&["needy", "--repository", "cran"]));
    assert_has(&said, "lacks\n  the header absent/it.h, for needy\n  the library libabsent, for needy\n");
    assert!(!said.contains("compiling"), "{said}");
    assert_has(&scratch.fails(&get(&["broken", "headers", "--repository", "cran"])), "not today");
    assert_eq!(scratch.shell(listing), before);
}

#[test]
fn git_remotes_and_local_packages_are_locked() {
    let scratch = channel();
    let commit = "git add .; git -c user.name=a -c user.email=a@example.org commit -qm next";
    source(&scratch, "meter", "0.1", "");
    scratch.shell(&format!("cd sources; git init -q; {commit}; git tag release/1"));
    source(&scratch, "meter", "0.2", "");
    scratch.shell(&format!("cd sources; {commit}"));
    let remote = "Remotes: git::sources@release/1#subdirectory=meter";
    scratch.write("app/DESCRIPTION", format!("Package: app\nVersion: 1\nImports: meter, low (== 1.0)\n{remote}"));
    source(&scratch, "own", "1.0", "Imports: meter");
    source(&scratch, "manual", "1.0", "");
    scratch.ok(&get(&["app/DESCRIPTION", "sources/own"]));
    scratch.shell("rsub install sources/manual -l library; git -C sources tag -f release/1; mv library first");
    assert_has(&said(&scratch, "--lock first/rsub.lock -l library"), "manual 1.0 came from `rsub install`");
    assert_eq!(scratch.ok(&["eval", "cat(meter::made, own::made, low::version)"]), "0.1 1.0 1.0");
    assert_has(&said(&scratch, "--update -l library"), "* changed meter 0.1 to 0.2\n");
}

#[test]
fn renv_s_lock_file_is_restored_and_its_project_runs() {
    let scratch = channel();
    release(&scratch, "low", "0.9", "");
    release(&scratch, "low", "1.0", "");
    let server = serve(&scratch.path(""), |_, _| None).replace("//", "//kim:sesame@");
    let record = |name, version| serde_json::json!({"Package": name, "Version": version, "Source": "Repository"});
    let lock = serde_json::json!({
        "R": {"Version": "4.5.0", "Repositories": [{"Name": "CRAN", "URL": format!("{server}/cran")}]},
        "Packages": {"Top": record("Top", "1.0-1"), "low": record("low", "0.9")},
    });
    scratch.write("renv.lock", lock.to_string()).ok(&get(&["--lock", "renv.lock"]));
    scratch.write(".Rprofile", "if (Sys.getenv('RENV_ACTIVATE_PROJECT') != 'FALSE') cat('activated ')");
    assert_eq!(scratch.ok(&["eval", "cat(Top::version, low::made)"]), "1.0-1 0.9");
    assert!(!scratch.shell("cat library/rsub.lock").contains("sesame"));
    scratch.ok(&get(&["low@1.0"]));
    assert_eq!(scratch.ok(&["eval", "cat(low::version)"]), "activated 1.0");
}

#[test]
fn install_packages_runs_get() {
    let scratch = channel();
    release(&scratch, "meter", "0.1", "Imports: low");
    let code =
        "utils::install.packages('meter', 'new', repos = 'cran'); .libPaths('new'); cat(meter::made, low::version)";
    scratch.write("job.R", code).shell("sed -i s/4.5.1/4.2.3/ builds/r-base*/lib/R/library/*/DESCRIPTION");
    scratch.shell("mv builds/r-base-4.5.1-0 builds/r-base-4.2.3-0; python3 publish.py");
    assert_eq!(scratch.shell("RSUB_CHANNEL=channel rsub run job.R"), "0.1 1.0");
}
