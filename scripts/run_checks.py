"""Builds, lints and tests CLStat, and ends with the line "N passed, N failed". Run it through scripts/test.sh.

Each test case counts once, and so does each linter, build and example.
"""

from __future__ import annotations

import argparse
import importlib
import os
import pkgutil
import sys
import time
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import checks
from checks.harness import ROOT, Harness, Outcome, Step, Unavailable, total_of


def all_steps() -> list[Step]:
    modules = (importlib.import_module(f"checks.{module.name}") for module in pkgutil.iter_modules(checks.__path__))
    return sorted((step for module in modules for step in getattr(module, "STEPS", [])), key=lambda step: -step.seconds)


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
    steps = all_steps()
    names = ["build", *sorted(step.name for step in steps)]
    parser = argparse.ArgumentParser(prog="scripts/test.sh", description=__doc__)
    parser.add_argument("--full", action="store_true", help="run the whole test matrix, and the slow steps too")
    parser.add_argument("--no-skips", action="store_true", help="fail a step whose tool is missing")
    parser.add_argument("--build-dir", type=Path, default=ROOT / "build/test", help="default: build/test")
    parser.add_argument("--list-packages", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("steps", nargs="*", metavar="STEP", help=f"only these, of: {', '.join(names)}")
    arguments = parser.parse_args()
    if unknown := set(arguments.steps) - set(names):
        parser.error(f"there is no step {', '.join(sorted(unknown))}; the steps are {', '.join(names)}")
    if arguments.steps:
        steps = [step for step in steps if step.name in arguments.steps]
    elif not arguments.full:
        steps = [step for step in steps if not step.is_full_only]
    if arguments.list_packages:
        packages = {package for step in steps for package in step.packages}
        arguments.list_packages.write_text("".join(f"{package}\n" for package in sorted(packages)))
        return 0

    harness = Harness(arguments.build_dir.resolve(), arguments.full)
    os.chdir(ROOT)

    def run_together(some: Iterable[Step]) -> Outcome:
        may_skip = not arguments.no_skips
        return total_of([partial(run_step, step.name, partial(step.run, harness), may_skip) for step in some])

    total = run_together(step for step in steps if not step.needs_build)
    if "build" in arguments.steps or any(step.needs_build for step in steps):
        print(f"Building in {harness.build_dir}", flush=True)
        built = run_step("build", harness.build, may_skip=False)
        total += built if built.failed else built + run_together(step for step in steps if step.needs_build)
    print(f"{total.passed} passed, {total.failed} failed")
    return 1 if total.failed or not total.passed else 0


if __name__ == "__main__":
    sys.exit(main())
