"""Images that stay on the device until they are asked for."""

import functools
from collections.abc import Iterator
from typing import Any, Protocol, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _core
from ._algorithm import context_or_default
from .errors import ArgumentError

DLPACK_CPU, DLPACK_CUDA, DLPACK_PINNED = 1, 2, 3
"""DLPack's kDLCPU, kDLCUDA and kDLCUDAHost."""

LEGACY_STREAM = 1
"""CUDA's default stream, as DLPack names it."""

_cuda_ordinal = functools.cache(_core.cuda_ordinal)


class SupportsDLPack(Protocol):
    def __dlpack_device__(self) -> tuple[int, int]: ...


AnyArray: TypeAlias = ArrayLike | SupportsDLPack


class Array(np.lib.mixins.NDArrayOperatorsMixin):
    """A result, which no later call overwrites.

    Given to an algorithm of the same context, it is used where it is. `numpy.asarray` and
    `numpy()` wait for it and give a copy of the caller's own. So does `torch.from_dlpack`, which
    stays on an NVIDIA GPU. Indexing, arithmetic and NumPy's methods work on a read-only copy that
    it keeps.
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

    def __dlpack__(
        self,
        *,
        stream: object = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        """The copy is complete, so it is ready on any stream."""
        if copy is False:
            raise BufferError("an Array cannot be had without a copy")
        own = self.__dlpack_device__()
        if own[0] == DLPACK_CUDA and dl_device in (None, own):
            return _core.to_cuda(self._pixels, own[1]).__dlpack__(max_version=max_version)
        host: Any = self.numpy()
        return host.__dlpack__(max_version=max_version, dl_device=dl_device)

    def __dlpack_device__(self) -> tuple[int, int]:
        device = self._pixels.device
        ordinal = None if device is None else _cuda_ordinal(device)
        return (DLPACK_CPU, 0) if ordinal is None else (DLPACK_CUDA, ordinal)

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


def _place_of(given: Any) -> tuple[int, int]:
    """The host, for what NumPy can take by itself."""
    if isinstance(given, np.ndarray | Array) or not hasattr(given, "__dlpack_device__"):
        return DLPACK_CPU, 0
    kind, number = given.__dlpack_device__()
    return kind, number


def in_context(given: Any, context: _core.Context) -> Array | None:
    """An image that is in this context, or can be brought there without passing the host."""
    if isinstance(given, Array):
        return given if given._pixels.is_in(context) else None
    kind, number = _place_of(given)
    if kind != DLPACK_CUDA or number != _cuda_ordinal(context.device):
        return None
    pixels = _core.from_cuda(context, given.__dlpack__(stream=LEGACY_STREAM))
    return None if pixels is None else Array(pixels)


def on_host(given: AnyArray, name: str) -> NDArray[Any]:
    """As a NumPy array of numbers in the machine's byte order, without a copy where it can be."""
    if np.ma.is_masked(given):
        raise ArgumentError(f"{name} cannot have masked values here; use its filled() or its data")
    is_elsewhere = _place_of(given)[0] not in (DLPACK_CPU, DLPACK_PINNED)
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
    where = context_or_default(context)
    if (there := in_context(image, where)) is not None:
        return there
    array = on_host(image, "the image")
    if array.ndim not in (2, 3) or array.size == 0:
        raise ArgumentError(f"an image has 2 or 3 axes, none empty, not the shape {array.shape}")
    return Array(_core.upload(where, rows_of_bytes(array), array.shape, array.dtype.name))


def with_arrays(fields: dict[str, Any]) -> dict[str, Any]:
    """The fields of a result, with an Array for each image."""
    return {
        name: Array(value) if isinstance(value, _core.Pixels) else value
        for name, value in fields.items()
    }
