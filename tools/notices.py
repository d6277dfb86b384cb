#!/usr/bin/env python3
"""Prints the licences of the crates that rsub's binaries contain, from the files that those crates ship.

It fails for a crate that ships none and has no standard text among the others', so the notice is never incomplete.
Arguments go to `cargo tree`: `--workspace` adds the Python extension.
"""

import json
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

MANIFEST = Path(__file__).resolve().parent.parent / "Cargo.toml"
LICENCE_FILE = re.compile(r"(un)?licen[cs]e|copying|copyright|notice", re.IGNORECASE)
NOT_BUILT = {"tests", "test", "examples", "benches", "contrib", "doc", "docs"}
PREFACE = """\
# Third-party licences

`rsub`, `rsub-get` and `librsub.so` contain the Rust standard library (MIT OR Apache-2.0) and the crates below, with
the C libraries that some of them bundle. A licence file that a crate ships is given even if it covers a part that is
not built. `lib/rsub/libRmath.so.1` is a separate library, under the GPL: see `libRmath.copyright` beside it.
"""


def cargo(*words: str) -> str:
    command = ["cargo", *words, "--locked", "--manifest-path", str(MANIFEST)]
    return subprocess.run(command, text=True, stdout=subprocess.PIPE, check=True).stdout


def licence_texts(folder: Path) -> list[str]:
    files = [file for file in sorted(folder.rglob("*")) if LICENCE_FILE.match(file.name) and file.is_file()]
    files = [file for file in files if file.suffix != ".rs" and not NOT_BUILT & set(file.relative_to(folder).parts)]
    return [file.read_text(errors="replace").strip() for file in files]


def main() -> None:
    tree = cargo("tree", "--edges=normal,no-proc-macro", "--prefix=none", "--format={p}", *sys.argv[1:])
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    platform = "--filter-platform=host-tuple"
    metadata = json.loads(cargo("metadata", "--all-features", "--format-version=1", platform))
    foreign = [crate for crate in metadata["packages"] if crate["source"]]
    crates = [crate for crate in foreign if (crate["name"], f"v{crate['version']}") in linked]
    users: dict[str, list[str]] = defaultdict(list)
    print(PREFACE, "| Crate | Version | Licence | Authors |", "|---|---|---|---|", sep="\n")
    for crate in crates:
        texts = licence_texts(Path(crate["manifest_path"]).parent)
        if not texts and not re.search(r"\b(MIT|Apache-2.0|BSD-3-Clause)\b", crate["license"] or ""):
            sys.exit(f"{crate['name']} ships no licence file, and its licence is {crate['license']}")
        authors = ", ".join(re.sub(r"\s*<.*", "", author) for author in crate["authors"])
        print(f"| {crate['name']} | {crate['version']} | {crate['license'] or 'see below'} | {authors} |")
        for text in dict.fromkeys(texts):
            users[text].append(crate["name"])
    for text, names in users.items():
        print(f"\n## {', '.join(names)}\n\n````text\n{text}\n````")


main()
