"""What the simulating driver says of its device: Mesa's answers, changed to pass for another driver's."""

from __future__ import annotations

from mali.gpus import GPUS, INT64_ATOMICS, Target
from mali.toolchain import Toolchain

CL_PLATFORM_NAME = 0x0902
CL_DEVICE_TYPE = 0x1000
CL_DEVICE_MAX_WORK_GROUP_SIZE = 0x1004
CL_DEVICE_LOCAL_MEM_SIZE = 0x1023
CL_DEVICE_NAME = 0x102B
CL_DEVICE_VENDOR = 0x102C
CL_DEVICE_EXTENSIONS = 0x1030
CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV = 0x4000
CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV = 0x4001

DESKTOP_ANSWERS = {
    CL_PLATFORM_NAME: b"NVIDIA CUDA\0",
    CL_DEVICE_NAME: b"A desktop GPU\0",
    CL_DEVICE_VENDOR: b"NVIDIA\0",
    CL_DEVICE_LOCAL_MEM_SIZE: (48 << 10).to_bytes(8, "little"),
    CL_DEVICE_EXTENSIONS: " ".join([*INT64_ATOMICS, "cl_khr_fp64", "cl_nv_device_attribute_query\0"]).encode(),
    CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV: (9).to_bytes(4, "little"),
    CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV: bytes(4),
}
CPU_ANSWERS = {
    CL_DEVICE_TYPE: (2).to_bytes(8, "little"),
    CL_DEVICE_NAME: b"A CPU\0",
    CL_DEVICE_EXTENSIONS: " ".join([*INT64_ATOMICS, "cl_khr_fp64\0"]).encode(),
}


def answers_of(toolchain: Toolchain, target: Target) -> dict[int, bytes]:
    gpu = GPUS[target.gpu]
    answers = toolchain.answers(gpu) | {CL_PLATFORM_NAME: b"CLStat's simulator\0"}
    if target.driver == "arm":
        answers[CL_DEVICE_EXTENSIONS] = " ".join([*gpu.arm_extensions, ""]).encode() + answers[CL_DEVICE_EXTENSIONS]
    return answers | {"nvidia": DESKTOP_ANSWERS, "cpu": CPU_ANSWERS}.get(target.driver, {})
