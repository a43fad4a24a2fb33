// What a matcher promises as an object: its arguments, its reuse and its refusals.

#include <stereo/pairs.hpp>
#include <support/device.hpp>
#include <support/errors.hpp>
#include <support/images.hpp>

#include <viennacl_ext/stereo.hpp>

namespace stereo_matcher_tests {
namespace {

namespace vx = viennacl_ext;
namespace stereo = vx::stereo;
using bytes = vx::host_image<std::uint8_t>;
using matchers = std::tuple<stereo::sgm, stereo::bm>;

template <typename Matcher>
typename Matcher::params small_range() {
  typename Matcher::params prm;
  prm.disparities = 24;
  prm.speckle_size = 10;
  return prm;
}

template <typename Matcher>
stereo::host_result match_once(const typename Matcher::params& prm, const stereo::frame& left,
                               const stereo::frame& right) {
  stereo::host_result result;
  Matcher(test::device(), prm)(left, right, result);
  return result;
}

bytes upside_down(const bytes& pixels) {
  return bytes({pixels.row(pixels.height() - 1), pixels.size(), -pixels.width()});
}

} // namespace

BOOST_AUTO_TEST_SUITE(matcher)

BOOST_AUTO_TEST_CASE_TEMPLATE(after_changes_it_equals_a_fresh_one, Matcher, matchers) {
  for (vx::kernel_variant variant : test::shapes()) {
    Matcher reused(test::device(), small_range<Matcher>());
    stereo::host_result result;
    int turn = 0;
    for (vx::extent size : {vx::extent{90, 30}, {31, 17}, {31, 17}, {120, 9}, {1, 1}, {90, 30}}) {
      typename Matcher::params prm(static_cast<stereo::preset>(++turn % 3));
      prm.variant = variant;
      prm.disparities = turn < 4 ? 24 : 128;
      prm.min_disparity = 2 - turn;
      prm.fill = turn % 2 == 0;
      const auto pair = test::layered_pair<std::uint8_t>(size, 0, 15, turn);
      const bytes mask = turn == 2 ? test::patchy_mask(size, 1) : bytes();
      reused.set_params(prm);
      reused({pair.left, mask}, {pair.right, mask}, result);
      test::check_same(result, match_once<Matcher>(prm, {pair.left, mask}, {pair.right, mask}));
    }
  }
}

BOOST_AUTO_TEST_CASE_TEMPLATE(a_repeated_call_allocates_and_compiles_nothing, Matcher, matchers) {
  const auto pair = test::shifted_pair({60, 20}, 5);
  Matcher match(test::device(), small_range<Matcher>());
  stereo::result result;
  match(pair.left, pair.right, result);
  const std::size_t held = test::device().allocated_bytes();
  const std::size_t programs = test::device().viennacl().program_num();
  cl_mem output = result.disparity.handle();
  match(pair.left, pair.right, result);
  BOOST_TEST(held > 0U);
  BOOST_TEST(test::device().allocated_bytes() == held);
  BOOST_TEST(test::device().viennacl().program_num() == programs);
  BOOST_TEST(result.disparity.handle() == output);
}

BOOST_AUTO_TEST_CASE_TEMPLATE(a_range_seen_before_allocates_and_compiles_nothing, Matcher,
                              matchers) {
  const auto pair = test::layered_pair<std::uint8_t>({150, 20}, 0, 22, 6);
  for (vx::kernel_variant variant : test::shapes()) {
    const vx::context counted = test::fresh_count();
    auto prm = small_range<Matcher>();
    prm.variant = variant;
    Matcher match(counted, prm);
    const auto cycle = [&](const auto& check_memory) {
      for (const auto& [from, count] : {std::pair(0, 24), {-3, 128}, {2, 21}, {0, 100}, {5, 24}}) {
        prm.min_disparity = from;
        prm.disparities = count;
        prm.memory_budget = from < 0 ? 1U << 30 : 0;
        match.set_params(prm);
        check_memory();
        stereo::host_result result;
        match(pair.left, pair.right, result);
        check_memory();
        test::check_same(result, match_once<Matcher>(prm, pair.left, pair.right));
      }
    };
    cycle([] {});
    const std::size_t held = counted.allocated_bytes();
    const std::size_t programs = counted.viennacl().program_num();
    // Memory that was freed and allocated again would be less for the short ranges.
    cycle([&] { BOOST_TEST(counted.allocated_bytes() == held); });
    BOOST_TEST(counted.peak_bytes() == held);
    BOOST_TEST(counted.viennacl().program_num() == programs);
  }
}

BOOST_AUTO_TEST_CASE(queued_calls_keep_their_temporaries_and_results_apart) {
  stereo::sgm match(test::device(), small_range<stereo::sgm>());
  std::array<stereo::result, 5> results;
  for (int i = 0; i < 5; ++i)
    match(test::shifted_pair({70, 20}, 3 * i).left, test::shifted_pair({70, 20}, 3 * i).right,
          results[i]);
  for (int i = 0; i < 5; ++i)
    BOOST_TEST(std::abs(results[i].disparity.download()(40, 10) - 3 * i) < 0.1);
}

BOOST_AUTO_TEST_CASE(every_kind_of_input_gives_the_same) {
  const auto prm = small_range<stereo::sgm>();
  const auto whole = test::layered_pair<std::uint8_t>({80, 30}, 0, 20, 4);
  const vx::extent size{61, 21};
  const bytes left(whole.left.view().region(7, 3, size)),
      right(whole.right.view().region(7, 3, size));
  const stereo::host_result expected = match_once<stereo::sgm>(prm, left, right);

  const vx::image<std::uint8_t> on_device(test::device(), whole.right);
  test::check_same(match_once<stereo::sgm>(prm, whole.left.view().region(7, 3, size),
                                           on_device.region(7, 3, size)),
                   expected);
  const bytes flipped = upside_down(left);
  const vx::host_view<const std::uint8_t> bottom_up(flipped.row(size.height - 1), size,
                                                    -size.width);
  const vx::image<std::uint8_t> all_valid(test::device(), bytes(size, 1));
  test::check_same(match_once<stereo::sgm>(prm, {bottom_up, all_valid}, vx::grey_image(right)),
                   expected);
}

BOOST_AUTO_TEST_CASE_TEMPLATE(twelve_bits_in_sixteen_equal_eight, Matcher, matchers) {
  const auto pair = test::layered_pair<std::uint8_t>({70, 25}, 0, 20, 6);
  const auto prm = small_range<Matcher>();
  test::check_same(
      match_once<Matcher>(prm, test::widened(pair.left, 16), test::widened(pair.right, 16)),
      match_once<Matcher>(prm, pair.left, pair.right));
}

BOOST_AUTO_TEST_CASE(filling_changes_no_match_and_says_where_it_acted) {
  const auto pair = test::layered_pair<std::uint8_t>({90, 30}, 0, 20, 7);
  auto prm = small_range<stereo::sgm>();
  const auto sparse = match_once<stereo::sgm>(prm, pair.left, pair.right);
  prm.fill = true;
  auto dense = match_once<stereo::sgm>(prm, pair.left, pair.right);
  BOOST_TEST(std::count(dense.filled.begin(), dense.filled.end(), 255) > 100);
  for (std::size_t i = 0; i < pair.left.size().pixels(); ++i) {
    BOOST_TEST_REQUIRE(!std::isnan(dense.disparity.data()[i]));
    if (std::exchange(dense.filled.data()[i], 0) != 0)
      dense.disparity.data()[i] = NAN;
  }
  test::check_same(dense, sparse);
}

BOOST_AUTO_TEST_CASE_TEMPLATE(sixteenths_are_the_same_disparity_whole_or_in_strips, Matcher,
                              matchers) {
  const auto pair = test::layered_pair<std::uint8_t>({70, 900}, -6, 12, 4);
  typename Matcher::params prm = small_range<Matcher>();
  prm.min_disparity = -8;
  const vx::context counted = test::fresh_count();
  vx::host_image<float> pixels(pair.left.size());
  Matcher(counted, prm)(pair.left, pair.right, pixels);
  auto expected = test::converted<std::int16_t>(pixels, [](float each) {
    return std::isnan(each) ? stereo::unknown_sixteenths : static_cast<std::int16_t>(16 * each);
  });
  BOOST_TEST(std::count(expected.begin(), expected.end(), stereo::unknown_sixteenths) > 0);
  for (const std::size_t budget : {std::size_t{0}, counted.peak_bytes() * 3 / 4}) {
    prm.memory_budget = budget;
    vx::host_image<std::int16_t> found(pixels.size());
    Matcher(test::device(), prm)(pair.left, pair.right, found);
    BOOST_TEST(test::same_pixels(found, expected));
  }
  prm.min_disparity = 2030;
  BOOST_CHECK_EXCEPTION(Matcher(test::device(), prm)(pair.left, pair.right, expected),
                        vx::argument_error, test::says("to 2047, not 2053"));
}

BOOST_AUTO_TEST_CASE(impossible_parameters_are_named) {
  using sgm = stereo::sgm_params;
  const std::tuple<int sgm::*, int, const char*> cases[] = {
      {&sgm::disparities, 0, "disparities must be from 1 to 2048, not 0"},
      {&sgm::disparities, 2049, "disparities"},
      {&sgm::min_disparity, INT32_MIN, "min_disparity"},
      {&sgm::input_bits, 17, "input_bits"},
      {&sgm::uniqueness, 100, "uniqueness"},
      {&sgm::left_right_tolerance, -2, "left_right_tolerance"},
      {&sgm::speckle_size, -1, "speckle_size"},
      {&sgm::weighted_median_stride, 17, "weighted_median_stride"},
      {&sgm::paths, 5, "paths must be 4 or 8"},
      {&sgm::gradient_limit, 16, "gradient_limit"},
      {&sgm::neutral_cost, 16, "neutral_cost"},
      {&sgm::p1, 121, "cannot exceed p2"},
      {&sgm::p2, 241, "p2 must be from 0 to 240"}};
  stereo::sgm match(test::device(), small_range<stereo::sgm>());
  for (const auto& [member, value, message] : cases) {
    sgm prm;
    prm.*member = value;
    BOOST_CHECK_EXCEPTION(stereo::sgm(test::device(), prm), vx::argument_error,
                          test::says(message));
    BOOST_CHECK_THROW(match.set_params(prm), vx::argument_error);
    BOOST_TEST(match.get_params().disparities == 24);
  }

  stereo::bm::params blocks;
  blocks.block_size = 8;
  BOOST_CHECK_EXCEPTION(validate(blocks), vx::argument_error, test::says("odd"));
  blocks.block_size = 31;
  blocks.prefilter_cap = 35;
  BOOST_CHECK_EXCEPTION(validate(blocks), vx::argument_error, test::says("from 1 to 34"));
}

BOOST_AUTO_TEST_CASE(unusable_images_are_named) {
  auto prm = small_range<stereo::sgm>();
  prm.input_bits = 12;
  stereo::sgm match(test::device(), prm);
  const bytes pixels({8, 6});
  const vx::host_image<std::uint16_t> deep({8, 6});
  const auto refuses = [&](const stereo::frame& left, const stereo::frame& right,
                           const char* text) {
    stereo::result result;
    BOOST_CHECK_EXCEPTION(match(left, right, result), vx::argument_error, test::says(text));
  };
  refuses(pixels, bytes({8, 7}), "the left image is 8x6 but the right image is 8x7");
  refuses(bytes(), bytes(), "from 1 to 65535");
  refuses(bytes({65536, 1}), bytes({65536, 1}), "from 1 to 65535");
  refuses(pixels, deep, "same depth");
  refuses(pixels, pixels, "input_bits is 12");
  BOOST_CHECK_EXCEPTION(stereo::frame(deep, bytes({2, 2})), vx::argument_error,
                        test::says("a mask is 2x2"));
  refuses(vx::image<std::uint16_t>(vx::context::best(), deep), deep, "another context");
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace stereo_matcher_tests
