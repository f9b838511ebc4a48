"""Statistics of each pixel over the frames of a stream."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ._device_array import DeviceArray, copied, device_array
from ._images import as_frames, unmasked
from ._inputs import context_of, storable
from ._operands import on_host, upload
from ._plans import Plan, pixels_of
from ._types import Array, Data, DType, Result, Shape
from ._waiting import interruptibly

_FLOAT32, _UINT8 = np.dtype(np.float32), np.dtype(np.uint8)


class _Stream(NamedTuple):
    plan: Plan
    shape: Shape
    dtype: DType
    mean: DeviceArray
    variance: DeviceArray


class RunningStatistics:
    """Each pixel's mean and variance over the frames so far, which stay on the device, and what a new frame changes.

    Args:
        rate: The weight of each new frame. Frame n has 1/n for as long as that is more, so 0 weighs all alike.
        threshold: A pixel is foreground if any channel lies more than this many deviations from its mean.
        least_deviation: A smaller deviation counts as this one. By default it is 1 for integers, and else 0.
        warm_up: So many frames are learnt before any has foreground.
    """

    def __init__(
        self, rate: float = 0.02, *, threshold: float = 4, least_deviation: float | None = None, warm_up: int = 16
    ) -> None:
        self._options = {"rate": rate, "threshold": threshold, "least_deviation": least_deviation, "warm_up": warm_up}
        self._stream: _Stream | None = None

    def update(self, frame: Data, *, on_device: bool = False) -> Result:
        """Adds a frame of height, width [, channels], and returns its foreground as bool [height, width].

        The frame has integers of up to 16 bits, float16 or float32. NaN and infinities leave their pixel as it is.
        """
        values = unmasked(frame, "the frame", "only NaN leaves a pixel out here")
        shape, dtype = values.shape, values.dtype.newbyteorder("=")
        if len(shape) not in (2, 3):
            raise ValueError(f"the frame has the shape {shape}; it must be height, width [, channels]")
        stream = self._stream
        if stream is not None and (shape, dtype) != (stream.shape, stream.dtype):
            raise ValueError(f"the frame is {dtype} {shape}, but the stream's are {stream.dtype} {stream.shape}")
        context = context_of(values) if stream is None else stream.plan.context
        # Every frame must have the layout of the first.
        is_there = isinstance(values, DeviceArray) and values._context is context
        held = (
            (values if values._is_dense and values._offset == 0 else copied(values))
            if isinstance(values, DeviceArray) and is_there
            else upload(context, storable(on_host(values)))
        )
        if stream is None:
            layout = pixels_of(context, as_frames(held, len(shape) == 3)[0])
            outputs = {"mean": shape, "variance": shape, "foreground": shape[:2]}
            plan = Plan(context, "running", {"data": layout}, outputs, self._options)
            state = (device_array(context, context.result_memory(4 * held.size), shape, _FLOAT32) for _ in range(2))
            stream = self._stream = _Stream(plan, shape, dtype, *state)
        flags = device_array(context, context.result_memory(shape[0] * shape[1]), shape[:2], _UINT8, np.dtype(bool))
        interruptibly(
            lambda: stream.plan.function.run([part._buffer for part in (held, stream.mean, stream.variance, flags)], 0)
        )
        return flags if on_device else flags.get()

    @property
    def mean(self) -> Array:
        """A float32 copy on the host."""
        return self._started().mean.get()

    @property
    def variance(self) -> Array:
        """Likewise."""
        return self._started().variance.get()

    def _started(self) -> _Stream:
        if self._stream is None:
            raise ValueError("there is no frame yet; call update() first")
        return self._stream
