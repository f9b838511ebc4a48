"""From what a launch executed to its time on the Mali-G610 of an RK3588: four cores at 1 GHz.

Its units work side by side, so a launch takes as long as the busiest of them, plus the cost of launching. Waiting for
memory is taken to be hidden.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass
from functools import cached_property

from mali.listing import Kernel, Shader

# From a published run of clpeak under Arm's driver.
MEMORY_BYTES_PER_SECOND = 25e9
SCATTERED_BYTES_PER_SECOND = 12e9
FMA_PER_SECOND = 234e9
SFU_PER_SECOND = 62e9
LAUNCH_SECONDS = 41e-6

CORES = 4
CLOCKS_PER_SECOND = 1e9
LINE_BYTES = 64
CACHE_BYTES = 1 << 20


def cache_bytes_per_item(kernel: Kernel) -> int:
    """A core runs 2048 work-items, or half as many if they use more than 32 registers."""
    return CACHE_BYTES // (CORES * (2048 if kernel.registers <= 32 else 1024))


def transfer_seconds(fills: Sequence[int], copies: Sequence[int]) -> float:
    """The time of a launch already includes the wait for its end, so a copy costs only its bytes."""
    return len(fills) * LAUNCH_SECONDS + (sum(fills) + 2 * sum(copies)) / MEMORY_BYTES_PER_SECOND


@dataclass(frozen=True)
class Cost:
    """Executed instructions, with every lane of a warp counted, idle or not."""

    instructions: float = 0
    fma: float = 0
    cvt: float = 0
    sfu: float = 0
    ls: float = 0
    scratch: float = 0
    scratch_bytes: float = 0
    ls_clocks: float = 0
    """Of a load/store unit, which takes a warp's access one cache line at a time."""

    def __add__(self, other: Cost) -> Cost:
        return Cost(*map(sum, zip(astuple(self), astuple(other))))


@dataclass
class Launch:
    """The members after `warp` are those of native/Simulator.h."""

    kernel: Kernel
    warp: int
    has_offset: bool
    groups: int
    group_size: int
    local_size: int
    warps: list[int]
    extra_clocks: list[int]
    memory_bytes: int
    scattered_bytes: int
    local_bytes: int

    @property
    def shader(self) -> Shader:
        return self.kernel.shader(self.has_offset)

    def cost_of(self, numbers: Iterable[int]) -> Cost:
        totals = [0.0] * 8
        for number in numbers:
            if block := self.shader.blocks.get(number):
                lanes = self.warps[number] * self.warp
                each = [block.instructions, *(block.pipes[pipe] for pipe in ("fma", "cvt", "sfu", "ls"))]
                scratch_lines = max(block.scratch, block.scratch_bytes * self.warp / LINE_BYTES)
                clocks = self.warps[number] * (block.pipes["ls"] - block.scratch + scratch_lines)
                amounts = [lanes * count for count in (*each, block.scratch, block.scratch_bytes)]
                totals = [sum(pair) for pair in zip(totals, [*amounts, clocks + self.extra_clocks[number]])]
        return Cost(*totals)

    @cached_property
    def total(self) -> Cost:
        return self.cost_of(self.shader.blocks)

    @cached_property
    def main_blocks(self) -> Sequence[int]:
        """The outermost loop that executes more than half of the instructions; without one, the whole kernel."""
        busy = (
            loop for loop in self.shader.loops[::-1] if 2 * self.cost_of(loop).instructions > self.total.instructions
        )
        return next(busy, range(len(self.warps)))

    @property
    def main_loop(self) -> Cost:
        return self.cost_of(self.main_blocks)

    @property
    def traffic(self) -> float:
        """Bytes to and from main memory. Private and local memory live there, but for what the cache holds of them."""
        footprint = self.kernel.private_bytes + self.local_size / self.group_size
        missed = max(0.0, 1 - cache_bytes_per_item(self.kernel) / footprint) if footprint else 0
        return self.memory_bytes + missed * (self.total.scratch_bytes + self.local_bytes)

    @cached_property
    def unit_seconds(self) -> dict[str, float]:
        """A work-group stays on one core, and a warp issues at most one instruction a clock."""
        idle = CORES / min(CORES, self.groups)
        warps = self.groups * -(-self.group_size // self.warp)
        slower = self.scattered_bytes * (1 / SCATTERED_BYTES_PER_SECOND - 1 / MEMORY_BYTES_PER_SECOND)
        return {
            "memory": self.traffic / MEMORY_BYTES_PER_SECOND + slower,
            "fma": idle * self.total.fma / FMA_PER_SECOND,
            "cvt": idle * self.total.cvt / FMA_PER_SECOND,
            "sfu": idle * self.total.sfu / SFU_PER_SECOND,
            "ls": idle * self.total.ls_clocks / (CORES * CLOCKS_PER_SECOND),
            "one warp": self.total.instructions / self.warp / warps / CLOCKS_PER_SECOND,
        }

    @property
    def bound(self) -> str:
        return max(self.unit_seconds, key=lambda unit: self.unit_seconds[unit])

    @property
    def seconds(self) -> float:
        return LAUNCH_SECONDS + self.unit_seconds[self.bound]
