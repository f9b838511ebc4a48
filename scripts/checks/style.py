"""Formatters, linters and type checks. clang-format is pinned because its verdicts change between versions."""

from __future__ import annotations

import sys

from checks.harness import Command, Harness, Outcome, Step, sources, tool


def clang_format(harness: Harness) -> Outcome:
    files = sources("*.cpp", "*.h", "*.cl", "*.cu", "*.cuh")
    return harness.run([tool("clang-format-14"), "--dry-run", "--Werror", *files])


def ruff(harness: Harness) -> Outcome:
    ruff = [sys.executable, "-m", "ruff"]
    files: Command = ["SConstruct", *sources("*.py", "SConscript")]
    return harness.run([*ruff, "check", *files]) + harness.run([*ruff, "format", "--diff", *files])


def mypy(harness: Harness) -> Outcome:
    files = [path for path in sources("*.py") if path.parts[0] != "tests"]
    mypy = [sys.executable, "-m", "mypy", f"--cache-dir={harness.build_dir / 'mypy'}"]
    benchmark = ["--config-file=tests/benchmark/mypy.ini", "tests/benchmark"]
    return harness.run([*mypy, "--strict", *files]) + harness.run([*mypy, *benchmark], MYPYPATH="python")


STEPS = [
    Step("clang-format", clang_format, packages=["clang-format-14"], targets=(), is_quick=True),
    Step("ruff", ruff, targets=(), is_quick=True),
    Step("mypy", mypy, targets=()),
    Step(
        "scripts",
        lambda harness: harness.pytest("tests/scripts"),
        packages=["clang-tidy-14"],
        targets=(),
        takes_filter=True,
        is_quick=True,
    ),
]
