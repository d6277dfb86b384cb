"""Builds the wheel with maturin, which alone would put only the extension module in it.

The command, libRmath and the licences are first laid out in the package, where rsub looks for them.
"""

import json
import shutil
import subprocess
import tarfile
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import maturin

PROJECT = Path(__file__).resolve().parents[2]
PACKAGE = PROJECT / "python" / "rsub"

get_requires_for_build_sdist = maturin.get_requires_for_build_sdist
get_requires_for_build_wheel = maturin.get_requires_for_build_wheel


def stage() -> None:
    subprocess.run(["cargo", "build", "--release", "--locked", "--workspace"], cwd=PROJECT, check=True)
    about = subprocess.check_output(["cargo", "metadata", "--no-deps", "--format-version=1"], cwd=PROJECT)
    with tempfile.TemporaryDirectory() as prefix:
        subprocess.run(
            [PROJECT / "tools/install", Path(json.loads(about)["target_directory"], "release"), prefix], check=True
        )
        shutil.copytree(Path(prefix, "bin"), PACKAGE / "bin", dirs_exist_ok=True)
        shutil.copytree(Path(prefix, "lib/rsub"), PACKAGE / "lib/rsub", dirs_exist_ok=True)
    subprocess.run(["strip", "--strip-debug", *(PACKAGE / "bin").iterdir()], check=True)
    with open(PACKAGE / "lib/rsub/THIRD-PARTY.md", "wb") as notices:
        subprocess.run([PROJECT / "tools/notices.py", "--workspace"], stdout=notices, check=True)


def build_sdist(sdist_directory: str, config_settings: Mapping[str, Any] | None = None) -> str:
    """maturin drops rsub-get from the workspace, and the tools' right to run. This puts both back."""
    name = str(maturin.build_sdist(sdist_directory, config_settings))
    archive = Path(sdist_directory, name)
    with tempfile.TemporaryDirectory() as folder:
        draft = shutil.move(archive, folder)
        with tarfile.open(draft) as old, tarfile.open(archive, "w:gz") as new:
            for member in old:
                if Path(member.name).parts[1:] == ("Cargo.toml",):
                    new.add(PROJECT / "Cargo.toml", member.name)
                else:
                    if member.name.split("/")[1] == "tools":
                        member.mode |= 0o111
                    new.addfile(member, old.extractfile(member))
    return name


def build_wheel(
    wheel_directory: str, config_settings: Mapping[str, Any] | None = None, metadata_directory: str | None = None
) -> str:
    # maturin gives a wheel its manylinux tag only when asked.
    options = maturin.get_maturin_pep517_args(config_settings) or ["--compatibility", "pypi"]
    try:
        stage()
        return str(maturin.build_wheel(wheel_directory, {"maturin.build-args": options}, metadata_directory))
    finally:
        for folder in ("bin", "lib/rsub"):
            shutil.rmtree(PACKAGE / folder, ignore_errors=True)
