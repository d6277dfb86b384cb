//! `rsub bundle`.

use crate::support::{Scratch, assert_has};

const JOB: &str = "cat(legacy::polynomial(c(1, 0, 2), 10), round(qt(0.9, 3), 2), solve(matrix(2)),
    quadprog::solve.QP(diag(1), 3, diag(1), 0)$solution, format(.POSIXct(0, 'Asia/Tokyo'), '%H'))";

#[test]
fn a_bundle_uses_only_its_own_files_after_it_is_moved() {
    let scratch = Scratch::with_legacy();
    assert_has(&scratch.fails(&["bundle", "absent", "-o", "first"]), "`rsub get absent`");
    assert_has(&scratch.fails(&["bundle", "legacy", "-o", "library"]), "is in the way");
    scratch.ok(&["bundle", "legacy", "quadprog", "--urls", "-o", "first"]);
    scratch.write("job.R", format!("{JOB}\nwriteLines(readLines('/proc/self/maps'))"));
    let printed = scratch.shell("mv first moved; rm -r library; env -i moved/bin/rsub run job.R");
    assert_has(&printed, "102 1.64 0.5 3 09");
    for library in ["libblas", "libgfortran", "libRmath", "stats.so", "quadprog.so"] {
        let files: Vec<_> = printed.lines().filter(|line| line.contains(library) && !line.contains("memfd:")).collect();
        assert!(!files.is_empty() && files.iter().all(|line| line.contains("/moved/")), "{library}: {files:?}");
    }
    scratch.shell("cd moved; test ! -e lib/R/library/stats/help; test -s share/licenses/r-mathlib.copyright");
    assert_eq!(scratch.shell("moved/bin/Rscript -e 'cat(7)'; test -x moved/bin/rsub-get"), "7");
    assert_has(&scratch.shell("cat moved/share/licenses/README"), "quadprog 1.5");
}

#[test]
fn with_the_system_it_has_every_library_that_the_loader_seeks() {
    let scratch = Scratch::with_legacy();
    scratch.ok(&["bundle", "legacy", "quadprog", "--system", "-o", "root"]);
    // Entering a new root takes rights that a test may lack, so the loader is told to look nowhere else.
    let run = r#"cd root; libc=$(dirname "$(find . -name libc.so.6)")
        for file in bin/rsub lib/*.so* lib/R/library/*/libs/*.so; do
            for name in $(readelf -d "$file" | sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p'); do
                [ "$name" = libR.so ] || find . -name "$name" | grep -q . || echo "no $name"
            done
        done
        lib64/ld-linux-x86-64.so.2 --inhibit-cache --library-path "$libc" bin/rsub eval 'cat(6 * 7)'"#;
    assert_eq!(scratch.shell(run), "42");
}
