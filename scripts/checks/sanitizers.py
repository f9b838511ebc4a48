"""The validation suite, built again with sanitizers."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from pathlib import Path

from checks.harness import (
    POCL,
    ROOT,
    UNOPTIMISED,
    Harness,
    Outcome,
    Step,
    total_of,
)

# Sanitizers watch the host's code alone, so kernels need no optimiser. Only PoCL is loaded: Mesa leaks from modules
# that it unloads, which no suppression can name.
ON_POCL = {"CLSTAT_DEVICE": POCL, "OCL_ICD_VENDORS": "pocl.icd", "POCL_EXTRA_BUILD_FLAGS": UNOPTIMISED}
TESTS = ROOT / "tests/validation"


def build(harness: Harness, program: Path, sanitizer: str, cases: Iterable[Path]) -> Outcome:
    """Optimising instrumented code takes longer than it saves, except in the references."""
    references = [*TESTS.glob("*.cpp"), *TESTS.glob("reference/*.cpp")]
    inputs: list[str] = []
    for level, paths in {"O1": references, "O0": [*TESTS.glob("fixtures/*.cpp"), *cases]}.items():
        folder = program.parent / level
        targets = [str(folder / path.relative_to(ROOT).with_suffix(".o")) for path in sorted(paths)]
        targets += [str(folder / "lib/libclstat.a")] if level == "O0" else []
        built = harness.scons(
            folder, "asserts=1", "precompile=1", f"extra_cxx_flags={sanitizer} -{level} -g1", *targets
        )
        if built.failed:
            return built
        inputs += targets
    libraries = ["-lboost_unit_test_framework", "-lOpenCL", "-ldl", "-pthread"]
    return harness.run(["g++", *sanitizer.split(), *inputs, *libraries, "-o", program])


def sanitizers(harness: Harness) -> Outcome:
    program = harness.build_dir / "sanitizers/clstat_validation"
    cases = [*TESTS.glob("CL/*.cpp"), *TESTS.glob("framework/*.cpp")]
    built = build(harness, program, "-fsanitize=address,undefined -fno-sanitize-recover=all", cases)
    if built.failed:
        return built
    environment = {**ON_POCL, "CLSTAT_TEST_FULL": "0", "LSAN_OPTIONS": f"suppressions={ROOT / 'scripts/lsan.supp'}"}

    def run_optimised() -> Outcome:
        """Without the optimiser, some of their work-groups overflow the stack of PoCL's threads."""
        with_optimiser = environment | {"POCL_EXTRA_BUILD_FLAGS": ""}
        return harness.boost_test("sanitizers-optimised", [program, "--run_test=@optimised"], **with_optimiser)

    run_others = partial(harness.boost_test_in_parts, "sanitizers", program, "!@optimised", **environment)
    return total_of([run_optimised, run_others])


def thread_sanitizer(harness: Harness) -> Outcome:
    """Only one file of cases has threads to check."""
    program = harness.build_dir / "thread-sanitizer/clstat_validation"
    built = build(harness, program, "-fsanitize=thread", [TESTS / "CL/Endurance.cpp"])
    if built.failed:
        return built
    environment = {**ON_POCL, "CLSTAT_TEST_FULL": "1"}
    return built + harness.boost_test("thread-sanitizer", [program, "--run_test=@threads"], **environment)


STEPS = [
    Step("sanitizers", sanitizers, 1500, targets=(), is_full_only=True, takes_filter=True),
    Step("thread-sanitizer", thread_sanitizer, 250, targets=(), is_full_only=True),
]
