// The integer kernels against reference/flow.hpp, and the fill against exact truth.

#include <flow/scenes.hpp>
#include <reference/flow.hpp>

#include <viennacl_ext/flow/detail/node_filler.hpp>
#include <viennacl_ext/flow/detail/node_matcher.hpp>

namespace viennacl_ext::flow::detail {

struct test_access {
  static const buffer& edges(const node_matcher& match) { return match.edges_; }
  static const buffer& lists(const node_matcher& match) { return match.lists_; }
  static const buffer& sums(const node_matcher& match) { return match.sums_; }
};

} // namespace viennacl_ext::flow::detail

namespace flow_oracle_tests {
namespace {

using namespace test;
using namespace vx::flow::detail;

template <typename T>
vx::image<T> view_of(const buffer& memory, std::size_t count) {
  return vx::image<T>::wrap(device(), memory.handle(), {static_cast<int>(count), 1});
}

template <typename T>
std::vector<T> contents(const buffer& memory, std::size_t count) {
  const vx::host_image<T> held = view_of<T>(memory, count).download();
  return {held.begin(), held.end()};
}

template <typename T>
void check_pyramid(vx::kernel_variant variant, const vx::host_image<T>& frame) {
  const int top = 3;
  pyramid_pair pyramids({device(), variant});
  pyramids.lay_out(frame.size(), top);
  pyramids.build(1, frame, 0, 0);
  const auto atlas = pyramids.pixels().download();
  reference::level expected = reference::level_of(frame);
  for (int level = 0; level <= top; ++level, expected = halved(expected)) {
    BOOST_TEST(pyramids.size_of(level) == expected.pixels.size());
    int wrong = 0;
    for (int y = -pyramid_pair::margin; y < expected.pixels.height() + pyramid_pair::margin; ++y)
      for (int x = -pyramid_pair::margin; x < expected.pixels.width() + pyramid_pair::margin; ++x)
        wrong += atlas.data()[pyramids.origin(1, level) + y * atlas.width() + x] != expected(x, y);
    BOOST_TEST(wrong == 0,
               "level " << level << " of " << frame.size() << " has " << wrong << " wrong pixels");
  }
}

/// One pass of one stage on level 0, from made-up parents whose values floats hold exactly.
class stage_check {
public:
  stage_check(vx::kernel_variant variant, vx::extent size, int stride, bool wide)
      : map_(device(), variant), work_{0, stride, wide, 1, 1, 1} {
    // Few values, so that costs tie.
    const bytes both = noise<std::uint8_t>({size.width + 3, size.height + 2}, 5, 3);
    pyramids_.lay_out(size, 1);
    match_.lay_out(pyramids_);
    for (const int slot : {0, 1}) {
      const bytes frame(both.view().region(3 * slot, 2 * slot, size));
      levels_[slot] = reference::level_of(frame);
      pyramids_.build(slot, frame, 0, 0);
      match_.describe(pyramids_, slot, 0);
    }
    make_parents();
    const vx::image<flow_vector> hints(device(), vectors(vx::flow::grid_extent(size, 2), hint));
    match_({pyramids_, 0}, work_, params_, reach, parents_, {hints, 2}, {{}, 1}, own_);
    shape_ = own_.shape;
    lists_ = contents<reference::candidates>(test_access::lists(match_), count());
  }

  void run() const {
    check_candidates();
    check_winners(check_paths());
  }

private:
  static constexpr vx::extent reach{19, 6};
  static constexpr flow_vector hint{7, -5};

  int count() const { return static_cast<int>(shape_.nodes()); }
  int direction_of(int index) const { return index / shape_.columns / shape_.rows; }
  int column_of(int index) const { return index % shape_.columns; }
  int row_of(int index) const { return index / shape_.columns % shape_.rows; }

  /// All parents of a direction lie on one plane, so a node's candidates follow from its place.
  static flow_vector plane(int direction, float x, float y, float offset) {
    return {(direction == 0 ? -3.0F : 2.0F) + x / 8 + offset, offset - y / 16 + x / 32};
  }

  void make_parents() {
    parents_.reshape(device(), frame_pair{pyramids_, 0}.lattice_at(1, 2));
    shape_ = parents_.shape;
    std::vector<node> made(count());
    for (int i = 0; i < count(); ++i) {
      const auto halved = [&](float offset) {
        const flow_vector full =
            plane(direction_of(i), 4.0F * column_of(i) + 1.5F, 4.0F * row_of(i) + 1.5F, offset);
        return flow_vector{full.x / 2, full.y / 2};
      };
      made[i] = {halved(2), halved(0), {1.0F / 8, 1.0F / 32, 0, -1.0F / 16}, 1, 0, 0, 0};
    }
    view_of<node>(parents_.nodes, count()).upload({made.data(), {count(), 1}});
    parents_.reverse_matches.fill(device(), 255);
  }

  reference::window window_of(int index) const {
    const int offset = shape_.stride / 2 - 2, direction = direction_of(index);
    return {levels_[direction], levels_[1 - direction], column_of(index) * shape_.stride + offset,
            row_of(index) * shape_.stride + offset};
  }

  reference::move expected_move(int index, proposal wanted,
                                const std::vector<reference::move>& finds) const {
    if (wanted.from == source::search)
      return finds[wanted.x];
    const reference::window at = window_of(index);
    const bool filled = wanted.from == source::flow || wanted.from == source::neighbour_flow;
    flow_vector flow = plane(direction_of(index), at.left + 1.5F, at.top + 1.5F, filled ? 0 : 2);
    if (wanted.from == source::flow || wanted.from == source::match)
      flow = flow + flow_vector{static_cast<float>(wanted.x), static_cast<float>(wanted.y)};
    if (wanted.from == source::hint && direction_of(index) == 0)
      flow = hint;
    return {static_cast<int>(std::lround(flow.x)), static_cast<int>(std::lround(flow.y))};
  }

  void check_candidates() const {
    const proposal_list& wanted =
        proposal_lists[static_cast<int>(work_.wide ? pass::after_search : pass::first)];
    int wrong_moves = 0, wrong_costs = 0;
    for (int i = 0; i < count(); ++i) {
      const reference::window at = window_of(i);
      const auto finds =
          work_.wide ? search(at, reach, finds_per_node) : std::vector<reference::move>();
      for (int lane = 0; lane < lanes; ++lane) {
        const reference::move move = expected_move(i, wanted[lane], finds);
        wrong_moves += lists_[i].x[lane] != move.x || lists_[i].y[lane] != move.y;
        wrong_costs +=
            lists_[i].cost[lane] != (at.allows(move) ? at.cost(move) : params_.outside_cost);
      }
    }
    BOOST_TEST(wrong_moves == 0);
    BOOST_TEST(wrong_costs == 0);
  }

  /// Gives the sums over the four paths.
  std::vector<std::array<int, lanes>> check_paths() const {
    const auto edges =
        contents<std::array<std::int16_t, 4>>(test_access::edges(match_), 2 * count());
    const auto found = contents<reference::path_sums>(test_access::sums(match_), 4 * count());
    std::vector<std::array<int, lanes>> totals(count());
    for (int path = 0; path < 4; ++path) {
      const bool vertical = path >= 2;
      const int sense = path % 2 == 0 ? 1 : -1, step = vertical ? shape_.columns : 1;
      const int start = sense > 0 ? 0 : (vertical ? shape_.rows : shape_.columns) - 1;
      std::vector<reference::path_sums> sums(count());
      for (int i = sense > 0 ? 0 : count() - 1; i >= 0 && i < count(); i += sense) {
        std::copy(lists_[i].cost.begin(), lists_[i].cost.end(), sums[i].begin());
        if (const int before = i - sense * step; (vertical ? row_of(i) : column_of(i)) != start) {
          const auto& edge = edges[(vertical ? count() : 0) + std::max(i, before)];
          sums[i] =
              reference::advance(lists_[before], sums[before], lists_[i],
                                 {sense * edge[0], sense * edge[1], edge[2]}, params_.step_weight);
        }
        for (int lane = 0; lane < lanes; ++lane)
          totals[i][lane] += sums[i][lane];
      }
      BOOST_TEST(std::equal(sums.begin(), sums.end(), found.begin() + path * count()),
                 "path " << path);
    }
    BOOST_TEST(edges.front()[0] == std::lround(params_.step_weight * shape_.stride / 8.0));
    BOOST_TEST(edges.back()[1] == std::lround(-params_.step_weight * shape_.stride / 16.0));
    return totals;
  }

  void check_winners(const std::vector<std::array<int, lanes>>& totals) const {
    const auto nodes = contents<node>(own_.nodes, count());
    std::vector<cl_uint> reverse_matches(count(), UINT_MAX);
    int too_far = 0;
    for (int i = 0; i < count(); ++i) {
      const auto lane = std::min_element(totals[i].begin(), totals[i].end()) - totals[i].begin();
      const int x = lists_[i].x[lane], y = lists_[i].y[lane];
      for (const float step : {nodes[i].match.x - x, nodes[i].match.y - y})
        too_far += !(std::abs(step) <= params_.longest_step + 1e-4F);
      // The pixel just past the target, which lies between four.
      const int column = window_of(i).left + 2 + x, row = window_of(i).top + 2 + y;
      if (column < 1 || row < 1 || column >= shape_.width || row >= shape_.height)
        continue;
      cl_uint& reverse =
          reverse_matches[((1 - direction_of(i)) * shape_.rows + row / shape_.stride) *
                              shape_.columns +
                          column / shape_.stride];
      reverse = std::min(reverse, static_cast<cl_uint>(lists_[i].cost[lane] / 4) << 24 |
                                      (2048 - y) << 12 | (2048 - x));
    }
    BOOST_TEST(too_far == 0);
    BOOST_TEST(contents<cl_uint>(own_.reverse_matches, count()) == reverse_matches,
               boost::test_tools::per_element());
  }

  mapping map_;
  stage work_;
  match_params params_ = settings_for(vx::flow::preset::slow).matching;
  pyramid_pair pyramids_{map_};
  node_matcher match_{map_};
  std::array<reference::level, 2> levels_;
  node_set parents_, own_;
  lattice shape_;
  std::vector<reference::candidates> lists_;
};

/// Two planes meet at an edge of the guide, and a block of nodes across it has wrong matches.
void check_fill(vx::kernel_variant variant, int columns, int rows) {
  const auto truth = [&](int column, int row) {
    const flow_vector slope{0.004F * column, 0.01F * row - 0.002F * column};
    return slope + (column < columns / 2 ? flow_vector{0.4F, 0} : flow_vector{-0.5F, 0.3F});
  };
  node_set set;
  set.reshape(device(), {columns, rows, 4, 0, 4 * columns, 4 * rows, 0, 0, 0});
  vx::host_image<node> nodes(set.shape.both_ways());
  for (int row = 0; row < rows; ++row)
    for (int column = 0; column < columns; ++column) {
      const bool lost = std::abs(column - columns / 2) < 4 && std::abs(row - rows / 2) < 3;
      const float guide = column < columns / 2 ? 30 : 220;
      nodes(column, row) = {lost ? flow_vector{9, 9} : truth(column, row), {}, {}, 1, guide, 0, 0};
      nodes(column, rows + row) = {flow_vector{} - truth(column, row), {}, {}, 1, guide, 0, 0};
    }
  auto on_device = vx::image<node>::wrap(device(), set.nodes.handle(), nodes.size());
  on_device.upload(nodes);
  const fill_params prm = settings_for(vx::flow::preset::slow).filling;
  node_filler fill({device(), variant});
  fill.check_forward_backward(prm, set);
  fill.fit_affine_flow({0, 4, false, 1, 2, 2}, prm, set);
  on_device.download(nodes);

  int wrong = 0;
  for (int row = 0; row < rows; ++row)
    for (int column = 0; column < columns; ++column)
      wrong += !((nodes(column, row).flow - truth(column, row)).length() < 0.01);
  BOOST_TEST(wrong == 0);
  BOOST_TEST(nodes(columns / 2, rows / 2).trust == 0);
  BOOST_TEST(nodes(4, 4).trust > 0.9F);
  BOOST_TEST(nodes(4, 4).slope[3] == 0.01F / 4, boost::test_tools::tolerance(0.1F));
}

} // namespace

BOOST_AUTO_TEST_CASE(pyramids) {
  for (const vx::kernel_variant variant : flow_variants())
    for (const vx::extent size : {vx::extent{1, 1}, {2, 35}, {67, 21}}) {
      check_pyramid(variant, noise<std::uint8_t>(size, 1));
      for (const unsigned range : {40, 4095, 60000}) {
        auto words = noise<std::uint16_t>(size, 2, range);
        for (std::uint16_t& word : words)
          word += 5000;
        words(0, 0) = range == 4095 ? 65535 : 0;
        check_pyramid(variant, words);
      }
    }
}

BOOST_AUTO_TEST_CASE(matching_steps) {
  for (const vx::kernel_variant variant : flow_variants())
    for (const vx::extent size : {vx::extent{1, 1}, {3, 26}, {45, 13}, {32, 20}})
      for (const int stride : {2, 4})
        for (const bool wide : {false, true})
          BOOST_TEST_CONTEXT(to_string(variant)
                             << ", " << size << ", stride " << stride << ", wide " << wide) {
            stage_check(variant, size, stride, wide).run();
          }
}

BOOST_AUTO_TEST_CASE(the_fill_continues_each_plane_up_to_the_edge) {
  for (const vx::kernel_variant variant : flow_variants()) {
    check_fill(variant, 150, 21);
    check_fill(variant, 31, 70);
    check_fill(variant, 530, 12); // rows too long for a GPU's registers
  }
}

} // namespace flow_oracle_tests
