"""Bird's-eye grids. Their frame has x ahead, y to the left and z up, in metres, from the ground
below the left camera."""

import math
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._frames import Bytes
from .arrays import Array, on_host, rows_of_bytes, with_arrays
from .errors import ArgumentError

Place = tuple[float, float]


class Occupancy(IntEnum):
    """The values of cells, which are the greys of ROS's maps."""

    OCCUPIED = _core.OCCUPIED
    UNKNOWN = _core.UNKNOWN
    FREE = _core.FREE


@dataclass(frozen=True, kw_only=True)
class Obstacle:
    """Occupied cells that touch, or that the depth's error cannot tell apart."""

    distance: float
    """To the centre of its nearest cell, along the ground."""
    centre: Place
    box: tuple[Place, Place]
    """The least x and y, then the greatest."""
    height: float
    """Over the ground at its foot; NaN if the camera's height is not known."""
    cells: int


@dataclass(frozen=True, eq=False, kw_only=True)
class OccupancyMap:
    """Cells from above: the top row is the farthest ahead, the first column the farthest left."""

    cells: Array
    """Of Occupancy, as uint8."""
    cell_size: float
    corner: Place
    """The x and y of the top left corner."""
    camera_to_grid: NDArray[np.float64]
    """4x4, from the rectified left camera's frame."""

    def cell_at(self, x: float, y: float) -> tuple[int, int]:
        """The row and the column of a place. Raises IndexError outside."""
        row, column = (
            (edge - at) / self.cell_size for edge, at in zip(self.corner, (x, y), strict=True)
        )
        if not (0 <= row < self.cells.shape[0] and 0 <= column < self.cells.shape[1]):
            raise IndexError(f"({x}, {y}) lies outside the grid")
        return int(row), int(column)

    def centres(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The x and the y of every cell."""
        x, y = (np.indices(self.cells.shape) + 0.5) * self.cell_size
        return self.corner[0] - x, self.corner[1] - y

    def _parts(self) -> tuple[Bytes, float, Place, list[list[float]]]:
        cells = on_host(self.cells, "the cells")
        if cells.ndim != 2 or cells.dtype != np.uint8:
            raise ArgumentError("the cells must be an image of uint8")
        return rows_of_bytes(cells), self.cell_size, self.corner, pose_rows(self.camera_to_grid)


@dataclass(frozen=True, eq=False, kw_only=True)
class Grid(OccupancyMap):
    """What one pair shows round the camera."""

    heights: Array
    """The z of a free cell's ground and of an occupied cell's top; else NaN."""
    ranges: Array
    """To the nearest occupied cell at each of `bearings`. If there is none, it is infinite where
    the ground was seen as far as it can be judged, and else NaN."""
    obstacles: list[Obstacle]
    """The nearest first."""

    @property
    def bearings(self) -> NDArray[np.float64]:
        """Radians from straight ahead, to the left; they go up from -π."""
        return np.linspace(-math.pi, math.pi, len(self.ranges), endpoint=False)


class GridMosaic:
    """Joins the grids of a drive into one, on the host, in the frame of the first."""

    def __init__(self) -> None:
        self._mosaic = _core.GridMosaic()

    def add(self, grid: OccupancyMap, pose: ArrayLike) -> None:
        """`pose` is 4x4, from the grid's camera to the poses' origin."""
        if not isinstance(grid, OccupancyMap):
            raise TypeError("a grid is needed, as from DepthPipeline(obstacles=True)")
        self._mosaic.add(grid._parts(), pose_rows(pose))

    def whole(self, longest_side: int = 16384) -> OccupancyMap:
        """All that was seen. Cells are merged if a side would have more than `longest_side`."""
        return OccupancyMap(**_converted(self._mosaic.whole(longest_side)))


def pose_rows(pose: ArrayLike) -> list[list[float]]:
    matrix = on_host(pose, "a pose")
    if matrix.shape != (4, 4):
        raise ArgumentError(f"a pose is 4x4, not of the shape {matrix.shape}")
    return [[float(value) for value in row] for row in matrix]


def grid_of(fields: dict[str, Any]) -> Grid:
    obstacles = [Obstacle(**each) for each in fields["obstacles"]]
    return Grid(**_converted(fields | {"obstacles": obstacles}))


def _converted(fields: dict[str, Any]) -> dict[str, Any]:
    return with_arrays(fields | {"camera_to_grid": np.array(fields["camera_to_grid"])})
