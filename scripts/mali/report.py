"""Prints runs and kernels for a developer."""

from __future__ import annotations

from collections.abc import Sequence

from mali.listing import Kernel, Shader
from mali.model import Cost, Launch
from mali.session import Run

PIPES = ("fma", "cvt", "sfu", "ls")


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 or value == int(value) else f"{value:.3g}" if value >= 1 else f"{value:.2f}"


def table(rows: Sequence[Sequence[object]], indent: str = "") -> str:
    """The first column is aligned to the left, and the others to the right."""
    cells = [[figure(cell) if isinstance(cell, (int, float)) else str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells)]
    lines = ([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])] for row in cells)
    return "\n".join(indent + "  ".join(line).rstrip() for line in lines)


def kernel_table(kernels: Sequence[Kernel]) -> str:
    rows = [[k.name, k.instructions, k.registers, k.spills, k.private_bytes, k.local_bytes, k.seconds] for k in kernels]
    return table([["kernel", "instructions", "registers", "spills", "private", "local", "compile s"], *rows], "  ")


def block_table(shader: Shader, launch: Launch | None = None) -> str:
    """With a launch, only the blocks that matter to it. Each bar is a loop, and a star marks the main one."""
    rows: list[list[object]] = [["block", "instructions", *PIPES, "scratch"]]
    rows[0] += ["runs a warp", "% of all"] if launch else []
    for number, block in shader.blocks.items():
        name = f"{number} " + "|" * sum(number in loop for loop in shader.loops)
        row: list[object] = [name, block.instructions, *(block.pipes[pipe] for pipe in PIPES), block.scratch]
        if not launch:
            rows += [row] if block.instructions > 1 else []
        elif (share := 100 * launch.cost_of([number]).instructions / launch.total.instructions) >= 0.2:
            row[0] = name + "*" * (number in launch.main_blocks)
            rows.append([*row, launch.warps[number] / launch.warps[0], share])
    return table(rows, "  ")


def per_value(name: str, cost: Cost, values: int) -> list[object]:
    amounts = (cost.instructions, cost.fma, cost.cvt, cost.sfu, cost.ls, cost.scratch)
    return [name, *(amount / values for amount in amounts)]


def launch_table(launches: Sequence[Launch]) -> str:
    """Launches of one kernel in one shape share a row."""
    alike: dict[tuple[int, int, int], list[Launch]] = {}
    for launch in launches:
        alike.setdefault((id(launch.kernel), launch.groups, launch.group_size), []).append(launch)
    units = list(launches[0].unit_seconds)
    rows: list[list[object]] = [["launch", "times", "groups", "of", "MB", *(f"{unit} us" for unit in units), "all us"]]
    for same in alike.values():
        times = [1e6 * sum(launch.unit_seconds[unit] for launch in same) for unit in units]
        megabytes, total = sum(launch.traffic for launch in same) / 1e6, sum(launch.seconds for launch in same)
        first = same[0]
        rows.append([first.kernel.name, len(same), first.groups, first.group_size, megabytes, *times, 1e6 * total])
    return table(rows, "  ")


def describe(run: Run, with_blocks: bool) -> str:
    if run.error:
        listings = [f"  {made.build.listing}" for made in run.made if made.error and made.build]
        return "\n".join([f"{run.workload} ({run.target}): {run.error}", *listings])
    estimate = f"{figure(1e6 * run.seconds)} us, {run.share:.0%} of memory speed, " if run.target.gpu == "g610" else ""
    whole = sum((launch.total for launch in run.launches), Cost())
    costs = [["for each value", "instructions", *PIPES, "scratch"]]
    parts = [
        f"{run.workload} ({run.target}): {estimate}{len(run.launches)} launches, {len(run.fills)} fills",
        kernel_table(list({id(made.kernel): made.kernel for made in run.kernels if made.kernel}.values())),
        table(
            [*costs, per_value("main loop", run.main_loop, run.values), per_value("in all", whole, run.values)], "  "
        ),
    ]
    parts += [launch_table(run.launches)] if estimate else []
    for made in run.kernels if with_blocks else []:
        launches = [launch for launch in run.launches if launch.kernel is made.kernel]
        if launches and made.build:
            longest = max(launches, key=lambda launch: launch.total.instructions)
            parts += [f"  {made.name} {made.options}\n  {made.build.listing}", block_table(longest.shader, longest)]
    return "\n".join(parts)
