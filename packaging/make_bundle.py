"""Packs programs for a board, stripped, with the shared libraries that a bare system lacks."""

from __future__ import annotations

import argparse
import os
import re
import shlex
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# The driver uses the board's own copies of these, and two of a kind do not mix in one process.
FROM_THE_BOARD = re.compile(r"ld-linux.*|lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+|log|OpenCL)\.so.*")

README = """CLStat for a board. The programs run from this folder; nothing needs installing.

bin/clstat devices                          what OpenCL offers here
bin/clstat demo
bin/clstat_validation --run_test=@portable  a quick part of the tests
bin/clstat_validation                       all of them; with CLSTAT_TEST_FULL=1, on more data
bin/clstat_benchmark                        speed, beside that of a plain read
./check_estimates                           speed, beside our estimates for a Mali-G610; it needs python3, and also
                                            times OpenCV if that has it (apt install python3-opencv)

CLSTAT_DEVICE picks a device. The board needs an OpenCL driver, and C and C++ libraries that have: {versions}
"""


CHECK_ESTIMATES = """#!/bin/sh
here=$(dirname "$0")
exec "${PYTHON:-python3}" -B "$here/share/board.py" "$here/bin/clstat_benchmark" "$here/share/mali-estimates.json" "$@"
"""


def add_scripts(tree: Path) -> None:
    benchmark = ROOT / "tests/benchmark"
    (tree / "share/peers").mkdir(parents=True)
    for file in [*(benchmark / name for name in ("board.py", "report.py", "runs.py")), *benchmark.glob("peers/*.py")]:
        shutil.copy(file, tree / "share" / file.relative_to(benchmark))
    shutil.copy(ROOT / "docs/mali-estimates.json", tree / "share")
    (tree / "check_estimates").write_text(CHECK_ESTIMATES)
    (tree / "check_estimates").chmod(0o755)


def dynamic_section(binary: Path) -> str:
    return subprocess.check_output(
        ["readelf", "--dynamic", "--version-info", binary], text=True, env={**os.environ, "LC_ALL": "C"}
    )


def find_library(compiler: str, name: str) -> Path:
    path = Path(subprocess.check_output([*shlex.split(compiler), f"-print-file-name={name}"], text=True).strip())
    if not path.is_absolute():
        sys.exit(f"make_bundle: the programs need {name}, which is not among the libraries of {compiler}")
    return path


def collect(binaries: list[Path], compiler: str) -> dict[str, Path]:
    """Each file of the bundle, by its place there."""
    places = {}
    for binary in binaries:
        soname = re.search(r"\(SONAME\).*\[(.+)\]", dynamic_section(binary))
        places[f"lib/{soname[1]}" if soname else f"{binary.parent.name}/{binary.name}"] = binary
    pending = list(places.values())
    while pending:
        for name in re.findall(r"\(NEEDED\).*\[(.+)\]", dynamic_section(pending.pop())):
            if not FROM_THE_BOARD.fullmatch(name) and f"lib/{name}" not in places:
                places[f"lib/{name}"] = find_library(compiler, name)
                pending.append(places[f"lib/{name}"])
    return places


def newest_versions(binaries: list[Path]) -> str:
    text = "".join(map(dynamic_section, binaries))
    found = {family: re.findall(rf"Name: {family}_([\d.]+)", text) for family in ("GLIBC", "GLIBCXX")}
    newest = {
        family: max(names, key=lambda name: [*map(int, name.split("."))]) for family, names in found.items() if names
    }
    return ", ".join(f"{family}_{version}" for family, version in newest.items()) or "nothing special"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", type=Path, help="the .tar.gz file to write")
    parser.add_argument("--strip", default="strip")
    parser.add_argument("--compiler", default="g++", help="with its options; it is asked where libraries are")
    parser.add_argument("binaries", type=Path, nargs="+")
    arguments = parser.parse_intermixed_args()

    places = collect(arguments.binaries, arguments.compiler)
    with tempfile.TemporaryDirectory() as folder:
        tree = Path(folder, arguments.archive.name.removesuffix(".tar.gz"))
        for place, binary in places.items():
            (tree / place).parent.mkdir(parents=True, exist_ok=True)
            subprocess.run([arguments.strip, "--strip-unneeded", "-o", tree / place, binary], check=True)
        add_scripts(tree)
        (tree / "README").write_text(README.format(versions=newest_versions(list(places.values()))))
        with tarfile.open(arguments.archive, "w:gz") as archive:
            archive.add(tree, tree.name)
    print(f"Copy {arguments.archive} to the board, unpack it, and read its README.")


if __name__ == "__main__":
    main()
