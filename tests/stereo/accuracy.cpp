// Guards on the public scenes, looser than the figures of doc/performance.md.

#include <support/device.hpp>
#include <support/public_data.hpp>

#include <examples/benchmarks/stereo_dataset.hpp>
#include <viennacl_ext/stereo.hpp>

BOOST_AUTO_TEST_SUITE(stereo_accuracy)

namespace {

namespace stereo = viennacl_ext::stereo;

const std::vector<benchmark::stereo_scene>& scenes() {
  static const auto all = benchmark::read_scenes(test::public_data());
  return all;
}

} // namespace

BOOST_AUTO_TEST_CASE(presets_beat_the_best_peer_and_know_their_errors) {
  for (const auto& [chosen, limit] : {std::pair(stereo::preset::fast, 0.80),
                                      {stereo::preset::standard, 0.70},
                                      {stereo::preset::accurate, 0.65}}) {
    stereo::sgm::params prm(chosen);
    prm.fill = true;
    const auto families = benchmark::score_families(test::device(), scenes(), {prm});
    BOOST_TEST(families.size() == 2U);
    for (const auto& [family, found] : families) {
      BOOST_TEST(found.d1.value() / benchmark::best_peer_d1(test::public_data(), family) < limit);
      BOOST_TEST(found.bad2_left.value() < 0.5);
      // The bins of confidence that begin at 128, 160 and 192.
      BOOST_TEST(found.d1_by_confidence[4].value() < 12);
      BOOST_TEST(found.d1_by_confidence[5].value() < 6);
      BOOST_TEST(found.d1_by_confidence[6].value() < 1.5);
    }
  }
}

BOOST_AUTO_TEST_CASE(smoothing_lowers_the_mean_error_without_raising_d1) {
  stereo::sgm::params prm;
  prm.fill = true;
  stereo::pipeline_params smoothing{prm};
  smoothing.smooth = true;
  const auto smoothed = benchmark::score_families(test::device(), scenes(), smoothing);
  for (const auto& [family, plain] : benchmark::score_families(test::device(), scenes(), {prm})) {
    BOOST_TEST(smoothed.at(family).mean_error.value() < plain.mean_error.value());
    BOOST_TEST(smoothed.at(family).d1.value() <= plain.d1.value());
  }
}

BOOST_AUTO_TEST_CASE(block_matching_beats_opencvs) {
  for (const auto& [family, found] :
       benchmark::score_families(test::device(), scenes(), {stereo::bm_params()}))
    BOOST_TEST(found.d1.value() <
               benchmark::best_peer_d1(test::public_data(), family, "OpenCV-BM"));
}

BOOST_AUTO_TEST_CASE(estimated_ranges_cover_the_truth_and_only_bad_pairs_are_warned_of) {
  for (const benchmark::stereo_scene& scene : scenes()) {
    BOOST_TEST_CONTEXT(scene.name) {
      const stereo::survey seen(test::device(), scene.left, scene.right);
      stereo::matching_params prm;
      seen.choose_range(prm);
      const auto count = [&](auto wanted) {
        return static_cast<double>(std::count_if(scene.truth.begin(), scene.truth.end(), wanted));
      };
      const double covered = count([&](double d) {
        return d >= prm.min_disparity && d <= prm.min_disparity + prm.disparities - 1;
      });
      BOOST_TEST(covered > 0.995 * count([](float d) { return !std::isnan(d); }));
      BOOST_TEST(prm.disparities <= 1.5 * scene.disparities);
      BOOST_TEST(prm.min_disparity == 0);
      prm.disparities = scene.disparities;
      for (const std::string& warning : seen.warnings(prm))
        BOOST_ERROR(warning);
      BOOST_TEST(stereo::survey(test::device(), scene.right, scene.left).warnings(prm).at(0) ==
                 "the images look swapped: most disparities are negative");
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()
