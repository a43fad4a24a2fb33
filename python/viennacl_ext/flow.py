"""Optical flow, dense or of points."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Unpack

from . import _core
from ._algorithm import Algorithm, streamed, taking
from ._frames import Bytes, Channels, Frame, Pair, check_channels, floats_of, frame_of, two_images
from ._points import Points, PointTracker
from .arrays import AnyArray, Array, with_arrays
from .parameters import FlowParameters

__all__ = ["Estimator", "PointTracker", "Points", "Result"]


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
