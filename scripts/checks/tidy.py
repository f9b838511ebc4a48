"""clang-tidy. It is pinned because its verdicts change between versions."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from checks.harness import OPENCV_HEADERS, Command, Harness, Outcome, Step, sources, tool, total_of

# Most of the time goes into headers, so files are checked several at once. The more, the likelier that names clash.
BATCH = 6


def batches(files: Sequence[Path]) -> list[list[Path]]:
    """The files of a folder share their flags. One that defines macros may change what its headers say."""
    groups: defaultdict[Path, list[Path]] = defaultdict(list)
    for path in files:
        groups[path if "#define" in path.read_text(encoding="utf-8") else path.parent].append(path)
    counts = ((group, math.ceil(len(group) / BATCH)) for group in groups.values())
    return [group[start::count] for group, count in counts for start in range(count)]


def check(harness: Harness, files: Sequence[Path]) -> Outcome:
    # The build is what enforces compiler warnings; Clang's differ from GCC's.
    command: Command = [tool("clang-tidy-14"), "--quiet", "--extra-arg=-w", f"--extra-arg={OPENCV_HEADERS}"]
    # The Mali simulator is not in the database, so it gets another file's flags. Clang 14 lacks its _Float16.
    stand_ins = ["--extra-arg=-D_Float16=short"] if files[0].parts[0] == "scripts" else []
    command = [*command, *stand_ins, "-p", harness.build_dir]
    if len(files) > 1 and not harness.is_full:
        # This passes over templates that nothing instantiates, which are most of the standard library.
        flags = ["-fdelayed-template-parsing", *(f"-include{path}" for path in files[1:])]
        together = harness.run([*command, *(f"--extra-arg={flag}" for flag in flags), files[0]])
        if not together.failed:
            return together
    # A batch also fails when two of its files use one private name, so only a file on its own is blamed.
    return total_of([partial(harness.run, [*command, path]) for path in files])


def clang_tidy(harness: Harness) -> Outcome:
    total = total_of([partial(check, harness, files) for files in batches(sources("*.cpp"))])
    return Outcome(0, 1, total.output) if total.failed else Outcome(1, 0)


# It keeps every core busy to its end, so it goes last, long as it is.
STEPS = [Step("clang-tidy", clang_tidy, packages=["clang-tidy-14", "python3-dev", "libopencv-imgproc-dev"])]
