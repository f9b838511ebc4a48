"""Holds each run to the goals. Where one is not met yet, budgets.csv has the figure that must be kept."""

from __future__ import annotations

import csv
import math
from collections.abc import Iterator
from pathlib import Path

from mali.figures import Figures, Sweep
from mali.goals import FLOORS, GOALS, Goal, matching, meets
from mali.gpus import Target

# By GPU, workload and measure.
Budgets = dict[tuple[str, str, str], float]

# Room for a change that is meant to cost nothing, and for a new release of Mesa.
SLACK = 1.05
# Depends on the machine and its load. The size of a kernel, which it follows, is checked in its place.
UNCHECKED = "compile_seconds"


def load(path: Path) -> Budgets:
    with path.open(newline="") as file:
        return {(row["gpu"], row["workload"], row["measure"]): float(row["budget"]) for row in csv.DictReader(file)}


def save(path: Path, budgets: Budgets) -> None:
    rows = (",".join([*key, f"{budget:g}"]) for key, budget in sorted(budgets.items()))
    path.write_text("\n".join(["gpu,workload,measure,budget", *rows, ""]))


def goals_of(workload: str, target: Target) -> Iterator[Goal]:
    for goal in GOALS:
        if goal.target == target and goal.measure != UNCHECKED and matching([workload], goal.patterns):
            yield goal


def budget_for(measure: str, value: float) -> float:
    if measure in FLOORS:
        return math.floor(10 * value / SLACK) / 10
    return value if measure == "launches" else round(value * SLACK + 0.005, 2 if value < 100 else 0)


def of_sweep(sweep: Sweep) -> Budgets:
    return {
        (target.gpu, workload, goal.measure): budget_for(goal.measure, figures.measures[goal.measure])
        for target in {goal.target for goal in GOALS}
        for workload, figures in sweep.on(target).items()
        for goal in goals_of(workload, target)
        if not figures.error and not meets(goal.measure, figures.measures[goal.measure], goal.limit)
    }


def faults(workload: str, target: Target, figures: Figures, budgets: Budgets) -> list[str]:
    if figures.error:
        return [figures.error]
    found = []
    for goal in goals_of(workload, target):
        value, limit = figures.measures[goal.measure], budgets.get((target.gpu, workload, goal.measure), goal.limit)
        if not meets(goal.measure, value, limit):
            found.append(f"{goal.title}: {value:g}, but the budget is {limit:g}")
    return found
