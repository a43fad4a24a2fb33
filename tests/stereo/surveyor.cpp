// The survey's kernels against plain C++, and its reuse.

#include <stereo/pairs.hpp>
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
  bool textured(int x, int y) const {
    return x > 0 && small_mask(x, y) != 0 && small(x, y) != small(x - 1, y);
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

template <typename T>
thumbnail_findings on_the_host(const view<T>& left, const view<T>& right) {
  vx::stereo::host_result coarse;
  vx::stereo::sgm(test::device(), vx::stereo::detail::thumbnail_params())(
      {left.small, left.small_mask}, {right.small, right.small_mask}, coarse);
  thumbnail_findings found{left.pixels.size(), factor};
  found.up_to_bin.resize(384 * 16);
  std::vector<std::array<int, 3>> seen;
  double reliable = 0, left_textured = 0, right_textured = 0;
  for (int y = 0; y < left.small.height(); ++y)
    for (int x = 0; x < left.small.width(); ++x) {
      reliable += coarse.confidence(x, y) >= 64;
      left_textured += left.textured(x, y);
      right_textured += right.textured(x, y);
      if (coarse.confidence(x, y) < 64 || !left.textured(x, y))
        continue;
      ++found.up_to_bin[std::lround(16 * (coarse.disparity(x, y) + 160))];
      seen.push_back({x * factor + 1, y * factor + 1,
                      static_cast<int>(std::floor(coarse.disparity(x, y) * factor + 0.5))});
    }
  std::partial_sum(found.up_to_bin.begin(), found.up_to_bin.end(), found.up_to_bin.begin());
  found.matched_share = reliable / std::min(left_textured, right_textured);

  std::vector<double> offsets;
  for (std::size_t i = 0; i < seen.size(); i += seen.size() / 100 + 1) {
    const auto [x, y, disparity] = seen[i];
    std::array<vx::stereo::detail::correlation, 2 * reach + 1> by_row{};
    for (int row = 0; row <= 2 * reach; ++row)
      for (int u = x - disparity - 8; u < x - disparity + 8; ++u)
        if (const auto fit = correlate(left, x, y, right, u, y + row - reach);
            fit.normalised() > by_row[row].normalised())
          by_row[row] = fit;
    if (const auto patch = follow_patch(by_row.data(), by_row.size())) {
      found.patch_disparities.push_back(patch->disparity);
      offsets.push_back(std::abs(patch->row - reach));
    }
  }
  std::sort(offsets.begin(), offsets.end());
  found.vertical_offset = offsets.at(offsets.size() / 2);
  return found;
}

} // namespace

BOOST_AUTO_TEST_SUITE(surveyor)

BOOST_AUTO_TEST_CASE_TEMPLATE(every_variant_and_budget_finds_what_the_host_does, T, depths) {
  const auto pair = vx::synthetic::street_pair({601, 130}, 64);
  const view<T> left(pair.left, 2, 1), right(pair.right, 3, 2);
  const thumbnail_findings expected = on_the_host(left, right);
  BOOST_TEST(expected.patch_disparities.size() > 20U);
  for (const vx::kernel_variant variant : vx::supported_variants(test::device().device()))
    for (const std::uint64_t budget : {0, 16 << 20}) {
      const vx::context counted(test::device().viennacl());
      vx::stereo::detail::thumbnail_matcher match(counted, variant);
      match.start({left.pixels, left.mask}, {right.pixels, right.mask}, budget);
      const thumbnail_findings found = match.finish();
      BOOST_TEST_CONTEXT(to_string(variant) << " within " << budget) {
        BOOST_TEST((found.up_to_bin == expected.up_to_bin));
        BOOST_TEST(found.matched_share == expected.matched_share);
        BOOST_TEST(found.patch_disparities == expected.patch_disparities);
        BOOST_TEST(found.vertical_offset == expected.vertical_offset);
        BOOST_TEST((budget == 0 || counted.peak_bytes() <= budget));
      }
    }
}

BOOST_AUTO_TEST_CASE(a_pair_is_judged_alike_after_any_other_and_in_bands) {
  const auto pair = vx::synthetic::street_pair({640, 220}, 96);
  const vx::extent size{640, 180};
  const auto left = pair.left.view().region(0, 20, size);
  const vx::context counted(test::device().viennacl());
  vx::stereo::surveyor look(counted);
  std::size_t held = 0;
  for (const int offset : {-17, 0, 9, 0}) {
    const auto right = pair.right.view().region(0, 20 + offset, size);
    look.start(left, right);
    const vx::stereo::survey again = look.finish();
    const vx::stereo::survey fresh(test::device(), left, right,
                                   {vx::kernel_variant::automatic, 16 << 20});
    BOOST_TEST(again.vertical_offset() == fresh.vertical_offset());
    BOOST_TEST(again.warnings({}) == fresh.warnings({}));
    BOOST_TEST((held == 0 || counted.allocated_bytes() == held));
    held = counted.allocated_bytes();
  }
  BOOST_TEST(counted.peak_bytes() == held);
  BOOST_CHECK_EXCEPTION(look.finish(), vx::argument_error,
                        test::says("no survey has been started"));
}

BOOST_AUTO_TEST_CASE(images_thinner_than_a_block) {
  for (const vx::extent size : {vx::extent{3000, 2}, {2, 5000}}) {
    const auto pair = test::shifted_pair(size, 0);
    BOOST_TEST(vx::stereo::survey(test::device(), pair.left, pair.right).warnings({}).empty());
  }
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace stereo_surveyor_tests
