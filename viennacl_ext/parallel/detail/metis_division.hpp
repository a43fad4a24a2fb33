#pragma once
/// \file
/// Parts for a matrix whose numbering is poor. Needs METIS: the target viennacl_ext::metis.

#include <viennacl_ext/parallel/detail/row_division.hpp>

#include <metis.h>

#include <mutex>
#include <optional>

namespace viennacl_ext::parallel::detail {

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
        is_like =
            length(row) == length(first) && a.columns[a.starts[row]] == a.columns[a.starts[first]];
      like += is_like ? size : 0;
    }
    if (3 * like > 2 * a.rows())
      return size;
  }
  return 1;
}

/// Undirected, as METIS takes it.
struct node_graph {
  std::vector<idx_t> starts{0}, neighbours{}, link_weights{}, node_weights{};
};

/// A link weighs by its entry's share of the largest beside the diagonal, up to `heaviest`, so that
/// the cuts go where multigrid and incomplete factors miss them least.
template <typename T>
node_graph graph_of(const linalg::compressed_rows<T>& a, std::size_t node_rows, idx_t heaviest) {
  std::vector<std::vector<std::pair<idx_t, idx_t>>> links(a.rows() / node_rows);
  node_graph made;
  made.node_weights.assign(links.size(), 1);
  for (std::size_t row = 0; row < a.rows(); ++row) {
    const auto own = static_cast<idx_t>(row / node_rows);
    made.node_weights[own] += static_cast<idx_t>(a.starts[row + 1] - a.starts[row]);
    double largest = 0;
    for (std::size_t k = a.starts[row]; k < a.starts[row + 1]; ++k)
      largest = a.columns[k] != row ? std::fmax(largest, std::abs(a.values[k])) : largest;
    for (std::size_t k = a.starts[row]; k < a.starts[row + 1]; ++k) {
      const auto other = static_cast<idx_t>(a.columns[k] / node_rows);
      if (other == own)
        continue;
      const auto weight =
          static_cast<idx_t>(std::fmax(std::abs(a.values[k]) / largest * heaviest, 1));
      links[own].emplace_back(other, weight);
      links[other].emplace_back(own, weight);
    }
  }
  for (std::vector<std::pair<idx_t, idx_t>>& own : links) {
    std::sort(own.begin(), own.end());
    for (std::size_t i = 0; i < own.size(); ++i)
      if (i + 1 == own.size() || own[i + 1].first != own[i].first) {
        made.neighbours.push_back(own[i].first);
        made.link_weights.push_back(own[i].second);
      }
    made.starts.push_back(static_cast<idx_t>(made.neighbours.size()));
    own = decltype(links)::value_type();
  }
  return made;
}

/// Nothing if METIS cannot take the matrix.
template <typename T>
std::optional<row_division> by_metis(const linalg::compressed_rows<T>& a,
                                     const std::vector<double>& speeds) {
  constexpr std::size_t usual_heaviest = 100;
  // All weights together must fit METIS's integers.
  const std::size_t heaviest = std::min(usual_heaviest, std::numeric_limits<idx_t>::max() /
                                                            (2 * (a.starts.back() + a.rows())));
  if (heaviest == 0 || a.rows() < row_step * speeds.size() ||
      std::count(speeds.begin(), speeds.end(), 0.0) > 0)
    return std::nullopt;
  linalg::detail::require_within(a.width, a.columns.data(), a.columns.size());
  const std::size_t node_rows = rows_of_a_node(a);
  node_graph graph = graph_of(a, node_rows, static_cast<idx_t>(heaviest));
  const double total = std::accumulate(speeds.begin(), speeds.end(), 0.0);
  std::vector<real_t> shares(speeds.size());
  std::transform(speeds.begin(), speeds.end(), shares.begin(),
                 [&](double speed) { return static_cast<real_t>(speed / total); });
  std::vector<idx_t> parts(graph.node_weights.size());
  auto node_count = static_cast<idx_t>(parts.size()),
       part_count = static_cast<idx_t>(speeds.size());
  idx_t constraints = 1, cut = 0;
  static std::mutex random_numbers; // which METIS seeds and keeps for the whole process
  if (const std::lock_guard<std::mutex> lock(random_numbers);
      METIS_PartGraphKway(&node_count, &constraints, graph.starts.data(), graph.neighbours.data(),
                          graph.node_weights.data(), nullptr, graph.link_weights.data(),
                          &part_count, shares.data(), nullptr, nullptr, &cut,
                          parts.data()) != METIS_OK)
    return std::nullopt;

  row_division made{std::vector<std::size_t>(speeds.size() + 1), std::vector<cl_uint>(a.rows()),
                    std::vector<cl_uint>(a.rows())};
  for (const idx_t part : parts)
    made.starts[part + 1] += node_rows;
  std::partial_sum(made.starts.begin(), made.starts.end(), made.starts.begin());
  std::vector<std::size_t> next = made.starts;
  for (std::size_t row = 0; row < a.rows(); ++row)
    made.rows_at[made.places_of[row] = next[parts[row / node_rows]]++] = row;
  return made;
}

/// `slabs`, unless they cut many entries and METIS does better.
template <typename T>
row_division renumbered_if_poor(const linalg::compressed_rows<T>& a,
                                const std::vector<double>& speeds, row_division slabs) {
  constexpr double most_cut = 0.03;
  if (const std::size_t cut = cut_entries(a, slabs);
      static_cast<double>(cut) > most_cut * a.starts.back())
    if (std::optional<row_division> other = by_metis(a, speeds);
        other && cut_entries(a, *other) < cut)
      return std::move(*other);
  return slabs;
}

} // namespace viennacl_ext::parallel::detail
