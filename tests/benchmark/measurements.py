"""The file that holds a device's current measurements, as JSON:

    format     1
    device     name, platform, driver, compute_units and is_gpu
    suite      gpu, mobile, cpu or smoke
    versions   of CLStat's command and of each peer
    workloads  by name, in the suite's order, with null for those not measured. Each has its `family`, in a sweep its
               `size`, and in `ms` the milliseconds of "ours" and each reference, or "wrong", "failed" or "skipped".
    errors     by hard input: the "exact" answer and that of each contender as text, or "failed"

Reasons are left out, since they can quote paths.
"""

from __future__ import annotations

import json
import math
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from peers import OURS
from report import Outcome, Row
from runs import PeerRun, Plan

Measurements = dict[str, Any]

FORMAT = 1
MEMBERS = ("format", "device", "suite", "versions", "workloads", "errors")
SWEEP = "sweep/"


class MeasurementsError(Exception):
    """A file or the page cannot be used. The message says why."""


def slug(name: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")


def swept_size(definition: Mapping[str, Any]) -> int:
    """The length of a line, or else the pixels of an image."""
    if "axis" in definition:
        return int(definition["shape"][definition["axis"]])
    return int(math.prod(definition["region"][2:] if "region" in definition else definition["shape"]))


def entry_of(row: Row, definition: Mapping[str, Any]) -> dict[str, Any]:
    def milliseconds(outcome: Outcome) -> float | str:
        return outcome.status if outcome.seconds is None else float(f"{outcome.seconds * 1e3:.4g}")

    outcomes = {"ours": row.ours, **row.references}
    times = {name: milliseconds(outcome) for name, outcome in outcomes.items() if outcome.status != "none"}
    size = {"size": swept_size(definition)} if row.name.startswith(SWEEP) else {}
    return {"family": definition["family"], **size, "ms": times}


def of_run(suite: Plan, rows: Sequence[Row], runs: Mapping[str, PeerRun]) -> Measurements:
    definitions = {workload["name"]: workload["definition"] for workload in suite["workloads"]}
    workloads = dict.fromkeys(definitions) | {row.name: entry_of(row, definitions[row.name]) for row in rows}
    errors: dict[str, dict[str, str]] = {}
    for name, run in runs.items():
        for title, exact in run.exact.items():
            answers, outcome = errors.setdefault(title, {"exact": repr(float(exact))}), run.outcomes[title]
            if outcome.status != "none":
                answers["ours" if name == OURS else name] = repr(outcome.answer) if outcome.status == "ok" else "failed"
    versions = {"ours" if name == OURS else name: run.version for name, run in runs.items() if run.version}
    return dict(zip(MEMBERS, (FORMAT, suite["device"], suite["suite"], versions, workloads, errors)))


def merged(earlier: Measurements | None, later: Measurements) -> Measurements:
    """A workload is replaced as a whole, so that its ratios come from one run. One that has left the suite is dropped.

    While entries of both remain, so do the versions of both.
    """
    if earlier is None:
        return later
    workloads = {name: entry or earlier["workloads"].get(name) for name, entry in later["workloads"].items()}
    result = {**later, "workloads": workloads, "errors": later["errors"] or earlier["errors"]}
    if result == later:
        return later

    def both(*versions: str) -> str:
        return " and ".join(dict.fromkeys(part for version in versions if version for part in version.split(" and ")))

    old, new = earlier["versions"], later["versions"]
    result["versions"] = {name: both(old.get(name, ""), new.get(name, "")) for name in {**old, **new}}
    result["device"] = {**later["device"], "driver": both(earlier["device"]["driver"], later["device"]["driver"])}
    return result


def load(path: Path) -> Measurements:
    try:
        found = json.loads(path.read_bytes())
    except ValueError as error:
        raise MeasurementsError(f"{path} is not JSON: {error}") from None
    if not isinstance(found, dict) or found.get("format") != FORMAT or not all(name in found for name in MEMBERS):
        raise MeasurementsError(f"{path} holds no measurements of format {FORMAT}; compare.py --record writes them")
    return found


def load_earlier(folder: Path, device_name: str, suite: str) -> Measurements | None:
    path = folder / f"{slug(device_name)}.json"
    earlier = load(path) if path.exists() else None
    if earlier and earlier["suite"] != suite:
        raise MeasurementsError(f"{path} holds the suite {earlier['suite']}, which the suite {suite} would wipe out")
    return earlier


def save(folder: Path, measured: Measurements) -> None:
    """With a line for each entry, so that a change to one shows as that."""

    def member(name: str) -> str:
        if name not in ("workloads", "errors") or not measured[name]:
            return f' "{name}": {json.dumps(measured[name])}'
        entries = ",\n".join(f"  {json.dumps(key)}: {json.dumps(entry)}" for key, entry in measured[name].items())
        return f' "{name}": {{\n{entries}\n }}'

    folder.mkdir(parents=True, exist_ok=True)
    draft = folder / f"{slug(measured['device']['name'])}.draft"
    draft.write_text("{\n" + ",\n".join(map(member, MEMBERS)) + "\n}\n", encoding="utf-8")
    draft.replace(draft.with_suffix(".json"))
