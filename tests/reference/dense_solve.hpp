#pragma once
/// \file
/// Sparse systems on the host, and their direct solution in double.

#include <map>
#include <vector>

namespace reference {

using sparse_rows = std::vector<std::map<unsigned, double>>;

inline std::vector<double> product(const sparse_rows& a, const std::vector<double>& x) {
  std::vector<double> y(a.size());
  for (std::size_t i = 0; i < a.size(); ++i)
    for (const auto& [j, value] : a[i])
      y[i] += value * x[j];
  return y;
}

/// Adds weight * (u[i] - u[j])² to the energy whose gradient `a` is half of.
inline void join(sparse_rows& a, unsigned i, unsigned j, double weight) {
  a[i][i] += weight;
  a[j][j] += weight;
  a[i][j] -= weight;
  a[j][i] -= weight;
}

/// Gaussian elimination, for symmetric positive definite matrices.
inline std::vector<double> solve(sparse_rows a, std::vector<double> b) {
  for (unsigned k = 0; k < a.size(); ++k)
    for (auto below = a[k].upper_bound(k); below != a[k].end(); ++below) {
      const double factor = below->second / a[k][k];
      for (auto entry = a[k].upper_bound(k); entry != a[k].end(); ++entry)
        a[below->first][entry->first] -= factor * entry->second;
      b[below->first] -= factor * b[k];
    }
  for (auto k = static_cast<unsigned>(a.size()); k-- > 0;) {
    for (auto entry = a[k].upper_bound(k); entry != a[k].end(); ++entry)
      b[k] -= entry->second * b[entry->first];
    b[k] /= a[k][k];
  }
  return b;
}

} // namespace reference
