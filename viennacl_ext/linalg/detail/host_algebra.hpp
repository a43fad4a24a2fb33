#pragma once
/// \file
/// The small dense problems inside the iterative methods.

#include <viennacl_ext/linalg/detail/team.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>
#include <vector>

namespace viennacl_ext::linalg::detail {

using host_vectors = std::vector<std::vector<double>>;

/// Gram-Schmidt, twice. Returns whether more than the share `least` of `x` was left.
inline bool orthonormalise(std::vector<double>& x, const host_vectors& basis, double least,
                           const team& parts = {}) {
  const auto dot = [&](const std::vector<double>& y) {
    return parts.sum(std::inner_product(x.begin(), x.end(), y.begin(), 0.0));
  };
  const double before = std::sqrt(dot(x));
  for (int pass = 0; pass < 2; ++pass)
    for (const std::vector<double>& each : basis) {
      const double share = dot(each);
      for (std::size_t i = 0; i < x.size(); ++i)
        x[i] -= share * each[i];
    }
  const double after = std::sqrt(dot(x));
  for (double& value : x)
    value /= after;
  return after > least * before;
}

struct host_eigenpairs {
  std::vector<double> values; ///< rising
  host_vectors vectors;
};

/// Of a symmetric matrix, by Jacobi's rotations.
inline host_eigenpairs symmetric_eigenpairs(host_vectors a) {
  const std::size_t n = a.size();
  host_vectors vectors(n, std::vector<double>(n));
  for (std::size_t i = 0; i < n; ++i)
    vectors[i][i] = 1;
  constexpr int most_sweeps = 50;
  bool has_turned = true;
  for (int sweep = 0; sweep < most_sweeps && std::exchange(has_turned, false); ++sweep)
    for (std::size_t p = 0; p < n; ++p)
      for (std::size_t q = p + 1; q < n; ++q) {
        if (!(std::abs(a[p][q]) >
              std::numeric_limits<double>::epsilon() / 2 * (std::abs(a[p][p]) + std::abs(a[q][q]))))
          continue;
        has_turned = true;
        const double angle = std::atan(2 * a[p][q] / (a[q][q] - a[p][p])) / 2;
        const auto turn = [c = std::cos(angle), s = std::sin(angle)](double& x, double& y) {
          y = s * std::exchange(x, c * x - s * y) + c * y;
        };
        for (std::size_t k = 0; k < n; ++k)
          turn(a[k][p], a[k][q]);
        for (std::size_t k = 0; k < n; ++k) {
          turn(a[p][k], a[q][k]);
          turn(vectors[p][k], vectors[q][k]);
        }
        a[p][q] = a[q][p] = 0;
      }

  std::vector<std::size_t> order(n);
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](std::size_t i, std::size_t j) { return a[i][i] < a[j][j]; });
  host_eigenpairs found;
  for (const std::size_t i : order) {
    found.values.push_back(a[i][i]);
    found.vectors.push_back(vectors[i]);
  }
  return found;
}

} // namespace viennacl_ext::linalg::detail
