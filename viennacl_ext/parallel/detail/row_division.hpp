#pragma once
/// \file
/// Which part gets which rows of a matrix.

#include <viennacl_ext/linalg/transfer.hpp>

#ifdef VIENNACL_EXT_WITH_METIS
#include <metis.h>
#endif

#include <mutex>

namespace viennacl_ext::parallel::detail {

/// Every usual number of unknowns in a node divides it, so that no part starts within a node.
inline constexpr std::size_t row_step = 60;

/// Part p has the rows at the places from `starts[p]` up to `starts[p + 1]`.
struct row_division {
  std::vector<std::size_t> starts{0};
  /// Both are empty if the rows keep their order.
  std::vector<cl_uint> rows_at{}, places_of{};

  std::size_t row_at(std::size_t place) const { return rows_at.empty() ? place : rows_at[place]; }
  std::size_t place_of(std::size_t row) const { return places_of.empty() ? row : places_of[row]; }
  std::size_t size_of(std::size_t part) const { return starts[part + 1] - starts[part]; }
  std::size_t part_at(std::size_t place) const {
    return std::upper_bound(starts.begin(), starts.end(), place) - starts.begin() - 1;
  }
};

/// It depends on nothing measured, so that each run has the same parts and the same bits.
inline double likely_speed(const device_info& device) {
  constexpr double cores_in_a_compute_unit = 4; // of a GPU, by the memory's bandwidth
  return device.compute_units * (device.kind == device_kind::gpu ? cores_in_a_compute_unit : 1) /
         device.sharers;
}

/// In the rows' own order, with entries in proportion to the speeds.
template <typename T>
row_division in_slabs(const linalg::compressed_rows<T>& a, const std::vector<double>& speeds) {
  const double total = std::accumulate(speeds.begin(), speeds.end(), 0.0);
  row_division made;
  double before = 0;
  for (const double speed : speeds) {
    before += speed;
    const auto wanted = static_cast<cl_uint>(std::min(before / total, 1.0) * a.starts.back());
    const std::size_t row = std::lower_bound(a.starts.begin(), a.starts.end(), wanted) - a.starts.begin();
    made.starts.push_back(before < total ? std::min((row + row_step / 2) / row_step * row_step, a.rows()) : a.rows());
  }
  return made;
}

/// The entries whose row and column are in different parts.
template <typename T>
std::size_t cut_entries(const linalg::compressed_rows<T>& a, const row_division& division) {
  std::size_t cut = 0;
  for (std::size_t part = 0; part + 1 < division.starts.size(); ++part) {
    const std::size_t first = division.starts[part], size = division.size_of(part);
    for (std::size_t place = first; place < first + size; ++place)
      for (std::size_t row = division.row_at(place), k = a.starts[row]; k < a.starts[row + 1]; ++k)
        cut += division.place_of(a.columns[k]) - first >= size ? 1 : 0;
  }
  return cut;
}

#ifdef VIENNACL_EXT_WITH_METIS

/// The most rows that follow each other with like patterns in most nodes; they must stay together.
template <typename T>
std::size_t rows_of_a_node(const linalg::compressed_rows<T>& a) {
  constexpr std::size_t most = 6;
  const auto length = [&](std::size_t row) { return a.starts[row + 1] - a.starts[row]; };
  for (std::size_t size = most; size > 1; --size) {
    std::size_t like = 0;
    for (std::size_t first = 0; first < a.rows() && a.rows() % size == 0; first += size) {
      bool is_like = length(first) > size;
      for (std::size_t row = first + 1; row < first + size && is_like; ++row)
        is_like = length(row) == length(first) && a.columns[a.starts[row]] == a.columns[a.starts[first]];
      like += is_like ? size : 0;
    }
    if (3 * like > 2 * a.rows())
      return size;
  }
  return 1;
}

/// Nothing if METIS cannot take the matrix.
template <typename T>
std::optional<row_division> by_metis(const linalg::compressed_rows<T>& a,
                                     const std::vector<double>& speeds) {
  const std::size_t size = rows_of_a_node(a), nodes = a.rows() / size;
  if (2 * (a.starts.back() + a.rows()) > static_cast<std::size_t>(std::numeric_limits<idx_t>::max()) ||
      a.rows() < row_step * speeds.size() || std::count(speeds.begin(), speeds.end(), 0.0) > 0)
    return std::nullopt;
  std::vector<std::vector<idx_t>> links(nodes);
  std::vector<idx_t> weights(nodes, 1), starts{0}, neighbours, parts(nodes);
  for (std::size_t row = 0; row < a.rows(); ++row)
    for (std::size_t k = a.starts[row]; k < a.starts[row + 1]; ++k) {
      const auto own = static_cast<idx_t>(row / size), other = static_cast<idx_t>(a.columns[k] / size);
      ++weights[own];
      if (own != other) {
        links[own].push_back(other);
        links[other].push_back(own);
      }
    }
  for (std::vector<idx_t>& own : links) {
    std::sort(own.begin(), own.end());
    std::unique_copy(own.begin(), own.end(), std::back_inserter(neighbours));
    starts.push_back(static_cast<idx_t>(neighbours.size()));
    own = std::vector<idx_t>();
  }
  std::vector<real_t> shares;
  shares.reserve(speeds.size());
  for (const double speed : speeds)
    shares.push_back(static_cast<real_t>(speed / std::accumulate(speeds.begin(), speeds.end(), 0.0)));
  auto node_count = static_cast<idx_t>(nodes), part_count = static_cast<idx_t>(speeds.size());
  idx_t constraints = 1, cut = 0;
  static std::mutex random_numbers; // which METIS seeds and keeps for the whole process
  if (const std::lock_guard<std::mutex> lock(random_numbers);
      METIS_PartGraphKway(&node_count, &constraints, starts.data(), neighbours.data(), weights.data(),
                          nullptr, nullptr, &part_count, shares.data(), nullptr, nullptr, &cut,
                          parts.data()) != METIS_OK)
    return std::nullopt;

  row_division made{std::vector<std::size_t>(speeds.size() + 1), std::vector<cl_uint>(a.rows()),
                    std::vector<cl_uint>(a.rows())};
  for (const idx_t part : parts)
    made.starts[part + 1] += size;
  std::partial_sum(made.starts.begin(), made.starts.end(), made.starts.begin());
  std::vector<std::size_t> next = made.starts;
  for (std::size_t row = 0; row < a.rows(); ++row)
    made.rows_at[made.places_of[row] = next[parts[row / size]]++] = row;
  return made;
}

#endif

/// Of a square matrix: in slabs, unless the numbering is poor and METIS does clearly better.
template <typename T>
row_division renumbered_if_poor(const linalg::compressed_rows<T>& a, const std::vector<double>& speeds) {
  row_division slabs = in_slabs(a, speeds);
#ifdef VIENNACL_EXT_WITH_METIS
  constexpr double most_cut = 0.03, clear_gain = 0.75;
  if (const auto cut = static_cast<double>(cut_entries(a, slabs)); cut > most_cut * a.starts.back())
    if (std::optional<row_division> other = by_metis(a, speeds);
        other && static_cast<double>(cut_entries(a, *other)) < clear_gain * cut)
      return std::move(*other);
#endif
  return slabs;
}

} // namespace viennacl_ext::parallel::detail
