"""Runs test programs, no more at a time than there are cores, and counts their cases."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
import sysconfig
import threading
from collections.abc import Callable, Sequence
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
OPENCV_HEADERS = "-isystem/usr/include/opencv4"

Command = Sequence[str | Path]


@dataclass
class Outcome:
    passed: int = 0
    failed: int = 0
    output: str = ""

    def __add__(self, other: Outcome) -> Outcome:
        return Outcome(self.passed + other.passed, self.failed + other.failed, self.output + other.output)

    def with_counts(self, passed: int, failed: int) -> Outcome:
        """The counts of a test program's report. A bad exit status or an empty run fails whatever that says."""
        if passed + failed == 0:
            return Outcome(0, 1, self.output + "No test case ran to its end.\n")
        return Outcome(passed, max(failed, self.failed), self.output)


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


def read_report(path: Path) -> ElementTree.Element:
    """The first test suite of a Boost.Test or JUnit report; one with no counts if a crash left no report."""
    try:
        return ElementTree.parse(path).getroot()[0]
    except (OSError, IndexError, ElementTree.ParseError):
        return ElementTree.Element("missing")


def count(suite: ElementTree.Element, *attributes: str) -> int:
    return sum(int(suite.get(name, "0")) for name in attributes)


class Harness:
    """What the steps of one run share."""

    def __init__(self, build_dir: Path, is_full: bool) -> None:
        self.build_dir = build_dir
        self.bin_dir = build_dir / "bin"
        self.is_full = is_full
        self.cores = threading.Semaphore(CORES)
        self.time_limit = None if is_full else 20 * 60
        self.environment = {"CLSTAT_DEVICE": POCL, "POCL_CACHE_DIR": str(build_dir / "pocl"), **os.environ}
        # Tests neither read nor write the user's own files. Saving a binary would also make PoCL compile it twice.
        self.environment |= {"CLSTAT_CACHE_DIR": "", "CLSTAT_TUNING_FILE": ""}
        if is_full:
            self.environment["CLSTAT_TEST_FULL"] = "1"

    def run(self, command: Command, **environment: str) -> Outcome:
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
            return Outcome(0, 1, f"{error}\n")
        if process.returncode == 0:
            return Outcome(1, 0)
        output = process.stdout.decode(errors="replace")
        return Outcome(0, 1, f"{output}{command[0]} ended with status {process.returncode}\n")

    def fresh_file(self, name: str) -> Path:
        path = self.build_dir / "reports" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        return path

    def scons(self, build_dir: Path, *arguments: str) -> Outcome:
        cache = ["compiler_cache=ccache"] if shutil.which("ccache") else []
        return self.run(["scons", "--silent", "--keep-going", f"build_dir={build_dir}", *cache, *arguments])

    def boost_test(self, name: str, command: Command, **environment: str) -> Outcome:
        report = self.fresh_file(f"{name}.xml")
        options = ["--report_format=XML", "--report_level=short", f"--report_sink={report}"]
        outcome = self.run([*command, *options], **environment)
        suite = read_report(report)
        passed = count(suite, "test_cases_passed", "test_cases_passed_with_warnings")
        return outcome.with_counts(passed, count(suite, "test_cases_failed"))

    def boost_test_in_parts(self, name: str, program: Path, *filters: str, **environment: str) -> Outcome:
        """The suites are dealt out to several processes."""
        content = subprocess.run([program, "--list_content"], capture_output=True, text=True).stderr
        suites = sorted(re.findall(r"^(\w+)\*", content, re.MULTILINE))
        if not suites:
            return Outcome(0, 1, f"{content}{program} lists no test suite.\n")

        def run(part: int) -> Outcome:
            selections = [f"--run_test={one}" for one in (",".join(suites[part::PROCESSES]), *filters)]
            return self.boost_test(f"{name}-{part}", [program, *selections], **environment)

        return total_of([partial(run, part) for part in range(min(PROCESSES, len(suites)))])

    def pytest(self, folder: str, **environment: str) -> Outcome:
        report = self.fresh_file(f"{Path(folder).name}.xml")
        command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", f"--junitxml={report}", folder]
        outcome = self.run(command, CLSTAT_BIN=str(self.bin_dir / "clstat"), **environment)
        suite = read_report(report)
        failed = count(suite, "failures", "errors")
        return outcome.with_counts(count(suite, "tests") - count(suite, "skipped") - failed, failed)

    def build(self) -> Outcome:
        options = ["Werror=1", "validation_tests=1", "benchmark_tests=1"]
        built = self.scons(self.build_dir, *options)
        if built.failed or not Path(sysconfig.get_path("include"), "Python.h").exists():
            return built
        return self.scons(self.build_dir, *options, f"python_executable={sys.executable}", "python", "compile_commands")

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
    needs_build: bool = True
    is_full_only: bool = False
