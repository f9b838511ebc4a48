"""Views that are read in place, pooled results, results that wait on the device, and results that stay there."""

import copy
import pickle
import tracemalloc

import clstat
import numpy as np
import pytest
from clstat import _deferred
from clstat._devices import context_for
from numpy.testing import assert_array_equal
from support import IS_FULL, assert_same, output_of, python, some

VIEWS = {
    "reversed": lambda a: a[::-1, ::-1, ::-1],
    "strided": lambda a: a[1::2, ::-3, ::2],
    "transposed": lambda a: a.transpose(2, 0, 1),
    "fortran, flipped": lambda a: a.T[:, ::-1],
    "broadcast": lambda a: np.broadcast_to(a[:, :1], a.shape),
}


@pytest.fixture
def stack(rng):
    """Its results along the first axis are large enough to be pooled, and its extrema are tied."""
    return rng.integers(0, 50, (12, 260, 256)).astype("f4")


@pytest.fixture(params=["as it is", "discrete"])
def context(request, pretend):
    return pretend(shares_memory=False) if request.param == "discrete" else context_for()


@pytest.mark.parametrize("view", VIEWS.values(), ids=VIEWS)
def test_a_view_gives_the_results_of_its_copy(stack, context, view):
    a, where = view(stack[:, :40, :48]), view(stack[:, 40:80, :48] > 5)
    dense, selected = np.ascontiguousarray(a), np.ascontiguousarray(where)
    assert clstat.statistics(a, where=where) == clstat.statistics(dense, where=selected)
    assert clstat.argmax(a) == dense.argmax()
    assert clstat.median(a) == np.median(dense)
    assert clstat.norm(a, other=dense[::-1]) == clstat.norm(dense, other=dense[::-1].copy())
    for axis in some([(0, 2)], [0, 1, 2]):
        assert_same(clstat.statistics(a, axis, where=where), clstat.statistics(dense, axis, where=selected), 1e-6)
    assert_same(
        clstat.quantile(a, [0.25, 0.5], 0, keepdims=True), np.quantile(dense, np.float32([0.25, 0.5]), 0, keepdims=True)
    )
    assert_same(*(clstat.sigma_clip(b, 1.3, axis=0, only=("count", "rejected")) for b in (a, dense)))


def test_channels_count_as_whole_arrays_in_any_layout(rng):
    image = rng.normal(size=(30, 40, 3)).astype("f4") * 1e6
    for view in (image[..., ::-1], np.ascontiguousarray(image.transpose(2, 0, 1)).transpose(1, 2, 0)):
        assert_same(clstat.statistics(view, (0, 1)), clstat.statistics(np.ascontiguousarray(view), (0, 1)))


def test_images_and_videos_may_be_views(rng, context):
    video = rng.integers(0, 256, (3, 24, 32, 3), np.uint8)[::-1, ::-1, ::-2]
    dense = np.ascontiguousarray(video)
    assert_same(clstat.standardize(video), clstat.standardize(dense))
    assert_same(clstat.standardize(clstat.to_device(dense)[..., ::-1]), clstat.standardize(dense[..., ::-1].copy()))
    matches = clstat.patch_search(video, 1, patch=3, window=5)
    assert_same(matches, clstat.patch_search(dense, 1, patch=3, window=5))
    assert_same(list(clstat.patch_search(iter(video), patch=3, window=5))[1], matches)
    assert_same(*(clstat.gather_patches(v, matches, patch=3, width=3) for v in (video, dense)))
    tiles = clstat.Regions.tiles(dense.shape[1:3], 2)
    assert_same(*(clstat.region_statistics(v, tiles) for v in (video, dense)))


@pytest.mark.parametrize("view", VIEWS.values(), ids=VIEWS)
def test_nothing_is_copied_where_memory_is_shared(stack, view):
    context = context_for()
    if not context.shares_memory:
        pytest.skip("the device has memory of its own")
    a, where = view(stack), view(stack > 5)

    def work():
        return clstat.statistics(a, where=where), clstat.median(a), clstat.statistics(a, (0, 2), where=where)

    work()
    clstat.clear_cache()
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < a.size / 2
    assert context.spare_bytes() == 0


def test_a_result_that_is_held_is_never_overwritten(stack, context):
    held = []
    for turn in range(6):
        total = clstat.sum(stack + turn, 0)
        held += [(turn, total[1:])] if turn % 2 else []
        del total
    for turn, view in held:
        assert_array_equal(view, (stack + turn).sum(0)[1:])


def test_the_memory_of_a_dropped_result_is_used_again(stack, context):
    clstat.clear_cache()
    address = clstat.sum(stack, 0).ctypes.data
    assert context.spare_bytes() >= stack[0].nbytes
    result = clstat.sum(stack, 0)
    assert result.ctypes.data == address and result.flags.writeable
    context.free_spare_memory()
    assert context.spare_bytes() == 0


def test_memory_stays_within_its_caps(context):
    data = np.ones((2, 1 << 20), "f4")
    sizes = np.random.default_rng(1).integers(1 << 16, 1 << 17, 10_000 if IS_FULL else 600)

    def resident_bytes():
        with open("/proc/self/statm") as figures:
            return int(figures.read().split()[1]) * 4096

    for turn, size in enumerate(sizes):
        assert clstat.sum(data[:, :size], 0)[-1] == 2
        assert context.spare_bytes() <= 2 * context.pool_cap
        if turn == 200:
            settled = resident_bytes()
    # A result for each call would be 150 MB at least.
    assert resident_bytes() - settled < 40e6


def test_a_large_array_goes_both_ways(rng, pretend):
    pretend(shares_memory=False)
    a = rng.integers(0, 256, (9 << 20) + 13, np.uint8)
    assert_array_equal(clstat.to_device(a).get(), a)
    assert clstat.sum(a[::-1]) == a.sum()


def test_only_what_is_read_comes_to_the_host(stack, pretend):
    expected = tuple(clstat.sigma_clip(stack, 1.3, axis=0, with_rejected=True))
    pretend(shares_memory=False)
    before = len(_deferred._unread)
    clipped = clstat.sigma_clip(stack, 1.3, axis=0, with_rejected=True)
    clstat.sigma_clip(stack + 1, 1.3, axis=0, with_rejected=True)
    assert clipped.mean is clipped[0] and isinstance(clipped.mean, np.ndarray)
    assert len(_deferred._unread) == before + 6
    assert_same(clipped, expected)
    assert len(_deferred._unread) == before


@pytest.mark.parametrize(
    "use",
    [
        lambda r: pickle.loads(pickle.dumps(r)),
        copy.deepcopy,
        lambda r: r._replace(median=r.median),
        lambda r: tuple(r._asdict().values()),
        lambda r: (lambda *fields: fields)(*r),
        lambda r: r[:2] + r[2:],
        lambda r: (r + ())[:],  # noqa: RUF005
        lambda r: (() + r)[:],  # noqa: RUF005
        lambda r: tuple(reversed(r))[::-1],
    ],
)
def test_waiting_results_are_a_named_tuple_like_any_other(stack, pretend, use):
    pretend(shares_memory=False)
    clipped, expected = (clstat.sigma_clip(stack, 1.3, axis=0, with_rejected=True) for _ in range(2))
    assert isinstance(clipped, clstat.Clipped)
    used = use(clipped)
    assert all(type(values) is np.ndarray for values in tuple.__iter__(used) if type(used) is not type(clipped))
    assert_same(used, expected)
    assert repr(clipped) == repr(clstat.Clipped(*expected))


def test_unread_results_keep_no_more_than_the_cap(stack, pretend, monkeypatch):
    cap = pretend(shares_memory=False).pool_cap
    first = clstat.statistics(stack, 0)
    monkeypatch.setattr(tuple.__getitem__(first, 0), "device_bytes", cap)
    assert type(first) is not clstat.AxisStatistics
    assert type(clstat.statistics(stack, 0)) is clstat.AxisStatistics


def test_a_forked_child_has_the_results_of_its_parent():
    source = """
        import os, warnings, clstat, numpy
        from clstat import _devices
        warnings.simplefilter("ignore", DeprecationWarning)
        _devices._contexts[""] = _devices.context_for().restricted(2**62, False)
        ones = numpy.ones((12, 1 << 17), "f4")
        total, found = clstat.sum(ones, 0), clstat.statistics(ones, 0)
        reading, writing = os.pipe()
        if os.fork() == 0:
            os.read(reading, 1)
            print(total.min(), found.sum.min(), flush=True)
            os._exit(0)
        del total, found
        later = [clstat.sum(2 * ones, 0) for _ in range(12)]
        os.write(writing, b"!")
        os.wait()
        print(min(values.min() for values in later))
    """
    assert output_of(python(source)).split() == ["12.0", "12.0", "24.0"]


def test_only_names_the_results_to_compute(stack):
    full = clstat.sigma_clip(stack, 1.3, axis=0)
    assert_same(clstat.sigma_clip(stack, 1.3, axis=0, only="mean"), (full.mean, *[None] * 6))
    whole = clstat.sigma_clip(stack[0], only=["count", "mean"])
    assert whole == (clstat.mean(stack[0]), None, None, stack[0].size, None, None, None)
    with pytest.raises(ValueError, match="only is 'avg'; it must be one or more of mean, median"):
        clstat.sigma_clip(stack, only="avg")


@pytest.mark.parametrize(
    "call",
    [
        lambda a, **o: clstat.statistics(a, 0, **o),
        lambda a, **o: clstat.statistics(a.T, 2, keepdims=True, **o),
        lambda a, **o: clstat.var(a, 0, **o),
        lambda a, **o: clstat.nanmean(a[..., :3], (0, 1), **o),
        lambda a, **o: clstat.sum(a.astype("i4"), 0, **o),
        lambda a, **o: clstat.norm(a, 2, 0, **o),
        lambda a, **o: clstat.percentile(a, [[25], [50]], 0, **o),
        lambda a, **o: clstat.quantile(a, [0.25, 0.5], **o),
        lambda a, **o: clstat.histogram(a, 8, (0, 50), **o),
        lambda a, **o: clstat.sigma_clip(a, 1.3, axis=0, with_rejected=True, **o),
        lambda a, **o: clstat.sigma_clip(a[0], 1.3, only="rejected", **o),
        lambda a, **o: clstat.region_statistics(a[..., :2], clstat.Regions.tiles(a.shape[:2], 2), **o),
    ],
)
def test_any_array_of_results_can_stay_on_the_device(stack, context, call):
    held, expected = call(stack, on_device=True), call(stack)
    parts = [part for part in (held if isinstance(held, tuple) else (held,)) if part is not None]
    assert all(isinstance(part, clstat.DeviceArray) for part in parts)
    assert_same(held, expected)
    assert clstat.sum(parts[0]) == clstat.sum(parts[0].get())


def test_numbers_and_dask_arrays_do_not_stay_on_the_device(stack):
    assert clstat.mean(stack, on_device=True) == clstat.mean(stack)
    with pytest.raises(ValueError, match="on_device needs an array in memory"):
        clstat.mean(pytest.importorskip("dask.array").from_array(stack), 0, on_device=True)


def test_bfloat16_is_widened_exactly_and_selected_as_it_is_stored():
    bfloat16 = pytest.importorskip("ml_dtypes").bfloat16
    a = np.array([0.1, 0.1, 3, 1e30], bfloat16)
    assert clstat.statistics(a) == clstat.statistics(a.astype("f4"))
    for data in (a, clstat.to_device(a)[:], [a, a]):
        assert clstat.min(data, ignore_value=0.1) == 3
        assert clstat.max(data, valid_range=(0, 0.1)) == float(a[0]) != np.float32(0.1)


def test_any_device_exports_a_copy_to_the_cpu(stack):
    held = clstat.to_device(stack)
    assert_array_equal(np.from_dlpack(held[::-1], device="cpu"), stack[::-1])
    if "NVIDIA" not in held.device.platform:
        with pytest.raises(BufferError, match=r"use its get\(\)"):
            held.__dlpack__()
