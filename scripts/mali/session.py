"""Runs the benchmark on the simulating driver, and serves that driver's requests."""

from __future__ import annotations

import json
import os
import re
import subprocess
import tempfile
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from mali import model, nir
from mali.answers import CL_DEVICE_MAX_WORK_GROUP_SIZE, answers_of
from mali.compiler import Build, build
from mali.gpus import GPUS, Target
from mali.listing import Kernel
from mali.store import Failure
from mali.toolchain import Toolchain

# The benchmark's own kernel, which fills its inputs.
GENERATOR = "generate"


@dataclass
class Made:
    """A kernel that the library created."""

    name: str
    source: str
    options: str
    build: Build | None = None

    @property
    def kernel(self) -> Kernel | None:
        return self.build.kernels.get(self.name) if self.build else None

    @property
    def error(self) -> str:
        return f"Mesa cannot compile {self.name}: {self.build.error}" if self.build and not self.kernel else ""


def compiled(toolchain: Toolchain, target: Target, made: Made) -> Made:
    made.build = build(toolchain, target, made.source, made.options)
    return made


@dataclass
class Run:
    """One run of a workload, after its warm-up."""

    workload: str
    target: Target
    made: list[Made] = field(default_factory=list)
    launches: list[model.Launch] = field(default_factory=list)
    fills: list[int] = field(default_factory=list)
    copies: list[int] = field(default_factory=list)
    """The bytes of each read and write."""
    bytes: int = 0
    values: int = 0
    error: str = ""

    @property
    def kernels(self) -> list[Made]:
        return [made for made in self.made if made.name != GENERATOR]

    @property
    def commands(self) -> int:
        """A driver fills a buffer with a kernel of its own."""
        return len(self.launches) + len(self.fills)

    @property
    def seconds(self) -> float:
        return sum(launch.seconds for launch in self.launches) + model.transfer_seconds(self.fills, self.copies)

    @property
    def share(self) -> float:
        """Of the speed at which memory could move the workload's bytes."""
        return self.bytes / model.MEMORY_BYTES_PER_SECOND / self.seconds

    @property
    def main_loop(self) -> model.Cost:
        """That of the kernel which executes most."""
        totals: dict[int, float] = {}
        for launch in self.launches:
            totals[id(launch.kernel)] = totals.get(id(launch.kernel), 0) + launch.total.instructions
        busiest = max(totals, key=lambda kernel: totals[kernel])
        return sum((launch.main_loop for launch in self.launches if id(launch.kernel) == busiest), model.Cost())

    @property
    def scratch_per_value(self) -> float:
        """In the main loops of all its kernels."""
        return sum(launch.main_loop.scratch for launch in self.launches) / self.values


class Benchmark:
    def __init__(self, toolchain: Toolchain, program: Path, suite: str = "mobile") -> None:
        if not program.is_file():
            raise Failure(f"there is no {program}; `scons benchmark` builds it")
        self.toolchain = toolchain
        self.command = [str(program.resolve()), f"--suite={suite}"]

    @cached_property
    def workloads(self) -> list[str]:
        session = Session(self.toolchain, Run("", Target()), is_simulated=False)
        session.serve([*self.command, "--describe"])
        if not session.described:
            raise Failure(f"{self.command[0]} lists no workloads: {session.run.error}")
        return session.described

    def simulate(self, workload: str, target: Target) -> Run:
        return Session(self.toolchain, Run(workload, target), True).serve([*self.command, f"--once={workload}"])

    def collect(self, workload: str, target: Target) -> list[Made]:
        """The kernels that a workload makes. Nothing is compiled or run, so the workload then rejects its answer."""
        return (
            Session(self.toolchain, Run(workload, target), False).serve([*self.command, f"--once={workload}"]).kernels
        )


class Session:
    def __init__(self, toolchain: Toolchain, run: Run, is_simulated: bool) -> None:
        self.toolchain = toolchain
        self.run = run
        self.is_simulated = is_simulated
        self.is_measuring = False
        self.described: list[str] = []
        self.gpu = GPUS[run.target.gpu]
        self.answers = answers_of(toolchain, run.target)

    def serve(self, command: list[str]) -> Run:
        environment = {name: value for name, value in os.environ.items() if not name.startswith("CLSTAT_")}
        environment |= {"LD_LIBRARY_PATH": str(self.toolchain.driver), "CLSTAT_CACHE_DIR": "", "CLSTAT_TUNING_FILE": ""}
        pipe = subprocess.PIPE
        with tempfile.TemporaryFile() as errors:
            with subprocess.Popen(command, env=environment, stdin=pipe, stdout=pipe, stderr=errors) as process:
                assert process.stdin and process.stdout
                try:
                    for line in process.stdout:
                        if (reply := self.handle(json.loads(line))) is not None:
                            process.stdin.write(b"%d\n%s" % (len(reply), reply))
                            process.stdin.flush()
                except Failure as failure:
                    self.run.error = str(failure)
                    process.kill()
            errors.seek(0)
            if process.returncode != 0 and not self.run.error:
                said = re.sub(r".*no version information available.*", "", errors.read().decode()).strip()
                self.run.error = said or f"it ended with status {process.returncode}"
        return self.run

    def handle(self, message: dict[str, Any]) -> bytes | None:
        event = message.pop("event", None)
        if event == "device":
            return self.answers.get(message["query"], b"")
        if event == "kernel":
            return self.create_kernel(message["name"], text_of(message["source"]), text_of(message["options"])).encode()
        if event == "program":
            return self.program(self.run.made[message["kernel"]].kernel, message["has_offset"]).encode()
        if event == "fault":
            raise Failure(text_of(message["text"]))
        if event is None:
            self.described = [workload["name"] for workload in message["workloads"]]
        elif event in ("start", "end"):
            self.is_measuring = event == "start"
            self.run.bytes = message.get("bytes", self.run.bytes)
            self.run.values = message.get("values", self.run.values)
        elif self.is_measuring and event != "launch":
            (self.run.fills if event == "fill" else self.run.copies).append(message["bytes"])
        elif self.is_measuring and (kernel := self.run.made[message.pop("kernel")].kernel):
            self.run.launches.append(model.Launch(kernel, self.gpu.warp, **message))
        return None

    def create_kernel(self, name: str, source: str, options: str) -> str:
        made = Made(name, source, options)
        self.run.made.append(made)
        number = len(self.run.made) - 1
        if not self.is_simulated:
            return f"{number} {int.from_bytes(self.answers[CL_DEVICE_MAX_WORK_GROUP_SIZE], 'little')} 0 0"
        same = (other.build for other in self.run.made[:-1] if (other.source, other.options) == (source, options))
        target = Target() if name == GENERATOR else self.run.target
        made.build = next(same, None) or build(self.toolchain, target, source, options)
        if not made.kernel:
            raise Failure(made.error)
        return f"{number} {made.kernel.largest_group} {made.kernel.local_bytes} {made.kernel.private_bytes}"

    def program(self, kernel: Kernel | None, has_offset: bool) -> str:
        if not kernel:
            return ""
        cache = f"{model.CACHE_BYTES} {model.cache_bytes_per_item(kernel)} {self.gpu.warp}"
        return f"{cache} {nir.program_of(kernel.shader(has_offset).nir)}"


def text_of(hexadecimal: str) -> str:
    return bytes.fromhex(hexadecimal).decode()
