"""clstat.compat.opencv against OpenCV."""

import cv2
import numpy as np
import pytest
from clstat.compat import opencv as ours
from numpy.testing import assert_allclose
from support import some

NORMS = ["NORM_INF", "NORM_L1", "NORM_L2", "NORM_L2SQR"]

# Where Intel's library stands in for OpenCV's own code, it answers 0/0 with NaN.
cv2.ipp.setUseIPP(False)


def check(name, *arguments, **keywords):
    mine, theirs = (getattr(module, name)(*arguments, **keywords) for module in (ours, cv2))
    assert type(mine) is type(theirs)
    for one, other in zip(mine, theirs, strict=True) if isinstance(theirs, tuple) else [(mine, theirs)]:
        assert type(one) is type(other)
        assert_allclose(one, other, rtol=1e-12, strict=True)


def check_all(image, norms):
    size = image.shape[:2]
    stripes = (np.indices(size).sum(0) % 3 * 100).astype("u1")
    other = np.roll(image, 1, 0)
    check("sumElems", image)
    for mask in (stripes, np.zeros(size, "u1"), None):
        check("meanStdDev", image, mask=mask)
        if image.ndim < 3:
            check("minMaxLoc", image, mask)
    if image.ndim < 3:
        check("countNonZero", image)
    for kind in (getattr(ours, name) for name in norms):
        for mask in some([stripes, np.zeros(size, "u1")], [None]):
            check("norm", image, kind, mask)
            check("norm", image, other, kind, mask)
            check("norm", image, src2=other, normType=kind | ours.NORM_RELATIVE, mask=mask)


def test_constants():
    assert all(getattr(ours, name) == getattr(cv2, name) for name in [*NORMS, "NORM_RELATIVE"])


@pytest.mark.parametrize("shape", some([(9, 7), (11,), (9, 7, 3)], [(9, 7, 2), (9, 7, 4)]), ids=str)
def test_small_images(rng, shape):
    check_all(rng.integers(0, 256, shape, "u1"), NORMS)


@pytest.mark.parametrize(
    "name", some(["photo/camera.png", "photo/chelsea.png", "xray/CeO2_Pilatus1M.tif"], ["img16/staph16.tif"])
)
def test_real_images(real_data, name):
    check_all(cv2.imread(str(real_data / name), cv2.IMREAD_UNCHANGED), some(["NORM_L1"], NORMS))


def test_odd_shapes_and_outputs(rng):
    image = rng.integers(0, 256, (4, 5, 6), "u1")
    check("meanStdDev", image, mask=image[..., 0] % 2)
    check("meanStdDev", image.reshape(2, 2, 5, 6))
    check("minMaxLoc", image[..., :1], image[..., 1:2] % 2)
    check("norm", image, None)
    mean = np.zeros((6, 1))
    assert ours.meanStdDev(image, mean)[0] is mean and mean.all()


@pytest.mark.parametrize(
    "call, error",
    [
        (lambda image: ours.minMaxLoc(image), ValueError),
        (lambda image: ours.countNonZero(image), ValueError),
        (lambda image: ours.sumElems(np.zeros((2, 2, 5))), ValueError),
        (lambda image: ours.meanStdDev(image, mask=np.ones((1, 3), "u1")), ValueError),
        (lambda image: ours.norm(image, cv2.NORM_MINMAX), NotImplementedError),
        (lambda image: ours.norm(image, ours.NORM_L1 | ours.NORM_RELATIVE), ValueError),
    ],
)
def test_refusals(call, error):
    with pytest.raises(error):
        call(np.zeros((2, 3, 3), "u1"))


@pytest.mark.parametrize("kind", [cv2.NORM_HAMMING, cv2.NORM_HAMMING2])
def test_hamming_norms(rng, kind):
    a, b, mask = rng.integers(0, 256, (3, 9, 32), "u1")
    for arguments in [(a, kind), (a, b, kind), (a, b, kind, (mask & 1) * 255)]:
        assert ours.norm(*arguments) == cv2.norm(*arguments)
