"""Steady heat conduction in a square plate with cold edges, on linear triangles.

python finite_elements.py CELLS_A_SIDE
"""

import sys

import numpy as np
import scipy.sparse
from numpy.typing import NDArray

import viennacl_ext as vx


def mesh_of(cells: int) -> tuple[NDArray[np.float64], NDArray[np.intp]]:
    """The nodes of the unit square, and the three of each triangle."""
    side = np.linspace(0, 1, cells + 1)
    nodes = np.stack(np.meshgrid(side, side), axis=-1).reshape(-1, 2)
    number = np.arange(len(nodes)).reshape(cells + 1, cells + 1)
    a, b, c, d = number[:-1, :-1], number[:-1, 1:], number[1:, 1:], number[1:, :-1]
    return nodes, np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)


def main(cells: int) -> None:
    nodes, triangles = mesh_of(cells)
    exact = np.sin(np.pi * nodes).prod(axis=1)
    heating = 2 * np.pi**2 * exact

    corners = nodes[triangles]
    opposite_edges = np.roll(corners, 1, axis=1) - np.roll(corners, -1, axis=1)
    areas = np.abs(np.linalg.det(opposite_edges[:, :2])) / 2
    elements = opposite_edges @ opposite_edges.mT / (4 * areas[:, None, None])
    places = np.repeat(triangles, 3, axis=1).ravel(), np.tile(triangles, 3).ravel()
    stiffness = scipy.sparse.coo_array((elements.ravel(), places)).tocsr()
    load = heating * np.bincount(triangles.ravel(), np.repeat(areas / 3, 3))

    free = np.flatnonzero(((nodes > 0) & (nodes < 1)).all(axis=1))
    temperature, report = vx.linalg.solve(stiffness[free][:, free], load[free])
    print(report)
    print(f"largest error {np.abs(temperature - exact[free]).max():.2e}")


if __name__ == "__main__":
    main(int(sys.argv[1]))
