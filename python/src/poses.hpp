#pragma once
/// \file
/// Small matrices as lists of rows, which NumPy takes and gives.

#include <Eigen/Geometry>

#include <array>

namespace binding {

template <int Size>
using matrix_rows = std::array<std::array<double, Size>, Size>;

template <int Size>
matrix_rows<Size> rows_of(const Eigen::Matrix<double, Size, Size>& matrix) {
  matrix_rows<Size> rows{};
  for (int row = 0; row < Size; ++row)
    Eigen::Matrix<double, 1, Size>::Map(rows[row].data()) = matrix.row(row);
  return rows;
}

inline Eigen::Isometry3d pose_of(const matrix_rows<4>& rows) {
  Eigen::Isometry3d pose;
  for (int row = 0; row < 4; ++row)
    pose.matrix().row(row) = Eigen::RowVector4d::Map(rows[row].data());
  return pose;
}

} // namespace binding
