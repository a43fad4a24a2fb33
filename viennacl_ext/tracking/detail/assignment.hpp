#pragma once

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

namespace viennacl_ext::tracking::detail {

inline constexpr int unassigned = -1;

/// Solves the linear assignment problem: gives each row a column of its own, or none at the price
/// of `idle`, so that the sum of `cost(row, column)` is least. Costs are not negative, and infinite
/// for a pair that is ruled out.
///
/// Rows join one by one, each by Dijkstra's search on reduced costs, as in the Hungarian and
/// Jonker-Volgenant methods: O(rows · columns) if few compete, and rows times that at worst.
template <typename Cost>
std::vector<int> shortest_augmenting_paths(int rows, int columns, double idle, Cost cost) {
  // Column `columns + row` stands for leaving that row without.
  const int all = columns + rows;
  std::vector<int> column_of(rows, unassigned), row_of(all, unassigned), reached_from(all), settled;
  std::vector<double> row_price(rows), column_price(all), distance(all);
  std::vector<char> is_settled(all);

  for (int joining = 0; joining < rows; ++joining) {
    std::fill(distance.begin(), distance.end(), INFINITY);
    std::vector<int> frontier;
    double so_far = 0;
    int column = unassigned;
    for (int row = joining; row != unassigned; row = row_of[column]) {
      const auto offer = [&](int other, double price) {
        const double way = so_far + price - row_price[row] - column_price[other];
        if (is_settled[other] != 0 || !(way < distance[other]))
          return;
        if (std::isinf(distance[other]))
          frontier.push_back(other);
        distance[other] = way;
        reached_from[other] = row;
      };
      for (int other = 0; other < columns; ++other)
        offer(other, cost(row, other));
      offer(columns + row, idle);
      const auto nearest = std::min_element(frontier.begin(), frontier.end(), [&](int a, int b) {
        return distance[a] < distance[b];
      });
      column = *nearest;
      frontier.erase(nearest);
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
    }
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
