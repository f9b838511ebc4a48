"""Builds, lints and tests CLStat, and ends with the line "N passed, N failed, N skipped".

Each test case counts once, and so does each linter, build and example, and each step that cannot run. Run this through
scripts/test.sh.
"""

from __future__ import annotations

import argparse
import importlib
import os
import pkgutil
import re
import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import checks
from checks.harness import EVERYTHING, ROOT, Harness, Outcome, Step, Unavailable, total_of

# The cases of --quick: known answers and bad input, for each function and by each route.
QUICK_WORDS = (
    "KnownCases",
    "BadInput",
    "ResultValues",
    "EveryFunction/",
    "test_stats.py",
    "test_usage.py",
    "test_whole.py",
    "test_run_checks.py",
)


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
            return Outcome(skipped=1)
        outcome = Outcome(0, 1, f"{reason}\n")
    verdict = "FAIL" if outcome.failed else "ok"
    print(f"{outcome.output}{verdict:<5} {name}: {outcome} in {time.monotonic() - start:.0f} s\n", end="", flush=True)
    return outcome


def word(text: str) -> str:
    if not re.fullmatch(r"[\w./-]+", text) or text in ("and", "or", "not"):
        raise argparse.ArgumentTypeError(f"{text!r} is not part of a name; give -k once for each word")
    return text


def parse_arguments(steps: Sequence[Step]) -> argparse.Namespace:
    names = ["build", *sorted(step.name for step in steps)]
    parser = argparse.ArgumentParser(prog="scripts/test.sh", description=__doc__)
    tier = parser.add_mutually_exclusive_group()
    tier.add_argument("--quick", action="store_true", help="run a few cases of every part, and the quick linters")
    tier.add_argument("--full", action="store_true", help="run the whole test matrix, and the slow steps too")
    parser.add_argument(
        "-k",
        dest="words",
        metavar="WORD",
        type=word,
        action="append",
        default=[],
        help="run only the cases with this in their name, or their suite's or Python file's; it may be repeated",
    )
    parser.add_argument("--no-skips", action="store_true", help="fail a step whose tool is missing")
    parser.add_argument("--build-dir", type=Path, default=ROOT / "build/test", help="default: build/test")
    parser.add_argument("--list-packages", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("steps", nargs="*", metavar="STEP", help=f"only these, of: {', '.join(names)}")
    arguments = parser.parse_intermixed_args()
    if unknown := set(arguments.steps) - set(names):
        parser.error(f"there is no step {', '.join(sorted(unknown))}; the steps are {', '.join(names)}")
    whole = [step.name for step in steps if step.name in arguments.steps and not (step.takes_filter or step.is_quick)]
    if whole and (arguments.quick or arguments.words):
        parser.error(f"{', '.join(whole)} cannot run in part; leave out -k and --quick")
    return arguments


def chosen(steps: Sequence[Step], arguments: argparse.Namespace) -> list[Step]:
    if arguments.steps:
        return [step for step in steps if step.name in arguments.steps]
    if arguments.quick or arguments.words:
        return [step for step in steps if step.is_quick and (arguments.quick or step.takes_filter)]
    return [step for step in steps if arguments.full or not step.is_full_only]


def run_steps(harness: Harness, steps: Sequence[Step], targets: set[str], may_skip: bool) -> Outcome:
    outcomes: dict[str, Outcome] = {}

    def run(step: Step) -> Outcome:
        outcomes[step.name] = run_step(step.name, partial(step.run, harness), may_skip)
        return outcomes[step.name]

    total = total_of([partial(run, step) for step in steps if not step.targets])
    later = [step for step in steps if step.targets]
    if targets:
        print(f"Building in {harness.build_dir}", flush=True)
        built = run_step("build", partial(harness.build, targets), may_skip=False)
        if built.failed:
            return total + built + Outcome(skipped=len(later))
        total += built + total_of([partial(run, step) for step in later])
    found = sum((outcomes[step.name] for step in steps if step.takes_filter), Outcome())
    if harness.words and any(step.takes_filter for step in steps) and not found.passed + found.failed:
        print(f"FAIL  no case that can run here has {' or '.join(harness.words)} in its name")
        total += Outcome(0, 1)
    return total


def main() -> int:
    arguments = parse_arguments(all_steps())
    steps = chosen(all_steps(), arguments)
    if arguments.list_packages:
        packages = {package for step in steps for package in step.packages}
        arguments.list_packages.write_text("".join(f"{package}\n" for package in sorted(packages)))
        return 0

    words = arguments.words or (QUICK_WORDS if arguments.quick else ())
    harness = Harness(arguments.build_dir.resolve(), arguments.full, words)
    os.chdir(ROOT)
    targets = {target for step in steps for target in step.targets}
    targets |= set(EVERYTHING if "build" in arguments.steps else ())
    total = run_steps(harness, steps, targets, may_skip=not arguments.no_skips)
    print(total)
    return 1 if total.failed or not total.passed else 0


if __name__ == "__main__":
    sys.exit(main())
