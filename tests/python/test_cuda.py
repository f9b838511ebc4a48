"""Tensors of PyTorch, CuPy and JAX on an NVIDIA GPU, in and out."""

import os
import runpy

import clstat
import pytest
from conftest import ROOT
from numpy.testing import assert_array_equal
from support import assert_same, output_of, python

os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
torch = pytest.importorskip("torch")
pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA device")


@pytest.fixture
def array(rng):
    return rng.integers(0, 100, (12, 300, 256)).astype("f4")


def from_library(name, array):
    if name == "torch":
        return torch.from_numpy(array).cuda()
    return pytest.importorskip(name).asarray(array)


def keep_busy():
    """Work that the current stream is still at when the next call is made."""
    torch.cuda._sleep(100_000_000)


@pytest.mark.parametrize("library", ["torch", "cupy", "jax.numpy"])
def test_in_and_out(array, library):
    tensor = from_library(library, array)
    assert clstat.statistics(tensor, where=tensor > 5) == clstat.statistics(array, where=array > 5)
    assert_same(clstat.mean(tensor, 0), clstat.mean(array, 0))
    results = clstat.statistics(tensor, 0, on_device=True)
    for held, expected in zip(results, clstat.statistics(array, 0)):
        taken = pytest.importorskip(library).from_dlpack(held)
        assert_array_equal(torch.from_dlpack(taken).cpu().numpy(), expected)
        assert library == "jax.numpy" or torch.from_dlpack(taken).cpu().numpy().dtype == expected.dtype


@pytest.mark.parametrize("dtype", ["bool", "uint8", "int16", "int64", "float16", "bfloat16", "float64"])
def test_types_and_views(array, dtype):
    tensor = torch.from_numpy(array).cuda().to(getattr(torch, dtype))
    for view in (tensor, tensor.permute(2, 0, 1)[3:, ::2], tensor[:1].expand(5, -1, -1), tensor[:0], tensor[1, 2, 3]):
        expected = (view.float() if dtype == "bfloat16" else view).cpu().numpy()
        assert clstat.statistics(view) == clstat.statistics(view.cpu()) == clstat.statistics(expected)


def test_what_dlpack_alone_would_refuse_or_get_wrong(array):
    tensor = torch.from_numpy(array).cuda()
    assert clstat.sum(tensor.clone().requires_grad_() * 2) == 2 * clstat.sum(array)
    assert clstat.sum(torch.complex(tensor, tensor).conj().imag) == -clstat.sum(array)
    assert clstat.min(torch.tensor([0.1, 3], dtype=torch.bfloat16, device="cuda"), ignore_value=0.1) == 3
    assert clstat.argmax(from_library("cupy", array)[::-1, :, ::-2]) == array[::-1, :, ::-2].argmax()
    with pytest.raises(TypeError, match="the tensor is complex64"):
        clstat.sum(torch.complex(tensor, tensor))


def test_a_result_is_not_copied_and_outlives_its_array(array):
    tensor = torch.from_numpy(array).cuda()
    held = clstat.sum(tensor, 0, on_device=True)
    first, second = torch.from_dlpack(held), torch.from_dlpack(held[1:])
    assert second.data_ptr() == first[1:].data_ptr()
    assert_array_equal(torch.from_dlpack(held[::-1]).cpu(), array.sum(0)[::-1])
    del held
    for _ in range(3):
        clstat.sum(tensor + 1, 0, on_device=True)
    assert_array_equal(first.cpu(), array.sum(0))


def test_an_array_that_came_from_the_host_goes_out_as_a_copy(array):
    held = clstat.to_device(array)
    assert_array_equal(torch.from_dlpack(held[2:, 5]).cpu(), array[2:, 5])
    with pytest.raises(BufferError, match="without a copy"):
        held.__dlpack__(copy=False)


def test_a_call_waits_for_the_callers_stream():
    tensor = torch.zeros(1 << 20, device="cuda")
    clstat.sum(tensor)
    for stream in (torch.cuda.default_stream(), torch.cuda.Stream()):
        with torch.cuda.stream(stream):
            before = clstat.sum(tensor)
            keep_busy()
            tensor += 1
            assert clstat.sum(tensor) == before + (1 << 20)


def test_memory_is_not_used_again_while_a_stream_still_reads_it(array):
    held, other = clstat.to_device(torch.from_numpy(array).cuda()), clstat.to_device(array + 1)
    clstat.sum(other, 0, on_device=True)
    with torch.cuda.stream(torch.cuda.Stream()):
        taken = torch.from_dlpack(clstat.sum(held, 0, on_device=True))
        kept = torch.empty_like(taken)
        keep_busy()
        kept.copy_(taken)
        del taken
        clstat.sum(other, 0, on_device=True)
        assert_array_equal(kept.cpu(), array.sum(0))


def test_many_held_tensors_do_not_use_up_file_descriptors():
    tensor = torch.ones((5, 1000), device="cuda")
    clstat.sum(tensor, 0, on_device=True)
    before = len(os.listdir("/proc/self/fd"))
    held = [
        (torch.from_dlpack(clstat.sum(tensor * n, 0, on_device=True)), clstat.to_device(tensor)) for n in range(400)
    ]
    assert len(os.listdir("/proc/self/fd")) - before <= 260
    assert [(int(total[-1]), clstat.sum(ones)) for total, ones in held] == [(5 * n, 5000) for n in range(400)]


def test_memory_stays_within_its_cap_over_many_calls(rng):
    tensor = torch.ones((5, 1 << 22), device="cuda")
    context = clstat.to_device(tensor)._context
    clstat.clear_cache()
    before = len(os.listdir("/proc/self/fd"))
    for size in rng.integers(1, 17, 10_000) << 18:
        assert torch.from_dlpack(clstat.sum(tensor[:, :size], 0, on_device=True)).shape == (size,)
        assert context.spare_bytes() <= context.pool_cap
    clstat.clear_cache()
    # Each block of shared memory has a file descriptor.
    assert len(os.listdir("/proc/self/fd")) <= before


def test_python_exits_with_tensors_in_and_out():
    source = """
        import clstat, torch
        held = torch.from_dlpack(clstat.sum(torch.ones((5, 8), device="cuda"), 0, on_device=True))
        print(held[0].item())
    """
    assert output_of(python(source)) == "5.0\n"


def test_cuda_is_not_loaded_for_arrays_of_numpy():
    source = """
        import clstat, numpy
        context = clstat.sum(numpy.ones((5, 8), "f4"), 0, on_device=True)._context
        print(context.result_memory(8).is_shared_with_cuda)
    """
    assert output_of(python(source)) == "False\n"


def test_the_example(capsys):
    runpy.run_path(str(ROOT / "examples/patches_to_pytorch.py"), run_name="__main__")
    noisy, denoised = (float(line.split()[-1]) for line in capsys.readouterr().out.splitlines())
    assert denoised < noisy / 1.5
