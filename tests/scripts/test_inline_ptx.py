"""Each piece of PTX in the kernels must assemble for the oldest GPU that is given it."""

import re
import subprocess
from pathlib import Path

import pytest

KERNELS = Path(__file__).resolve().parents[2] / "src/core/CL/cl_kernels"
# As describe_whole_device() and the kernels' classes give them out.
CAPABILITIES = {"INLINE_PTX": 61, "WARP_MINIMUM": 80, "LIGHT_FENCES": 80}
REGISTER_TYPES = {"h": "b16", "r": "b32", "l": "b64", "f": "f32", "d": "f64"}
DIRECTIVE_OR_ASSEMBLY = re.compile(
    r'^#\s*(?P<directive>if|elif|else|endif)(?P<condition>.*)|__asm__[^(]*\((?P<text>(?:\s*"[^"]*")+)(?P<operands>[^;]*);',
    re.MULTILINE,
)


def pieces_in(path):
    """Each statement, over registers of its operands' types, and the capability that its conditions ask for."""
    conditions = []
    for found in DIRECTIVE_OR_ASSEMBLY.finditer(path.read_text()):
        if found["directive"]:
            conditions = conditions if found["directive"] == "if" else conditions[:-1]
            if found["directive"] != "endif":
                conditions.append(found["condition"])
            continue
        required = [
            name
            for condition in conditions
            if "||" not in condition
            for name in re.findall(r"(?:^def |(?<!!)defined\()(\w+)", condition)
        ]
        kinds = re.findall(r'"[=+]?(\w)"\(', found["operands"])
        registers = "".join(f".reg .{REGISTER_TYPES[kind]} operand{i};" for i, kind in enumerate(kinds))
        text = re.sub(r"%(\d+)", r"operand\1", "".join(re.findall(r'"([^"]*)"', found["text"])))
        yield registers + text, max((CAPABILITIES.get(name, 0) for name in required), default=0)


@pytest.fixture
def complaints_about(tmp_path):
    ptxas = Path(pytest.importorskip("nvidia.cuda_nvcc").__path__[0], "bin/ptxas")

    def assemble(code, capability):
        source = tmp_path / "piece.ptx"
        source.write_text(f".version 7.0\n.target sm_{capability}\n.address_size 64\n.entry piece() {{ {code} }}\n")
        command = [ptxas, f"-arch=sm_{capability}", source, "-o", tmp_path / "piece.cubin"]
        process = subprocess.run(command, capture_output=True, text=True)
        return process.stderr if process.returncode != 0 else ""

    return assemble


def test_every_piece_assembles_for_the_oldest_gpu_that_gets_it(complaints_about):
    for path in sorted([*KERNELS.rglob("*.h"), *KERNELS.rglob("*.cl")]):
        pieces = list(pieces_in(path))
        assert len(pieces) == path.read_text().count("__asm__"), path
        for code, capability in pieces:
            assert capability != 0, f"{path} gives every device {code}"
            assert complaints_about(code, capability) == "", path


def test_an_instruction_of_later_gpus_is_noticed(complaints_about, tmp_path):
    header = tmp_path / "fence.h"
    header.write_text('#ifdef WARP_MINIMUM\n#elif defined(INLINE_PTX)\n__asm__("fence.acq_rel.gpu;");\n#endif\n')
    (piece,) = pieces_in(header)
    assert "requires .target sm_70" in complaints_about(*piece)
