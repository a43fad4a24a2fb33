"""Images that stay on the device until they are asked for."""

from collections.abc import Iterator
from typing import Any, Protocol, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _core
from ._algorithm import context_or_default
from .errors import ArgumentError

DLPACK_CPU = 1
"""DLPack's kDLCPU."""


class SupportsDLPack(Protocol):
    def __dlpack_device__(self) -> tuple[int, int]: ...


AnyArray: TypeAlias = ArrayLike | SupportsDLPack


class Array(np.lib.mixins.NDArrayOperatorsMixin):
    """A result, which no later call overwrites.

    Given to an algorithm of the same context, it is used where it is. `numpy.asarray`,
    `torch.from_dlpack` and `numpy()` wait for it and give a copy of the caller's own. Indexing,
    arithmetic and NumPy's methods work on a read-only copy that it keeps.
    """

    __slots__ = ("_kept", "_pixels")

    def __init__(self, pixels: _core.Pixels) -> None:
        self._pixels = pixels
        self._kept: NDArray[Any] | None = None

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self._pixels.shape)

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def dtype(self) -> np.dtype[Any]:
        return np.dtype(self._pixels.dtype)

    @property
    def is_on_device(self) -> bool:
        """False for the results of a stream, and under a memory budget."""
        return self._pixels.is_on_device

    def numpy(self) -> NDArray[Any]:
        """Waits, and gives a new array."""
        made = np.empty(self.shape, self.dtype)
        self._pixels.copy_into(made.reshape(-1).view(np.uint8))
        return made

    def _read_only(self) -> NDArray[Any]:
        if self._kept is None:
            kept = self.numpy()
            kept.flags.writeable = False
            self._kept = kept
        return self._kept

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("an Array cannot be had without a copy")
        return np.asarray(self.numpy(), dtype)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        if any(isinstance(each, Array) for each in options.get("out", ())):
            raise TypeError("an Array cannot be written to: change the copy that numpy() gives")

        def on_host(operand: object) -> object:
            return operand._read_only() if isinstance(operand, Array) else operand

        options = {name: on_host(value) for name, value in options.items()}
        return getattr(ufunc, method)(*map(on_host, inputs), **options)

    def __dlpack__(self, **options: Any) -> Any:
        return self.numpy().__dlpack__(**options)

    def __dlpack_device__(self) -> tuple[int, int]:
        return DLPACK_CPU, 0

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or not hasattr(np.ndarray, name):
            raise AttributeError(f"an Array has no attribute {name!r}")
        return getattr(self._read_only(), name)

    def __getitem__(self, index: Any) -> Any:
        return self._read_only()[index]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._read_only())

    def __len__(self) -> int:
        return self.shape[0]

    def __bool__(self) -> bool:
        return bool(self._read_only())

    def __reduce_ex__(self, protocol: SupportsIndex) -> str | tuple[Any, ...]:
        """A pickle or a copy of it is a NumPy array."""
        return self.numpy().__reduce_ex__(protocol)

    def __repr__(self) -> str:
        place = "device" if self.is_on_device else "host"
        return f"<Array {'x'.join(map(str, self.shape))} {self.dtype} on the {place}>"


def on_host(given: AnyArray, name: str) -> NDArray[Any]:
    """As a NumPy array of numbers in the machine's byte order, without a copy where it can be."""
    if np.ma.is_masked(given):
        raise ArgumentError(f"{name} cannot have masked values here; use its filled() or its data")
    place = getattr(given, "__dlpack_device__", None)
    is_elsewhere = place is not None and place()[0] != DLPACK_CPU
    source: Any = given
    array = np.from_dlpack(source, device="cpu") if is_elsewhere else np.asarray(source)
    if array.dtype.kind not in "buif":
        found = array.dtype if array.ndim > 0 else type(given).__name__
        raise TypeError(f"{name} must be an array of real numbers, not {found}")
    return array if array.dtype.isnative else array.astype(array.dtype.newbyteorder("="))


def rows_of_bytes(array: NDArray[Any]) -> NDArray[np.uint8]:
    """A view if only the rows have gaps between them, as those of a crop have; else a copy."""
    if array.size == 0:
        return np.empty((0, 0), np.uint8)
    row = array[0]
    if not (row.flags.c_contiguous and array.flags.aligned and array.strides[0] >= row.nbytes):
        array = array.copy(order="C")
    return array.reshape(len(array), -1).view(np.uint8)


def to_device(image: AnyArray, context: _core.Context | None = None) -> Array:
    """Uploads an image or a mask once, for many calls."""
    array = on_host(image, "the image")
    if array.ndim not in (2, 3) or array.size == 0:
        raise ArgumentError(f"an image has 2 or 3 axes, none empty, not the shape {array.shape}")
    where = context_or_default(context)
    return Array(_core.upload(where, rows_of_bytes(array), array.shape, array.dtype.name))


def with_arrays(fields: dict[str, Any]) -> dict[str, Any]:
    """The fields of a result, with an Array for each image."""
    return {
        name: Array(value) if isinstance(value, _core.Pixels) else value
        for name, value in fields.items()
    }
