"""Sparse linear systems, from SciPy's matrices."""

from __future__ import annotations

import abc
import functools
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self, TypeAlias, Unpack

import numpy as np
import scipy.sparse
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _core
from ._algorithm import Algorithm, context_or_default, taking
from .arrays import AnyArray, on_host
from .errors import ArgumentError, Error
from .parameters import AMGParameters, IncompleteParameters, SolverParameters

__all__ = [
    "AMG",
    "ConvergenceError",
    "IncompleteCholesky",
    "IncompleteLU",
    "Jacobi",
    "Preconditioner",
    "Report",
    "Solver",
    "solve",
]

Matrix: TypeAlias = "scipy.sparse.sparray[Any, Any] | scipy.sparse.spmatrix[Any] | ArrayLike"
Floats: TypeAlias = NDArray[np.floating[Any]]
Progress: TypeAlias = Callable[[int, float], object]
Devices: TypeAlias = _core.Group | Sequence[_core.Device]


@dataclass(frozen=True, kw_only=True)
class Report:
    """How a solve ended. With several right-hand sides, it is that of the worst."""

    converged: bool
    """Whether the true residual meets the tolerance, with the rows scaled as well as unscaled."""
    status: str
    """The word "converged", or the cause."""
    iterations: int
    residual: float
    """|b - A x| / |b|, worked out afresh from x."""
    method: str
    precondition: str
    scaled_residual: float = field(repr=False)
    inconsistency: float = field(repr=False)
    """The share of b that lies in the null space, where no solution can reach it."""
    history: list[float] = field(repr=False)
    """The scaled residual at the start, and as each iteration estimates it."""
    columns: tuple[Self, ...] = field(default=(), repr=False)
    """One for each right-hand side, if b has two axes."""


class ConvergenceError(Error, ArithmeticError):
    """The solve did not converge. `x` is the best iterate, and `report` has the cause."""

    def __init__(self, x: Floats, report: Report) -> None:
        super().__init__(x, report)
        self.x = x
        self.report = report

    def __str__(self) -> str:
        end = self.report
        return (
            f"{end.method} with precondition={end.precondition!r} {end.status}; "
            f"{end.iterations} iterations, residual {end.residual:.2g}; "
            "keep_best=True returns the best iterate"
        )


def compressed_rows(matrix: Matrix) -> scipy.sparse.csr_array[Any, Any]:
    """With sorted rows and no duplicates. The caller's matrix is left as it is."""
    source: Any = matrix
    if not scipy.sparse.issparse(matrix):
        source = on_host(source, "the matrix")
    if source.dtype.kind not in "buif":
        raise TypeError(f"the matrix must hold real numbers, not {source.dtype}")
    if source.ndim != 2:
        raise ArgumentError(f"the matrix must have two axes, not the shape {source.shape}")
    rows: scipy.sparse.csr_array[Any, Any] = scipy.sparse.csr_array(source)
    if not rows.has_canonical_format:
        rows = rows.astype(np.float64)
        rows.sum_duplicates()
    return rows


class MatrixUser(Algorithm, abc.ABC):
    """What solvers and preconditioners share: a square matrix in one precision."""

    shape: tuple[int, int]
    dtype: np.dtype[Any]

    def _take(
        self, matrix: Matrix, dtype: DTypeLike | None, context: _core.Context | None
    ) -> list[NDArray[Any]]:
        device = context_or_default(context).device
        usual = np.float64 if device.has_double else np.float32
        self.dtype = np.dtype(usual if dtype is None else dtype)
        if self.dtype not in (np.float32, np.float64):
            raise TypeError(f"dtype must be float32 or float64, not {self.dtype}")
        rows = compressed_rows(matrix)
        self.shape = (int(rows.shape[0]), int(rows.shape[1]))
        if self.shape[0] != self.shape[1] or self.shape[0] == 0:
            raise ArgumentError(f"the matrix is {self.shape}; it must be square, and not empty")
        self._pattern = (rows.indptr.copy(), rows.indices.copy())
        return self._arrays_of(rows)

    def update(self, matrix: Matrix) -> None:
        """Takes new values in the same pattern, and keeps what was worked out from that."""
        rows = compressed_rows(matrix)
        if rows.shape != self.shape or not all(
            map(np.array_equal, self._pattern, (rows.indptr, rows.indices))
        ):
            raise ArgumentError(
                f"the matrix has another pattern, which needs a new {type(self).__name__}; "
                "SciPy's sums and products drop the entries that become 0"
            )
        self._update(self._arrays_of(rows))

    @abc.abstractmethod
    def _update(self, arrays: list[NDArray[Any]]) -> None: ...

    def _arrays_of(self, rows: scipy.sparse.csr_array[Any, Any]) -> list[NDArray[Any]]:
        index = np.result_type(rows.indptr, rows.indices)
        typed = ((rows.indptr, index), (rows.indices, index), (rows.data, self.dtype))
        return [np.require(array, dtype, ("C", "A")) for array, dtype in typed]

    def _columns(self, given: AnyArray, name: str) -> Floats:
        """A new array, with a column for each vector."""
        sparse: Any = given
        array = sparse.toarray() if scipy.sparse.issparse(given) else on_host(given, name)
        rows = self.shape[0]
        if array.ndim not in (1, 2) or len(array) != rows or array.size == 0:
            raise ArgumentError(f"{name} has the shape {array.shape}, not ({rows},) or ({rows}, k)")
        return np.array(array, self.dtype, order="F")

    def _basis(self, given: AnyArray | None, name: str) -> Floats | None:
        return None if given is None else _as_matrix(self._columns(given, name))


def _as_matrix(columns: Floats) -> Floats:
    return columns[:, np.newaxis] if columns.ndim == 1 else columns


def _group_of(devices: object) -> _core.Group:
    if isinstance(devices, _core.Group):
        return devices
    if not isinstance(devices, Sequence) or not all(isinstance(d, _core.Device) for d in devices):
        raise TypeError(f"devices must be a Group, or a list from devices(), not {devices!r}")
    return _core.Group(devices)


@taking(SolverParameters)
class Solver(MatrixUser):
    """Solves many systems with one matrix, by the method and the preconditioner that suit it.

    It works in float64 if the device has that, with a tolerance of 1e-8; in float32 the default is
    1e-5. The columns of `null_space` span that of a singular matrix; a symmetric one's floating
    parts are found without it. Those of `near_null_space`, such as a solid's rigid motions, help
    multigrid. With `devices`, a Group or a list from `devices()`, the rows are divided among them,
    and `update` sets everything up anew.
    """

    _runner: _core.SolverRunner | _core.DividedRunner

    def __init__(
        self,
        matrix: Matrix,
        *,
        null_space: AnyArray | None = None,
        near_null_space: AnyArray | None = None,
        dtype: DTypeLike | None = None,
        context: _core.Context | None = None,
        devices: Devices | None = None,
        **parameters: Unpack[SolverParameters],
    ) -> None:
        arrays = self._take(matrix, dtype, context)
        settings = _core.SolverSettings(self.dtype == np.float64, dict(parameters))
        super().__init__(context, {"shape": self.shape, **parameters}, settings.values)
        bases = (
            self._basis(null_space, "null_space"),
            self._basis(near_null_space, "near_null_space"),
        )
        if devices is None:
            self._runner = _core.SolverRunner(self._context, settings, arrays, *bases)
            return
        self._divide: Callable[[list[NDArray[Any]]], _core.DividedRunner] = functools.partial(
            _core.DividedRunner,
            self._context,
            _group_of(devices),
            settings,
            null_space=bases[0],
            near_null_space=bases[1],
        )
        self._runner = self._divide(arrays)

    def _update(self, arrays: list[NDArray[Any]]) -> None:
        if isinstance(self._runner, _core.SolverRunner):
            self._runner.update(arrays)
        else:
            self._runner = self._divide(arrays)

    def __call__(
        self, b: AnyArray, x0: AnyArray | None = None, *, progress: Progress | None = None
    ) -> tuple[Floats, Report]:
        """Gives x, of b's shape, and a report. Unless `keep_best`, raises ConvergenceError.

        It starts from `x0`. `progress` gets the iterations and the residual so far; what it raises
        ends the solve, as Ctrl-C does.
        """
        known = self._columns(b, "b")
        x = np.zeros_like(known) if x0 is None else self._columns(x0, "x0")
        if x.shape != known.shape:
            raise ArgumentError(f"x0 has the shape {x.shape}, but b has {known.shape}")
        fields = self._runner.solve(_as_matrix(known), _as_matrix(x), progress)
        reports = tuple(Report(**each) for each in fields)
        worst = max(reports, key=lambda r: (math.isnan(r.residual), not r.converged, r.residual))
        report = replace(worst, columns=reports) if known.ndim == 2 else worst
        if not report.converged and not self._values["keep_best"]:
            raise ConvergenceError(x, report)
        return x, report


@taking(SolverParameters)
def solve(
    matrix: Matrix,
    b: AnyArray,
    x0: AnyArray | None = None,
    *,
    progress: Progress | None = None,
    null_space: AnyArray | None = None,
    near_null_space: AnyArray | None = None,
    dtype: DTypeLike | None = None,
    context: _core.Context | None = None,
    devices: Devices | None = None,
    **parameters: Unpack[SolverParameters],
) -> tuple[Floats, Report]:
    """Solves `matrix @ x = b` once, as a Solver does, and gives x and a report."""
    solver = Solver(
        matrix,
        null_space=null_space,
        near_null_space=near_null_space,
        dtype=dtype,
        context=context,
        devices=devices,
        **parameters,
    )
    return solver(b, x0, progress=progress)


class Preconditioner(MatrixUser):
    """A rough inverse of a matrix, which SciPy's `cg`, `bicgstab` and `gmres` take as `M`.

    Each product passes the host, so `solve`, which stays on the device, is faster.
    """

    _runner: _core.PreconditionerRunner

    def __init__(
        self,
        kind: str,
        matrix: Matrix,
        near_null_space: AnyArray | None,
        dtype: DTypeLike | None,
        context: _core.Context | None,
        given: Mapping[str, object],
    ) -> None:
        arrays = self._take(matrix, dtype, context)
        settings = _core.PreconditionerSettings(kind, dict(given))
        super().__init__(context, {"shape": self.shape, **given}, settings.values)
        basis = self._basis(near_null_space, "near_null_space")
        self._runner = _core.PreconditionerRunner(self._context, kind, settings, arrays, basis)

    def _update(self, arrays: list[NDArray[Any]]) -> None:
        self._runner.update(arrays)

    def matvec(self, vectors: AnyArray) -> Floats:
        """Applies it to a vector, or to each column."""
        result = self._columns(vectors, "the vector")
        self._runner.apply(_as_matrix(result))
        return result

    __matmul__ = matvec


class Jacobi(Preconditioner):
    """The inverse of the diagonal."""

    def __init__(
        self,
        matrix: Matrix,
        *,
        dtype: DTypeLike | None = None,
        context: _core.Context | None = None,
    ) -> None:
        super().__init__("Jacobi", matrix, None, dtype, context, {})


@taking(AMGParameters)
class AMG(Preconditioner):
    """A cycle of smoothed-aggregation multigrid, for definite, nearly symmetric matrices."""

    def __init__(
        self,
        matrix: Matrix,
        *,
        near_null_space: AnyArray | None = None,
        dtype: DTypeLike | None = None,
        context: _core.Context | None = None,
        **parameters: Unpack[AMGParameters],
    ) -> None:
        super().__init__("AMG", matrix, near_null_space, dtype, context, parameters)


@taking(IncompleteParameters)
class IncompleteLU(Preconditioner):
    """Incomplete factors of any square matrix."""

    _kind = "IncompleteLU"

    def __init__(
        self,
        matrix: Matrix,
        *,
        dtype: DTypeLike | None = None,
        context: _core.Context | None = None,
        **parameters: Unpack[IncompleteParameters],
    ) -> None:
        super().__init__(self._kind, matrix, None, dtype, context, parameters)


@taking(IncompleteParameters)
class IncompleteCholesky(IncompleteLU):
    """Incomplete factors of a symmetric, definite matrix, which stay definite as CG needs."""

    _kind = "IncompleteCholesky"
