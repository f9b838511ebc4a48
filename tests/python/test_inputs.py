"""The kinds of arrays that users have."""

import pickle
import re

import clstat
import numpy as np
import pyopencl as cl
import pyopencl.array as cla
import pyopencl.tools
import pytest
from numpy.testing import assert_array_equal

statistics = clstat.statistics


@pytest.fixture
def array(rng):
    return rng.normal(size=(6, 8, 5)).astype("f4")


class Tensor:
    """Offers nothing but DLPack."""

    def __init__(self, array, device=None):
        self.array, self.device = array, device

    def __dlpack__(self, **options):
        return self.array.__dlpack__(**options)

    def __dlpack_device__(self):
        return self.device or self.array.__dlpack_device__()


def test_views_maps_and_tensors(array, tmp_path):
    np.save(tmp_path / "array.npy", array.astype(">f4"))
    np.save(tmp_path / "native.npy", array)
    unaligned = np.frombuffer(b"\0" + array.tobytes(), "f4", offset=1).reshape(array.shape)
    mapped = [np.load(tmp_path / name, mmap_mode="r") for name in ("array.npy", "native.npy")]
    for other in (*mapped, unaligned, np.asfortranarray(array), Tensor(array), memoryview(array)):
        assert statistics(other) == statistics(array)
    for start in range(40):
        assert statistics(array.ravel()[start:]) == statistics(clstat.to_device(array.ravel()[start:]))
    assert statistics(np.broadcast_to(array, (3, 6, 8, 5))).count == 3 * array.size


def test_lists_scalars_and_bool():
    assert statistics([[1, 2], [3, -4]]).sum == 2
    assert statistics([0.5, 0.25]).sum == 0.75
    assert statistics(7).min_index == ()
    assert statistics([]).count == 0
    found = statistics([True, False, True])
    assert (found.sum, found.mean) == (2, 2 / 3)
    assert found.max is True


def test_masked_arrays(array):
    masked = np.ma.masked_greater(array, 1)
    assert statistics(masked) == statistics(array, where=array <= 1)
    assert statistics(list(masked)) == statistics(masked)
    assert statistics(masked, where=array > 0) == statistics(array, where=(array > 0) & (array <= 1))
    assert statistics(array, where=masked > 0) == statistics(masked, where=array > 0)
    assert statistics(np.ma.array(array)) == statistics(array)
    assert_array_equal(statistics(masked, 0).count, masked.count(0))
    held = clstat.to_device(masked)
    assert statistics(held[1:]) == statistics(masked[1:])
    assert_array_equal(held.get().mask, masked.mask)


def test_masks_of_numbers_select_unless_0():
    assert statistics(np.array([1, 2, 3, 4], "f4"), where=[0, 256, -3.0, 0]).mean == 2.5


@pytest.mark.parametrize(
    "values", [[-(2**31), 2**31 - 1], [2**32 - 1, 1], [2**53 - 1, 2**53, 2**53, -7], [-(2**40), 2**33 + 1]], ids=str
)
def test_64_bit_integers_are_exact(values):
    found = statistics(values)
    assert (found.sum, found.abs_sum) == (sum(values), sum(map(abs, values)))
    assert found.sqr_sum == sum(value**2 for value in values)
    assert (found.min, found.max) == (min(values), max(values))
    assert {type(found.sum), type(found.max)} == {int}
    assert_array_equal(clstat.to_device(values).get(), np.array(values), strict=True)


def test_64_bit_integers_are_never_rounded():
    for values in (np.array([2**53 + 1]), np.array([2**64 - 1], "u8"), np.array([-(2**63)])):
        with pytest.raises(OverflowError, match=f"{values[0]}.*astype"):
            clstat.sum(values)
    with pytest.raises(OverflowError, match="32 bits"):
        clstat.sum(np.full((5, 5), 2**40), 0)
    with pytest.raises(OverflowError, match="int64 cannot hold"):
        clstat.sum(np.full((3000, 1), 2**52), 0)
    assert statistics(np.ma.array([2**63 - 1, 5], mask=[True, False])).sum == 5


@pytest.mark.parametrize("values", [[1j], ["a"], [2**70], np.ones(1, "M8[s]"), np.ones(1, np.longdouble)])
def test_other_types_are_refused(values):
    with pytest.raises(TypeError, match="it must be bool, integers"):
        clstat.mean(values)


def test_what_is_no_array_is_named():
    for thing, name in [(None, "NoneType"), ((value for value in [1]), "generator")]:
        with pytest.raises(TypeError, match=f"from a {name}"):
            clstat.mean(thing)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda a: clstat.mean(a, valid_range=5), "valid_range is 5; it must be two numbers: (lowest, highest)"),
        (lambda a: clstat.mean(a, valid_range=(0, None)), "valid_range is (0, None); it must be two numbers"),
        (lambda a: clstat.histogram(a, range=(0, 1, 2)), "range is (0, 1, 2); it must be two numbers"),
        (lambda a: clstat.mean(a, ignore_value=(1, 2)), "ignore_value is (1, 2); it must be a number"),
        (lambda a: clstat.std(a, ddof=-1), "ddof is -1; it must be a whole number"),
        (lambda a: clstat.sigma_clip(a, 2, axis=0, offset="mean"), "it must be 'median', or a number for each frame"),
        (lambda a: clstat.patch_search(a, 0, patch=1, half_precision="yes"), "it must be True or False"),
    ],
)
def test_an_option_of_the_wrong_kind_is_told_the_right_one(array, call, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        call(array)


def test_a_tensor_on_a_gpu_that_opencl_cannot_read_is_refused(array):
    with pytest.raises(TypeError, match="not CUDA's.*move it to the CPU"):
        clstat.mean(Tensor(array, device=(10, 0)))
    with pytest.raises(RuntimeError, match="CUDA's device 99.*install NVIDIA's OpenCL driver"):
        clstat.mean(Tensor(array, device=(2, 99)))


def test_device_arrays_and_their_views(array):
    held = clstat.to_device(array)
    original = array.copy()
    array[...] = 0
    assert clstat.to_device(held) is held
    assert (held.shape, held.dtype, len(held), held.device) == (array.shape, array.dtype, 6, clstat.current_device())
    for index in [
        ...,
        2,
        (-1, slice(1, None, 3)),
        (slice(None, None, 2), None, ..., slice(1, 4)),
        slice(4, 2),
        (slice(None, None, -1), ..., slice(3, 0, -2)),
        (1, 2, 3),
    ]:
        assert_array_equal(np.asarray(held[index]), original[index], strict=True)
        assert statistics(held[index]) == statistics(original[index])
    positive = original > 0
    assert statistics(held, where=clstat.to_device(positive)) == statistics(original, where=positive)
    assert_array_equal(
        statistics(held[:, 2:], 0, where=positive[:, 2:]), statistics(original[:, 2:], 0, where=positive[:, 2:])
    )
    for index in [6, [0, 1], (0, 0, 0, 0)]:
        with pytest.raises(IndexError):
            held[index]
    with pytest.raises(TypeError, match=r"get\(\)"):
        pickle.dumps(held)


@pytest.fixture(scope="module")
def queue():
    name = clstat.current_device().name
    device = next(device for platform in cl.get_platforms() for device in platform.get_devices() if device.name == name)
    return cl.CommandQueue(cl.Context([device]))


def test_pyopencl_arrays_are_used_in_place(array, queue):
    theirs = cla.to_device(queue, array)
    view = clstat.to_device(theirs)
    assert statistics(theirs) == statistics(array)
    assert statistics(theirs[1:, ::2]) == statistics(array[1:, ::2])
    assert statistics(theirs[::-1]) == statistics(array[::-1])

    theirs.set(array * 2, async_=True)
    assert statistics(theirs) == statistics(array * 2)
    assert statistics(view) == statistics(array * 2)
    with pytest.raises(ValueError, match="different OpenCL contexts"):
        statistics(theirs, where=clstat.to_device(array > 0))


def test_a_view_keeps_pooled_memory(array, queue):
    pool = pyopencl.tools.MemoryPool(pyopencl.tools.ImmediateAllocator(queue))
    view = clstat.to_device(cla.to_device(queue, array, pool))
    cla.to_device(queue, array * 0, pool)
    assert statistics(view) == statistics(array)
    del view
    assert pool.active_blocks == 0
