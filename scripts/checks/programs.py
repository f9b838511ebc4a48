"""The command, the examples and the benchmark."""

from __future__ import annotations

import sys
from functools import partial
from pathlib import Path

from checks.harness import (
    ROOT,
    Command,
    Harness,
    Outcome,
    Step,
    tool,
    total_of,
)


def cli(harness: Harness) -> Outcome:
    return harness.pytest("tests/cli", **harness.pocl_flags())


def examples(harness: Harness) -> Outcome:
    programs = sorted((ROOT / "examples").glob("*.cpp"))
    total = sum((harness.run([harness.bin_dir / source.stem]) for source in programs), Outcome())
    return total.with_counts(total.passed, total.failed)


def benchmark(harness: Harness) -> Outcome:
    return harness.run([harness.bin_dir / "clstat_benchmark", "--suite=smoke"])


def fuzz(harness: Harness) -> Outcome:
    """A failing input is left in the reports' folder. Once mended, it belongs among the bad files of tests/cli."""
    tool("clang++-14")
    built = harness.scons(harness.build_dir, "Werror=1", "fuzz")
    if built.failed:
        return built
    corpus = harness.build_dir / "fuzz_corpus"
    seeded = harness.run([sys.executable, "tests/fuzz/make_seeds.py", corpus])
    options = ["-max_total_time=60", "-max_len=16000", "-timeout=20", "-malloc_limit_mb=2100", "-rss_limit_mb=4096"]
    leaks = f"suppressions={ROOT / 'scripts/lsan.supp'}"

    def run_on(group: Path) -> Outcome:
        failures = f"-artifact_prefix={harness.fresh_file(f'fuzz-{group.name}-')}"
        # libhdf5 itself hangs on some damaged files, so it gets only the seeds.
        runs = f"-runs={0 if group.name == 'hdf5' else -1}"
        command: Command = [harness.bin_dir / "clstat_fuzz", *options, runs, failures, group]
        return harness.run(command, LSAN_OPTIONS=leaks)

    return seeded + total_of([partial(run_on, group) for group in sorted(corpus.glob("*")) if group.is_dir()])


STEPS = [
    Step("cli", cli, 190, packages=["ffmpeg", "time"], targets=["clstat"], takes_filter=True, is_quick=True),
    Step("examples", examples, 20, packages=["libopencv-core-dev"], targets=["examples"]),
    Step("benchmark", benchmark, 10, targets=["benchmark"]),
    Step("fuzz", fuzz, 700, packages=["clang-14", "libclang-rt-14-dev", "ffmpeg"], is_full_only=True),
]
