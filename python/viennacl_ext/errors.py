"""The library's refusals. Each message says what was wrong and what would be right."""


class Error(Exception):
    """The base of all that the library raises, but for TypeError."""


class ArgumentError(Error, ValueError):
    """A parameter or an array that cannot be used."""


class PairError(ArgumentError):
    """A pair whose disparities would be wrong: swapped, unrelated, or far from rectified."""


class CalibrationError(ArgumentError):
    """A calibration that is faulty, or not for these images."""


class DeviceError(Error, RuntimeError):
    """There is no suitable device, or the work does not fit it."""


class FileError(Error, OSError):
    """A file that cannot be read or written."""


class InputWarning(UserWarning):
    """A reason to distrust a result, or something that had to be assumed."""
