"""The class `VideoPatchSearch` of VNLnet, the video denoiser of Davy and others."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from .._images import unmasked
from .._matching import in_reach, search, settings_of
from .._operands import on_host
from .._types import Data
from .._video import gather_patches

__all__ = ["VideoPatchSearch"]


class VideoPatchSearch:
    """Finds, for the patches of a frame, the most similar patch in each of the frames around it.

    Args:
        step: Pixels between queries.
        patch_search_width: The width of the patches that are compared.
        patch_data_width: The width of the patches that the indices name, about the same centres.
        past_frames, future_frames: Frames to search on each side.
        search_width: The width of the square of displacements.
        input_dtype: The type of the videos to search.
    """

    def __init__(
        self,
        step: int = 1,
        patch_search_width: int = 7,
        patch_data_width: int = 7,
        past_frames: int = 4,
        future_frames: int = 4,
        search_width: int = 21,
        input_dtype: DTypeLike = np.float32,
    ) -> None:
        if patch_data_width < 1:
            raise ValueError(f"patch_data_width is {patch_data_width}; it must be at least 1")
        self.step = step
        self.patch_search_width = patch_search_width
        self.patch_data_width = patch_data_width
        self.past_frames = past_frames
        self.future_frames = future_frames
        self.num_neighbors = past_frames + 1 + future_frames
        self.input_dtype = input_dtype
        self._settings = settings_of(
            {
                "step": step,
                "patch": patch_search_width,
                "window": search_width,
                "past": past_frames,
                "future": future_frames,
            }
        )

    def compute(self, video: Data, frame: int | None = None, *, num_frame: int | None = None) -> NDArray[np.uint32]:
        """The matches of a frame of a grey video, [t, h, w] or [t, h, w, 1]. `num_frame` is VNLnet's name for `frame`.

        Returns:
            [h // step, w // step, past + 1 + future] linear indices into the video, each of the top-left pixel of the
            data patch that is centred on a match. Rows and columns that have no query repeat the nearest that has. A
            data patch that is wider than the searched one is moved inside the frame.
        """
        if (frame is None) == (num_frame is None):
            raise TypeError("compute() needs the frame, once")
        number = frame or num_frame or 0
        values = unmasked(video, "the video")
        if values.ndim != 3 and values.shape[3:] != (1,):
            raise ValueError(f"the video has the shape {values.shape}; it must be grey: [t, h, w] or [t, h, w, 1]")
        frames, height, width = values.shape[:3]
        _check_indexable(values.shape)
        if values.dtype.newbyteorder("=") != np.dtype(self.input_dtype).newbyteorder("="):
            raise TypeError(f"the video is {values.dtype}, but input_dtype is {np.dtype(self.input_dtype)}")
        if not self.past_frames <= number < frames - self.future_frames:
            raise ValueError(
                f"frame {number} of {frames} lacks {self.past_frames} past or {self.future_frames} future frames"
            )
        if self.patch_data_width > min(height, width):
            raise ValueError(f"patch_data_width is {self.patch_data_width}, but the frames are {width}x{height}")

        reach = in_reach(number, number, self._settings)
        indices = search(values[reach], self.past_frames, self._settings, names=("indices",))[0]
        rows, columns = height // self.step, width // self.step
        indices = self._centred(indices[:rows, :columns], height, width)
        indices += np.uint32(reach.start * height * width)
        if indices.size == 0:
            return np.empty((rows, columns, self.num_neighbors), np.uint32)
        return np.pad(indices, ((0, rows - indices.shape[0]), (0, columns - indices.shape[1]), (0, 0)), "edge")

    def _centred(self, indices: NDArray[Any], height: int, width: int) -> NDArray[np.uint32]:
        margin = (self.patch_search_width - self.patch_data_width) // 2
        if margin >= 0:
            return np.asarray(indices + np.uint32(margin * (width + 1)))
        frame, y, x = _coordinates(indices, height, width)
        y, x = (np.clip(at + margin, 0, side - self.patch_data_width) for at, side in ((y, height), (x, width)))
        return np.asarray((frame * height + y) * width + x, np.uint32)

    def build_neighbors_array(
        self, video: Data, indices: Data | None = None, *, nn: Data | None = None
    ) -> NDArray[Any]:
        """The data patches that `compute` named. `nn` is VNLnet's name for `indices`.

        Args:
            video: [t, h, w, c], of the size that was searched and of any type.
            indices: What `compute` returned, or any block of its rows and columns.

        Returns:
            [rows, columns, neighbours * width * width * c], of the video's type.
        """
        if (indices is None) == (nn is None):
            raise TypeError("build_neighbors_array() needs the indices, once")
        values = unmasked(video, "the video")
        places = on_host(unmasked(nn if indices is None else indices, "indices"))
        if values.ndim != 4 or places.ndim != 3 or places.dtype.kind not in "iu":
            raise ValueError(
                f"the video has the shape {values.shape} and the indices are {places.dtype} {places.shape}; "
                "they must be [t, h, w, c], and integers [rows, columns, neighbours]"
            )
        frames, height, width, channels = values.shape
        size = self.patch_data_width
        if places.size == 0:
            return np.empty((*places.shape[:2], places.shape[2] * size * size * channels), values.dtype)
        frame, y, x = _coordinates(places, height, width)
        first, last = int(frame.min()), int(frame.max())
        if first < 0 or last >= frames or y.max() > height - size or x.max() > width - size:
            raise IndexError(f"an index names a patch that is not inside the video of the shape {values.shape}")
        # A patch that is gathered about a single pixel starts half its width before that.
        centres = np.empty((*places.shape, 3), np.int32)
        centres[..., 0], centres[..., 1], centres[..., 2] = frame - first, y + size // 2, x + size // 2
        return np.asarray(gather_patches(values[first : last + 1], centres, patch=1, width=size))


def _check_indexable(shape: tuple[int, ...]) -> None:
    if math.prod(shape) >= 2**32:
        raise ValueError(f"the video has {math.prod(shape)} elements; uint32 indices need fewer than 2**32")


def _coordinates(indices: NDArray[Any], height: int, width: int) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
    rows = indices.astype(np.int64) // width
    frame = rows // height
    return frame, rows - frame * height, indices - rows * width
