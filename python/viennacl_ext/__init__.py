"""Stereo, optical flow, odometry, tracking and sparse solvers on any OpenCL device.

>>> import viennacl_ext as vx
>>> disparity = vx.stereo.SGM(disparities=128)(left, right).disparity
>>> flow = vx.flow.Estimator(preset="medium")(first, second).flow
>>> x, report = vx.linalg.solve(matrix, b, tolerance=1e-8)
"""

from importlib.metadata import version

from . import flow, geometry, io, linalg, stereo, tracking
from ._algorithm import default_context
from ._core import Context, Device, Group, best_device, devices
from .arrays import Array, to_device
from .errors import (
    ArgumentError,
    CalibrationError,
    DeviceError,
    Error,
    FileError,
    InputWarning,
    PairError,
)

__version__ = version(__name__)

__all__ = [
    "ArgumentError",
    "Array",
    "CalibrationError",
    "Context",
    "Device",
    "DeviceError",
    "Error",
    "FileError",
    "Group",
    "InputWarning",
    "PairError",
    "best_device",
    "default_context",
    "devices",
    "flow",
    "geometry",
    "io",
    "linalg",
    "stereo",
    "to_device",
    "tracking",
]
