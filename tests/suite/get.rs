//! `rsub get`, from a channel that each test makes in a folder.

use crate::support::{RSUB, Scratch, assert_has, succeed};
use rsub::internal::OF_R;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::Path;

/// Packs each folder of `builds`, which is named as its file will be, and indexes them.
const PUBLISH: &str = r#"
import hashlib, json, pathlib, tarfile
index = {}
for folder in sorted(pathlib.Path("builds").iterdir()):
    file = pathlib.Path("channel/linux-64", folder.name + ".tar.bz2")
    if not file.exists():
        with tarfile.open(file, "w:bz2") as archive:
            archive.add(folder, ".")
    name, version, build = folder.name.rsplit("-", 2)
    index[file.name] = dict(name=name, version=version, build=build, build_number=0, subdir="linux-64", license="MIT",
                            depends=(folder / "depends").read_text().split(), size=1 << 20,
                            sha256=hashlib.sha256(file.read_bytes()).hexdigest())
pathlib.Path("channel/linux-64/repodata.json").write_text(json.dumps({"packages": index}))
"#;

pub fn package(scratch: &Scratch, name: &str, version: &str, imports: &str, depends: &str) {
    let build = format!("builds/r-{}-{}-0", name.to_lowercase(), version.replace('-', "_"));
    let folder = format!("{build}/lib/R/library/{name}");
    scratch.write(&format!("{build}/depends"), format!("r-base {depends}"));
    scratch
        .write(&format!("{folder}/DESCRIPTION"), format!("Package: {name}\nVersion: {version}\nImports: {imports}\n"));
    scratch.write(&format!("{folder}/NAMESPACE"), "export(version)");
    scratch.write(&format!("{folder}/R/{name}"), format!("version <- '{version}'"));
}

/// `Top` imports `low`, whose routine needs a library that another build has.
pub fn channel() -> Scratch {
    let scratch = Scratch::new();
    for name in OF_R {
        let folder = format!("builds/r-base-4.5.1-0/lib/R/library/{name}");
        scratch.write(&format!("{folder}/DESCRIPTION"), format!("Package: {name}\nVersion: 4.5.1\n"));
    }
    for (file, contents) in [
        ("r-base-4.5.1-0/depends", "gcc_linux-64 cairo"),
        ("r-base-4.5.1-0/lib/R/lib/libR.so", ""),
        ("r-base-4.5.1-0/lib/R/share/note", ""),
        ("r-base-4.5.1-0/lib/R/etc/repositories", ""),
        ("cairo-1-0/depends", ""),
        ("tzdata-1-0/depends", ""),
        ("tzdata-1-0/share/zoneinfo/Mars/Olympus", ""),
        ("libblas-1-openblas/depends", ""),
        ("libblas-1-openblas/lib/libblas.so.3", ""),
        ("liblapack-1-0/depends", ""),
        ("liblapack-1-0/lib/liblapack.so.3", ""),
        ("seven-1-0/depends", ""),
        ("seven-1-0/lib/libunused.so", ""),
        ("seven-1-0/info/licenses/COPYING", "terms"),
    ] {
        scratch.write(&format!("builds/{file}"), contents);
    }
    package(&scratch, "Top", "1.0-1", "low", "r-low r-headers");
    package(&scratch, "low", "1.0", "", "seven");
    package(&scratch, "headers", "1.0", "", "");
    scratch.write("channel/noarch/repodata.json", "{}").write("publish.py", PUBLISH).shell(
        r#"lib=builds/seven-1-0/lib low=builds/r-low-1.0-0/lib/R/library/low
        echo 'int seven(void) { return 7; }' | cc -xc - -shared -Wl,-soname,libseven.so.1 -o $lib/libseven.so.1.0
        ln -s libseven.so.1.0 $lib/libseven.so.1
        mkdir $low/libs channel/linux-64; printf '\nuseDynLib(low, fill)' >>$low/NAMESPACE
        echo 'int seven(void); void fill(int *x) { *x = seven(); }' >low.c
        cc low.c -shared -fpic $lib/libseven.so.1 '-Wl,-rpath,$ORIGIN/../../../..' -o $low/libs/low.so
        python3 publish.py"#,
    );
    scratch
}

pub fn get<'a>(words: &[&'a str]) -> Vec<&'a str> {
    [&["get", "--channel", "channel", "--library", "library"], words].concat()
}

const USE: &[&str] = &["eval", "cat(Top::version, .C(low:::fill, 0L)[[1]], OlsonNames(), format(getRversion()))"];

#[test]
fn takes_what_is_needed_and_no_more() {
    let scratch = channel();
    scratch.ok(&get(&["Top"]));
    scratch.shell("rm -r cache; mv library first; cp -R first library; rm -r first");
    assert_eq!(scratch.ok(USE), "1.0-1 7 Mars/Olympus 4.5.1");
    let files = scratch.shell("find library; cat library/rsub.lock");
    for unwanted in ["libR.so", "library/base", "tcltk", "libunused", "library/headers", "cairo-1", "gcc"] {
        assert!(!files.contains(unwanted), "{unwanted} is in:\n{files}");
    }
    assert_has(&files, "licenses/seven/COPYING");
    assert_has(&scratch.fails(&["eval", "library(headers)"]), "`rsub get headers --library ");
    // Without a library, it goes where rsub looks anyway.
    let own = "rsub get headers --channel channel; env -u R_LIBS rsub eval 'cat(headers::version)'";
    assert_eq!(scratch.shell(own), "1.0");
}

#[test]
fn keeps_versions_until_asked_and_repeats_them_from_a_lock() {
    let scratch = channel();
    scratch.ok(&get(&["Top"]));
    package(&scratch, "Top", "2.0", "low", "r-low");
    scratch.shell("python3 publish.py; cp -R library before");
    scratch.ok(&get(&["headers"]));
    assert_has(&scratch.ok(USE), "1.0-1 ");
    scratch.ok(&get(&["--update"]));
    assert_has(&scratch.ok(USE), "2.0 ");
    scratch.ok(&get(&["Top@1.0-1"]));
    assert_has(&scratch.ok(USE), "1.0-1 ");
    scratch.shell("rm -r cache channel/*/repodata.json");
    scratch.ok(&get(&["--lock", "before/rsub.lock"]));
    scratch.shell("diff -r -x .rsub before library; diff -r before/.rsub/current/ library/.rsub/current/");
}

#[test]
fn failures_are_named_and_leave_the_library_whole() {
    let scratch = channel();
    scratch.shell("for p in Top low; do rsub get $p --channel channel -l library & done; wait -n; wait -n");
    let said = scratch.fails(&get(&["heders", "absent"]));
    for part in ["no package called heders; did you mean headers?", "no package called absent", "--repository"] {
        assert_has(&said, part);
    }
    assert_has(&scratch.fails(&get(&["low@9"])), "no build of low 9, only of 1.0");
    assert_has(&scratch.fails(&get(&["../x"])), "is not a package's name");
    scratch.shell("echo >>channel/linux-64/r-headers-1.0-0.tar.bz2");
    assert_has(&scratch.fails(&get(&["headers"])), "its checksum is not");
    let closed = format!("http://{}", TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap());
    let offline =
        format!("! CONDA_REMOTE_MAX_RETRIES=1 rsub get low -l library --channel {closed}/t/secret/forge 2>&1");
    let said = scratch.shell(&offline);
    assert!(said.contains("check the network") && !said.contains("secret"), "{said}");
    assert_has(&scratch.ok(USE), "1.0-1 7");
    // As an interrupted run leaves it.
    scratch.shell("mkdir -p library/.rsub/{a,b}/lib; ln -s a library/.rsub/next");
    scratch.ok(&get(&["low"]));
    assert_has(&scratch.ok(USE), "1.0-1 7");
}

#[test]
fn libraries_find_their_data_after_a_move_and_in_a_bundle() {
    let scratch = channel();
    let placeholder = format!("/opt/{}", "placeholder".repeat(22));
    let source =
        "#include <stdio.h>\nint seven(void) { return fgetc(fopen(PREFIX \"/share/seven/digit\", \"r\")) - '0'; }";
    let marked = |path, mode| serde_json::json!({"_path": path, "prefix_placeholder": placeholder, "file_mode": mode});
    let list = |entry| serde_json::json!({"paths": [entry]}).to_string();
    let note = "lib/R/library/low/note";
    scratch.write("builds/seven-1-0/info/paths.json", list(marked("lib/libseven.so.1.0", "binary")));
    scratch.write("builds/r-low-1.0-0/info/paths.json", list(marked(note, "text")));
    scratch.write(&format!("builds/r-low-1.0-0/{note}"), format!("{placeholder}/share/seven/digit\n"));
    scratch.write("builds/seven-1-0/depends", "digits").write("builds/digits-1-0/depends", "");
    scratch.write("builds/digits-1-0/share/seven/digit", "7").write("seven.c", source).shell(&format!(
        r#"cc -DPREFIX='"{placeholder}"' seven.c -shared -Wl,-soname,libseven.so.1 -o builds/seven*/lib/*.1.0
        ln -s ../../../libseven.so.1.0 builds/r-low-1.0-0/lib/R/library/low; rm channel/linux-64/*; python3 publish.py"#
    ));
    scratch.write(
        "job.R",
        "own <- function(name) system.file(name, package = 'low')
        cat(.C(low:::fill, 0L)[[1]], readChar(readLines(own('note')), 1), file.size(own('libseven.so.1.0')) > 0,
            dir(R.home('share')))",
    );
    scratch.ok(&["get", "low", "--channel", "channel", "--library", "first"]);
    assert_eq!(scratch.shell("mv first library; rsub run job.R"), "7 7 TRUE note");
    let bundle = "rsub bundle low -o app; rm -r library cache; mv app moved; env -i moved/bin/rsub run job.R";
    assert_eq!(scratch.shell(bundle), "7 7 TRUE note");
}

/// What `low` gets from a library with a placeholder and with `code` amid pages of padding, and whether any code is
/// mapped from that library's own file.
fn run_copied_library(code: &str) -> String {
    let scratch = channel();
    let placeholder = format!("/opt/{}", "placeholder".repeat(22));
    let marked =
        serde_json::json!({"_path": "lib/libseven.so.1.0", "prefix_placeholder": placeholder, "file_mode": "binary"});
    scratch.write("builds/seven-1-0/info/paths.json", serde_json::json!({"paths": [marked]}).to_string());
    let padding = r#"asm(".text; .skip 262144");"#;
    scratch.write("seven.c", format!("const char *home = \"{placeholder}\";\n{padding}\n{code}\n{padding}"));
    scratch.shell(
        "cc seven.c -shared -fpic -fno-toplevel-reorder -Wl,-z,now,-soname,libseven.so.1 -o builds/seven*/lib/*.1.0
        rm channel/linux-64/*; python3 publish.py",
    );
    scratch.ok(&get(&["low"]));
    let is_shared = "any(grepl('r-xp.* /[^:]*libseven', readLines('/proc/self/maps')))";
    scratch.ok(&["eval", &format!("cat(.C(low:::fill, 0L)[[1]], {is_shared})")])
}

#[test]
fn the_copy_of_a_library_shares_its_code_and_is_initialised_as_the_loader_would() {
    let code = "static int value;
        __attribute__((constructor)) static void begin(int count, char **words) {
            value = count > 1 && words[1][0] == 'e' && !words[count] && home[1] != 'o' ? 7 : 1;
        }
        int seven(void) { return value; }";
    assert_eq!(run_copied_library(code), "7 TRUE");
}

#[test]
fn a_library_whose_code_runs_while_it_is_relocated_is_copied_whole() {
    let code = r#"static int chosen(void) { return 7; }
        static int (*choose(void))(void) { return chosen; }
        static int best(void) __attribute__((ifunc("choose")));
        int seven(void) { return best(); }"#;
    assert_eq!(run_copied_library(code), "7 FALSE");
}

#[test]
fn a_damaged_cache_is_mended_and_removals_are_named() {
    let scratch = channel();
    scratch.ok(&get(&["Top"]));
    scratch.shell("cp library/rsub.lock .; rm cache/rsub/conda/*/lib/R/library/low/NAMESPACE");
    assert_has(&scratch.shell("rsub get headers --channel channel -l library 2>&1"), "* added headers 1.0\n");
    assert_has(&scratch.ok(USE), "1.0-1 7");
    assert_has(
        &scratch.shell("rsub get --lock rsub.lock --channel channel -l library 2>&1"),
        "* removed headers 1.0\n",
    );
}

#[test]
fn the_default_library_is_not_mixed_with_another_release() {
    let scratch = channel();
    scratch.ok(&["get", "headers", "--channel", "channel"]);
    let said = scratch.fails(&["eval", "library(headers)"]);
    assert_has(&said, "is for R 4.5, and the packages in use are for R 4.2; `rsub get headers");
    assert_eq!(scratch.shell("R_LIBS+=:data/rsub/library rsub eval 'cat(headers::version)'"), "1.0");
}

/// Serves the files of `folder`, of which `channel` is called `conda-forge`. For the head of a request and the number
/// of its tries, `interfere` may give an answer in place of the file. Connections stay open, so a short one stalls.
pub fn serve(folder: &Path, interfere: impl Fn(&str, usize) -> Option<&'static str> + Send + 'static) -> String {
    let (listener, folder) = (TcpListener::bind("127.0.0.1:0").unwrap(), folder.to_owned());
    let address = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        let (mut seen, mut open) = (Vec::new(), Vec::new());
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let request: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            let file = request[0].split(' ').nth(1).unwrap()[1..].replace("conda-forge", "channel");
            seen.push(file.clone());
            let (status, body) = std::fs::read(folder.join(&file)).map_or((404, Vec::new()), |body| (200, body));
            let head = format!("{status} -\r\nETag: same\r\nContent-Length: {}\r\n\r\n", body.len());
            let other = interfere(&request.join("\n"), seen.iter().filter(|other| **other == file).count());
            let answer = other.map_or([head.as_bytes(), &body].concat(), |other| other.into());
            let answer =
                answer.splitn(2, |&byte| byte == b'\n').collect::<Vec<_>>().join(&b"\nConnection: close\r\n"[..]);
            stream.write_all(&[b"HTTP/1.1 ", &answer[..]].concat()).unwrap();
            open.push(stream);
        }
    });
    address
}

#[test]
fn a_company_s_mirror_is_used_with_its_login_and_despite_its_faults() {
    let scratch = channel();
    let mirror = serve(&scratch.path(""), |request, tries| match (request, tries) {
        // This is kim:sesame.
        _ if !request.contains("a2ltOnNlc2FtZQ==") => Some("401 -\r\nContent-Length: 0\r\n\r\n"),
        _ if request.contains(".zst") => Some("403 -\r\nContent-Length: 0\r\n\r\n"),
        _ if request.contains(": same") => Some("304 -\r\n\r\n"),
        (_, 1) if request.contains("noarch") => Some("200 -\r\nETag: same\r\nContent-Length: 6\r\n\r\n<html>"),
        (_, 1) if request.contains("r-low") => Some("503 -\r\nContent-Length: 0\r\n\r\n"),
        (_, 1) if request.contains("r-top") => Some("200 -\r\nContent-Length: 99\r\n\r\nstalls"),
        _ => None,
    });
    scratch
        .write("env/condarc.d/own.yaml", "channels: [defaults, '${MIRROR}/conda-forge']\nremote_read_timeout_secs: 2");
    let run = format!("HOME=$PWD CONDA_PREFIX=env MIRROR={mirror} HTTPS_PROXY={mirror} rsub get Top -l library 2>&1");
    assert_has(&scratch.shell(&format!("! {run}")), "status 401; give a login");
    scratch.write(".netrc", "machine 127.0.0.1 login kim password sesame");
    assert_has(&scratch.shell(&format!("! {run}")), "is not an index");
    scratch.shell(&format!("{run}; {run}"));
    assert_has(&scratch.ok(USE), "1.0-1 7");
}

#[test]
fn a_second_channel_may_have_bioconda_s_names() {
    let scratch = channel();
    package(&scratch, "Genes", "1.0", "low", "r-low");
    scratch.write("builds/bioconductor-atlas-1.0-0/depends", "").shell(
        "mv channel first; mkdir -p channel/linux-64; cp -R first/noarch channel
         mv builds/r-genes-1.0-0 builds/bioconductor-genes-1.0-0; rm -r builds/[!b]*; python3 publish.py",
    );
    let both = ["get", "--channel", "first", "--channel", "channel", "-l", "library"];
    scratch.ok(&[&both[..], &["Genes"]].concat());
    assert_eq!(scratch.ok(&["eval", "cat(Genes::version, low::version)"]), "1.0 1.0");
    assert_has(&scratch.fails(&[&both[..], &["atlas"]].concat()), "bioconductor-atlas holds no package atlas");
}

#[test]
fn a_conflict_is_told_briefly_and_packages_are_removed() {
    let scratch = channel();
    package(&scratch, "low", "2.0", "", "");
    package(&scratch, "picky", "1.0", "low", "r-low>=2");
    scratch.shell("python3 publish.py");
    let said = scratch.fails(&get(&["headers", "low@1.0", "picky", "Top"]));
    assert!(said.contains("picky conflict with those of low 1.0") && said.lines().count() < 10, "{said}");
    scratch.ok(&get(&["Top", "headers"]));
    assert_has(&scratch.fails(&get(&["--remove", "low"])), "was asked for headers, top");
    assert_has(
        &scratch.shell("rm -r channel; rsub get --remove Top -l library 2>&1"),
        "* removed Top 1.0-1, low 2.0\n",
    );
    scratch.shell("test ! -L library/low -a -e library/headers");
}

#[test]
fn versions_that_only_a_description_asks_for_are_met() {
    let scratch = channel();
    package(&scratch, "low", "2.0", "", "");
    package(&scratch, "Top", "2.0", "low (>= 2)", "r-low");
    scratch.shell("python3 publish.py");
    assert_has(&scratch.fails(&get(&["Top@2.0", "low@1.0"])), "Top 2.0 needs low >=2, and 1.0 is asked for");
    scratch.ok(&get(&["Top", "low@1.0"]));
    assert_has(&scratch.ok(USE), "1.0-1 7");
    scratch.ok(&get(&["Top@2.0", "low"]));
    assert_eq!(scratch.ok(&["eval", "cat(Top::version, low::version)"]), "2.0 2.0");
}

#[test]
fn check_gets_what_is_suggested_if_it_can() {
    let scratch = channel();
    scratch
        .write("p/DESCRIPTION", "Package: p\nVersion: 1\nSuggests: headers (== 1.0), absent\n")
        .write("p/NAMESPACE", "");
    scratch.write("p/tests/a.R", "stopifnot(headers::version == '1.0')");
    assert_has(&scratch.shell("RSUB_CHANNEL=channel rsub check p --get 2>&1"), "leaving out absent");
}

#[test]
fn a_library_and_a_lock_file_of_the_first_form_still_open() {
    let scratch = channel();
    let first_form = r#"
import json, os, shutil
index = json.load(open("channel/linux-64/repodata.json"))["packages"]
builds = [{key: record[key] for key in "name version sha256 size license depends".split()}
          | {"file": "linux-64/" + file}
          for file, record in index.items() if record["name"] in "r-base r-headers tzdata libblas liblapack".split()]
for build in "r-base-4.5.1-0", "r-headers-1.0-0":
    shutil.copytree(f"builds/{build}/lib/R/library", "library/.rsub/a/lib/R/library", dirs_exist_ok=True)
os.symlink("a", "library/.rsub/current")
for name in "stats", "headers":
    os.symlink(f".rsub/current/lib/R/library/{name}", f"library/{name}")
for file in "library/.rsub/a/rsub.lock", "old.lock":
    json.dump({"requested": {"headers": "1.0"}, "builds": builds}, open(file, "w"))"#;
    scratch.write("old.py", first_form).shell("python3 old.py");
    assert_eq!(scratch.ok(&["eval", "cat(headers::version, format(getRversion()))"]), "1.0 4.5.1");
    scratch.ok(&get(&["low"]));
    assert_eq!(scratch.ok(&["eval", "cat(headers::version, low::version)"]), "1.0 1.0");
    scratch.shell("rsub get --lock old.lock --channel channel -l other; test -e other/headers -a ! -e other/low");
}

#[test]
fn install_gets_dependencies_from_condas_mirror() {
    let scratch = channel();
    scratch.write("condarc", format!("channel_alias: {}\n", serve(&scratch.path(""), |_, _| None)));
    scratch.write("p/DESCRIPTION", "Package: p\nVersion: 1\nImports: Top\nLinkingTo: headers\n");
    scratch.write("p/NAMESPACE", "export(seen)").write("p/R/p.R", "seen <- Top::version");
    assert_has(&scratch.fails(&["install", "p", "-l", "library"]), "--get fetches");
    succeed(scratch.program(RSUB, &["install", "p", "-l", "library", "--get"]).env("MAMBARC", scratch.path("condarc")));
    assert_eq!(scratch.ok(&["eval", "cat(p::seen, headers::version)"]), "1.0-1 1.0");
}
