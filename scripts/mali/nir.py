"""Translates a kernel's NIR into the program that native/Program.cpp reads.

NIR is what Mesa makes machine code from, block for block. The simulator knows only 32-bit scalars, so vectors are taken
apart here, a 64-bit value takes two slots, and a narrower one is kept with zeros above it.
"""

from __future__ import annotations

import re
import struct
from collections.abc import Sequence
from dataclasses import dataclass, field

from mali.store import Failure

LINE = re.compile(r"(?:(\d+)(?:x(\d+))?\s+%(\d+) = )?(@?\w+)(.*)")
SOURCE = re.compile(r"%(\d+)(?: \([^()]*\))?(?:\.([a-z]+))?")
UNIFORM = re.compile(r"^decl_var uniform \S+ \S+ (\S+) (\S+) \((\d+), (\d+), ", re.MULTILINE)
CONSTANT = re.compile(r"^decl_var constant \S+ \S+ (\S+) \S+ = (.*)", re.MULTILINE)
IDS = {"local_invocation_id": 0, "workgroup_id": 3, "global_invocation_id": 6, "subgroup_invocation": 9}
SPACES = {"global": "global", "global_constant": "global", "shared": "local", "scratch": "private", "ubo": "arguments"}
COMPARISON = re.compile(r"(ieq|ine|ilt|ige|ult|uge|feq|fneu|flt|fge)(8|16|32)")
SIGNED = ("ilt", "ige", "imin", "imax", "ishr", "iabs", "ihadd", "irhadd")
# Mesa passes the work-group's size in a second block of uniforms, which the simulator puts here in the first.
GROUP_SIZE_OFFSET = 4096


@dataclass(frozen=True)
class Scalar:
    bits: int
    slots: tuple[int, ...]
    """The low half first."""

    @property
    def slot(self) -> int:
        return self.slots[0]


@dataclass
class Line:
    operation: str
    rest: str = ""
    name: int = -1
    bits: int = 0
    count: int = 1
    loops: tuple[int, ...] = ()
    """Those around it."""
    sources: list[tuple[int, str]] = field(default_factory=list)

    def attribute(self, name: str) -> str:
        found = re.search(rf"\b{name}=(\w+)", self.rest)
        return found[1] if found else ""


def lines_of(nir: str) -> list[Line]:
    lines: list[Line] = []
    nest: list[int] = []
    for number, text in enumerate(nir[nir.index("\nimpl ") :].splitlines()[2:]):
        text = text.partition("//")[0].strip()
        if text.startswith("}"):
            lines += [Line("end")]
            nest = nest if "else" in text else nest[:-1]
        elif found := LINE.match(text):
            bits, count, name, operation, rest = found.groups()
            sources = [(int(source), swizzle) for source, swizzle in SOURCE.findall(rest)]
            loops = tuple(filter(None, nest))
            lines += [Line(operation, rest, int(name or -1), int(bits or 0), int(count or 1), loops, sources)]
            nest += {"loop": [number + 1], "if": [0]}.get(operation, [])
    return lines


def constant_tables(nir: str) -> bytes:
    """Mesa prints floats to six decimals, so the built-in functions' tables are a little off."""
    data = b""
    ends = []
    for kind, text in CONSTANT.findall(nir):
        words = re.findall(r"0x\w+|-?\d+\.\d+", text)
        parts = [bytes.fromhex(word[2:])[::-1] if "x" in word else struct.pack("f", float(word)) for word in words]
        if zeros := text == "null" and re.fullmatch(r"u?int(\d*)(?:_t)?\[(\d+)\]", kind):
            parts = [bytes(int(zeros[1] or 32) // 8)] * int(zeros[2])
        stated = re.search(r"a(\d+)B", kind)
        alignment = int(stated[1]) if stated else max(map(len, parts), default=1)
        data += bytes(-len(data) % alignment)
        for part in parts:
            data += bytes(-len(data) % len(part)) + part
        data += bytes(-len(data) % alignment)
        ends.append(len(data))
    # Mesa prints neither a table's alignment nor the size of a struct of zeros, so the total must confirm them.
    size = header_number(nir, "constants")
    if len(data) != size and ends and any(data[ends[0] :]):
        raise Failure("the simulator cannot tell where this kernel's constant tables lie")
    return data.ljust(size, b"\0")


def header_number(nir: str, name: str) -> int:
    found = re.search(rf"^{name}: (\d+)", nir, re.MULTILINE)
    return int(found[1]) if found else 0


def size_of(kind: str) -> int:
    """Of the vectors that Mesa adds to a kernel's arguments."""
    return 32 if "64" in kind else 16


def components(swizzle: str) -> list[int]:
    return ["xyzw".index(letter) if letter in "xyzw" else ord(letter) - ord("a") for letter in swizzle]


class Translation:
    def __init__(self, nir: str) -> None:
        self.slots = 10
        self.prologue: list[str] = []
        self.body: list[str] = []
        self.values: dict[int, list[Scalar]] = {}
        self.constants: dict[int, int] = {}
        self.known: dict[int, int] = {}
        self.block = 0
        lines = lines_of(nir)
        self.find_phis(lines)
        for line in lines:
            self.translate(line)

    def find_phis(self, lines: Sequence[Line]) -> None:
        """Each block that leads to a phi copies its value to the phi's inbox, for the work-items that come from it."""
        self.inboxes: dict[int, list[Scalar]] = {}
        self.sent: dict[int, list[tuple[int, int]]] = {}
        loops = {line.name: line.loops for line in lines}
        self.outliving: set[int] = set()
        """The values that are used after their loop, which work-items leave at different times."""
        for line in lines:
            self.outliving |= {name for name, _ in line.sources if line.loops[: len(loops[name])] != loops[name]}
            if line.operation == "phi":
                self.inboxes[line.name] = [self.fresh(line.bits) for _ in range(line.count)]
                for block, name in re.findall(r"b(\d+): %(\d+)", line.rest):
                    self.sent.setdefault(int(block), []).append((line.name, int(name)))

    def fresh(self, bits: int) -> Scalar:
        start = self.slots
        self.slots += 2 if bits == 64 else 1
        return Scalar(bits, tuple(range(start, self.slots)))

    def emit(
        self,
        kind: str,
        results: Sequence[int] = (),
        sources: Sequence[int] = (),
        operation: str = "-",
        space: str = "-",
        number: int = 0,
        is_uniform: bool = False,
    ) -> None:
        words = [kind, operation, space, number, len(results), *results, len(sources), *sources]
        (self.prologue if is_uniform else self.body).append(" ".join(map(str, words)))

    def constant(self, value: int) -> int:
        if value not in self.constants:
            slot = self.constants[value] = self.fresh(32).slot
            self.known[slot] = value
            self.emit("constant", [slot], number=value, is_uniform=True)
        return self.constants[value]

    def compute(self, operation: str, *sources: int) -> int:
        result = self.fresh(32).slot
        self.emit("compute", [result], sources, operation)
        return result

    def copy(self, targets: Sequence[Scalar], sources: Sequence[Scalar]) -> list[Scalar]:
        for target, source in zip(targets, sources):
            for to, slot in zip(target.slots, source.slots):
                self.emit("copy", [to], [slot])
        return list(targets)

    def field(self, slot: int, start: int, bits: int, is_signed: bool = False) -> int:
        if bits == 32:
            return slot
        shifts = self.constant(32 - start - bits), self.constant(32 - bits)
        return self.compute("signed_field" if is_signed else "unsigned_field", slot, *shifts)

    def narrowed(self, slot: int, bits: int) -> Scalar:
        return Scalar(bits, (self.field(slot, 0, bits),))

    def resized(self, value: Scalar, bits: int, is_signed: bool) -> Scalar:
        low = self.field(value.slot, 0, value.bits, True) if is_signed and value.bits < bits else value.slot
        if bits == 64:
            high = self.compute("ishr", low, self.constant(31)) if is_signed else self.constant(0)
            return value if value.bits == 64 else Scalar(64, (low, high))
        return self.narrowed(low, bits) if is_signed or bits < value.bits else Scalar(bits, (low,))

    def repacked(self, parts: Sequence[Scalar], bits: int) -> list[Scalar]:
        """The same bits, in pieces of another size."""
        words: list[int] = []
        size = min(parts[0].bits, 32)
        for index, slot in enumerate(slot for part in parts for slot in part.slots):
            shift = index * size % 32
            words.append(self.compute("join", words.pop(), slot, self.constant(shift)) if shift else slot)
        if bits == 64:
            return [Scalar(64, pair) for pair in zip(words[::2], words[1::2])]
        starts = range(0, len(parts) * parts[0].bits, bits)
        return [Scalar(bits, (self.field(words[start // 32], start % 32, bits),)) for start in starts]

    def as_float(self, value: Scalar) -> int:
        return self.compute("from_half", value.slot) if value.bits == 16 else value.slot

    def from_float(self, slot: int, bits: int, rounding: str = "") -> Scalar:
        return Scalar(bits, (self.compute(f"to_half{rounding}", slot) if bits == 16 else slot,))

    def converted(self, source: str, target: str, value: Scalar, bits: int, rounding: str) -> Scalar:
        if source == "b" and target != "b":
            one = 1 if target == "i" else 0x3C00 if bits == 16 else 0x3F800000
            return self.resized(
                Scalar(min(bits, 32), (self.compute("iand", self.mask(value), self.constant(one)),)), bits, False
            )
        if source == "f" and target == "f":
            return self.from_float(self.as_float(value), bits, rounding)
        if source == "f":
            return self.narrowed(self.compute(f"f2{target}", self.as_float(value)), bits)
        if target == "f":
            return self.from_float(self.compute(f"{source}2f", self.resized(value, 32, source == "i").slot), bits)
        return self.resized(value, bits, source != "u")

    def mask(self, condition: Scalar) -> int:
        return self.resized(condition, 32, True).slot

    def wide(self, operation: str, sources: Sequence[Scalar]) -> Scalar:
        """The few 64-bit operations that Mesa leaves to a Mali."""
        lows, highs = [source.slot for source in sources], [source.slots[-1] for source in sources]
        if operation in ("iadd", "isub"):
            upper = "iadd_with_carry" if operation == "iadd" else "isub_with_borrow"
            return Scalar(64, (self.compute(operation, *lows), self.compute(upper, *highs, *lows)))
        if operation in ("select", "iand", "ior", "ixor", "inot"):
            return Scalar(64, (self.compute(operation, *lows), self.compute(operation, *highs)))
        raise Failure(f"the simulator lacks the 64-bit operation {operation}; add it to nir.py")

    def arithmetic(self, operation: str, bits: int, sources: Sequence[Scalar]) -> Scalar:
        if found := re.fullmatch(r"([biuf])2([biuf])\d+(_rtz)?(?:_rtne)?", operation):
            return self.converted(found[1], found[2], sources[0], bits, found[3] or "")
        if found := re.fullmatch(r"extract_([iu])(\d+)", operation):
            size = int(found[2])
            word, start = divmod(self.known[sources[1].slot] * size, 32)
            part = self.field(sources[0].slots[word], start, size, found[1] == "i")
            return self.resized(Scalar(32, (part,)), bits, found[1] == "i")
        if found := re.fullmatch(r"insert_u(\d+)", operation):
            shift = self.constant(self.known[sources[1].slot] * int(found[1]))
            return self.narrowed(self.compute("ishl", self.field(sources[0].slot, 0, int(found[1])), shift), bits)
        if found := COMPARISON.fullmatch(operation):
            operation = found[1]
        operation = "select" if operation.endswith("csel") else operation
        if any(source.bits == 64 for source in sources):
            return self.wide(operation, sources)
        if operation.startswith("f") or operation == "ldexp":
            result = self.compute(operation, *map(self.as_float, sources))
            return self.narrowed(result, bits) if found else self.from_float(result, bits)
        slots = [self.resized(source, 32, operation in SIGNED).slot for source in sources]
        if bits < 32 and operation in ("ishl", "ishr", "ushr"):
            slots[1] = self.compute("iand", slots[1], self.constant(bits - 1))
        if bits < 32 and operation.endswith("_sat"):
            raised = (self.compute("ishl", slot, self.constant(32 - bits)) for slot in slots)
            return Scalar(bits, (self.field(self.compute(operation, *raised), 32 - bits, bits),))
        return self.narrowed(self.compute(operation, *slots), bits)

    def address(self, line: Line, place: Scalar, extra: int = 0) -> list[int]:
        offset = int(line.attribute("base") or 0) + extra
        if place.slot in self.known and place.bits < 64:
            return [self.constant(self.known[place.slot] + offset), self.constant(0)]
        low = self.compute("iadd", place.slot, self.constant(offset % 2**32)) if offset else place.slot
        return [low, place.slots[1] if place.bits == 64 else self.constant(0)]

    def intrinsic(self, line: Line, sources: Sequence[list[Scalar]]) -> list[Scalar]:
        name = line.operation[1:]
        verb, _, noun = name.partition("_")
        if verb == "load" and noun in IDS:
            ids = [Scalar(32, (IDS[noun] + axis,)) for axis in range(line.count)]
            return [self.resized(one, line.bits, False) for one in ids]
        results = [self.fresh(line.bits) for _ in range(line.count)] if line.bits else []
        slots = [slot for result in results for slot in result.slots]
        if verb == "load" and noun in SPACES:
            is_second_block = noun == "ubo" and self.known[sources[0][0].slot] != 0
            address = self.address(line, sources[-1][0], GROUP_SIZE_OFFSET * is_second_block)
            is_uniform = noun == "ubo" and address[0] in self.known
            self.emit("load", slots, address, "-", SPACES[noun], min(line.bits, 32) // 8, is_uniform)
        elif verb == "store" and noun in SPACES:
            data = [slot for value in sources[0] for slot in value.slots]
            address = self.address(line, sources[1][0])
            self.emit("store", [], [*address, *data], "-", SPACES[noun], min(sources[0][0].bits, 32) // 8)
        elif verb in SPACES and noun.startswith("atomic"):
            data = [slot for source in sources[1:] for slot in source[0].slots]
            address = self.address(line, sources[0][0])
            self.emit("atomic", slots, [*address, *data], line.attribute("atomic_op"), SPACES[verb], 4)
        elif name == "ballot":
            self.emit("ballot", slots, [sources[0][0].slot])
        elif name in ("read_invocation", "shuffle"):
            for result, value in zip(slots, (slot for part in sources[0] for slot in part.slots)):
                self.emit("shuffle", [result], [value, sources[1][0].slot])
        elif name != "barrier":
            raise Failure(f"the simulator lacks the intrinsic {name}; add it to nir.py")
        return results

    def value_of(self, line: Line) -> list[Scalar]:
        operation, bits = line.operation, line.bits
        if operation == "phi":
            return self.copy([self.fresh(bits) for _ in range(line.count)], self.inboxes[line.name])
        if operation in ("load_const", "undefined"):
            numbers = [int(word, 16) for word in re.findall(r"0x\w+", line.rest)] or [0] * line.count
            halves = [[number % 2**32, number >> 32][: 1 + (bits == 64)] for number in numbers[: line.count]]
            return [Scalar(bits, tuple(map(self.constant, pair))) for pair in halves]
        sources = [
            [self.values[name][index] for index in components(swizzle)] if swizzle else self.values[name]
            for name, swizzle in line.sources
        ]
        if operation.startswith("@"):
            return self.intrinsic(line, sources)
        parts = [part for source in sources for part in source]
        if re.fullmatch(r"mov|vec\d+", operation):
            return parts
        if found := re.fullmatch(r"(?:un)?pack_\d+_\dx\d+(?:_split(?:_([xy]))?)?", operation):
            whole = [self.repacked(each, bits) for each in zip(*sources)] if "split" in operation else None
            if whole is None:
                return self.repacked(parts, bits)
            return [pieces[components(found[1] or "x")[0]] for pieces in whole]
        return [self.arithmetic(operation, bits, each) for each in zip(*sources)]

    def leave_block(self) -> None:
        for phi, name in self.sent.pop(self.block, []):
            self.copy(self.inboxes[phi], self.values[name])

    def translate(self, line: Line) -> None:
        if line.operation == "block":
            self.block = int(re.findall(r"\d+", line.rest)[0])
            self.emit("block", number=self.block)
        elif line.operation == "end":
            self.leave_block()
            self.body.append("end")
        elif line.operation in ("if", "loop", "break", "continue"):
            self.leave_block()
            self.emit(line.operation, [], [self.values[name][0].slot for name, _ in line.sources])
        else:
            value = self.value_of(line)
            if line.name in self.outliving and line.operation not in ("phi", "load_const"):
                value = self.copy([self.fresh(part.bits) for part in value], value)
            self.values[line.name] = value


def program_of(nir: str) -> str:
    translation = Translation(nir)
    sizes = [header_number(nir, name) for name in ("shared_size", "scratch")]
    arguments = [
        f"{place if name.startswith('#') else name} {offset} {size_of(kind)}"
        for kind, name, place, offset in UNIFORM.findall(nir)
    ]
    constants = constant_tables(nir)
    head: list[object] = [translation.slots, translation.block + 1, *sizes, GROUP_SIZE_OFFSET]
    head += [len(arguments), *arguments, len(constants), *constants]
    return "\n".join([" ".join(map(str, head)), *translation.prologue, "end", *translation.body, "end", ""])
