"""Reads what Mesa prints of a program: each kernel's NIR, its machine code in blocks, and its statistics."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

# Valhall's pipes, by the start of an instruction's name. All others go to CVT.
PIPES = {
    "ls": ("LOAD", "STORE", "ATOM", "AXCHG", "ACMPXCHG", "LD_"),
    "fma": ("FMA.", "FMA_", "FADD", "IDP"),
    "sfu": (
        *("LSHIFT", "RSHIFT", "IMUL", "MUX", "POPCOUNT", "BITREV", "CLPER"),
        *("FRCP", "FRSQ", "FEXP", "FLOG", "FSIN", "FCOS"),
    ),
    "none": ("BARRIER",),
}
SHADER = re.compile(r"^shader: MESA_SHADER_KERNEL$", re.MULTILINE)
STATISTICS = re.compile(r"^MESA_SHADER_KERNEL shader: .*", re.MULTILINE)
ADRENO_STATISTICS = re.compile(r"(\d+) dwords\n.* (\d+) full,")
BLOCK = re.compile(r"^block(\d+) \{\n(.*?)^\}", re.MULTILINE | re.DOTALL)
INSTRUCTION = re.compile(r"^[\s*+]+(?:(\S+) = )?([A-Z][A-Z0-9_]+\S*)", re.MULTILINE)


@dataclass
class Block:
    instructions: int = 0
    pipes: Counter[str] = field(default_factory=Counter)
    """Issue slots: an arithmetic instruction takes one for each register that it writes."""
    scratch: int = 0
    """Loads and stores of private memory, spills included."""
    scratch_bytes: int = 0


def block_of(text: str) -> Block:
    block = Block()
    for result, name in INSTRUCTION.findall(text):
        if name.startswith("NOP"):
            continue
        pipe = next((pipe for pipe, starts in PIPES.items() if name.startswith(starts)), "cvt")
        block.instructions += 1
        block.pipes[pipe] += 1 if pipe == "ls" else result.count(":") + 1
        if "tl" in name.split("."):
            block.scratch += 1
            block.scratch_bytes += int(re.findall(r"\.i(\d+)", name)[0]) // 8
    return block


@dataclass
class Shader:
    """One compiled form of a kernel."""

    text: str

    @cached_property
    def nir(self) -> str:
        return self.text[: self.text.index("\n}\n")]

    @cached_property
    def blocks(self) -> dict[int, Block]:
        """By the numbers that they have in the NIR too."""
        return {int(number): block_of(body) for number, body in BLOCK.findall(self.text)}

    @cached_property
    def loops(self) -> list[range]:
        """The blocks of each loop; inner ones come first."""
        loops: list[range] = []
        opened: dict[str, int] = {}
        last = 0
        for indent, word, number in re.findall(r"^( +)(loop \{|\}$|block b(\d+))", self.nir, re.MULTILINE):
            if number:
                last = int(number)
            elif word != "}":
                opened[indent] = last + 1
            elif indent in opened:
                loops.append(range(opened.pop(indent), last + 1))
        return loops

    @cached_property
    def statistics(self) -> dict[str, float]:
        """Mesa's own, such as "instrs", "registers used" and "spills"."""
        if adreno := ADRENO_STATISTICS.search(self.text):
            # Mesa's own count overflows 16 bits. An instruction has two words, and a full register four.
            # Spills are not told apart from other stores to private memory.
            stores = len(re.findall(r"\bstp\.", self.text))
            return {"instrs": int(adreno[1]) // 2, "registers used": 4 * int(adreno[2]), "spills": stores}
        line = STATISTICS.findall(self.text)[-1].partition(": ")[2]
        line = re.sub(r"(\d+):(\d+) spills:fills", r"\1 spills, \2 fills", line)
        return {name: float(value) for value, name in re.findall(r"([\d.]+) ([^,]+)", line)}


@dataclass
class Kernel:
    name: str
    largest_group: int
    private_bytes: int
    local_bytes: int
    seconds: float
    """Of processor time under emulation, for its whole program."""
    shaders: list[Shader]
    """Mesa compiles a kernel for any launch, and again for those without an offset."""

    def shader(self, has_offset: bool = False) -> Shader:
        return self.shaders[0 if has_offset else -1]

    @property
    def instructions(self) -> int:
        return int(self.shader().statistics["instrs"])

    @property
    def registers(self) -> int:
        return int(self.shader().statistics["registers used"])

    @property
    def spills(self) -> int:
        return int(self.shader().statistics["spills"])


def shortened(output: str) -> str:
    """Without the machine code before its last pass, nor its disassembly."""

    def short(shader: str) -> str:
        statistics = STATISTICS.search(shader)
        if not statistics or "\nblock0 {" not in shader:
            return shader
        code = shader[shader.rindex("\nblock0 {") : statistics.start()]
        end = code.index("\n", code.rindex("\n}") + 1)
        return shader[: shader.index("\nblock0 {")] + code[: end + 1] + shader[statistics.start() :]

    return "shader: MESA_SHADER_KERNEL".join(map(short, SHADER.split(output)))


def kernels_of(output: str) -> dict[str, Kernel]:
    """There are none if the program did not build."""
    seconds = re.search(r"^SECONDS (\S+)", output, re.MULTILINE)
    if not seconds:
        return {}
    shaders = SHADER.split(output.replace("MESA: info: ", ""))
    kernels = {}
    for name, group, private, local in re.findall(r"^KERNEL (\w+) (\d+) (\d+) (\d+)", output, re.MULTILINE):
        own = [Shader(text) for text in shaders if re.search(rf"^impl (__wrapped_)?{name} ", text, re.MULTILINE)]
        kernels[name] = Kernel(name, int(group), int(private), int(local), float(seconds[1]), own)
    return kernels
