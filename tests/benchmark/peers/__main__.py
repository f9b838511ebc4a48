"""Times one peer: `clstat_benchmark --describe | python3 -m peers NAME`.

Prints lines of JSON: the peer's version or why it is unavailable, then the outcome of each workload. It stops at the
first error, which may have left the device unusable.
"""

from __future__ import annotations

import argparse
import importlib
import json
import sys

from peers import PEERS
from peers.peer import Peer, UnavailableError, measure


def emit(message: dict[str, object]) -> None:
    print(json.dumps(message), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=PEERS)
    name = parser.parse_args().name
    plan = json.load(sys.stdin)
    try:
        peer: Peer = importlib.import_module(f"peers.{name}").create(plan["device"])
    except (ImportError, UnavailableError) as reason:
        emit({"unavailable": str(reason)})
        return

    emit({"version": peer.version})
    for workload in plan["workloads"]:
        emit({"workload": workload["name"], "outcome": measure(peer, workload["definition"], plan["seconds"])})


if __name__ == "__main__":
    main()
