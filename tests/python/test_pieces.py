"""An array that the device cannot hold gives the results that it would if the device could."""

import clstat
import numpy as np
import pytest
from clstat.compat import opencv
from clstat.compat.astropy import sigma_clipped_stats
from support import assert_same, some

LIMIT = 1_100_000


@pytest.fixture
def stack(rng):
    values = rng.integers(0, 50, (12, 150, 160)).astype("f4")
    values.ravel()[::97] += 500
    assert values.nbytes > LIMIT
    return values


def tiles(a):
    return clstat.Regions.tiles(a.shape[1:], 2)


EXACT = {
    "statistics": lambda a: clstat.statistics(a, where=a[0] > 5)._bits(),
    "a view": lambda a: clstat.statistics(a.T[::-1])._bits(),
    "the other byte order": lambda a: clstat.mean_std(a.astype(">f4")),
    "argmax": clstat.argmax,
    "a difference": lambda a: clstat.norm(a, other=a[::-1], relative=True),
    "channels": lambda a: [part.tolist() for part in clstat.statistics(a.reshape(-1, 3), 0)],
    "opencv": lambda a: opencv.sumElems(a.reshape(600, -1, 3)),
    "histogram": lambda a: [part.tolist() for part in clstat.histogram(a, 16)],
    "median": lambda a: clstat.median(np.ma.masked_less(a, 5)),
    "clipping": lambda a: [np.sum(v) for v in clstat.sigma_clip(a, max_iterations=None, with_rejected=True)],
}
ALONG_AXES = {
    "many lines": lambda a: clstat.statistics(a, 0, where=a[:, :1] > 5),
    "few lines": lambda a: clstat.statistics(a, (0, 1), keepdims=True, ddof=1),
    "variance": lambda a: clstat.var(a, 0, on_device=True),
    "quantiles": lambda a: clstat.quantile(a, [0.25, 0.5], 0),
    "lines beyond the device": lambda a: clstat.quantile(np.stack([a, a + 1]), [0.25, 0.5], (1, 2, 3)),
    "such lines clipped": lambda a: clstat.sigma_clip(np.stack([a, a + 1]), axis=(1, 2, 3), with_rejected=True),
    "clipping": lambda a: clstat.sigma_clip(a, 2, axis=0, with_rejected=True),
    "corrections": lambda a: clstat.sigma_clip(
        a + np.arange(12, dtype="f4")[:, None, None], 2, axis=0, offset="median"
    ),
    "astropy": lambda a: sigma_clipped_stats(a, axis=0),
    "regions": lambda a: clstat.region_statistics(a, tiles(a), quantiles=[0.5]),
    "frames standardized": lambda a: clstat.standardize(a, where=a > 5),
    "one image standardized": lambda a: clstat.standardize(a.reshape(600, -1, 3), channels_first=True),
}


@pytest.mark.parametrize("shares_memory", some([True], [False]))
@pytest.mark.parametrize("call", EXACT.values(), ids=EXACT)
def test_whole_arrays_keep_their_bits(stack, pretend, call, shares_memory):
    expected = call(stack)
    pretend(LIMIT, shares_memory)
    assert call(stack) == expected


@pytest.mark.parametrize("shares_memory", some([True], [False]))
@pytest.mark.parametrize("call", ALONG_AXES.values(), ids=ALONG_AXES)
def test_arrays_of_results(stack, pretend, call, shares_memory):
    expected = call(stack)
    pretend(LIMIT, shares_memory)
    assert_same(call(stack), expected, 2e-6)


def test_a_video_goes_by_the_frames_in_reach(rng, pretend):
    video = rng.integers(0, 256, (400, 48, 64), np.uint8)
    search = {"patch": 3, "window": 5, "step": 8}

    def work():
        matches = clstat.patch_search(video, **search)
        last = clstat.patch_search(video, -1, on_device=True, **search)
        clean = clstat.denoise(video, patch=8, window=3, step=8, best=4)
        return *matches, *last, clstat.gather_patches(video, last, patch=3, fill_value=9), clean

    expected = work()
    pretend(LIMIT)
    assert_same(work(), expected)


def test_what_cannot_be_cut_is_refused(stack, pretend):
    pretend(LIMIT)
    with pytest.raises(MemoryError, match="in one piece"):
        clstat.region_statistics(stack, stack > 5)
