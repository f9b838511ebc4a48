"""The GPUs that Mesa compiles for, and what Arm's driver offers on them beyond Mesa's."""

from __future__ import annotations

from dataclasses import dataclass

INT64_ATOMICS = ("cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics")
ARM_DOT = "cl_arm_integer_dot_product_int8"


@dataclass(frozen=True)
class Gpu:
    name: str
    mesa_driver: str
    environment: dict[str, str]
    """What makes Mesa's shim pass for it, and Mesa print its listings."""
    warp: int
    arm_extensions: tuple[str, ...] = ()


def mali(name: str, number: str, warp: int, *arm_extensions: str) -> Gpu:
    environment = {"PAN_GPU_ID": number, "BIFROST_MESA_DEBUG": "shaderdb,shaders"}
    return Gpu(name, "panfrost", environment, warp, (*INT64_ATOMICS, "cl_khr_subgroups", *arm_extensions))


GPUS = {
    "g52": mali("g52", "7212", 8),
    "g57": mali("g57", "9093", 16, ARM_DOT),
    "g610": mali("g610", "a867", 16, ARM_DOT),
    "adreno": Gpu("adreno", "freedreno", {"FD_GPU_ID": "660", "IR3_SHADER_DEBUG": "cs"}, 64),
}


@dataclass(frozen=True)
class Target:
    """A GPU, whose driver's capabilities the library sees, and whether LLVM optimises a kernel before Mesa."""

    gpu: str = "g610"
    driver: str = "mesa"
    llvm: bool = False

    def __str__(self) -> str:
        return f"{self.gpu}, {self.driver}" + (", llvm" if self.llvm else "")


# Nothing is compiled for these. They only show which kernels the library keeps for other kinds of device.
DESKTOP = Target(driver="nvidia")
CPU = Target(driver="cpu")
