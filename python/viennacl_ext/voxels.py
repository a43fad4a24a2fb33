"""A map that gathers posed clouds."""

from __future__ import annotations

import threading
from typing import TYPE_CHECKING, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._algorithm import Algorithm, taking, warn_of
from ._frames import Bytes, bytes_of, located
from .arrays import Array
from .errors import ArgumentError
from .grids import pose_rows
from .parameters import VoxelParameters

if TYPE_CHECKING:
    from .geometry import Result


@taking(VoxelParameters)
class VoxelMap(Algorithm):
    """Gathers one rig's clouds in voxels, in device memory that does not grow.

    What moves stays out: a result's `moving` names it, a voxel must be seen several times, and one
    that later clouds are seen through is removed.
    """

    def __init__(
        self, *, context: _core.Context | None = None, **parameters: Unpack[VoxelParameters]
    ) -> None:
        self._settings = _core.VoxelSettings(dict(parameters))
        super().__init__(context, parameters, self._settings.values)
        self._lock = threading.RLock()
        self.clear()

    def clear(self) -> None:
        """Empties it, for any rig."""
        with self._lock:
            self._running: tuple[_core.VoxelRunner, object] | None = None

    def add(self, result: Result, pose: ArrayLike | None = None) -> bool:
        """Adds a result's cloud at its own pose, or at a 4x4 `pose` from elsewhere.

        Gives False for a lost one, which is left out. One that has "resumed" does not fit those
        before, so the map starts anew, with an InputWarning: take its `cloud()` first to keep it.
        """
        if result.points is None or (pose is None and result.status is None):
            raise ArgumentError("a map needs the results of DepthPipeline(cloud=True, moving=True)")
        placed = result.pose if pose is None else pose
        if placed is None:
            return False
        rows = pose_rows(placed)
        rig = result.rig.size, result.rig.focal, result.rig.centre, result.rig.baseline
        with self._lock:
            if pose is None and result.status == "resumed" and self._running is not None:
                warn_of(["the poses have resumed after a gap, so the map starts anew"], 1)
                self.clear()
            if self._running is None:
                self._running = _core.VoxelRunner(self._context, self._settings, *rig), rig
            runner, own_rig = self._running
            if rig != own_rig:
                raise ArgumentError("the result is of another rig than those before")
            colours, moving = (
                None if image is None else self._bytes(image)
                for image in (result.colours, result.moving)
            )
            runner.add(self._bytes(result.points), colours, rows, moving)
        return True

    def cloud(self) -> tuple[NDArray[np.float32], NDArray[np.uint8] | None]:
        """Each voxel's mean point, in the poses' frame, and its colour; both n x 3."""
        running = self._running
        if running is None:
            return np.empty((0, 3), np.float32), np.empty((0, 3), np.uint8)
        points, colours = (Array(each).numpy() for each in running[0].cloud())
        return points, colours if len(colours) == len(points) else None

    @property
    def has_forgotten(self) -> bool:
        """Whether a part of the map was given up for lack of room."""
        running = self._running
        return running is not None and running[0].has_forgotten()

    def _bytes(self, image: Array) -> Bytes:
        return bytes_of(located(image, "the result", self._context))
