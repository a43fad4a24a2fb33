#pragma once
/// \file
/// Sparse matrices as simulation codes assemble them, mostly on grids.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
#include <random>
#include <vector>

namespace viennacl_ext::synthetic {

/// Square, in compressed rows that are sorted.
struct sparse_system {
  std::vector<std::uint32_t> starts{0}, columns{};
  std::vector<double> values{};
  /// What the matrix takes to nearly 0, vector after vector, unless that is just a constant.
  std::vector<double> near_null_space{};

  std::size_t rows() const { return starts.size() - 1; }

  void add(std::size_t column, double value) {
    columns.push_back(static_cast<std::uint32_t>(column));
    values.push_back(value);
  }
  void end_row() { starts.push_back(static_cast<std::uint32_t>(columns.size())); }
};

using grid_point = std::array<int, 3>;

struct diffusion_params {
  std::array<double, 3> along_axes{1, 1, 1}; ///< factors of the conductivity
  std::function<double(grid_point)> conductivity{};
  bool has_walls = false; ///< nothing crosses the boundary; else it is held at 0
  double wind = 0;        ///< along x, in upwind differences: a cell's Péclet number
};

/// Finite volumes, with 7 entries a row. With the defaults it is Poisson's equation.
inline sparse_system diffusion(grid_point size, const diffusion_params& prm = {}) {
  const auto conductivity = [&](grid_point cell) {
    return prm.conductivity ? prm.conductivity(cell) : 1;
  };
  const std::array<std::ptrdiff_t, 3> steps{1, size[0], std::ptrdiff_t{size[0]} * size[1]};
  sparse_system made;
  for (std::ptrdiff_t row = 0; row < steps[2] * size[2]; ++row) {
    const grid_point cell{static_cast<int>(row % size[0]),
                          static_cast<int>(row / steps[1] % size[1]),
                          static_cast<int>(row / steps[2])};
    double diagonal = 0;
    const auto link = [&](int axis, int sense) {
      grid_point other = cell;
      other[axis] += sense;
      const bool is_inside = other[axis] >= 0 && other[axis] < size[axis];
      const double weight =
          prm.along_axes[axis] * 2 /
              (1 / conductivity(cell) + 1 / conductivity(is_inside ? other : cell)) +
          (axis == 0 && sense < 0 ? prm.wind : 0);
      diagonal += is_inside || (!prm.has_walls && size[axis] > 1) ? weight : 0;
      if (is_inside)
        made.add(row + sense * steps[axis], -weight);
    };
    for (const int axis : {2, 1, 0})
      link(axis, -1);
    const std::size_t middle = made.values.size();
    made.add(row, 0);
    for (const int axis : {0, 1, 2})
      link(axis, 1);
    made.values[middle] = diagonal;
    made.end_row();
  }
  return made;
}

/// Blocks of 8³ cells that conduct 10⁴ times better than those beside them.
inline double chessboard_conductivity(grid_point cell) {
  constexpr int block = 8;
  constexpr double contrast = 1e4;
  return (cell[0] / block + cell[1] / block + cell[2] / block) % 2 == 0 ? 1 : contrast;
}

/// Rows whose lengths fall by a power law from `rows / 4` down, in a random order, with random
/// columns, which may repeat. It has about 14 entries a row.
inline sparse_system power_law_graph(std::size_t rows) {
  constexpr double exponent = 0.75, shortest = 3.7;
  std::mt19937_64 random(1);
  sparse_system made;
  for (std::size_t row = 0; row < rows; ++row) {
    const std::size_t rank = row == rows / 2 ? 1 : 1 + random() % rows;
    const std::size_t length =
        rank == 1
            ? rows / 4
            : std::lround(shortest * std::pow(static_cast<double>(rows) / static_cast<double>(rank),
                                              exponent));
    for (std::size_t k = 0; k < length; ++k)
      made.add(random() % rows, 1 + static_cast<double>(random() % 8) / 8);
    std::sort(made.columns.begin() + made.starts.back(), made.columns.end());
    made.end_row();
  }
  return made;
}

namespace detail {

/// Of a unit cube with trilinear shapes: the force along `i` at corner `a` for a move along `j` at
/// corner `b`. Young's modulus is 1 and Poisson's ratio 0.3.
inline double brick_stiffness(grid_point a, int i, grid_point b, int j) {
  constexpr double ratio = 0.3, mu = 1 / (2 * (1 + ratio)),
                   lambda = 2 * mu * ratio / (1 - 2 * ratio);
  // The integral of a's slope along p times b's along q, which is a product over the axes.
  const auto slopes = [&](int p, int q) {
    double product = 1;
    for (int axis = 0; axis < 3; ++axis) {
      const double of_a = 2 * a[axis] - 1, of_b = 2 * b[axis] - 1;
      product *= axis == p && axis == q ? of_a * of_b
                 : axis == p            ? of_a / 2
                 : axis == q            ? of_b / 2
                                        : (of_a == of_b ? 2.0 : 1.0) / 6;
    }
    return product;
  };
  return lambda * slopes(i, j) + mu * slopes(j, i) +
         (i == j ? mu * (slopes(0, 0) + slopes(1, 1) + slopes(2, 2)) : 0);
}

/// Summed over the bricks that two neighbouring nodes share. Those at x = -1 reach the clamp.
inline double node_stiffness(grid_point size, grid_point a, int i, grid_point b, int j) {
  double sum = 0;
  for (int corner = 0; corner < 8; ++corner) {
    grid_point of_a{}, of_b{};
    bool is_shared = true;
    for (int axis = 0; axis < 3; ++axis) {
      of_a[axis] = corner >> axis & 1;
      const int brick = a[axis] - of_a[axis];
      of_b[axis] = b[axis] - brick;
      is_shared = is_shared && brick >= (axis == 0 ? -1 : 0) && brick < size[axis] - 1 &&
                  (of_b[axis] == 0 || of_b[axis] == 1);
    }
    sum += is_shared ? brick_stiffness(of_a, i, of_b, j) : 0;
  }
  return sum;
}

} // namespace detail

/// A block of bricks that is clamped on one face, with three unknowns a node and up to 81 entries a
/// row. The near null space is its six rigid motions.
inline sparse_system elasticity(grid_point size) {
  const std::size_t nodes = std::size_t{1} * size[0] * size[1] * size[2], rows = 3 * nodes;
  sparse_system made;
  made.near_null_space.resize(6 * rows);
  for (std::size_t row = 0; row < rows; ++row) {
    const auto node = static_cast<int>(row / 3), axis = static_cast<int>(row % 3);
    const grid_point at{node % size[0], node / size[0] % size[1], node / size[0] / size[1]};
    for (int near = 0; near < 27; ++near) {
      const grid_point other{at[0] + near % 3 - 1, at[1] + near / 3 % 3 - 1, at[2] + near / 9 - 1};
      if (std::equal(other.begin(), other.end(), size.begin(),
                     [](int place, int end) { return place >= 0 && place < end; }))
        for (int j = 0; j < 3; ++j)
          made.add(3 * ((std::size_t{1} * other[2] * size[1] + other[1]) * size[0] + other[0]) + j,
                   detail::node_stiffness(size, at, axis, other, j));
    }
    made.end_row();
    const int next = (axis + 1) % 3, last = (axis + 2) % 3;
    made.near_null_space[axis * rows + row] = 1;
    made.near_null_space[(3 + next) * rows + row] = at[last];
    made.near_null_space[(3 + last) * rows + row] = -at[next];
  }
  return made;
}

} // namespace viennacl_ext::synthetic
