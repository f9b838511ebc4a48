"""The kernels under Mesa's Mali compiler, and the tests of the instrument that need Mesa."""

from __future__ import annotations

import os
import platform
import re

from checks.harness import ROOT, Command, Harness, Outcome, Step, Unavailable, outcome_of, tool


def mali(harness: Harness) -> Outcome:
    if platform.machine() != "x86_64":
        raise Unavailable("Mesa's Mali compiler is fetched only for x86-64")
    for name in ("apt-get", "clang-14", "ld.lld-14"):
        tool(name)
    folder = os.environ.get("CLSTAT_MALI_DIR") or str(ROOT / "build/mali")
    command: Command = [ROOT / "scripts/mali.sh", "check", "--benchmark", harness.bin_dir / "clstat_benchmark"]
    status, output = harness.execute([*command, "--full" if harness.is_full else "--jobs=1"], CLSTAT_MALI_DIR=folder)
    counts = re.search(r"^(\d+) passed, (\d+) failed, (\d+) skipped$", output, re.MULTILINE)
    passed, failed, skipped = map(int, counts.groups()) if counts else (0, 0, 0)
    budgets = outcome_of(command, status, output).with_counts(passed, failed, skipped)
    return budgets + harness.pytest("tests/mali", CLSTAT_MALI_DIR=folder)


STEPS = [Step("mali", mali, 90, ["clang-14", "lld-14", "debian-archive-keyring"], targets=["benchmark"])]
