#!/usr/bin/env python3
"""Writes the figures of the performance pages from the files in docs/measurements, and leaves their prose alone.

A page asks for each block with a pair of lines. DEVICE is part of a measured device's name; a block whose device has
no measurements stays as it is.

    <!-- begin setup DEVICE -->              the device, its driver and the peers' versions
    <!-- begin overview DEVICE -->           a chart of all workloads, and how many are lost
    <!-- begin highlights DEVICE -->         a table of the workloads in tables.HIGHLIGHTS
    <!-- begin times DEVICE FAMILY... -->    a table of these families' workloads, or of all
    <!-- begin sweeps DEVICE -->             a chart of the sweeps, and their lowest points
    <!-- begin errors -->                    a table of errors, from all devices
    <!-- begin everyday -->                  left to everyday_calls.py --page
    <!-- end -->
"""

from __future__ import annotations

import argparse
import re
import statistics
import sys
import textwrap
from pathlib import Path

import charts
import measurements
from measurements import SWEEP, Measurements, MeasurementsError, slug
from report import TITLES
from tables import Result, error_cells, highlight_cells, markdown, results_of, time_cells

DOCS = Path(__file__).resolve().parents[2] / "docs"
PAGES = "performance*.md"
MEASUREMENTS = "measurements"
BLOCK = re.compile(r"^(<!-- begin (.+?) -->)\n((?:(?!<!-- (?:begin|end) ).*\n)*)<!-- end -->$", re.MULTILINE)


def paragraph(text: str) -> str:
    return textwrap.fill(text, 120, break_long_words=False, break_on_hyphens=False)


def setup(measured: Measurements) -> str:
    device, versions = measured["device"], measured["versions"]
    peers = ", ".join(f"{TITLES.get(name, name)} {version}" for name, version in versions.items() if name != "ours")
    about = f"{device['platform']}, driver {device['driver']}, {device['compute_units']} compute units"
    return paragraph(f"**{device['name']}** ({about}). Peers: {peers or 'none'}.")


def score(results: list[Result]) -> str:
    leads = [lead for result in results if (lead := result.lead)]
    if not leads:
        return "No peer ran."
    return (
        f"A peer is faster in {sum(lead < 1 for lead in leads)} of the {len(leads)} workloads that have one. The "
        f"fastest peer's time over ours ranges from {min(leads):.2f} to {max(leads):.1f}, with a median of "
        f"{statistics.median(leads):.2f}."
    )


def lowest_points(results: list[Result]) -> str:
    lines = [["Sweep", "Sizes", "Least of limit", "At size", "Sizes where a peer is faster"]]
    for name, points in charts.grouped(results, charts.series_name).items():
        worst = min(points, key=lambda point: point.share_of_limit or 0)
        leads = [lead for point in points if (lead := point.lead)]
        losses = str(sum(lead < 1 for lead in leads)) if leads else "-"
        least = f"{worst.share_of_limit:.0%}" if worst.share_of_limit else str(worst.ms["ours"])
        lines.append([f"`{name}`", str(len(points)), least, f"{worst.size:,}", losses])
    return markdown(lines)


class Page:
    """Makes the blocks. It notes their pictures, and which workloads they show."""

    def __init__(self, devices: list[Measurements]) -> None:
        self._devices = devices
        self.pictures: dict[str, str] = {}
        self.unseen = {(each["device"]["name"], result.name) for each in devices for result in results_of(each)}

    def block(self, kind: str, device: str = "", *families: str) -> str | None:
        if kind == "errors":
            return markdown(cells) if len(cells := error_cells(self._devices)) > 1 else None
        if kind == "everyday":
            return None
        if kind not in ("setup", "highlights", "overview", "times", "sweeps") or not device:
            raise MeasurementsError(f"the page asks for '{kind} {device}'; page.py --help lists the blocks")
        found = [each for each in self._devices if device in each["device"]["name"]]
        if len(found) > 1:
            raise MeasurementsError(f"'{device}' on the page is part of the names of {len(found)} measured devices")
        if not found:
            return None
        if kind == "setup":
            return setup(found[0])

        name = found[0]["device"]["name"]
        results = [result for result in results_of(found[0]) if result.name.startswith(SWEEP) == (kind == "sweeps")]
        results = [result for result in results if result.family in families or not families]
        if not results:
            return "Not measured."
        if kind == "highlights":
            return markdown(highlight_cells(results))
        picture = f"images/{kind}-{slug(device)}.svg"
        if kind == "overview":
            self.pictures[picture] = charts.overview(name, results)
            return f"![Each workload against the limit and the fastest peer]({picture})\n\n{paragraph(score(results))}"
        self.unseen -= {(name, result.name) for result in results}
        if kind == "sweeps":
            self.pictures[picture] = charts.sweeps(name, results)
            return f"![Speed against size]({picture})\n\n{lowest_points(results)}"
        return markdown(time_cells(results))

    def rewrite(self, text: str) -> str:
        def replace(match: re.Match[str]) -> str:
            block = self.block(*match[2].split())
            return match[0] if block is None else f"{match[1]}\n\n{block}\n\n<!-- end -->"

        rewritten, count = BLOCK.subn(replace, text)
        if not count == text.count("<!-- begin ") == text.count("<!-- end -->"):
            raise MeasurementsError("each '<!-- begin ... -->' on the page needs an '<!-- end -->', on its own line")
        return rewritten


def regenerate(docs: Path) -> None:
    page = Page([measurements.load(path) for path in sorted((docs / MEASUREMENTS).glob("*.json"))])
    texts = {path.name: page.rewrite(path.read_text(encoding="utf-8")) for path in sorted(docs.glob(PAGES))}
    for name, content in {**page.pictures, **texts}.items():
        (docs / name).parent.mkdir(exist_ok=True)
        (docs / name).write_text(content, encoding="utf-8")
    for device in sorted({device for device, _ in page.unseen}):
        names = sorted(name for owner, name in page.unseen if owner == device)
        print(f"No block of the page shows {len(names)} workloads of {device}, such as {names[0]}", file=sys.stderr)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument(
        "files", nargs="*", type=Path, help="from compare.py --record; their entries are taken in first"
    )
    parser.add_argument("--docs", type=Path, default=DOCS, metavar="DIR", help="the folder with performance.md")
    arguments = parser.parse_args()
    folder = arguments.docs / MEASUREMENTS
    for later in [measurements.load(path) for path in arguments.files]:
        earlier = measurements.load_earlier(folder, later["device"]["name"], later["suite"])
        measurements.save(folder, measurements.merged(earlier, later))
    regenerate(arguments.docs)


if __name__ == "__main__":
    try:
        main()
    except (MeasurementsError, OSError) as error:
        sys.exit(f"page.py: {error}")
