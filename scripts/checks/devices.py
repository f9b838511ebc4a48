"""The validation suite, on each OpenCL device that a machine without a GPU can offer."""

from __future__ import annotations

import os
import re
import subprocess
from collections.abc import Iterable

from checks.harness import (
    POCL,
    UNOPTIMISED,
    Command,
    Harness,
    Outcome,
    Step,
    Unavailable,
    cases_in,
    tool,
)

# Clang prints this after a kernel's build, even one that a test means to fail.
COMPILER_TALLY = re.compile(r"^\d+ (warning|error).* generated\.$", re.MULTILINE)

# Sweeps of sizes are dealt out to numbered cases. The first of each is enough for a short run.
LATER_SWEEPS = re.compile(r"/\w*(Around|EveryWidth)\w*/_[1-9]\d*$")

# These suites make the most kernels.
SLOWEST_PORTABLE = ("AxisStatistics", "AxisTails", "FloatOptions", "IntegerOptions", "Labels", "Layouts", "PatchSearch")


def unless_full(harness: Harness, paths: Iterable[str]) -> list[str]:
    """The filters that leave these suites or cases to --full, and to -k."""
    return [] if harness.is_full or harness.words else [f"!{path}" for path in paths]


def validation(harness: Harness) -> Outcome:
    """Even a full run does without PoCL's optimiser here, which would take hours over so many kernels."""
    program = harness.bin_dir / "clstat_validation"
    filters = ["!@optimised", "!@profiles", *unless_full(harness, filter(LATER_SWEEPS.search, cases_in(program)))]
    return harness.boost_test_in_parts("validation", program, *filters, POCL_EXTRA_BUILD_FLAGS=UNOPTIMISED)


def optimised(harness: Harness) -> Outcome:
    return harness.boost_test("optimised", [harness.bin_dir / "clstat_validation", "--run_test=@optimised"])


def portable_subset(harness: Harness, name: str, *filters: str, **environment: str) -> Outcome:
    selections = [f"--run_test={one}" for one in ("@portable", *filters)]
    return harness.boost_test(name, [harness.bin_dir / "clstat_validation", *selections], **environment)


def rusticl(harness: Harness) -> Outcome:
    environment = {**os.environ, "RUSTICL_ENABLE": "llvmpipe"}
    if b"llvmpipe" not in subprocess.run([tool("clinfo"), "--list"], env=environment, capture_output=True).stdout:
        raise Unavailable("Mesa offers no rusticl device")
    filters = unless_full(harness, SLOWEST_PORTABLE)
    return portable_subset(harness, "rusticl", *filters, RUSTICL_ENABLE="llvmpipe", CLSTAT_DEVICE="rusticl")


def flushed_subnormals(harness: Harness) -> Outcome:
    return portable_subset(
        harness,
        "flushed-subnormals",
        *unless_full(harness, SLOWEST_PORTABLE),
        CLSTAT_DEVICE=POCL,
        POCL_CACHE_DIR=str(harness.build_dir / "pocl-flushed"),
        **harness.pocl_flags("-cl-denorms-are-zero"),
    )


def under_oclgrind(
    harness: Harness, name: str, selection: str, options: Command, flags: str = "", **environment: str
) -> Outcome:
    # Oclgrind exits with 0 whatever it finds, and each new context empties its --log file, so its reports are
    # taken from standard error.
    log = harness.fresh_file(f"{name}.log")
    simulator: Command = ["sh", "-c", '"$@" 2>"$0"', log, tool("oclgrind"), *options]
    # It cannot run all that the optimiser or inlining emits.
    build_options = ["--build-options", f"{UNOPTIMISED} {flags}".strip()]
    command = [*simulator, *build_options, harness.bin_dir / "clstat_validation", f"--run_test={selection}"]
    outcome = harness.boost_test(name, command, CLSTAT_DEVICE="oclgrind", **environment)
    faults = COMPILER_TALLY.sub("", log.read_text(errors="replace")).strip()
    return outcome + Outcome(0, 1, f"Oclgrind reported, in {log}:\n{faults[:8000]}\n") if faults else outcome


def oclgrind(harness: Harness) -> Outcome:
    return under_oclgrind(harness, "oclgrind", "@oclgrind", ["--data-races", "--uninitialized"])


STEPS = [
    Step("validation", validation, 400, targets=["validation"], takes_filter=True, is_quick=True),
    Step("optimised", optimised, 120, targets=["validation"], takes_filter=True, is_quick=True),
    Step("oclgrind", oclgrind, 100, packages=["oclgrind"], targets=["validation"], takes_filter=True),
    Step("rusticl", rusticl, 300, packages=["mesa-opencl-icd"], targets=["validation"], takes_filter=True),
    Step("flushed-subnormals", flushed_subnormals, 60, targets=["validation"], takes_filter=True),
]
