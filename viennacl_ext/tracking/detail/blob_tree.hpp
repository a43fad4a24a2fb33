#pragma once

#include <viennacl_ext/imgproc/blob.hpp>

#include <algorithm>
#include <cmath>

namespace viennacl_ext::tracking::detail {

/// A k-d tree of a frame's blobs. It is built in O(n log n), and a search takes about O(log n).
class blob_tree {
public:
  /// A squared distance, and the index of its blob.
  using neighbour = std::pair<double, int>;

  explicit blob_tree(const std::vector<imgproc::blob>& blobs) {
    for (std::size_t i = 0; i < blobs.size(); ++i) {
      const imgproc::blob& each = blobs[i];
      if (!std::isfinite(each.x + each.y))
        continue;
      bounds own{each.box.x - 1.0, each.box.y - 1.0, 1.0 * each.box.x + each.box.size.width,
                 1.0 * each.box.y + each.box.size.height};
      own.include({each.x, each.y, each.x, each.y});
      nodes_.push_back({each.x, each.y, static_cast<int>(i), own});
    }
    build(0, nodes_.size());
  }

  /// Up to `count` blobs whose centres are nearest and within `radius`, in no order.
  std::vector<neighbour> nearest(double x, double y, double radius, std::size_t count) const {
    std::vector<neighbour> heap;
    double limit = radius * radius;
    search(0, nodes_.size(), x, y, limit, [&](const node& each) {
      const double squared = (each.x - x) * (each.x - x) + (each.y - y) * (each.y - y);
      if (!(squared <= limit))
        return;
      heap.emplace_back(squared, each.index);
      std::push_heap(heap.begin(), heap.end());
      if (heap.size() > count) {
        std::pop_heap(heap.begin(), heap.end());
        heap.pop_back();
      }
      if (heap.size() == count)
        limit = heap.front().first;
    });
    return heap;
  }

  /// Adds the blobs whose boxes, a pixel wider, hold the place, and a few that are near it.
  void add_around(double x, double y, std::vector<int>& found) const {
    search(0, nodes_.size(), x, y, 0, [&](const node& each) { found.push_back(each.index); });
  }

private:
  struct bounds {
    double left, top, right, bottom;

    void include(const bounds& other) {
      *this = {std::min(left, other.left), std::min(top, other.top), std::max(right, other.right),
               std::max(bottom, other.bottom)};
    }

    double squared_distance(double x, double y) const {
      const double across = std::max({left - x, x - right, 0.0});
      const double down = std::max({top - y, y - bottom, 0.0});
      return across * across + down * down;
    }
  };

  /// The middle one of a range of nodes is its root, and bounds all of it.
  struct node {
    double x, y;
    int index;
    bounds all;
    bool splits_x = false;

    bool is_before(double other_x, double other_y, bool in_x) const {
      return in_x ? x < other_x : y < other_y;
    }
  };

  void build(std::size_t first, std::size_t end) {
    if (first == end)
      return;
    bounds all = nodes_[first].all;
    for (std::size_t i = first; i < end; ++i)
      all.include(nodes_[i].all);
    const bool splits_x = all.right - all.left > all.bottom - all.top;
    const std::size_t middle = (first + end) / 2;
    std::nth_element(nodes_.data() + first, nodes_.data() + middle, nodes_.data() + end,
                     [&](const node& a, const node& b) { return a.is_before(b.x, b.y, splits_x); });
    nodes_[middle].all = all;
    nodes_[middle].splits_x = splits_x;
    build(first, middle);
    build(middle + 1, end);
  }

  /// `visit` may lower `limit`, a squared distance.
  template <typename Visit>
  void search(std::size_t first, std::size_t end, double x, double y, const double& limit,
              const Visit& visit) const {
    const std::size_t middle = (first + end) / 2;
    if (first == end || !(nodes_[middle].all.squared_distance(x, y) <= limit))
      return;
    const node& root = nodes_[middle];
    visit(root);
    const bool later_is_nearer = root.is_before(x, y, root.splits_x);
    for (const bool later : {later_is_nearer, !later_is_nearer})
      search(later ? middle + 1 : first, later ? end : middle, x, y, limit, visit);
  }

  std::vector<node> nodes_;
};

} // namespace viennacl_ext::tracking::detail
