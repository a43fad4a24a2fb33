"""A stereo rig's calibration, from files, OpenCV's matrices or ROS's messages."""

import json
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, Literal, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from .errors import ArgumentError

Lens: TypeAlias = Literal["pinhole", "fisheye"]
FileName: TypeAlias = str | os.PathLike[str]
Size: TypeAlias = tuple[int, int]
"""Width and height."""

NO_DISTORTION = (0.0,) * 5


class Calibration:
    """Made by one of its class methods. A DepthPipeline checks it against the first images.

    `unit` is the metres in the given unit of length. Without it, a baseline that is too long for
    metres is refused. `lens` says whose model four coefficients are, if the images cannot tell.
    """

    def __init__(self, make: Callable[[], _core.Calibration]) -> None:
        if not callable(make):
            raise TypeError("a Calibration is made by Calibration.read(file) or its other methods")
        self._make = make
        self._read = make()

    def __reduce__(self) -> tuple[type[Self], tuple[object]]:
        """A copy is made from the same numbers, or from the files again."""
        return type(self), (self._make,)

    @classmethod
    def read(
        cls,
        *files: FileName,
        unit: float | None = None,
        cameras: tuple[int, int] | None = None,
        lens: Lens | None = None,
        size: Size | None = None,
    ) -> Self:
        """From files of OpenCV, ROS, Kalibr, EuRoC, ORB-SLAM, a ZED, an OAK, KITTI or Middlebury.

        `cameras` chooses two of a file that has more; `size` is for files that state none.
        """
        return cls(
            partial(
                _from_files, [Path(file).absolute() for file in files], unit, cameras, lens, size
            )
        )

    @classmethod
    def from_rectified(
        cls,
        *,
        size: Size,
        focal: float | tuple[float, float],
        baseline: float,
        centre: tuple[float, float] | None = None,
        unit: float | None = None,
    ) -> Self:
        """Of rectified images. `centre` is by default their middle."""
        width, height = _whole_size(size)
        middle = ((width - 1) / 2, (height - 1) / 2) if centre is None else centre
        focals = _numbers(np.broadcast_to(focal, 2))
        return cls(partial(_from_rig, (width, height), focals, _numbers(middle), baseline, unit))

    @classmethod
    def from_opencv(
        cls,
        k1: ArrayLike,
        d1: ArrayLike | None,
        k2: ArrayLike,
        d2: ArrayLike | None,
        r: ArrayLike,
        t: ArrayLike,
        *,
        size: Size,
        unit: float | None = None,
        lens: Lens | None = None,
    ) -> Self:
        """From the six results of `cv2.stereoCalibrate`, in its order."""
        d1, d2 = (NO_DISTORTION if given is None else given for given in (d1, d2))
        matrices = {"K1": k1, "D1": d1, "K2": k2, "D2": d2, "R": r, "T": t}
        text = json.dumps({key: _numbers(values) for key, values in matrices.items()})
        return cls(partial(_from_texts, [("the calibration", text)], unit, lens, size))

    @classmethod
    def from_camera_info(cls, left: object, right: object, *, unit: float | None = None) -> Self:
        """From two sensor_msgs/CameraInfo of ROS 1 or ROS 2, with their binning and regions."""
        texts = [
            ("the left CameraInfo", _camera_info_text(left)),
            ("the right CameraInfo", _camera_info_text(right)),
        ]
        return cls(partial(_from_texts, texts, unit, None, None))

    @property
    def baseline(self) -> float:
        """In metres."""
        return self._read.baseline

    def __repr__(self) -> str:
        kind = "raw" if self._read.is_raw else "rectified"
        return f"<Calibration of {kind} cameras {self.baseline:.4g} m apart>"


def _from_files(
    files: list[Path],
    unit: float | None,
    cameras: tuple[int, int] | None,
    lens: Lens | None,
    size: Size | None,
) -> _core.Calibration:
    return _core.Calibration.read(files, _options(unit, cameras, lens, size))


def _from_texts(
    texts: list[tuple[str, str]], unit: float | None, lens: Lens | None, size: Size | None
) -> _core.Calibration:
    return _core.Calibration.from_texts(texts, _options(unit, None, lens, size))


def _from_rig(
    size: Size, focal: list[float], centre: list[float], baseline: float, unit: float | None
) -> _core.Calibration:
    return _core.Calibration.from_rig(size, focal, centre, baseline, unit)


def _whole_size(size: Size) -> Size:
    if np.shape(size) != (2,) or any(side != int(side) for side in size):
        raise ArgumentError(f"size must be (width, height) in whole pixels, not {size!r}")
    return int(size[0]), int(size[1])


def _options(
    unit: float | None, cameras: tuple[int, int] | None, lens: Lens | None, size: Size | None
) -> _core.CalibrationOptions:
    if lens not in (None, "pinhole", "fisheye"):
        raise ArgumentError(f'lens must be "pinhole" or "fisheye", not {lens!r}')
    is_fisheye = None if lens is None else lens == "fisheye"
    return _core.CalibrationOptions(
        unit, cameras, is_fisheye, (0, 0) if size is None else _whole_size(size)
    )


def _numbers(values: ArrayLike) -> list[float]:
    return [float(each) for each in np.ravel(values)]


def _camera_info_text(message: Any) -> str:
    def whole(owner: object, *names: str) -> dict[str, int]:
        return {name: int(getattr(owner, name)) for name in names}

    # ROS 2 has the matrices' names in lower case.
    matrices = {
        name: _numbers(getattr(message, name if hasattr(message, name) else name.lower()))
        for name in "DKRP"
    }
    return json.dumps(
        {
            **matrices,
            **whole(message, "width", "height", "binning_x", "binning_y"),
            "distortion_model": message.distortion_model,
            "roi": whole(message.roi, "x_offset", "y_offset", "width", "height"),
        }
    )
