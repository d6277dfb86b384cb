#!/usr/bin/env python3
"""Formats the functions inside `entry!` and `host_entry!`, which rustfmt leaves alone.

Each block is respelt as a module of plain functions, formatted, and spelt back. With --check, nothing is changed.
"""

import re
import subprocess
import sys
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
BLOCK = re.compile(r"^((?:host_)?entry!) \{\n(.*?)^\}\n", re.MULTILINE | re.DOTALL)
# Plain spellings that are as long as the macro's, so that lines break in the same places.
FORMS = {"    leaf fn ": "    fn leaf_", "    steady fn ": "    fn steady_"}
RUNTIME = re.compile(r"(^    fn \w+\(\s*)(rt|_rt|_)(?=[,)])", re.MULTILINE)
# No Rust looks like a function with a fast path, so its line is kept, behind a plain one that does.
FAST_PATH = re.compile(r"^    (leaf fn \w+\([^{]*?\swhere \(.*?\))\s*\{", re.MULTILINE | re.DOTALL)


def rustfmt(code: str) -> str:
    command = ["rustfmt", "--edition=2024", "--config=fn_single_line=true"]
    return subprocess.run(command, input=code, cwd=PROJECT, text=True, stdout=subprocess.PIPE, check=True).stdout


def format_block(block: re.Match[str]) -> str:
    macro, body = block.groups()
    headings: list[str] = []

    def set_aside(function: re.Match[str]) -> str:
        heading = " ".join(function[1].split())
        broken = "    " + heading.replace(" where ", "\n        where ") + "\n    {"
        headings.append(f"    {heading} {{" if len(f"    {heading} {{") <= 120 else broken)
        return "    fn fast_path() {\n        // fast path\n"

    body = FAST_PATH.sub(set_aside, body)
    for ours, plain in FORMS.items():
        body = body.replace(ours, plain)
    # Without a type, `self` is the only parameter that Rust allows.
    body = RUNTIME.sub(lambda found: found[1] + ("self" if found[2] == "rt" else "&self"), body)
    body = rustfmt(f"mod block {{\n{body}}}\n").removeprefix("mod block {\n")
    body = re.sub(r"(^    fn \w+\(\s*)(&?)self\b", lambda m: m[1] + ("_" if m[2] else "rt"), body, flags=re.MULTILINE)
    for ours, plain in FORMS.items():
        body = body.replace(plain, ours)
    body = re.sub(r"    fn fast_path\(\) \{\n        // fast path\n\n?", lambda _: headings.pop(0) + "\n", body)
    return f"{macro} {{\n{body}"


def main() -> int:
    is_check, status = "--check" in sys.argv, 0
    for path in sorted((PROJECT / "src/capi").rglob("*.rs")):
        old = path.read_text()
        new = BLOCK.sub(format_block, old)
        if new != old and is_check:
            print(f"{path.relative_to(PROJECT)} is not formatted: run tools/format-entries.py", file=sys.stderr)
            status = 1
        elif new != old:
            path.write_text(new)
    return status


sys.exit(main())
