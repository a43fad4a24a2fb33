"""Files, read and written as `vclx` does. A file appears whole or not at all.

Colour is in the order red, green, blue. Everything here raises FileError.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any, Literal, cast

import numpy as np
import scipy.sparse
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._algorithm import warn_of
from ._frames import (
    Bytes,
    Channels,
    check_channels,
    floats_of,
    image_of,
    located,
    plain_frame,
    require_channels,
)
from .arrays import AnyArray, Array, on_host, rows_of_bytes
from .calibration import FileName
from .errors import ArgumentError, Error, FileError
from .grids import OccupancyMap
from .linalg import Matrix, compressed_rows

__all__ = [
    "RecordedFrame",
    "colourise",
    "map_picture",
    "read_disparity",
    "read_flow",
    "read_image",
    "read_matrix",
    "read_poses",
    "read_recording",
    "write_depth",
    "write_disparity",
    "write_flow",
    "write_matrix",
    "write_ply",
    "write_png",
    "write_poses",
    "write_ros_map",
]

NANOSECONDS = 10**9
LATEST_NS = 2**63 - 1


def _image_of(samples: _core.Pixels, mask: _core.Pixels | None) -> NDArray[Any]:
    image = Array(samples).numpy()
    if mask is None:
        return image
    hidden = Array(mask).numpy() == 0
    return np.ma.array(image, mask=hidden if image.ndim == 2 else np.dstack([hidden] * 3))


def read_image(file: FileName) -> NDArray[Any]:
    """A PNG, JPEG, TIFF, PGM or PPM as uint8 or uint16; a masked array if its data has gaps."""
    return _image_of(*_core.read_image(file))


def write_png(file: FileName, image: AnyArray, *, channels: Channels | None = None) -> None:
    """Of uint8 or uint16, without alpha. A colour image needs the order of its `channels`."""
    check_channels(channels)
    if Path(file).suffix.lower() != ".png":
        raise FileError(f"{file}: the name of a PNG must end in .png")
    pixels = image_of(on_host(image, "the image"), "the image", None)
    require_channels(pixels, channels, "a colour image")
    _core.write_png(file, plain_frame(pixels, channels))


def read_disparity(file: FileName) -> NDArray[np.float32]:
    """Or a depth, from a .pfm, a .tif, or a .png in KITTI's encoding; NaN where unknown."""
    return Array(_core.read_disparity(file)).numpy()


def write_disparity(file: FileName, disparity: AnyArray) -> None:
    """As a .pfm, a .tif, or a .png in KITTI's encoding."""
    _core.write_disparity(file, floats_of(disparity, "the disparity", ()))


def write_depth(file: FileName, depth: AnyArray) -> None:
    """Metres, in the same formats. A .png holds less than 256."""
    _core.write_depth(file, floats_of(depth, "the depth", ()))


def read_flow(file: FileName) -> NDArray[np.float32]:
    """Height x width x 2, from a .flo, or a .png in KITTI's encoding; NaN where unknown."""
    return Array(_core.read_flow(file)).numpy()


def write_flow(file: FileName, flow: AnyArray) -> None:
    """As a .flo, or a .png in KITTI's encoding."""
    _core.write_flow(file, floats_of(flow, "the flow", (2,)))


def colourise(values: AnyArray) -> NDArray[np.uint8]:
    """An RGB picture of a disparity, a depth or a flow, on a scale of its own."""
    is_flow = located(values, "the values", None).ndim == 3
    floats = floats_of(values, "the values", (2,) if is_flow else ())
    return Array(_core.colourise(floats, is_flow)).numpy()


def _cloud_bytes(points: AnyArray, colours: AnyArray | None) -> tuple[Bytes, Bytes | None]:
    places = np.asarray(on_host(points, "the points"), np.float32)
    shades = None if colours is None else on_host(colours, "the colours")
    if places.shape[1:] != (3,) or (shades is not None and shades.shape != places.shape):
        raise ArgumentError("the points, and the colours if there are any, must be n x 3")
    if shades is not None and shades.dtype != np.uint8:
        raise TypeError(f"the colours must be of uint8, not {shades.dtype}")
    return rows_of_bytes(places), None if shades is None else rows_of_bytes(shades)


def write_ply(file: FileName, points: AnyArray, colours: AnyArray | None = None) -> None:
    """A binary cloud of n x 3 points, with n x 3 colours of uint8."""
    _core.write_ply(file, *_cloud_bytes(points, colours))


def write_ros_map(file: FileName, grid: OccupancyMap) -> None:
    """A .yaml file and the .pgm beside it, as ROS's map_server reads them."""
    _core.write_ros_map(file, grid._parts())


def map_picture(
    grid: OccupancyMap, path: ArrayLike, points: AnyArray, colours: AnyArray | None = None
) -> NDArray[np.uint8]:
    """A cloud from above, with a mosaic's occupied cells in red and n x 3 places as the path."""
    places = on_host(path, "the path")
    if places.shape[1:] != (3,):
        raise ArgumentError(f"the path must be n x 3, not of the shape {places.shape}")
    drawn = _core.map_picture(grid._parts(), *_cloud_bytes(points, colours), places.tolist())
    return Array(drawn).numpy()


def read_poses(file: FileName) -> tuple[NDArray[np.float64], NDArray[np.float64] | None]:
    """n x 4 x 4 poses, NaN where lost; and their seconds if the form is TUM's, not KITTI's."""
    poses, times = _core.read_poses(file)
    lost = np.full((4, 4), np.nan)
    matrices = np.array([lost if pose is None else pose for pose in poses]).reshape(-1, 4, 4)
    return matrices, None if times is None else np.array(times)


def write_poses(
    file: FileName,
    poses: Iterable[ArrayLike | None],
    times: Iterable[float | Decimal] | None = None,
) -> None:
    """4x4 poses, None or NaN where lost: in KITTI's form, or with their seconds in TUM's."""
    matrices = [None if pose is None else on_host(pose, "a pose") for pose in poses]
    if any(each is not None and each.shape != (4, 4) for each in matrices):
        raise ArgumentError("each pose must be 4x4")
    stamps = None if times is None else [round(Decimal(str(t)) * NANOSECONDS) for t in times]
    if stamps and max(map(abs, stamps)) > LATEST_NS:
        raise ArgumentError(
            "the times must be in seconds; for a stamp_ns, give Decimal(it) / 10**9"
        )
    if stamps is not None and len(stamps) != len(matrices):
        raise ArgumentError(f"there are {len(matrices)} poses, but {len(stamps)} times")
    known = [None if m is None or not np.isfinite(m).all() else m.tolist() for m in matrices]
    _core.write_poses(file, known, stamps)


def read_matrix(file: FileName) -> scipy.sparse.csr_array[np.float64, tuple[int, int]]:
    """A Matrix Market file of any real form. `toarray()` makes right-hand sides of it."""
    width, starts, columns, values = _core.read_sparse(file)
    return scipy.sparse.csr_array((values, columns, starts), shape=(len(starts) - 1, width))


def write_matrix(file: FileName, matrix: Matrix) -> None:
    """A sparse matrix, a dense one or a vector, as a Matrix Market file that keeps every bit."""
    if scipy.sparse.issparse(matrix):
        rows = compressed_rows(matrix)
        starts, columns = rows.indptr.astype(np.uint32), rows.indices.astype(np.uint32)
        _core.write_sparse(file, rows.shape[1], starts, columns, rows.data.astype(np.float64))
        return
    dense = on_host(cast("ArrayLike", matrix), "the matrix").astype(np.float64)
    if dense.ndim not in (1, 2):
        raise ArgumentError(f"the matrix must have one or two axes, not the shape {dense.shape}")
    width = dense.shape[1] if dense.ndim == 2 else 1
    _core.write_dense(file, len(dense), width, dense.ravel(order="F"))


@dataclass(frozen=True, eq=False, kw_only=True)
class RecordedFrame:
    """One moment of a recording."""

    images: tuple[NDArray[Any], ...]
    """One for each camera, as read_image gives them."""
    name: str
    time: float
    """In seconds from the first frame."""
    stamp_ns: int
    """On the recording's own clock."""
    missing_before: int
    """The frames that a steady rate would have had between the last one and this."""

    def __repr__(self) -> str:
        shapes = ", ".join("x".join(map(str, image.shape)) for image in self.images)
        return f"<RecordedFrame {self.name} at {self.time:.3f} s: {shapes}>"


def read_recording(
    first: FileName,
    second: FileName | None = None,
    *,
    layout: Literal["single", "side-by-side", "top-bottom"] = "single",
    times: FileName | None = None,
    rate: float | None = None,
    as_listed: bool = False,
    skip_bad: bool = False,
    grey: bool = False,
) -> Iterator[RecordedFrame]:
    """The frames of one camera's folder, pattern, TIFF or video, or of two, paired.

    With a `layout`, `first` holds both cameras. `times` is a file with a line for each frame, and
    `rate` replaces the times. `as_listed` takes files in the order of their names, whatever those
    suggest. A frame that is bad or lacks its partner raises, or with `skip_bad` is a warning.
    `grey` takes a video's luma, which is faster, and is what `vclx` matches.
    """
    paths = [first] if second is None else [first, second]
    recording = _core.Recording(paths, layout, times, rate or 0, bool(as_listed), bool(grey))
    warn_of(recording.left_out(), calls_below_user=1)
    while fields := recording.advance():
        try:
            images = tuple(_image_of(*each) for each in recording.images())
        except Error as fault:
            if not recording.is_sequence():
                raise
            if not skip_bad:
                raise FileError(f"{fields['name']}: {fault}; skip_bad=True goes on") from None
            warn_of([f"{fields['name']} is left out: {fault}"], calls_below_user=1)
        else:
            yield RecordedFrame(images=images, **fields)
