"""Runs test programs, no more at a time than there are cores, and counts their cases."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
import sysconfig
import threading
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

ROOT = Path(__file__).resolve().parents[2]
SOURCE_FOLDERS = ["arm_compute", "examples", "packaging", "python", "scripts", "src", "tests", "tools", "utils"]
POCL = "Portable Computing Language"
CORES = len(os.sched_getaffinity(0))
# PoCL spends seconds optimising each kernel, which is longer than most cases then take to run it.
UNOPTIMISED = "-cl-opt-disable -Dalways_inline=unused"
# They share the cores, and a crash ends only its own.
PROCESSES = 8
EVERYTHING = ("library", "clstat", "examples", "validation", "benchmark", "python", "compile_commands")
OPENCV_HEADERS = "-isystem/usr/include/opencv4"
# What tests/validation/SkippedCases.cpp prints, and how each test program says that nothing was selected.
SKIPPED_CASE = re.compile(r"^Skipped \S+: ", re.MULTILINE)
NO_BOOST_CASE = "no test cases matching filter"
NO_PYTEST_CASE = 5

Command = Sequence[str | Path]


@dataclass
class Outcome:
    passed: int = 0
    failed: int = 0
    output: str = ""
    skipped: int = 0

    def __add__(self, other: Outcome) -> Outcome:
        output = self.output + other.output
        return Outcome(self.passed + other.passed, self.failed + other.failed, output, self.skipped + other.skipped)

    def __str__(self) -> str:
        return f"{self.passed} passed, {self.failed} failed, {self.skipped} skipped"

    def with_counts(self, passed: int, failed: int, skipped: int = 0, may_skip_all: bool = False) -> Outcome:
        """The counts of a test program's report. A bad exit status or an empty run fails whatever that says."""
        if passed + failed == 0 and not (may_skip_all and skipped):
            return Outcome(0, 1, self.output + "No test case ran to its end.\n", skipped)
        return Outcome(passed, max(failed, self.failed), self.output, skipped)


class Unavailable(Exception):
    """This system lacks what a step needs."""


def sources(*patterns: str) -> list[Path]:
    paths = (path for folder in SOURCE_FOLDERS for pattern in patterns for path in (ROOT / folder).rglob(pattern))
    return sorted(path.relative_to(ROOT) for path in paths)


def tool(name: str) -> str:
    if shutil.which(name) is None:
        raise Unavailable(f"{name} is not installed")
    return name


def total_of(jobs: Sequence[Callable[[], Outcome]]) -> Outcome:
    with ThreadPoolExecutor(CORES) as pool:
        return sum(pool.map(lambda job: job(), jobs), Outcome())


def outcome_of(command: Command, status: int, output: str) -> Outcome:
    return Outcome(1, 0) if status == 0 else Outcome(0, 1, f"{output}{command[0]} ended with status {status}\n")


def read_report(path: Path) -> ElementTree.Element:
    """The first test suite of a Boost.Test or JUnit report; one with no counts if a crash left no report."""
    try:
        return ElementTree.parse(path).getroot()[0]
    except (OSError, IndexError, ElementTree.ParseError):
        return ElementTree.Element("missing")


def text_of(path: Path) -> str:
    return path.read_text(errors="replace") if path.exists() else ""


def count(suite: ElementTree.Element, *attributes: str) -> int:
    return sum(int(suite.get(name, "0")) for name in attributes)


def cases_in(program: str | Path) -> list[str]:
    """The paths of a Boost.Test program's cases."""
    content = subprocess.run([program, "--list_content"], capture_output=True, text=True).stderr
    paths: list[str] = []
    path: list[str] = []
    for indent, name in re.findall(r"^( *)(\w+)\*", content, re.MULTILINE):
        depth = len(indent) // 4
        if path and depth == len(path):
            paths.pop()
        path[depth:] = [name]
        paths.append("/".join(path))
    return paths


def suite_of(case: str) -> str:
    return case.partition("/")[0]


class Harness:
    """What the steps of one run share."""

    def __init__(self, build_dir: Path, is_full: bool, words: Sequence[str] = ()) -> None:
        self.build_dir = build_dir
        self.bin_dir = build_dir / "bin"
        self.is_full = is_full
        self.words = words
        """If there are any, only the cases with one of them in their names run."""
        self.cores = threading.Semaphore(CORES)
        self.time_limit = None if is_full else 20 * 60
        self.environment = {"CLSTAT_DEVICE": POCL, "POCL_CACHE_DIR": str(build_dir / "pocl"), **os.environ}
        # Tests neither read nor write the user's own files. Saving a binary would also make PoCL compile it twice.
        self.environment |= {"CLSTAT_CACHE_DIR": "", "CLSTAT_TUNING_FILE": ""}
        if is_full:
            self.environment["CLSTAT_TEST_FULL"] = "1"

    def execute(self, command: Command, **environment: str) -> tuple[int, str]:
        """The exit status, and all that the command printed."""
        try:
            with self.cores:
                process = subprocess.run(
                    command,
                    env={**self.environment, **environment},
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.STDOUT,
                    timeout=self.time_limit,
                )
        except (OSError, subprocess.TimeoutExpired) as error:
            return 1, f"{error}\n"
        return process.returncode, process.stdout.decode(errors="replace")

    def run(self, command: Command, **environment: str) -> Outcome:
        return outcome_of(command, *self.execute(command, **environment))

    def selects(self, case: str) -> bool:
        return not self.words or any(word.lower() in case.lower() for word in self.words)

    def fresh_file(self, name: str) -> Path:
        path = self.build_dir / "reports" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        return path

    def scons(self, build_dir: Path, *arguments: str) -> Outcome:
        cache = ["compiler_cache=ccache"] if shutil.which("ccache") else []
        return self.run(["scons", "--silent", "--keep-going", f"build_dir={build_dir}", *cache, *arguments])

    def exclusions(self, command: Command) -> list[str]:
        """Boost.Test unites what its options select, so only leaving cases out narrows a selection by label."""
        if not self.words:
            return []
        cases = cases_in(next(word for word in command if Path(word).name == "clstat_validation"))
        suites = {suite_of(case) for case in cases if self.selects(case)}
        others = {case if suite_of(case) in suites else suite_of(case) for case in cases if not self.selects(case)}
        return [f"--run_test=!{path}" for path in sorted(others)]

    def boost_test(self, name: str, command: Command, **environment: str) -> Outcome:
        report = self.fresh_file(f"{name}.xml")
        options = ["--report_format=XML", "--report_level=short", f"--report_sink={report}", *self.exclusions(command)]
        status, output = self.execute([*command, *options], **environment)
        if self.words and NO_BOOST_CASE in output + text_of(report):
            return Outcome()
        suite = read_report(report)
        passed = count(suite, "test_cases_passed", "test_cases_passed_with_warnings")
        counts = passed, count(suite, "test_cases_failed"), len(SKIPPED_CASE.findall(output))
        return outcome_of(command, status, output).with_counts(*counts, may_skip_all=bool(self.words))

    def boost_test_in_parts(self, name: str, program: Path, *filters: str, **environment: str) -> Outcome:
        """The suites are dealt out to several processes."""
        cases = cases_in(program)
        if not cases:
            return Outcome(0, 1, f"{self.execute([program, '--list_content'])[1]}{program} lists no test suite.\n")
        suites = sorted({suite_of(case) for case in cases if self.selects(case)})

        def run(part: int) -> Outcome:
            selections = [f"--run_test={one}" for one in (",".join(suites[part::PROCESSES]), *filters)]
            return self.boost_test(f"{name}-{part}", [program, *selections], **environment)

        return total_of([partial(run, part) for part in range(min(PROCESSES, len(suites)))])

    def pytest(self, folder: str, **environment: str) -> Outcome:
        report = self.fresh_file(f"{Path(folder).name}.xml")
        command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", f"--junitxml={report}", folder]
        command += ["-k", " or ".join(self.words)] if self.words else []
        status, output = self.execute(command, CLSTAT_BIN=str(self.bin_dir / "clstat"), **environment)
        if self.words and status == NO_PYTEST_CASE:
            return Outcome()
        suite = read_report(report)
        failed, skipped = count(suite, "failures", "errors"), count(suite, "skipped")
        counts = count(suite, "tests") - skipped - failed, failed, skipped
        return outcome_of(command, status, output).with_counts(*counts, may_skip_all=bool(self.words))

    def build(self, targets: Collection[str]) -> Outcome:
        if not Path(sysconfig.get_path("include"), "Python.h").exists():
            targets = set(targets) - {"python"}
        options = ["Werror=1", "validation_tests=1", "benchmark_tests=1", f"python_executable={sys.executable}"]
        return self.scons(self.build_dir, *options, *sorted(targets)) if targets else Outcome()

    def pocl_flags(self, *flags: str) -> dict[str, str]:
        """The environment for kernels built with these flags, and with the optimiser only in a full run."""
        return {"POCL_EXTRA_BUILD_FLAGS": " ".join(flags if self.is_full else (*flags, UNOPTIMISED))}


@dataclass(frozen=True)
class Step:
    name: str
    run: Callable[[Harness], Outcome]
    seconds: int = 0
    """Roughly how long it takes. The longest start first, so that no core waits at the end."""
    packages: Sequence[str] = ()
    """From apt. Not every release has them all, so a step raises Unavailable for what is missing."""
    targets: Sequence[str] = EVERYTHING
    """What SCons must build first."""
    is_full_only: bool = False
    takes_filter: bool = False
    """Whether it runs only the cases that the harness selects."""
    is_quick: bool = False
    """Whether --quick and -k take it when no step is named."""
