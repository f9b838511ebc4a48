#!/usr/bin/env python3
"""Runs clstat_benchmark and the peers on the same workloads, and prints their times side by side. Then come their
errors on inputs that are easy to get wrong, which --filter knows by the name "errors".

Exits with 1 if one of our workloads fails. A missed target is reported, and is no failure.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import sys
import time
from dataclasses import asdict
from pathlib import Path

import measurements
import page
from measurements import MeasurementsError
from peers import OURS, PEERS
from report import TITLES, Row, layout, render
from runs import PeerRun, Plan, build_kernels, run_for_json, run_ours, run_peer
from tables import error_cells

START = time.monotonic()


def progress(message: str) -> None:
    print(f"{time.monotonic() - START:4.0f} s: {message}", file=sys.stderr, flush=True)


def pattern(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text)
    except re.error as error:
        raise argparse.ArgumentTypeError(f"{text} is no regular expression: {error}") from None


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("binary", type=Path, help="the built clstat_benchmark, with clstat beside it and any CUB library in ../lib")
    add("--suite", choices=["gpu", "mobile", "cpu", "smoke"], help="by default, that for the kind of device")
    add("--device", help="an index, or part of a device's or a platform's name")
    add("--seconds", type=float, help="how long to time each contender of each workload")
    add("--filter", type=pattern, default="", metavar="REGEX", help="run only the workloads whose names match")
    add("--peers", nargs="*", choices=list(PEERS), help="by default, those for the kind of device")
    add("--peer-timeout", type=float, metavar="S", help="stop a peer after this long, and go on with its next workload")
    add("--baselines", type=Path, metavar="DIR", help="the folder with the kernels of pyFAI and VNLnet")
    add(
        "--jobs",
        type=int,
        default=1,
        metavar="N",
        help="first build the kernels in N processes, with N times the memory",
    )
    add("--json", type=Path, metavar="FILE", help="also write every outcome, with its call or its reason, and verdict")
    keep = parser.add_mutually_exclusive_group().add_argument
    keep("--record", type=Path, metavar="DIR", help="update the device's file of measurements there, for page.py")
    keep("--page", action="store_true", help="update the project's measurements, and its performance page")
    arguments = parser.parse_args()
    if not arguments.binary.is_file():
        parser.error(f"{arguments.binary} does not exist; `scons benchmark` builds it")
    if arguments.baselines and not arguments.baselines.is_dir():
        parser.error(f"{arguments.baselines} is no folder")
    return arguments


def name_companions(binary: Path, baselines: Path | None) -> None:
    """The benchmark and the peers find them in the environment, where the caller's own choices stand."""
    os.environ.setdefault("CLSTAT_BIN", str(binary.with_name("clstat")))
    os.environ.setdefault("CLSTAT_CUB_LIBRARY", str(binary.parents[1] / "lib/libclstat_cub.so"))
    if baselines:
        os.environ["CLSTAT_BASELINES"] = str(baselines.resolve())
        if (kernel := baselines.resolve() / "video_patch_search.cl").is_file():
            os.environ.setdefault("CLSTAT_VNLNET_KERNEL", str(kernel))


def print_report(measured: measurements.Measurements, rows: list[Row], runs: dict[str, PeerRun]) -> None:
    notes = [" ".join(filter(None, (TITLES[name], run.version, run.trouble))) for name, run in runs.items()]
    notes += [
        f"{TITLES[name]}, {title}: {run.outcomes[title].reason}"
        for name, run in runs.items()
        for title in run.exact
        if run.outcomes[title].status == "failed"
    ]
    device = measured["device"]
    print(f"{device['name']} ({device['platform']}, driver {device['driver']}, {device['compute_units']} units)\n")
    if measured["errors"]:
        print(*layout(error_cells([measured]), ["Input"]), "", sep="\n")
    print(render(rows, notes), end="")


def compare(arguments: argparse.Namespace) -> int:
    binary = arguments.binary.resolve()
    name_companions(binary, arguments.baselines)
    options = {name: getattr(arguments, name) for name in ("suite", "device", "seconds")}
    command = [str(binary), *(f"--{name}={value}" for name, value in options.items() if value is not None)]
    whole: Plan = run_for_json([*command, "--describe"])
    device = whole["device"]
    chosen = [workload for workload in whole["workloads"] if arguments.filter.search(workload["name"])]
    plan = {**whole, "workloads": chosen, "errors": bool(arguments.filter.search("errors"))}
    if not chosen and not plan["errors"]:
        sys.exit(f"compare.py: no workload's name matches {arguments.filter.pattern}")

    folder = page.DOCS / page.MEASUREMENTS if arguments.page else arguments.record
    earlier = measurements.load_earlier(folder, device["name"], whole["suite"]) if folder else None
    rows: list[Row] = []
    runs: dict[str, PeerRun] = {}

    def keep() -> measurements.Measurements:
        measured = measurements.of_run(whole, rows, runs)
        if folder:
            measurements.save(folder, measurements.merged(earlier, measured))
        if arguments.json:
            workloads = [{**asdict(row), "ratios": row.ratios(), "verdict": row.verdict()} for row in rows]
            peers = {name: run.trouble or run.version for name, run in runs.items()}
            report = {"device": device, "peers": peers, "workloads": workloads}
            arguments.json.write_text(json.dumps(report, indent=2) + "\n", encoding="utf-8")
        return measured

    if chosen and arguments.jobs > 1:
        progress("Building kernels")
        build_kernels(command, plan, arguments.jobs)
    if chosen:
        progress(f"Timing CLStat on {device['name']}")
        rows += run_ours(command, plan)
    succeeded = {row.name: row for row in rows if row.ours.status == "ok"}
    plan["workloads"] = [workload for workload in chosen if workload["name"] in succeeded]

    suitable = [name for name, entry in PEERS.items() if entry.on_gpu == device["is_gpu"]]
    for name in [*(suitable if arguments.peers is None else arguments.peers), *[OURS] * plan["errors"]]:
        if not arguments.page:
            keep()  # A run that is cut off then leaves what it has.
        progress("Finding our errors" if name == OURS else f"Running {TITLES[name]}")
        runs[name] = run_peer(name, {**plan, "workloads": []} if name == OURS else plan, arguments.peer_timeout)
        for workload in succeeded.keys() & runs[name].outcomes.keys():
            succeeded[workload].references[name] = runs[name].outcomes[workload]

    print_report(keep(), rows, runs)
    if arguments.page:
        page.regenerate(page.DOCS)
    progress("Done")
    return int(any(row.ours.status == "failed" for row in rows))


if __name__ == "__main__":
    try:
        sys.exit(compare(parse_arguments()))
    except (MeasurementsError, OSError) as error:
        sys.exit(f"compare.py: {error}")
