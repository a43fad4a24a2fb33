import pickle

import numpy as np
import pytest
import scipy.sparse
import scipy.sparse.linalg
from numpy.testing import assert_allclose, assert_array_equal

import scenes
import viennacl_ext as vx

A = scenes.poisson(40)
X = np.sin(np.arange(A.shape[0]))
B = A @ X


def with_duplicates(matrix):
    halves = np.repeat(matrix.data / 2, 2), np.repeat(matrix.indices, 2), matrix.indptr * 2
    return scipy.sparse.csr_array(halves)


def with_wide_indices(matrix):
    wide = matrix.copy()
    wide.indices, wide.indptr = wide.indices.astype(np.int64), wide.indptr.astype(np.int64)
    return wide


@pytest.mark.parametrize(
    "form",
    [
        scipy.sparse.csr_matrix,
        scipy.sparse.csc_array,
        scipy.sparse.coo_array,
        scipy.sparse.lil_array,
        scipy.sparse.bsr_array,
        with_duplicates,
        with_wide_indices,
        lambda matrix: matrix.astype(np.int8),
        lambda matrix: matrix.toarray(),
    ],
)
def test_takes_every_form_of_an_unsymmetric_matrix(form):
    skewed = scipy.sparse.csr_array(A + scipy.sparse.tril(A))
    x, report = vx.linalg.solve(form(skewed), skewed @ X, tolerance=1e-10)
    assert report.converged
    assert_allclose(x, X, atol=1e-6)


def test_has_the_bits_of_the_command(vclx, tmp_path):
    vx.io.write_matrix(tmp_path / "A.mtx", A)
    vx.io.write_matrix(tmp_path / "b.mtx", B)
    vclx("solve", "A.mtx", "b.mtx", "-o", "x.mtx")
    x, report = vx.linalg.solve(A, B)
    assert_array_equal(x, vx.io.read_matrix(tmp_path / "x.mtx").toarray().ravel())
    assert report.residual == pytest.approx(np.linalg.norm(B - A @ x) / np.linalg.norm(B), rel=1e-3)


def test_a_solver_takes_columns_a_start_and_new_values():
    solver = vx.linalg.Solver(A, tolerance=1e-11)
    both, report = solver(np.column_stack([B, -B]))
    assert_allclose(both, np.column_stack([X, -X]), atol=1e-7)
    assert len(report.columns) == 2
    assert solver(B, X)[1].iterations == 0
    solver.update(2 * A)
    assert_allclose(solver(B)[0], X / 2, atol=1e-7)
    with pytest.raises(vx.ArgumentError, match="another pattern"):
        solver.update(A @ A)


def test_works_in_single_precision_if_asked():
    x, _ = vx.linalg.solve(A, B, dtype=np.float32)
    assert x.dtype == np.float32
    assert np.linalg.norm(B - A @ x) <= 1e-5 * np.linalg.norm(B)


def test_an_unconverged_solve_raises_with_its_best():
    with pytest.raises(vx.linalg.ConvergenceError, match="keep_best") as caught:
        vx.linalg.solve(A, B, max_iterations=2)
    x, report = vx.linalg.solve(A, B, max_iterations=2, keep_best=True)
    assert not report.converged
    assert_array_equal(pickle.loads(pickle.dumps(caught.value)).x, x)


@pytest.mark.parametrize(
    ("matrix", "b", "kind", "cause"),
    [
        (A[:, 1:], B, ValueError, "square"),
        (A, B[1:], ValueError, r"not \(1600,\)"),
        (A * 1j, B, TypeError, "complex"),
        (A, B * 1j, TypeError, "complex"),
        (A * np.nan, B, vx.Error, "NaN"),
        (scipy.sparse.linalg.aslinearoperator(A), B, TypeError, "LinearOperator"),
    ],
)
def test_names_a_wrong_system(matrix, b, kind, cause):
    with pytest.raises(kind, match=cause):
        vx.linalg.solve(matrix, b)


def test_progress_may_end_a_solve_but_not_start_another():
    solver = vx.linalg.Solver(A, precondition="none")
    with pytest.raises(ZeroDivisionError):
        solver(B, progress=lambda iterations, residual: 1 / 0)
    with pytest.raises(vx.ArgumentError, match="within one of its own calls"):
        solver(B, progress=lambda iterations, residual: solver(B))
    assert solver(B)[1].converged


def steps_of(method, matrix, preconditioner):
    steps = []
    _, failure = method(matrix, np.ones(len(X)), M=preconditioner, rtol=1e-8, callback=steps.append)
    assert failure == 0
    return len(steps)


@pytest.mark.parametrize(
    ("method", "kind"),
    [
        (scipy.sparse.linalg.cg, vx.linalg.AMG),
        (scipy.sparse.linalg.cg, vx.linalg.IncompleteCholesky),
        (scipy.sparse.linalg.bicgstab, vx.linalg.IncompleteLU),
    ],
)
def test_preconditioners_shorten_scipys_solvers(method, kind):
    assert steps_of(method, A, kind(A)) < 0.8 * steps_of(method, A, None)


def test_a_preconditioner_knows_its_parameters():
    assert vx.linalg.IncompleteLU(A, fill_levels=1).parameters == {"fill_levels": 1}
    assert "strength" in vx.linalg.AMG(A).parameters


def test_jacobi_divides_by_the_diagonal():
    assert_allclose(vx.linalg.Jacobi(A) @ np.column_stack([B, X]), np.column_stack([B, X]) / 4)


def test_divides_a_system_among_devices():
    twice = [vx.default_context().device] * 2
    seen = []
    solver = vx.linalg.Solver(A, devices=twice)
    x, report = solver(np.c_[B, 2 * B], progress=lambda iterations, _: seen.append(iterations))
    assert report.converged
    assert seen[-1] == report.columns[1].iterations
    assert_allclose(x, np.c_[X, 2 * X], atol=1e-6)
    solver.update(2 * A)
    assert_allclose(solver(B)[0], X / 2, atol=1e-6)
    with pytest.raises(ZeroDivisionError):
        vx.linalg.solve(A, B, devices=vx.Group(twice), progress=lambda *_: 1 / 0)
    with pytest.raises(TypeError, match="devices must be a Group"):
        vx.linalg.solve(A, B, devices=[0, 1])
