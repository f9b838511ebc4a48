"""Writes the tables of docs/internals/mali.md, each between `<!-- begin NAME -->` and `<!-- end -->`."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from mali.figures import Figures, Sweep
from mali.goals import FLOORS, G610, GOALS, MAIN, OTHER_TARGETS, matching, meets
from mali.report import figure

BLOCK = re.compile(r"^<!-- begin (\w+) -->\n.*?^<!-- end -->$", re.MULTILINE | re.DOTALL)

Rows = list[Sequence[object]]


def markdown(rows: Rows) -> str:
    """A column of numbers is aligned to the right."""
    is_numeric = [any(isinstance(cell, (int, float)) for cell in column) for column in zip(*rows)]
    cells = [[figure(cell) if isinstance(cell, (int, float)) else str(cell) for cell in row] for row in rows]
    lines = [f"| {' | '.join(row)} |" for row in cells]
    return "\n".join([lines[0], "|" + "".join("--:|" if numeric else "---|" for numeric in is_numeric), *lines[1:]])


def cells(figures: Figures, *measures: str) -> list[object]:
    return [figures.measures.get(measure, "") for measure in measures]


def goals(sweep: Sweep) -> str:
    rows: Rows = [["", "Goal", "Worst", "Met by", "The worst workload"]]
    for goal in GOALS:
        runs = sweep.on(goal.target)
        values = {
            name: runs[name].measures[goal.measure] for name in matching(runs, goal.patterns) if not runs[name].error
        }
        if not values:
            rows.append([goal.title, goal.limit, "", "not estimated", ""])
            continue
        worst = (min if goal.measure in FLOORS else max)(values, key=lambda name: values[name])
        met = sum(meets(goal.measure, value, goal.limit) for value in values.values())
        name = f"`{worst}`" if met < len(values) else ""
        rows.append([goal.title, goal.limit, values[worst], f"{met} of {len(values)}", name])
    return f"With Mesa {sweep.mesa}:\n\n{markdown(rows)}"


def targets(sweep: Sweep) -> str:
    rows: Rows = [["Workload", "Target", "Main loop", "Scratch", "Launches", "Largest kernel", "Registers", "Private"]]
    notes = []
    for name in MAIN:
        for target in (G610, *OTHER_TARGETS):
            if figures := sweep.on(target).get(name):
                measures = cells(
                    figures, "main_loop", "scratch", "launches", "largest_kernel", "registers", "private_bytes"
                )
                rows.append([f"`{name}`" if target == G610 else "", target, *measures])
                notes += [f"- `{name}` ({target}): {figures.error}"] if figures.error else []
    return "\n\n".join(filter(None, [markdown(rows), "\n".join(notes)]))


def workloads(sweep: Sweep) -> str:
    heading = ["Workload", "µs", "% of memory speed", "Launches", "Main loop", "FMA", "CVT", "SFU", "LS", "Busiest"]
    measures = ("microseconds", "share", "launches", "main_loop", "fma", "cvt", "sfu", "ls")
    rows = ([f"`{name}`", *cells(one, *measures), one.bound or one.error] for name, one in sweep.on(G610).items())
    return markdown([heading, *rows])


def kernels(sweep: Sweep) -> str:
    variants: dict[str, list[list[float]]] = {}
    for row in sorted({row for figures in sweep.on(G610).values() for row in figures.kernels}):
        name, *numbers = row.split()
        variants.setdefault(name, []).append([*map(float, numbers)])
    heading = ["Kernel", "Instructions", "Registers", "Spills", "Private bytes", "Seconds to compile"]
    return markdown([heading, *([f"`{name}`", *map(max, zip(*rows))] for name, rows in variants.items())])


TABLES: dict[str, Callable[[Sweep], str]] = {table.__name__: table for table in (goals, targets, workloads, kernels)}


def rewritten(text: str, sweep: Sweep) -> str:
    return BLOCK.sub(lambda found: f"<!-- begin {found[1]} -->\n\n{TABLES[found[1]](sweep)}\n\n<!-- end -->", text)
