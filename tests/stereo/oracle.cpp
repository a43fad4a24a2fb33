// Every variant that the device can run, bit for bit against the oracle.

#include <stereo/pairs.hpp>
#include <support/device.hpp>

#include <viennacl_ext/stereo/bm.hpp>
#include <viennacl_ext/stereo/sgm.hpp>

namespace stereo_oracle_tests {
namespace {

namespace vx = viennacl_ext;
namespace stereo = vx::stereo;
using vx::extent;

/// An output inside a larger image of poison, which must survive round it.
template <typename T>
class poisoned {
public:
  explicit poisoned(extent size)
      : size_(size), poison_({size.width + 5, size.height + 2}, T{77}),
        whole_(test::device(), poison_) {}

  vx::image<T> view() const { return whole_.region(3, 1, size_); }

  vx::host_image<T> written() const {
    vx::host_image<T> all = whole_.download();
    const vx::host_view<T> inner = all.view().region(3, 1, size_);
    vx::host_image<T> pixels(inner);
    vx::detail::copy_pixels(poison_.view().region(3, 1, size_), inner);
    BOOST_TEST(test::same_pixels(all, poison_));
    return pixels;
  }

private:
  extent size_;
  const vx::host_image<T> poison_;
  vx::image<T> whole_;
};

template <typename T, typename Params>
void check_against_oracle(const reference::stereo_pair<T>& pair, Params prm) {
  using matcher =
      std::conditional_t<std::is_same_v<Params, stereo::sgm::params>, stereo::sgm, stereo::bm>;
  const stereo::host_result expected = reference::match(pair, prm);
  const extent size = pair.left.size();
  for (vx::kernel_variant variant : prm.variant == vx::kernel_variant::automatic
                                        ? test::variants_for_range(prm.disparities)
                                        : std::vector{prm.variant}) {
    BOOST_TEST_CONTEXT(to_string(variant) << ", " << size << ", " << prm.disparities << " from "
                                          << prm.min_disparity) {
      prm.variant = variant;
      const poisoned<float> left(size), right(size);
      const poisoned<std::uint8_t> confidence(size), filled(size);
      stereo::result out{left.view(), right.view(), confidence.view(), filled.view()};
      matcher(test::device(), prm)({pair.left, pair.left_mask}, {pair.right, pair.right_mask}, out);
      test::check_same({left.written(), right.written(), confidence.written(), filled.written()},
                       expected);
    }
  }
}

template <typename Params>
Params searching(int disparities, int from = 0, stereo::preset chosen = stereo::preset::standard) {
  Params prm(chosen);
  prm.disparities = disparities;
  prm.min_disparity = from;
  prm.speckle_size = std::min(prm.speckle_size, 12);
  return prm;
}

template <typename Params>
void check_scene(extent size, const Params& prm, unsigned seed = 1) {
  const int highest = std::min(prm.min_disparity + prm.disparities - 1,
                               std::max(prm.min_disparity, size.width * 2 / 3));
  check_against_oracle(test::layered_pair<std::uint8_t>(size, prm.min_disparity, highest, seed),
                       prm);
}

template <typename Params>
void check_masked_16_bits(extent size, Params prm) {
  auto pair = test::layered_pair<std::uint16_t>(size, -3, 12, 5, 12);
  pair.left_mask = test::patchy_mask(size, 3);
  pair.right_mask = test::patchy_mask(size, 8);
  prm.fill = true;
  check_against_oracle(pair, prm);
  prm.row_offsets = {0.2137, -0.7319, 0.1171, 0.3533, -0.2711};
  check_against_oracle(pair, prm);
}

class random_choices {
public:
  explicit random_choices(unsigned seed) : random_(seed) {}
  int operator()(int low, int high) { return low + static_cast<int>(random_() % (high - low + 1)); }
  bool coin() { return (*this)(0, 1) == 1; }

  /// Ranges stay within one build of the kernels.
  void randomise(stereo::matching_params& prm) {
    prm.disparities = (*this)(1, 32);
    prm.min_disparity = (*this)(-20, 10);
    prm.uniqueness = (*this)(0, 20);
    prm.subpixel = coin();
    prm.refine = coin();
    prm.median = coin();
    prm.left_right_tolerance = (*this)(-1, 3);
    prm.speckle_size = (*this)(0, 3) * 6;
    prm.speckle_tolerance = (*this)(0, 3);
    prm.weighted_median_stride = (*this)(0, 4);
    prm.fill = coin();
    prm.reject_plain = coin();
    prm.reject_repeats = coin();
    prm.open_range = coin();
    prm.min_confidence = coin() ? 0 : (*this)(0, 255);
    if (coin())
      prm.row_offsets = {term(4), term(2), term(1), term(1), term(1)};
  }

private:
  /// An irrational step keeps the offsets from ties, which the oracle's doubles might round
  /// otherwise.
  double term(int most) { return (*this)(-7 * most, 7 * most) * std::sqrt(0.02); }

  std::mt19937 random_;
};

const extent awkward_sizes[] = {{1, 1},   {2, 1},  {1, 9},  {7, 3},   {8, 8},
                                {16, 16}, {17, 9}, {9, 70}, {65, 33}, {131, 18}};

using both_params = std::tuple<stereo::sgm::params, stereo::bm::params>;

} // namespace

// Small enough for Oclgrind.
BOOST_AUTO_TEST_SUITE(tiny)

BOOST_AUTO_TEST_CASE_TEMPLATE(plain, Params, both_params) {
  check_scene({19, 7}, searching<Params>(9));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(small)

BOOST_AUTO_TEST_CASE_TEMPLATE(every_stage, Params, both_params) {
  check_masked_16_bits({67, 11}, searching<Params>(19, -4, stereo::preset::accurate));
}

BOOST_AUTO_TEST_CASE(a_pattern_and_a_plain_area) {
  check_against_oracle(test::doubtful_pair({72, 30}, 1), searching<stereo::bm::params>(16));
}

BOOST_AUTO_TEST_CASE_TEMPLATE(one_pixel, Params, both_params) {
  check_scene({1, 1}, searching<Params>(1));
}

BOOST_AUTO_TEST_CASE_TEMPLATE(range_wholly_outside_the_image, Params, both_params) {
  for (int from : {-900, 900})
    check_scene({20, 5}, searching<Params>(8, from, stereo::preset::fast));
}

BOOST_AUTO_TEST_CASE_TEMPLATE(usual_range, Params, both_params) {
  check_scene({37, 5}, searching<Params>(128, 0, stereo::preset::fast));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_CASE_TEMPLATE(awkward_sizes_and_presets, Params, both_params) {
  for (extent size : awkward_sizes)
    for (auto chosen : {stereo::preset::fast, stereo::preset::standard, stereo::preset::accurate}) {
      auto prm = searching<Params>(21, -2, chosen);
      prm.fill = size.width % 2 == 1;
      check_scene(size, prm, size.width);
    }
}

BOOST_AUTO_TEST_CASE_TEMPLATE(wide_ranges, Params, both_params) {
  for (int disparities : {128, 117})
    check_scene({203, 37}, searching<Params>(disparities, 0, stereo::preset::accurate));
  check_scene({450, 11}, searching<Params>(270, -30));
}

BOOST_AUTO_TEST_CASE_TEMPLATE(patterns_and_plain_areas, Params, both_params) {
  for (unsigned seed = 0; seed < 4; ++seed) {
    auto pair = test::doubtful_pair({190 + static_cast<int>(seed), 75}, seed);
    auto prm = searching<Params>(30, seed == 3 ? -9 : 0);
    prm.open_range = seed % 2 == 1;
    prm.fill = seed == 2;
    if (seed == 2)
      pair.left_mask = test::patchy_mask(pair.left.size(), 5);
    check_against_oracle(pair, prm);
  }
}

// Each range is another build of the kernels, which takes seconds on PoCL.
BOOST_AUTO_TEST_CASE_TEMPLATE(every_lane_shape, Params, both_params) {
  const char* wanted = std::getenv("VIENNACL_EXT_RANGES");
  std::istringstream ranges(wanted != nullptr ? wanted : "64");
  for (int disparities = 0; ranges >> disparities;)
    check_scene({disparities + 61, 10}, searching<Params>(disparities, -7), disparities);
}

// `./run runtime intel` runs it at every width.
BOOST_AUTO_TEST_CASE(lines_of_8_16_and_32_lanes_in_sub_groups, *boost::unit_test::disabled()) {
  for (const int disparities : {128, 300, 600}) {
    auto prm = searching<stereo::sgm::params>(disparities, -7, stereo::preset::fast);
    prm.variant = vx::kernel_variant::sub_groups;
    prm.reject_plain = prm.reject_repeats = false;
    check_scene({disparities + 61, 10}, prm, disparities);
  }
}

BOOST_AUTO_TEST_CASE(input_depths) {
  for (int bits : {8, 10, 15, 16})
    for (int stated : {0, 9}) {
      auto prm = searching<stereo::sgm::params>(16);
      prm.input_bits = stated;
      check_against_oracle(test::layered_pair<std::uint16_t>({45, 14}, 0, 15, 2, bits), prm);
    }
}

BOOST_AUTO_TEST_CASE_TEMPLATE(an_offset_and_stuck_pixels, Params, both_params) {
  auto pair = test::layered_pair<std::uint16_t>({45, 14}, 0, 15, 2, 9);
  for (auto* pixels : {&pair.left, &pair.right}) {
    for (std::uint16_t& value : *pixels)
      value += 8000;
    (*pixels)(20, 5) = (*pixels)(21, 5) = 65535;
  }
  check_against_oracle(pair, searching<Params>(16));
}

BOOST_AUTO_TEST_CASE(sgm_at_the_limits_of_a_byte) {
  auto prm = searching<stereo::sgm::params>(27, 0, stereo::preset::accurate);
  prm.gradient_limit = 15;
  prm.neutral_cost = 15;
  prm.p2 = 240;
  prm.adaptive_p2 = false;
  for (int p1 : {0, 240}) {
    prm.p1 = p1;
    check_scene({80, 30}, prm);
  }
}

BOOST_AUTO_TEST_CASE(bm_at_the_limits_of_16_bits) {
  for (const auto& [block_size, cap] : {std::pair(1, 127), {31, 34}}) {
    auto prm = searching<stereo::bm::params>(20);
    prm.block_size = block_size;
    prm.prefilter_cap = cap;
    check_scene({70, 40}, prm);

    // Stripes in opposite phase give the worst possible sum at disparity 0.
    auto stripes = test::shifted_pair({70, 40}, 0);
    for (int y = 0; y < 40; ++y)
      for (int x = 0; x < 70; ++x) {
        stripes.left(x, y) = x % 4 < 2 ? 255 : 0;
        stripes.right(x, y) = 255 - stripes.left(x, y);
      }
    check_against_oracle(stripes, prm);
  }
}

BOOST_AUTO_TEST_CASE(sgm_with_random_parameters) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    random_choices pick(seed);
    stereo::sgm::params prm;
    pick.randomise(prm);
    prm.paths = pick.coin() ? 4 : 8;
    prm.gradient_limit = pick(0, 15);
    prm.neutral_cost = pick(0, 15);
    prm.p2 = pick(0, 240);
    prm.p1 = pick(0, prm.p2 / 2);
    prm.adaptive_p2 = pick.coin();
    prm.ground_prior = pick.coin();
    prm.feedback = pick.coin();
    prm.separate_right_view = pick.coin();
    BOOST_TEST_CONTEXT("seed " << seed) {
      check_scene({pick(1, 150), pick(1, 40)}, prm, seed);
    }
  }
}

BOOST_AUTO_TEST_CASE(bm_with_random_parameters) {
  for (unsigned seed = 0; seed < 25; ++seed) {
    random_choices pick(seed);
    stereo::bm::params prm;
    pick.randomise(prm);
    prm.prefilter_cap = pick(1, 127);
    prm.texture_threshold = pick(0, 60) * prm.prefilter_cap;
    BOOST_TEST_CONTEXT("seed " << seed) {
      check_scene({pick(1, 150), pick(1, 80)}, prm, seed);
    }
  }
}

} // namespace stereo_oracle_tests
