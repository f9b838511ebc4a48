"""Devices of OpenCL's embedded profile get right answers or a refusal. A preloaded library makes PoCL pass for one."""

import subprocess

import numpy as np
import pytest
from command import save

PRETENCE = r"""
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#define DRIVER(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info query, size_t capacity, void *value, size_t *size)
{
    const cl_device_fp_config floats = atoi(getenv("FLOATS"));
    const char *text = query == CL_DEVICE_PROFILE ? getenv("PROFILE") : getenv("EXTENSIONS");
    const int is_text = query == CL_DEVICE_PROFILE || query == CL_DEVICE_EXTENSIONS;
    if (!is_text && query != CL_DEVICE_SINGLE_FP_CONFIG)
        return DRIVER(clGetDeviceInfo)(device, query, capacity, value, size);
    const size_t bytes = is_text ? strlen(text) + 1 : sizeof floats;
    if (size)
        *size = bytes;
    if (value)
        memcpy(value, is_text ? (const void *)text : &floats, bytes);
    return CL_SUCCESS;
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **texts, const size_t *sizes,
                                     cl_int *error)
{
    const char *both[] = {
        "static float flushed(float x) { return fabs(x) < 0x1p-14f ? 0 : x; }\n"
        "static float flushing_load(size_t i, const half *p) { return flushed(vload_half(i, p)); }\n"
        "static void flushing_store(float x, size_t i, half *p) { vstore_half_rte(flushed(x), i, p); }\n"
        "#undef vload_half\n#define vload_half flushing_load\n"
        "#undef vstore_half\n#define vstore_half flushing_store\n"
        "#undef vstore_half_rte\n#define vstore_half_rte flushing_store\n",
        texts[0]};
    return DRIVER(clCreateProgramWithSource)(context, 2, both, NULL, error);
}
"""
INFINITY_AND_NAN, TO_NEAREST, TO_ZERO = 2, 4, 8
SUBNORMALS = (np.arange(-200, 1100).reshape(2, 25, 26) * 2.0**-24).astype(np.float16)


@pytest.fixture(scope="module")
def embedded(tmp_path_factory):
    """The environment of a device that has all we need, but flushes subnormal halves."""
    library = tmp_path_factory.mktemp("embedded") / "pretence.so"
    subprocess.run(["gcc", "-shared", "-fPIC", "-xc", "-", "-ldl", "-o", library], input=PRETENCE.encode(), check=True)
    device = {
        "PROFILE": "EMBEDDED_PROFILE",
        "EXTENSIONS": "cles_khr_int64",
        "FLOATS": str(INFINITY_AND_NAN | TO_NEAREST),
    }
    return {"LD_PRELOAD": str(library), **device}


@pytest.mark.parametrize(
    ("change", "lacking"),
    [
        ({"EXTENSIONS": "cl_khr_icd"}, "64-bit integers"),
        ({"FLOATS": str(INFINITY_AND_NAN | TO_ZERO)}, "floats that round to nearest"),
        ({"FLOATS": str(TO_NEAREST)}, "infinity and NaN"),
    ],
)
def test_a_device_without_the_arithmetic_is_listed_but_refused(clstat, embedded, change, lacking):
    error = clstat.error("stats", save("a.npy", SUBNORMALS[0]), env=embedded | change)
    assert f"embedded profile, without {lacking}" in error
    assert clstat.json("devices", env=embedded | change)


def test_subnormal_halves_count(clstat, embedded):
    arguments = ["stats", save("a.npy", SUBNORMALS[1])]
    expected = clstat.json(*arguments)
    assert clstat.json(*arguments, env=embedded) == expected
    assert clstat.json(*arguments, env=embedded | {"PROFILE": "FULL_PROFILE"}) != expected


def test_subnormal_halves_are_written(clstat, embedded):
    clstat.output("reduce", save("a.npy", SUBNORMALS), "--axis", 0, "--op", "min", "-o", "out.npy", env=embedded)
    assert np.array_equal(np.load("out.npy"), SUBNORMALS[0])
