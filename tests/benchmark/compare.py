#!/usr/bin/env python3
"""Runs clstat_benchmark and the peers on the same workloads, and prints their times side by side.

Exits with 1 if one of our workloads fails. A missed target is reported, and is no failure.
"""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

from peers import PEERS
from report import Outcome, Row, render

# What `clstat_benchmark --describe` prints.
Plan = dict[str, Any]


def progress(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def run_for_json(command: list[str]) -> Any:
    """A failed workload still leaves a report, so the exit status alone does not decide."""
    finished = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    try:
        return json.loads(finished.stdout)
    except json.JSONDecodeError:
        sys.exit(f"compare.py: {command[0]} gave no report (exit status {finished.returncode})")


def run_ours(command: list[str], plan: Plan) -> list[Row]:
    targets = {workload["name"]: workload["targets"] for workload in plan["workloads"]}
    rows = []
    for entry in run_for_json([*command, "--benchmark_format=json"])["benchmarks"]:
        name = entry["name"].split("/iterations:")[0]
        if entry.get("error_occurred"):
            status, _, reason = entry["error_message"].partition(": ")
            rows.append(Row(name, targets[name], Outcome(status, reason=reason)))
        else:
            times = {key[:-3]: Outcome("ok", value * 1e-6) for key, value in entry.items() if key.endswith("_us")}
            ours = Outcome("ok", entry["real_time"] * 1e-6, reason=entry.get("label", ""))
            rows.append(Row(name, targets[name], ours, entry["GB/s"], times))
    return rows


def run_peer(name: str, plan: Plan, rows: list[Row]) -> str:
    """Adds a peer's outcomes to the rows, and returns its version or why it was skipped.

    It runs in a process of its own, which is started again after a workload that crashes it.
    """
    pending = {row.name: row for row in rows if row.ours.status == "ok"}
    note = "skipped: none of our workloads ran"
    while pending:
        workloads = [workload for workload in plan["workloads"] if workload["name"] in pending]
        finished = subprocess.run(
            [sys.executable, "-B", "-m", "peers", name],
            input=json.dumps({**plan, "workloads": workloads}),
            cwd=Path(__file__).parent,
            capture_output=True,
            text=True,
            check=False,
        )
        messages = [json.loads(line) for line in finished.stdout.splitlines() if line.startswith("{")]
        errors = [line for line in finished.stderr.splitlines() if "error" in line.lower()]
        cause = errors[-1].strip() if errors else f"exit status {finished.returncode}"
        if not messages or "unavailable" in messages[0]:
            return f"skipped: {messages[0]['unavailable'] if messages else cause}"
        note = messages[0]["version"]
        for message in messages[1:]:
            pending.pop(message["workload"]).references[name] = Outcome(**message["outcome"])
        if pending:
            pending.pop(next(iter(pending))).references[name] = Outcome("failed", reason=cause)
    return note


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="the built clstat_benchmark")
    parser.add_argument("--suite", choices=["gpu", "cpu", "smoke"], help="by default, that for the kind of device")
    parser.add_argument("--device", help="an index, or part of a device's or a platform's name")
    parser.add_argument("--seconds", type=float, help="how long to time each contender of each workload")
    parser.add_argument("--filter", metavar="REGEX", help="run only the workloads whose names match")
    parser.add_argument("--peers", nargs="*", choices=list(PEERS), help="by default, those for the kind of device")
    parser.add_argument("--baselines", type=Path, metavar="DIR", help="the folder with pyFAI's kernel and its runner")
    parser.add_argument("--markdown", type=Path, metavar="FILE", help="also write the table as Markdown")
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write every measurement as JSON")
    arguments = parser.parse_args()
    if not arguments.binary.is_file():
        parser.error(f"{arguments.binary} does not exist; `scons benchmark` builds it")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    if arguments.baselines:
        os.environ["CLSTAT_BASELINES"] = str(arguments.baselines.resolve())
    options = {
        "suite": arguments.suite,
        "device": arguments.device,
        "seconds": arguments.seconds,
        "benchmark_filter": arguments.filter,
    }
    command = [str(arguments.binary.resolve())]
    command += [f"--{name}={value}" for name, value in options.items() if value is not None]
    plan = run_for_json([*command, "--describe"])
    device = plan["device"]

    progress(f"Timing CLStat on {device['name']}")
    rows = run_ours(command, plan)
    suitable = [name for name, entry in PEERS.items() if entry.on_gpu == device["is_gpu"]]
    versions = {}
    for name in suitable if arguments.peers is None else arguments.peers:
        progress(f"Timing {PEERS[name].title}")
        versions[name] = run_peer(name, plan, rows)

    heading = f"{device['name']} ({device['platform']}, driver {device['driver']}, {device['compute_units']} units)"
    notes = [f"{PEERS[name].title} {version}" for name, version in versions.items()]
    print(render(heading, rows, notes, markdown=False), end="")
    if arguments.markdown:
        arguments.markdown.write_text(render(heading, rows, notes, markdown=True), encoding="utf-8")
    if arguments.json:
        workloads = [{**asdict(row), "ratios": row.ratios(), "verdict": row.verdict()} for row in rows]
        report = {"device": device, "peers": versions, "workloads": workloads}
        arguments.json.write_text(json.dumps(report, indent=2) + "\n", encoding="utf-8")
    return int(any(row.ours.status == "failed" for row in rows))


if __name__ == "__main__":
    sys.exit(main())
