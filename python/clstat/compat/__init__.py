"""Drop-in replacements for parts of other libraries: `astropy`, `opencv`, `pyfai` and `vnlnet`.

Only `pyfai` needs its library, for the geometry.
"""

from . import astropy, opencv, pyfai, vnlnet

__all__ = ["astropy", "opencv", "pyfai", "vnlnet"]
