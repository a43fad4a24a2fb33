#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <tuple>
#include <utility>
#include <vector>

namespace viennacl_ext::tracking::detail {

inline constexpr int unassigned = -1;

/// The columns that a row may be given, each with its cost. Costs are not negative, and infinite
/// for a pair that is ruled out.
using row_choices = std::vector<std::pair<int, double>>;

/// The most rows that a joining one may ask to make way.
inline constexpr std::size_t most_rivals = 64;

/// Solves the sparse linear assignment problem: gives each row a column of its own, or none at the
/// price of `idle`, so that the sum of the costs is least.
///
/// Rows join one by one, each by Dijkstra's search on reduced costs, as in the Hungarian and
/// Jonker-Volgenant methods. A search that has met `most_rivals` takes the best way out that it has
/// seen. So the time is linear in the rows, and the sum is exactly least where fewer compete.
inline std::vector<int> shortest_augmenting_paths(const std::vector<row_choices>& choices,
                                                  int columns, double idle) {
  // Column `columns + row` stands for leaving that row without.
  const int rows = static_cast<int>(choices.size()), all = columns + rows;
  std::vector<int> column_of(rows, unassigned), row_of(all, unassigned), reached_from(all), settled;
  std::vector<double> row_price(rows), column_price(all), distance(all, HUGE_VAL);
  std::vector<char> is_settled(all);
  // A heap of distances and their columns. Of equals a free column comes first, and ends the
  // search.
  std::vector<std::tuple<double, bool, int>> frontier;

  for (int joining = 0; joining < rows; ++joining) {
    double so_far = 0;
    int column = unassigned;
    for (int row = joining; row != unassigned; row = row_of[column]) {
      const auto offer = [&](int other, double price) {
        const double way = so_far + price - row_price[row] - column_price[other];
        if (is_settled[other] != 0 || !(way < distance[other]))
          return;
        distance[other] = way;
        reached_from[other] = row;
        frontier.emplace_back(way, row_of[other] != unassigned, other);
        std::push_heap(frontier.begin(), frontier.end(), std::greater<>());
      };
      for (const auto& [other, cost] : choices[row])
        offer(other, cost);
      offer(columns + row, idle);
      if (settled.size() == most_rivals) {
        column = std::get<int>(
            *std::min_element(frontier.begin(), frontier.end(), [](const auto& a, const auto& b) {
              return std::pair(std::get<bool>(a), a) < std::pair(std::get<bool>(b), b);
            }));
        break;
      }
      do {
        std::pop_heap(frontier.begin(), frontier.end(), std::greater<>());
        column = std::get<int>(frontier.back());
        frontier.pop_back();
      } while (is_settled[column] != 0);
      so_far = distance[column];
      is_settled[column] = 1;
      settled.push_back(column);
    }

    row_price[joining] += so_far;
    for (const int each : settled) {
      column_price[each] -= so_far - distance[each];
      if (row_of[each] != unassigned)
        row_price[row_of[each]] += so_far - distance[each];
      is_settled[each] = 0;
      distance[each] = HUGE_VAL;
    }
    for (const auto& offered : frontier)
      distance[std::get<int>(offered)] = HUGE_VAL;
    frontier.clear();
    settled.clear();
    while (column != unassigned) {
      row_of[column] = reached_from[column];
      column = std::exchange(column_of[row_of[column]], column);
    }
  }
  std::replace_if(
      column_of.begin(), column_of.end(), [&](int column) { return column >= columns; },
      unassigned);
  return column_of;
}

} // namespace viennacl_ext::tracking::detail
