"""The cells of the performance page's tables, from measurements."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from report import BOUNDS, TITLES

# The first of each is the heading. A cell between ** is a loss, or a wrong answer.
Cells = list[list[str]]

# A larger relative error is no rounding, and the answer itself says more.
LARGEST_ROUNDING = 1e-3

# What users would recognise, whether it is won or lost.
HIGHLIGHTS = {
    "mean_stddev/U8x1/16384x16384": "Mean and deviation, U8",
    "mean_stddev/F32x1/16384x16384": "The same of F32",
    "mean_stddev/F32x1/16384x16384/softmax": "The same of softmax's output",
    "mean_stddev/U8x1/1920x1080": "The same of a 1920x1080 U8 frame",
    "all/F32x1/16384x16384": "Every statistic at once, F32",
    "histogram/U8/16384x16384": "Histogram, U8",
    "median/F32/16384x16384": "Median, F32",
    "clip_whole/F32/16384x16384": "Sigma clipping, F32",
    "channel_quantiles/F32/56x56x256x64": "Two quantiles by channel, 64x256x56x56 F32",
    "stack_clip/F32/2048x2048x16": "Sigma clipping down 16 frames of 2048x2048",
    "stack_median/F32/2048x2048x32": "Median down 32 such frames",
    "patch_search/paper/U8/960x540x15": "Patch search, 960x540 U8, patch and window 41, 15 frames",
}


@dataclass(frozen=True)
class Result:
    """A measured workload."""

    name: str
    family: str
    ms: Mapping[str, float | str]
    size: int = 0

    def time(self, contender: str) -> float | None:
        found = self.ms.get(contender)
        return None if isinstance(found, str) else found

    def over_ours(self, contender: str | None) -> float | None:
        ours, other = self.time("ours"), self.time(contender or "")
        return other / ours if ours and other else None

    @property
    def fastest_peer(self) -> str | None:
        times = {name: time for name in self.ms if name not in ("ours", *BOUNDS) and (time := self.time(name))}
        return min(times, key=times.__getitem__, default=None)

    @property
    def lead(self) -> float | None:
        return self.over_ours(self.fastest_peer)

    @property
    def share_of_limit(self) -> float | None:
        return self.over_ours("limit")


def results_of(measured: Mapping[str, Any]) -> list[Result]:
    return [Result(name, **entry) for name, entry in measured["workloads"].items() if entry]


def figure(value: float | str | None) -> str:
    """Three digits, or all of a whole number."""
    if value is None or isinstance(value, str):
        return value or "-"
    rounded = float(f"{value:.3g}")
    return f"{value:,.{max(0, 2 - math.floor(math.log10(rounded)))}f}"


def lead_cell(lead: float | None) -> str:
    if lead is None:
        return "-"
    # A narrow loss must not round to a draw.
    return f"**{min(lead, 0.99):.2f}x**" if lead < 1 else f"{figure(lead)}x"


def time_cells(results: Sequence[Result]) -> Cells:
    """Without the columns that have nothing in them."""
    lines = [["Workload", "Ours", "Limit", "Of limit", "Plain", "Fastest peer", "Its time", "Ratio"]]
    for result in results:
        share, peer = result.share_of_limit, result.fastest_peer
        times = [figure(result.ms.get(name)) for name in ("ours", "limit", "plain", peer or "")]
        title = TITLES.get(peer, peer) if peer else "-"
        share_cell = f"{share:.0%}" if share else "-"
        lines.append([f"`{result.name}`", *times[:2], share_cell, times[2], title, times[3], lead_cell(result.lead)])
    columns = [column for column in zip(*lines) if set(column[1:]) != {"-"}]
    return [list(line) for line in zip(*columns)]


def highlight_cells(results: Sequence[Result]) -> Cells:
    by_name = {result.name: result for result in results}
    heading, *lines = time_cells([by_name[name] for name in HIGHLIGHTS if name in by_name])
    titled = [heading, *([HIGHLIGHTS[line[0].strip("`")], *line[1:]] for line in lines)]
    return [[cell for cell, title in zip(line, heading) if title not in ("Limit", "Plain")] for line in titled]


def relative_error(answer: str, exact: str) -> float:
    """0 for the nearest double. Infinite where no ratio can say how wrong it is."""
    if answer == "failed":
        return math.inf
    found, wanted = float(answer), float(exact)
    if found == wanted or (math.isnan(found) and math.isnan(wanted)):
        return 0
    return abs(found / wanted - 1) if wanted != 0 and math.isfinite(found) and math.isfinite(wanted) else math.inf


def error_cell(answers: Sequence[str], exact: str) -> str:
    if not answers:
        return "-"
    worst = max(answers, key=lambda answer: relative_error(answer, exact))
    error = relative_error(worst, exact)
    if error > LARGEST_ROUNDING:
        return worst if worst == "failed" else f"**gives {float(worst):.4g}**"
    return f"{error:.0e}".replace("e-0", "e-") if error else "exact"


def error_cells(devices: Sequence[Mapping[str, Any]]) -> Cells:
    """A contender that ran on several devices shows its worst answer."""
    inputs: dict[str, list[Mapping[str, str]]] = {}
    for measured in devices:
        for title, answers in measured["errors"].items():
            inputs.setdefault(title, []).append(answers)
    names = [name for name in ("ours", *TITLES) if any(name in some for runs in inputs.values() for some in runs)]
    lines = [["Input", "Answer", *(TITLES.get(name, "CLStat") for name in names)]]
    for title, runs in inputs.items():
        exact = runs[0]["exact"]
        cells = [error_cell([answers[name] for answers in runs if name in answers], exact) for name in names]
        lines.append(
            [title, f"{float(exact):.{10 if float(exact).is_integer() and float(exact) < 1e10 else 4}g}", *cells]
        )
    return lines


def markdown(lines: Cells) -> str:
    rule = "|".join("---" if title in ("Workload", "Fastest peer", "Input", "Sweep") else "--:" for title in lines[0])
    rows = [f"| {' | '.join(line)} |" for line in lines]
    return "\n".join([rows[0], f"|{rule}|", *rows[1:]])
