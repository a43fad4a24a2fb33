// The survey's kernels against plain C++, and its reuse.

#include <stereo/pairs.hpp>
#include <support/budget.hpp>
#include <support/device.hpp>
#include <support/errors.hpp>

#include <viennacl_ext/stereo/survey.hpp>
#include <viennacl_ext/synthetic.hpp>

#include <boost/mpl/list.hpp>

namespace stereo_surveyor_tests {
namespace {

namespace vx = viennacl_ext;
using bytes = vx::host_image<std::uint8_t>;
using vx::stereo::detail::thumbnail_findings;
using layout = vx::stereo::detail::thumbnail_layout;
using depths = boost::mpl::list<std::uint8_t, std::uint16_t>;

constexpr int factor = 3, reach = factor + 3, radius = 5;

template <typename T>
struct view {
  view(const bytes& grey, int first_row, unsigned seed)
      : pixels({grey.width(), 121}), mask(test::noise<std::uint8_t>(pixels.size(), seed, 2000)) {
    std::transform(grey.row(first_row), grey.row(first_row + 121), pixels.begin(),
                   [](int level) { return sizeof(T) == 1 ? level : 257 * level; });
    for (int y = 30; y < 50; ++y)
      std::fill_n(mask.row(y) + 200, 40, 0);
    for (int y = 0; y < small.height(); ++y)
      for (int x = 0; x < small.width(); ++x) {
        long sum = 0, count = 0;
        for (int i = 0; i < factor * factor; ++i)
          if (const int u = x * factor + i % factor, v = y * factor + i / factor; usable(u, v)) {
            sum += pixels(u, v);
            ++count;
          }
        small(x, y) = count == 0 ? 0 : sum * (sizeof(T) == 1 ? 256 : 1) / count;
        small_mask(x, y) = count > 0;
      }
  }

  bool usable(int x, int y) const {
    return x >= 0 && x < pixels.width() && y >= 0 && y < pixels.height() && mask(x, y) != 0;
  }
  int bend(int x, int y) const {
    const bool whole = x > 0 && x + 1 < small.width() && small_mask(x - 1, y) != 0 &&
                       small_mask(x, y) != 0 && small_mask(x + 1, y) != 0;
    return whole ? small(x - 1, y) - 2 * small(x, y) + small(x + 1, y) : 0;
  }

  vx::host_image<T> pixels;
  bytes mask;
  vx::host_image<std::uint16_t> small{{pixels.width() / factor, pixels.height() / factor}};
  bytes small_mask{small.size()};
};

template <typename T>
vx::stereo::detail::correlation correlate(const view<T>& a, int x, int y, const view<T>& b, int u,
                                          int v) {
  double sum_a = 0, sum_b = 0, sum_aa = 0, sum_bb = 0, sum_ab = 0, count = 0;
  for (int dy = -radius; dy <= radius; ++dy)
    for (int dx = -radius; dx <= radius; ++dx, ++count) {
      if (!a.usable(x + dx, y + dy) || !b.usable(u + dx, v + dy))
        return {};
      const double p = a.pixels(x + dx, y + dy), q = b.pixels(u + dx, v + dy);
      sum_a += p;
      sum_b += q;
      sum_aa += p * p;
      sum_bb += q * q;
      sum_ab += p * q;
    }
  return {static_cast<float>(count * sum_ab - sum_a * sum_b),
          static_cast<float>(count * sum_aa - sum_a * sum_a),
          static_cast<float>(count * sum_bb - sum_b * sum_b), x - u};
}

/// The column of a probe; 0 if it has none.
template <typename T>
int probe_column(const view<T>& left, int block, int y) {
  int chosen = 0, strongest = 0;
  for (int x = block * 8 * factor; x < (block + 1) * 8 * factor; ++x) {
    int bend = 0;
    bool usable = true;
    for (const int v : {y - 4, y, y + 4}) {
      usable = usable && left.usable(x - 2, v) && left.usable(x, v) && left.usable(x + 2, v);
      bend += usable ? left.pixels(x - 2, v) - 2 * left.pixels(x, v) + left.pixels(x + 2, v) : 0;
    }
    if (usable && std::abs(bend) > strongest)
      std::tie(chosen, strongest) = std::pair(x, std::abs(bend));
  }
  return chosen;
}

/// Empty if the window is masked or cut off.
template <typename T>
std::vector<long> probe_window(const view<T>& image, int x, int y) {
  std::vector<long> values;
  for (int i = 0; i < 45; ++i) {
    if (!image.usable(x + i % 5 - 2, y + i / 5 - 4))
      return {};
    values.push_back(image.pixels(x + i % 5 - 2, y + i / 5 - 4));
  }
  return values;
}

template <typename T>
std::vector<cl_ushort> probe(const view<T>& left, const view<T>& right, const layout& sizes) {
  std::vector<cl_ushort> results;
  for (std::size_t i = 0; i < sizes.probes().pixels(); ++i) {
    const int y = (static_cast<int>(i) / sizes.probes().width * 4 + 2) * factor;
    const int x = probe_column(left, static_cast<int>(i) % sizes.probes().width, y);
    const std::vector<long> own = probe_window(left, x, y);
    const long variance = reference::co_moment(own, own);
    for (int chunk = 0; chunk < sizes.probe_chunks(); ++chunk) {
      std::vector<std::pair<long, int>> misfits;
      for (int place = 0; variance > 0 && place < 16; ++place)
        if (auto other = probe_window(right, x - 16 * chunk - place, y); !other.empty()) {
          std::transform(own.begin(), own.end(), other.begin(), other.begin(), std::minus<>());
          misfits.emplace_back(reference::co_moment(other, other), place);
        }
      const auto best = std::min_element(misfits.begin(), misfits.end());
      results.push_back(misfits.empty()
                            ? 0xFFF0
                            : std::min(256 * best->first / variance, 0xFFEL) * 16 + best->second);
    }
  }
  return results;
}

template <typename T>
thumbnail_findings on_the_host(const view<T>& left, const view<T>& right) {
  const layout sizes{left.pixels.size()};
  vx::stereo::host_result coarse;
  vx::stereo::sgm(test::device(), vx::stereo::detail::thumbnail_params())(
      {left.small, left.small_mask}, {right.small, right.small_mask}, coarse);
  thumbnail_findings found{left.pixels.size(), factor};
  found.up_to_bin.resize(384 * 16);
  std::vector<vx::stereo::detail::patch_place> seen;
  double matched = 0, left_detail = 0, right_detail = 0;
  for (int y = 0; y < left.small.height(); ++y)
    for (int x = 0; x < left.small.width(); ++x) {
      left_detail += std::abs(left.bend(x, y));
      right_detail += std::abs(right.bend(x, y));
      if (coarse.confidence(x, y) < 128 || left.bend(x, y) == 0)
        continue;
      matched += std::abs(left.bend(x, y));
      ++found.up_to_bin[std::lround(16 * (coarse.disparity(x, y) + 160))];
      seen.push_back({x * factor + 1, y * factor + 1,
                      static_cast<int>(std::floor(coarse.disparity(x, y) * factor + 0.5)), 0});
    }
  std::partial_sum(found.up_to_bin.begin(), found.up_to_bin.end(), found.up_to_bin.begin());
  found.matched_share = matched / std::min(left_detail, right_detail);

  const std::size_t part = seen.size() / 384 + 1;
  for (std::size_t n = 0; n < 384; ++n) {
    const std::size_t i = n * part + n * 40503 % 65536 * part / 65536;
    if (i >= seen.size())
      break;
    const auto [x, y, disparity, rows_down] = seen[i];
    std::array<vx::stereo::detail::correlation, 2 * reach + 1> by_row{};
    for (int row = 0; row <= 2 * reach; ++row)
      for (int u = x - disparity - 8; u < x - disparity + 8; ++u)
        if (const auto fit = correlate(left, x, y, right, u, y + row - reach);
            fit.normalised() > by_row[row].normalised())
          by_row[row] = fit;
    if (const auto patch = follow_patch(seen[i], by_row.data(), sizes))
      found.patches.push_back(*patch);
  }
  found.probes = read_probes(probe(left, right, sizes).data(), sizes);
  return found;
}

std::vector<double> numbers_of(const std::vector<vx::stereo::detail::followed_patch>& patches) {
  std::vector<double> all;
  for (const auto& [x, y, rows_down, disparity] : patches)
    all.insert(all.end(), {x, y, rows_down, static_cast<double>(disparity)});
  return all;
}

} // namespace

BOOST_AUTO_TEST_SUITE(surveyor)

BOOST_AUTO_TEST_CASE_TEMPLATE(every_variant_and_budget_finds_what_the_host_does, T, depths) {
  const auto pair = vx::synthetic::street_pair({601, 130}, 64);
  const view<T> left(pair.left, 2, 1), right(pair.right, 3, 2);
  const thumbnail_findings expected = on_the_host(left, right);
  BOOST_TEST(expected.patches.size() > 20U);
  BOOST_TEST(expected.probes.nearest > 0);
  for (const vx::kernel_variant variant :
       test::variants_for_range(vx::stereo::detail::thumbnail_disparities))
    for (const std::uint64_t budget : {0, 16 << 20}) {
      const vx::context counted = test::fresh_count();
      vx::stereo::detail::thumbnail_matcher match(counted, variant);
      match.start({left.pixels, left.mask}, {right.pixels, right.mask}, budget);
      const thumbnail_findings found = match.finish();
      BOOST_TEST_CONTEXT(to_string(variant) << " within " << budget) {
        BOOST_TEST((found.up_to_bin == expected.up_to_bin));
        BOOST_TEST(found.matched_share == expected.matched_share);
        BOOST_TEST(numbers_of(found.patches) == numbers_of(expected.patches));
        BOOST_TEST(found.probes.nearest == expected.probes.nearest);
        BOOST_TEST(found.probes.matched_share == expected.probes.matched_share);
        BOOST_TEST((budget == 0 || counted.peak_bytes() <= budget));
      }
    }
}

BOOST_AUTO_TEST_CASE(a_pair_is_surveyed_alike_after_any_other_and_in_bands) {
  const auto pair = vx::synthetic::street_pair({640, 220}, 96);
  const vx::extent size{640, 180};
  const auto left = pair.left.view().region(0, 20, size);
  const vx::context counted = test::fresh_count();
  vx::stereo::surveyor look(counted);
  std::size_t held = 0;
  for (const int offset : {-17, 0, 9, 0}) {
    const auto right = pair.right.view().region(0, 20 + offset, size);
    look.start(left, right);
    const vx::stereo::survey again = look.finish();
    const vx::stereo::survey fresh(test::device(), left, right,
                                   {vx::kernel_variant::automatic, 16 << 20});
    BOOST_TEST(again.vertical_offset() == fresh.vertical_offset());
    BOOST_TEST(again.row_offsets().at(0.3, 0.7) == fresh.row_offsets().at(0.3, 0.7));
    BOOST_TEST(again.warnings({}) == fresh.warnings({}));
    BOOST_TEST((held == 0 || counted.allocated_bytes() == held));
    held = counted.allocated_bytes();
  }
  BOOST_TEST(counted.peak_bytes() == held);
  BOOST_CHECK_EXCEPTION(look.finish(), vx::argument_error,
                        test::says("no survey has been started"));
}

BOOST_AUTO_TEST_CASE(the_budget_that_a_refusal_names_is_enough_for_shifted_rows_too) {
  const auto pair = vx::synthetic::street_pair({320, 340}, 32);
  const auto left = pair.left.view().region(0, 0, {320, 320}),
             right = pair.right.view().region(0, 12, {320, 320});
  vx::stereo::survey_params prm{vx::kernel_variant::automatic, 1};
  prm.memory_budget = test::bytes_needed_by(
      [&] { static_cast<void>(vx::stereo::survey(test::device(), left, right, prm)); });
  BOOST_TEST(std::abs(vx::stereo::survey(test::device(), left, right, prm).row_offsets().centre +
                      12) < 0.2);
}

BOOST_AUTO_TEST_CASE(images_thinner_than_a_block) {
  for (const vx::extent size : {vx::extent{3000, 2}, {2, 5000}}) {
    const auto pair = test::shifted_pair(size, 0);
    BOOST_TEST(vx::stereo::survey(test::device(), pair.left, pair.right).warnings({}).empty());
  }
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace stereo_surveyor_tests
