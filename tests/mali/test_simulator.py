"""The simulator and the model, on small kernels whose answers and costs are known. They need Mesa, and fetch it."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "scripts"))

from mali import model
from mali.gpus import Target
from mali.session import Run, Session
from mali.toolchain import Toolchain

HOST = r"""
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

/* host SOURCE KERNEL ITEMS FILE: runs the kernel on the file's bytes, in groups of 64, and writes them back. */
int main(int argc, char **argv)
{
    static char bytes[1 << 23];
    FILE *file = fopen(argv[4], "r+b");
    const size_t size = fread(bytes, 1, sizeof bytes, file), items = atoi(argv[3]), group = 64;
    cl_mem buffer = clCreateBuffer(0, CL_MEM_COPY_HOST_PTR, size, bytes, 0);
    cl_program program = clCreateProgramWithSource(0, 1, (const char **)argv + 1, 0, 0);
    clBuildProgram(program, 0, 0, "-cl-std=CL3.0", 0, 0);
    cl_kernel kernel = clCreateKernel(program, argv[2], 0);
    clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
    puts("{\"event\": \"start\"}");
    clEnqueueNDRangeKernel(0, kernel, 1, 0, &items, &group, 0, 0, 0);
    puts("{\"event\": \"end\"}");
    clEnqueueReadBuffer(0, buffer, 1, 0, size, bytes, 0, 0, 0);
    rewind(file);
    return fwrite(bytes, 1, size, file) != size;
}
"""
KERNELS = """
#define ID get_global_id(0)
kernel void collatz(global uint *data)
{
    uint steps = 0;
    for (ulong n = data[ID]; n != 1; ++steps)
        n = n % 2 ? 3 * n + 1 : n / 2;
    data[ID] = steps;
}
kernel void narrow(global char4 *data)
{
    const char4 v = data[ID];
    data[ID] = (char4)(v.x >> 2, add_sat(v.y, v.z), min(v.z, v.w), convert_char_sat_rte(v.w * 1.5f));
}
kernel void mirror(global uint *data)
{
    local uint shared[64], total;
    shared[get_local_id(0)] = data[ID];
    total = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&total, data[ID]);
    barrier(CLK_LOCAL_MEM_FENCE);
    data[ID] = total - shared[63 - get_local_id(0)];
}
kernel void table(global uint *data)
{
    uint counts[100];
    for (uint i = 0; i < 100; ++i)
        counts[i * data[0] % 100] = i;
    data[1 + ID] = counts[ID];
}
kernel void adjacent(global uint4 *data) { data[ID] += 1; }
kernel void apart(global uint4 *data) { data[2 * ID] += 1; }
kernel void again(global uint *data)
{
    uint sum = 0;
    for (uint i = 0; i < data[0]; ++i)
        sum += data[64 + (ID + 64 * i) % 1024];
    if (sum == 1)
        data[1] = sum;
}
"""
WARP = 16


@pytest.fixture(scope="module")
def simulate(tmp_path_factory):
    """Gives the run, and the data after it."""
    toolchain = Toolchain(Path(os.environ.get("CLSTAT_MALI_DIR") or Path(__file__).parents[2] / "build/mali"))
    folder = tmp_path_factory.mktemp("host")
    command = ["gcc", "-xc", "-", "-xnone", toolchain.driver / "libOpenCL.so.1", "-o", folder / "host"]
    subprocess.run(command, input=HOST.encode(), check=True)

    def run(kernel, items, data):
        data.tofile(folder / "data")
        session = Session(toolchain, Run(kernel, Target()), is_simulated=True)
        result = session.serve([str(folder / "host"), KERNELS, kernel, str(items), str(folder / "data")])
        return result, np.fromfile(folder / "data", data.dtype).reshape(data.shape)

    return run


def steps_of(n):
    return 0 if n == 1 else 1 + steps_of(3 * n + 1 if n % 2 else n // 2)


def test_work_items_leave_a_loop_apart_and_a_warp_pays_for_its_slowest(simulate):
    starts = np.arange(2**31 + 1, 2**31 + 129, dtype=np.uint32)
    run, steps = simulate("collatz", 128, starts)
    assert steps.tolist() == [steps_of(int(n)) for n in starts]
    (launch,) = run.launches
    trips = steps.reshape(-1, WARP).max(axis=1).sum()
    assert launch.warps[0] == 128 // WARP
    assert launch.warps[launch.main_blocks[-1]] == trips
    assert launch.main_loop.instructions > 0.95 * launch.total.instructions


def test_narrow_arithmetic(simulate):
    data = np.random.default_rng(1).integers(-128, 128, (256, 4)).astype(np.int8)
    x, y, z, w = data.astype(int).T
    expected = np.clip([x >> 2, y + z, np.minimum(z, w), np.rint(w * 1.5)], -128, 127).T
    assert np.array_equal(simulate("narrow", 256, data)[1], expected)


def test_local_memory_and_atomics(simulate):
    data = np.arange(128, dtype=np.uint32).reshape(2, 64) ** 2
    run, result = simulate("mirror", 128, data)
    assert np.array_equal(result, data.sum(axis=1, keepdims=True) - data[:, ::-1])
    assert sum(run.launches[0].extra_clocks) == 128 // WARP * (WARP - 1)


def test_an_array_with_a_variable_index_is_scratch_and_traffic(simulate):
    run, result = simulate("table", 64, np.array([1] + [0] * 64, np.uint32))
    assert result[1:].tolist() == list(range(64))
    (launch,) = run.launches
    assert launch.kernel.private_bytes >= 400
    assert launch.main_loop.scratch == 64 * 100
    assert launch.traffic > launch.memory_bytes + 64 * 400 / 2


def test_a_copy_runs_at_the_speed_of_memory_unless_it_is_scattered(simulate):
    data = np.zeros(1 << 20, np.uint32)
    (adjacent,), (apart,) = (
        simulate("adjacent", 1 << 18, data)[0].launches,
        simulate("apart", 1 << 17, data)[0].launches,
    )
    assert adjacent.traffic == apart.traffic == 2 * data.nbytes
    assert adjacent.seconds == pytest.approx(model.LAUNCH_SECONDS + 2 * data.nbytes / model.MEMORY_BYTES_PER_SECOND)
    assert apart.seconds == pytest.approx(model.LAUNCH_SECONDS + 2 * data.nbytes / model.SCATTERED_BYTES_PER_SECOND)


def test_what_the_cache_holds_is_fetched_once(simulate):
    (launch,) = simulate("again", 256, np.array([160] + [0] * 1087, np.uint32))[0].launches
    assert launch.traffic == model.LINE_BYTES + 4096


def test_a_stray_access_is_an_error(simulate):
    assert "beyond its memory" in simulate("adjacent", 64, np.zeros(128, np.uint32))[0].error


def test_our_pipes_add_up_to_mesas_own(simulate):
    shader = simulate("collatz", 64, np.ones(64, np.uint32))[0].launches[0].shader
    for pipe, lanes in {"fma": 64, "cvt": 64, "sfu": 16, "ls": 1}.items():
        # Mesa counts a no-op for CVT.
        idle = shader.text.count(" NOP") if pipe == "cvt" else 0
        assert sum(block.pipes[pipe] for block in shader.blocks.values()) + idle == shader.statistics[pipe] * lanes
