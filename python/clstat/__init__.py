"""Image and video statistics on OpenCL devices: exact sums at the speed of memory.

The functions follow NumPy's conventions, and run lazily on Dask arrays. `clstat.compat` has drop-in replacements for
parts of astropy, OpenCV, pyFAI and VNLnet.
"""

try:
    from . import _native
except ImportError as error:
    if "libOpenCL" not in str(error):
        raise
    raise ImportError(
        "clstat needs OpenCL, which is not installed. Install your GPU's OpenCL driver, or PoCL to run on the CPU "
        "(Debian and Ubuntu: apt install pocl-opencl-icd)"
    ) from error

from ._background import Background, background
from ._bayer import Bayer
from ._camera import Sharpness, bayer, sharpness
from ._clipping import Clipped, sigma_clip
from ._combine import Combined, combine
from ._covariance import correlation, covariance
from ._device_array import DeviceArray
from ._devices import Device, current_device, devices, use_device
from ._exact import Statistics
from ._inputs import to_device
from ._integration import Integrated, RegionMatrix, integrate
from ._matching import Matches
from ._order import histogram, mad, median, percentile, quantile
from ._plans import clear_cache
from ._regions import Regions, RegionStatistics, region_statistics
from ._running import RunningStatistics
from ._search import PatchSearchStream, patch_search
from ._standardize import standardize
from ._statistics import (
    AxisStatistics,
    argmax,
    argmin,
    count_nonzero,
    max,
    mean,
    mean_std,
    min,
    min_max,
    norm,
    statistics,
    std,
    sum,
    var,
)
from ._video import denoise, gather_patches
from ._windows import clahe, local_mean_std, ssim
from ._without_nan import nanmax, nanmean, nanmedian, nanmin, nanquantile, nanstd, nansum, nanvar

__version__: str = _native.version

__all__ = [
    "AxisStatistics",
    "Background",
    "background",
    "Combined",
    "combine",
    "Integrated",
    "RegionMatrix",
    "integrate",
    "Bayer",
    "Sharpness",
    "bayer",
    "sharpness",
    "RunningStatistics",
    "clahe",
    "local_mean_std",
    "ssim",
    "correlation",
    "covariance",
    "Clipped",
    "Device",
    "DeviceArray",
    "Matches",
    "PatchSearchStream",
    "RegionStatistics",
    "Regions",
    "Statistics",
    "argmax",
    "argmin",
    "clear_cache",
    "count_nonzero",
    "current_device",
    "denoise",
    "devices",
    "gather_patches",
    "histogram",
    "mad",
    "max",
    "mean",
    "mean_std",
    "median",
    "min",
    "min_max",
    "nanmax",
    "nanmean",
    "nanmedian",
    "nanmin",
    "nanquantile",
    "nanstd",
    "nansum",
    "nanvar",
    "norm",
    "patch_search",
    "percentile",
    "quantile",
    "region_statistics",
    "sigma_clip",
    "standardize",
    "statistics",
    "std",
    "sum",
    "to_device",
    "use_device",
    "var",
]

# A pickle names its class by module, and must outlive any rearranging of the private ones.
Statistics.__module__ = __name__
