"""Builds, lints and tests CLStat, and ends with the line "N passed, N failed". Run it through scripts/test.sh.

Each test case counts once, and so does each linter, build and example.
"""

from __future__ import annotations

import argparse
import os
import re
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

ROOT = Path(__file__).resolve().parent.parent
SOURCE_FOLDERS = ["arm_compute", "examples", "scripts", "src", "tests", "tools", "utils"]
POCL = "Portable Computing Language"
SANITIZERS = "-fsanitize=address,undefined -fno-sanitize-recover=all"
CORES = len(os.sched_getaffinity(0))
# PoCL spends seconds optimising each kernel, which is longer than most cases then take to run it.
UNOPTIMISED = "-cl-opt-disable -Dalways_inline=unused"
# Clang prints this after a kernel's build, even one that a test means to fail.
COMPILER_TALLY = re.compile(r"^\d+ (warning|error).* generated\.$", re.MULTILINE)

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


class Checks:
    """The steps, each a method that returns its Outcome."""

    def __init__(self, build_dir: Path, is_full: bool) -> None:
        self.build_dir = build_dir
        self.bin_dir = build_dir / "bin"
        self.is_full = is_full
        self.cores = threading.Semaphore(CORES)
        self.time_limit = None if is_full else 20 * 60
        self.environment = {"CLSTAT_DEVICE": POCL, "POCL_CACHE_DIR": str(build_dir / "pocl"), **os.environ}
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

    def pytest(self, folder: str) -> Outcome:
        report = self.fresh_file(f"{Path(folder).name}.xml")
        command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", f"--junitxml={report}", folder]
        outcome = self.run(command, CLSTAT_BIN=str(self.bin_dir / "clstat"))
        suite = read_report(report)
        failed = count(suite, "failures", "errors")
        return outcome.with_counts(count(suite, "tests") - count(suite, "skipped") - failed, failed)

    def build(self) -> Outcome:
        return self.scons(self.build_dir, "Werror=1", "validation_tests=1", "benchmark_tests=1")

    def clang_format(self) -> Outcome:
        return self.run([tool("clang-format-14"), "--dry-run", "--Werror", *sources("*.cpp", "*.h", "*.cl")])

    def clang_tidy(self) -> Outcome:
        # The build is what enforces compiler warnings; Clang's differ from GCC's.
        command: Command = [tool("clang-tidy-14"), "--quiet", "--extra-arg=-w", "-p", self.build_dir]
        total = total_of([partial(self.run, [*command, source]) for source in sources("*.cpp")])
        return Outcome(0, 1, total.output) if total.failed else Outcome(1, 0)

    def ruff(self) -> Outcome:
        ruff = [sys.executable, "-m", "ruff"]
        files: Command = ["SConstruct", *sources("*.py", "SConscript")]
        return self.run([*ruff, "check", *files]) + self.run([*ruff, "format", "--diff", *files])

    def mypy(self) -> Outcome:
        files = [path for path in sources("*.py") if path.parts[0] != "tests"]
        mypy = [sys.executable, "-m", "mypy", f"--cache-dir={self.build_dir / 'mypy'}"]
        benchmark = ["--config-file=tests/benchmark/mypy.ini", "tests/benchmark"]
        return self.run([*mypy, "--strict", *files]) + self.run([*mypy, *benchmark])

    def pocl_flags(self, *flags: str) -> dict[str, str]:
        """The environment for kernels built with these flags, and with the optimiser only in a full run."""
        return {"POCL_EXTRA_BUILD_FLAGS": " ".join(flags if self.is_full else (*flags, UNOPTIMISED))}

    def validation(self) -> Outcome:
        command: Command = [self.bin_dir / "clstat_validation", "--run_test=!@optimised"]
        return self.boost_test("validation", command, **self.pocl_flags())

    def optimised(self) -> Outcome:
        return self.boost_test("optimised", [self.bin_dir / "clstat_validation", "--run_test=@optimised"])

    def portable_subset(self, name: str, **environment: str) -> Outcome:
        return self.boost_test(name, [self.bin_dir / "clstat_validation", "--run_test=@portable"], **environment)

    def rusticl(self) -> Outcome:
        environment = {**os.environ, "RUSTICL_ENABLE": "llvmpipe"}
        if b"llvmpipe" not in subprocess.run([tool("clinfo"), "--list"], env=environment, capture_output=True).stdout:
            raise Unavailable("Mesa offers no rusticl device")
        return self.portable_subset("rusticl", RUSTICL_ENABLE="llvmpipe", CLSTAT_DEVICE="rusticl")

    def flushed_subnormals(self) -> Outcome:
        return self.portable_subset(
            "flushed-subnormals",
            CLSTAT_DEVICE=POCL,
            POCL_CACHE_DIR=str(self.build_dir / "pocl-flushed"),
            **self.pocl_flags("-cl-denorms-are-zero"),
        )

    def oclgrind(self) -> Outcome:
        # Oclgrind exits with 0 whatever it finds, and each new context empties its --log file, so its reports are
        # taken from standard error.
        log = self.fresh_file("oclgrind.log")
        simulator: Command = ["sh", "-c", '"$@" 2>"$0"', log, tool("oclgrind"), "--data-races", "--uninitialized"]
        # It cannot run all that the optimiser or inlining emits.
        command = [
            *simulator,
            "--build-options",
            UNOPTIMISED,
            self.bin_dir / "clstat_validation",
            "--run_test=@oclgrind",
        ]
        outcome = self.boost_test("oclgrind", command, CLSTAT_DEVICE="oclgrind")
        faults = COMPILER_TALLY.sub("", log.read_text(errors="replace")).strip()
        return outcome + Outcome(0, 1, f"Oclgrind reported, in {log}:\n{faults[:8000]}\n") if faults else outcome

    def examples(self) -> Outcome:
        programs = sorted((ROOT / "examples").glob("*.cpp"))
        total = sum((self.run([self.bin_dir / source.stem]) for source in programs), Outcome())
        return total.with_counts(total.passed, total.failed)

    def benchmark(self) -> Outcome:
        return self.run([self.bin_dir / "clstat_benchmark", "--suite=smoke"])

    def sanitizers(self) -> Outcome:
        folder = self.build_dir / "sanitizers"
        flags = [f"extra_cxx_flags={SANITIZERS} -O1 -g1", f"extra_link_flags={SANITIZERS}"]
        built = self.scons(folder, "asserts=1", *flags, "validation")
        if built.failed:
            return built
        # Only PoCL is loaded: Mesa leaks from modules that it unloads, which no suppression can name.
        return built + self.boost_test(
            "sanitizers",
            [folder / "bin/clstat_validation"],
            CLSTAT_DEVICE=POCL,
            OCL_ICD_VENDORS="pocl.icd",
            LSAN_OPTIONS=f"suppressions={ROOT / 'scripts/lsan.supp'}",
        )

    def without_build(self) -> dict[str, Callable[[], Outcome]]:
        return {
            "clang-format": self.clang_format,
            "ruff": self.ruff,
            "mypy": self.mypy,
            "scripts": partial(self.pytest, "tests/scripts"),
        }

    def after_build(self) -> dict[str, Callable[[], Outcome]]:
        """Longest first, so that no core waits at the end."""
        return {
            "sanitizers": self.sanitizers,
            "validation": self.validation,
            "clang-tidy": self.clang_tidy,
            "optimised": self.optimised,
            "oclgrind": self.oclgrind,
            "rusticl": self.rusticl,
            "flushed-subnormals": self.flushed_subnormals,
            "cli": partial(self.pytest, "tests/cli"),
            "examples": self.examples,
            "benchmark": self.benchmark,
        }


def run_step(name: str, step: Callable[[], Outcome], may_skip: bool) -> Outcome:
    start = time.monotonic()
    try:
        outcome = step()
    except Unavailable as reason:
        if may_skip:
            print(f"skip  {name}: {reason}", flush=True)
            return Outcome()
        outcome = Outcome(0, 1, f"{reason}\n")
    verdict = "FAIL" if outcome.failed else "ok"
    tally = f"{outcome.passed} of {outcome.passed + outcome.failed}"
    print(f"{outcome.output}{verdict:<5} {name}: {tally} in {time.monotonic() - start:.0f} s\n", end="", flush=True)
    return outcome


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/test.sh", description=__doc__)
    parser.add_argument("--full", action="store_true", help="run the whole test matrix, and again under sanitizers")
    parser.add_argument("--no-skips", action="store_true", help="fail a step whose tool is missing")
    parser.add_argument("--build-dir", type=Path, default=ROOT / "build/test", help="default: build/test")
    defaults = Checks(ROOT, is_full=False)
    names = [*defaults.without_build(), "build", *defaults.after_build()]
    parser.add_argument("steps", nargs="*", metavar="STEP", help=f"only these, of: {', '.join(names)}")
    arguments = parser.parse_args()
    if unknown := set(arguments.steps) - set(names):
        parser.error(f"there is no step {', '.join(sorted(unknown))}; the steps are {', '.join(names)}")
    wanted = set(arguments.steps or (name for name in names if arguments.full or name != "sanitizers"))

    checks = Checks(arguments.build_dir.resolve(), arguments.full)
    os.chdir(ROOT)

    def run_together(steps: dict[str, Callable[[], Outcome]]) -> Outcome:
        return total_of(
            [partial(run_step, name, steps[name], not arguments.no_skips) for name in steps if name in wanted]
        )

    total = run_together(checks.without_build())
    if wanted - set(checks.without_build()):
        print(f"Building in {checks.build_dir}", flush=True)
        built = run_step("build", checks.build, may_skip=False)
        total += built if built.failed else built + run_together(checks.after_build())
    print(f"{total.passed} passed, {total.failed} failed")
    return 1 if total.failed or not total.passed else 0


if __name__ == "__main__":
    sys.exit(main())
