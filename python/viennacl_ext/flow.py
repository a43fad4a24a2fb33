"""Optical flow, dense or of points, and the frames between two."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Unpack

import numpy as np

from . import _core
from ._algorithm import Algorithm, streamed, taking
from ._frames import (
    Bytes,
    Channels,
    Frame,
    Pair,
    channel_count,
    check_channels,
    floats_of,
    frame_of,
    image_of,
    two_images,
)
from ._points import Points, PointTracker
from .arrays import AnyArray, Array, with_arrays
from .errors import ArgumentError
from .parameters import FlowParameters, InterpolatorParameters

__all__ = ["Estimator", "Interpolator", "PointTracker", "Points", "Result"]


@dataclass(frozen=True, eq=False, kw_only=True)
class Result:
    """Each image has a pixel for each cell of the grid. What was not asked for is None."""

    flow: Array
    """Height x width x 2 of float32: pixels to the right, and down. NaN only under the mask."""
    backward: Array | None = None
    """From the second frame to the first."""
    cost: Array | None = None
    """Of uint8. The expected error is (2 ** (cost / 20) - 1) / 16 pixels."""
    backward_cost: Array | None = None
    occlusion: Array | None = None
    """255 where a point of the first frame is hidden in the second or has left it, else 0."""


@taking(FlowParameters)
class Estimator(Algorithm):
    """Finds how each pixel moves, as `vclx flow` does. `channels` is the order of colour frames."""

    def __init__(
        self,
        *,
        channels: Channels = "rgb",
        context: _core.Context | None = None,
        **parameters: Unpack[FlowParameters],
    ) -> None:
        check_channels(channels)
        self._channels = channels
        self._settings = _core.FlowSettings(dict(parameters))
        super().__init__(context, parameters, self._settings.values)
        self._runner = _core.FlowRunner(self._context, self._settings)

    def __call__(
        self,
        first: AnyArray,
        second: AnyArray,
        *,
        first_mask: AnyArray | None = None,
        second_mask: AnyArray | None = None,
        hints: AnyArray | None = None,
    ) -> Result:
        """The flow of two frames of uint8 or uint16, grey or colour, whatever came before.

        Where a mask is 0, a frame is ignored. `hints` is a guess of the result's shape, which wins
        only where the frames bear it out.
        """
        fields = self._runner.run(
            self._frame(first, first_mask, "the first frame"),
            self._frame(second, second_mask, "the second frame"),
            self._hints(hints),
        )
        return Result(**with_arrays(fields))

    def next(
        self, frame: AnyArray, *, mask: AnyArray | None = None, hints: AnyArray | None = None
    ) -> Result | None:
        """The flow from the frame that was given last to this one; None for the first.

        Unless `temporal_hints` is False, the last pair's motion is tried too.
        """
        fields = self._runner.run(None, self._frame(frame, mask, "the frame"), self._hints(hints))
        return Result(**with_arrays(fields)) if fields else None

    def reset(self) -> None:
        """Makes the next frame the first of a sequence."""
        self._runner.reset()

    def stream(self, pairs: Iterable[Pair], group: _core.Group | None = None) -> Iterator[Result]:
        """As stereo.Matcher.stream. For a sequence, give it `itertools.pairwise(frames)`."""
        workers = self._workers(group)
        stream = _core.FlowStream(workers, self._settings)

        def submit(pair: Pair) -> None:
            first, second = two_images(pair)
            stream.submit(
                frame_of(first, None, "the first frame", self._channels, None),
                frame_of(second, None, "the second frame", self._channels, None),
            )

        for fields in streamed(stream, pairs, submit):
            yield Result(**with_arrays(fields))

    def _frame(self, image: AnyArray, mask: AnyArray | None, name: str) -> Frame:
        return frame_of(image, mask, name, self._channels, self._context)

    def _hints(self, hints: AnyArray | None) -> Bytes | None:
        return None if hints is None else floats_of(hints, "the hints", (2,), self._context)


@taking(InterpolatorParameters)
class Interpolator(Algorithm):
    """Makes the frame at any time between two, as `vclx interpolate` does.

    It has the frames' shape, type and order of channels. The times 0 and 1 give them exactly.
    """

    def __init__(
        self,
        *,
        channels: Channels = "rgb",
        context: _core.Context | None = None,
        **parameters: Unpack[InterpolatorParameters],
    ) -> None:
        check_channels(channels)
        self._channels = channels
        settings = _core.InterpolationSettings(dict(parameters))
        super().__init__(context, parameters, settings.values)
        self._runner = _core.InterpolationRunner(self._context, settings)

    def __call__(self, first: AnyArray, second: AnyArray, time: float = 0.5) -> Array:
        """`set_pair`, then `at`."""
        earlier, _ = self._frame(first, "the first frame")
        return Array(self._runner.run(earlier, *self._frame(second, "the second frame"), time))

    def set_pair(self, first: AnyArray, second: AnyArray) -> None:
        """Finds the motion between two frames of uint8 or uint16, grey or colour."""
        earlier, _ = self._frame(first, "the first frame")
        self._runner.take(earlier, *self._frame(second, "the second frame"))

    def next(self, frame: AnyArray) -> bool:
        """Makes a pair of the frame that was given last and this one; False for the first."""
        return self._runner.take(None, *self._frame(frame, "the frame"))

    def at(self, time: float) -> Array:
        """The pair's frame at a time from 0 to 1. It takes no further flow."""
        return Array(self._runner.at(time))

    def at_scene_cut(self) -> bool:
        """Whether the pair spans a cut, so that `at` repeats the nearer frame."""
        return self._runner.at_scene_cut()

    def reset(self) -> None:
        """Makes the next frame the first of a sequence."""
        self._runner.reset()

    def _frame(self, given: AnyArray, name: str) -> tuple[Frame, tuple[int, ...]]:
        image = image_of(given, name, self._context)
        is_deep = image.dtype == np.uint16
        if is_deep and channel_count(image) == 4:
            raise ArgumentError(f"{name} has 4 channels of uint16; give it 1 or 3")
        # Deep BGR would be turned into RGB, and come back so.
        channels = None if is_deep else self._channels
        return frame_of(given, None, name, channels, self._context), image.shape
