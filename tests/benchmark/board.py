#!/usr/bin/env python3
"""Times the workloads of the mobile suite, and prints each time beside our estimate for a Mali-G610, and beside that of
OpenCV if this Python has it.

Exits with 1 if one of our workloads fails.
"""

from __future__ import annotations

import argparse
import json
import statistics
import sys
from fnmatch import fnmatchcase
from pathlib import Path

from report import TITLES, Outcome, Row, layout, reasons, time_cell
from runs import Plan, run_for_json, run_ours, run_peer

PEERS = ("opencv_cpu", "opencv_cl")


def load_estimates(path: Path) -> dict[str, float]:
    """Seconds, by workload."""
    runs = json.loads(path.read_text())["runs"]["g610, mesa"]
    return {name: run["measures"]["microseconds"] * 1e-6 for name, run in runs.items() if not run["error"]}


def render(rows: list[Row], estimates: dict[str, float], peers: list[str]) -> list[str]:
    ratios = {
        row.name: row.ours.seconds / estimates[row.name] for row in rows if row.ours.seconds and row.name in estimates
    }
    lines = [["Workload", "Measured", "Estimated", "Ratio", "Plain read", *(TITLES[peer] for peer in peers)]]
    for row in rows:
        estimate = Outcome("ok", estimates[row.name]) if row.name in estimates else None
        ratio = f"{ratios[row.name]:.2f}" if row.name in ratios else "-"
        others = (time_cell(row.references.get(name)) for name in ("limit", *peers))
        lines.append([row.name, time_cell(row.ours), time_cell(estimate), ratio, *others])
    legend = ["Times are milliseconds. The estimates are for the Mali-G610 of an RK3588, whatever this device is."]
    if ratios:
        legend.append(f"The median of measured over estimated is {statistics.median(ratios.values()):.2f}.")
    return [*layout(lines, ["Workload"]), "", *legend, *(f"- {reason}" for reason in reasons(rows))]


def main() -> int:
    parser = argparse.ArgumentParser(prog="check_estimates", description=__doc__)
    parser.add_argument("binary", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("estimates", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("pattern", nargs="?", default="*", help="only these workloads; * stands for anything")
    arguments = parser.parse_args()

    estimates = load_estimates(arguments.estimates)
    command = [str(arguments.binary), "--suite=mobile"]
    plan: Plan = run_for_json([*command, "--describe"])
    plan["workloads"] = [one for one in plan["workloads"] if fnmatchcase(one["name"], arguments.pattern)]
    if not plan["workloads"]:
        parser.error(f"no workload is called {arguments.pattern}")
    device = plan["device"]
    print(f"{device['name']} ({device['platform']}, driver {device['driver']}, {device['compute_units']} units)")
    print(f"Timing {len(plan['workloads'])} workloads; compiling their kernels may take minutes.\n", flush=True)
    rows = run_ours(command, plan)

    runs = {peer: run_peer(peer, plan, timeout=None) for peer in PEERS}
    for peer, run in runs.items():
        for row in rows:
            row.references[peer] = run.outcomes.get(row.name, Outcome("none"))
    notes = [f"- {TITLES[peer]} {run.trouble or run.version}" for peer, run in runs.items()]
    print(*render(rows, estimates, [peer for peer, run in runs.items() if run.outcomes]), *notes, sep="\n")
    return int(any(row.ours.status == "failed" for row in rows))


if __name__ == "__main__":
    sys.exit(main())
