#include <flow/scenes.hpp>
#include <support/budget.hpp>

#include <viennacl_ext/flow.hpp>

#include <random>

namespace flow_budget_tests {

using namespace test;
using vx::flow::estimator;
using vx::flow::result;

namespace {

constexpr vx::extent size{583, 407};
constexpr flow_vector shift{-9.5F, 7};

vx::flow::params within(std::uint64_t budget, preset level = preset::fast, int grid = 1) {
  return {level, grid, true, true, true, true, {24, 16}, vx::kernel_variant::automatic, budget};
}

std::uint64_t least_budget(vx::flow::params prm, const vx::flow::frame& given) {
  prm.memory_budget = 1;
  result out;
  const std::uint64_t needed =
      bytes_needed_by([&] { estimator(device(), prm)(given, given, out); });
  BOOST_TEST(out.forward.empty());
  return needed;
}

} // namespace

BOOST_AUTO_TEST_SUITE(budget)

BOOST_AUTO_TEST_CASE(cores_cover_the_area_once_and_keep_their_reach_from_a_crops_inner_edges) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 500; ++trial) {
    const int length = 1 + static_cast<int>(random() % 3000),
              reach = static_cast<int>(random() % 300);
    for (auto tiling = std::optional(vx::flow::detail::axis_tiling(length, reach)); tiling;
         tiling = tiling->coarser()) {
      BOOST_TEST_REQUIRE(
          (tiling->core_start(0) == 0 && tiling->core_start(tiling->count()) == length));
      for (int i = 0; i < tiling->count(); ++i) {
        const int first = tiling->core_start(i), end = tiling->core_start(i + 1),
                  at = tiling->crop_start(i);
        BOOST_TEST_REQUIRE((first < end && at % 8 == 0 && at + tiling->crop() <= length &&
                            at <= std::max(first - reach, 0) &&
                            at + tiling->crop() >= std::min(end + reach, length)),
                           length << " pixels, reach " << reach << ", tile " << i);
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(the_least_budget_is_kept_nearly_used_and_gives_the_same_flow) {
  const bytes first = with_patch(texture(size), {150, 90, {120, 100}});
  const bytes second = with_patch(texture(size, shift), {165, 84, {120, 100}});
  for (const auto& [level, grid] :
       {std::pair(preset::fast, 1), {preset::medium, 4}, {preset::slow, 2}})
    BOOST_TEST_CONTEXT(level) {
      const vx::context roomy = fresh_count(), tight = fresh_count();
      result expected, found;
      estimator(roomy, within(0, level, grid))(first, second, expected);
      const std::uint64_t least = least_budget(within(0, level, grid), first);
      estimator(tight, within(least, level, grid))(first, second, found);
      BOOST_TEST(least < roomy.peak_bytes() * 3 / 5);
      BOOST_TEST(tight.peak_bytes() <= least);
      BOOST_TEST(tight.peak_bytes() > least * 9 / 10);
      BOOST_TEST(vx::flow::score(found.forward.download(), expected.forward.download()).epe < 0.05);
      BOOST_TEST(vx::flow::score(found.backward.download(), expected.backward.download()).epe <
                 0.05);
      BOOST_CHECK_EXCEPTION(estimator(tight, within(least - 1, level, grid))(first, second, found),
                            vx::budget_error, says(std::to_string(least) + " bytes"));
    }
}

BOOST_AUTO_TEST_CASE(a_deep_sequence_with_a_mask_and_regions_in_tiles) {
  bytes mask(size, 1);
  mask(400, 300) = 0;
  const auto at = [&](float time) {
    const bytes shallow = texture(size, {time * shift.x, time * shift.y});
    return vx::flow::frame(widened(shallow, 9, 20000), mask);
  };
  const std::uint64_t budget = least_budget(within(0), at(0));
  const vx::context counted = fresh_count();
  estimator estimate(counted, within(budget));
  estimate.set_regions({{20, 30, {500, 40}}, {380, 250, {190, 130}}});
  result out;
  BOOST_TEST(!estimate.next(at(0), out));
  for (const float time : {1.0F, 2.0F}) {
    BOOST_TEST(estimate.next(at(time), out));
    BOOST_TEST(mean_error(out.forward, shift, {20, 30, {500, 40}}) < 0.2);
    BOOST_TEST(mean_error(out.forward, shift, {410, 250, {160, 130}}) < 0.2);
    const vectors found = out.forward.download();
    BOOST_TEST((!found(400, 300).is_known() && !found(100, 200).is_known()));
  }
  BOOST_TEST(counted.peak_bytes() <= budget);
}

BOOST_AUTO_TEST_CASE(memory_of_earlier_sizes_is_given_back) {
  const std::uint64_t budget = least_budget(within(0), texture(size));
  const vx::context counted = fresh_count();
  estimator estimate(counted, within(budget));
  for (const vx::extent each : {vx::extent{380, 250}, size, {90, 700}, size}) {
    result out;
    estimate(texture(each), texture(each, shift), out);
    BOOST_TEST(mean_error(out.forward, shift) < 0.2);
  }
  BOOST_TEST(counted.peak_bytes() <= budget);
  result out;
  BOOST_CHECK_THROW(estimate.next({texture(size), bytes(size, 1)}, out), vx::budget_error);
  BOOST_TEST(estimate.next(texture(size, shift + shift), out));
  BOOST_TEST(mean_error(out.forward, shift) < 0.2);
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace flow_budget_tests
