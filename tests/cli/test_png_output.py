"""What becomes of values that a PNG cannot hold. Denoising far below the noise writes its input as it is."""

import numpy as np
import pytest
from command import save
from PIL import Image


@pytest.mark.parametrize(
    ("values", "levels", "notice"),
    [
        ([0, 7, 255], np.uint8([0, 7, 255]), None),
        ([0, 256, 65535], np.uint16([0, 256, 65535]), None),
        ([-1, 0, 3], np.uint16([0, 16384, 65535]), "those from -1 to 3 were mapped to 0 to 65535"),
        ([0.25, 0.5, 1.25], np.uint16([0, 16384, 65535]), "those from 0.25 to 1.25 were mapped"),
        ([0, 17500, 70000], np.uint16([0, 16384, 65535]), "those from 0 to 70000 were mapped"),
        ([np.nan, 7, np.inf], np.uint8([0, 7, 255]), "NaN became 0"),
    ],
)
def test_floats_are_converted_only_with_a_notice(clstat, needs, values, levels, notice):
    needs("PNG")
    result = clstat.run("denoise", save("a.npy", np.float32([values])), "--patch", 1, "--sigma", 1e-6, "-o", "a.png")
    assert result.returncode == 0, result.stderr
    assert notice in result.stderr if notice else "clstat:" not in result.stderr
    np.testing.assert_array_equal(Image.open("a.png"), [levels], strict=True)
