#include <geometry/rigs.hpp>
#include <support/device.hpp>
#include <support/errors.hpp>

#include <viennacl_ext/geometry/rectifier.hpp>
#include <viennacl_ext/geometry/suitability.hpp>

namespace geometry_suitability_tests {
namespace {

using namespace test;

/// A raw pair of the street, and its true calibration.
struct raw_pair {
  raw_pair() {
    vx::synthetic::camera left{{400, 240}, 260};
    left.k1 = -0.15;
    vx::synthetic::camera right = left.moved({0.3, 0.02, 0});
    right.focal = 275;
    const vx::synthetic::scene street = vx::synthetic::street();
    first = render(street, left);
    second = render(street, right);
    given.raw = rig_of(left, right);
  }

  geometry::suited checked(const geometry::suitability_params& prm = {}) const {
    return suited_rectification(device(), given, first, second, prm);
  }

  vx::any_image first, second;
  geometry::calibration given;
};

} // namespace

BOOST_FIXTURE_TEST_SUITE(suitability, raw_pair)

BOOST_AUTO_TEST_CASE(the_true_calibration_is_confirmed_with_the_images_in_either_order) {
  const geometry::suited found = checked();
  BOOST_TEST((found.is_confirmed && !found.how.swapped && found.how.warnings.empty()));
  std::swap(first, second);
  const geometry::suited exchanged = checked();
  BOOST_TEST((exchanged.is_confirmed && exchanged.how.swapped));
  first = second = vx::host_image<std::uint8_t>({400, 240}, 90);
  BOOST_TEST(!checked().is_confirmed);
}

BOOST_AUTO_TEST_CASE(that_of_another_rig_is_refused_unless_insisted_on) {
  given.raw.value().second.matrix(1, 2) += 5;
  BOOST_CHECK_EXCEPTION(checked(), geometry::calibration_error, says("does not suit these images"));
  BOOST_TEST(!checked({{}, {}, true}).is_confirmed);
}

BOOST_AUTO_TEST_CASE(so_is_a_wrong_distortion_that_spares_the_middle) {
  given.raw.value().first.distortion[0] = 0;
  BOOST_CHECK_EXCEPTION(checked(), geometry::calibration_error, says("towards the corners"));
}

BOOST_AUTO_TEST_CASE(the_rows_choose_the_lens_or_it_is_refused) {
  const geometry::calibration pinhole = given;
  geometry::raw_rig& raw = given.raw.value();
  raw.first.lens = raw.second.lens = geometry::lens_model::equidistant;
  given.rivals = {pinhole};
  given.is_lens_open = true;
  BOOST_TEST((checked().how.views.value()[0].raw.lens == geometry::lens_model::pinhole));
  first = second = vx::host_image<std::uint8_t>({400, 240}, 90);
  BOOST_CHECK_EXCEPTION(checked(), geometry::calibration_error, says("the images do not tell"));
}

BOOST_AUTO_TEST_CASE(rectified_images_are_not_rectified_again_and_get_their_masks) {
  const geometry::rectification how = rectify(given.raw.value(), 0.7);
  geometry::rectified_pair<std::uint8_t> pair;
  geometry::rectifier(device(), how)(first, second, pair);
  first = pair.left.download();
  second = pair.right.download();
  BOOST_CHECK_EXCEPTION(checked(), geometry::calibration_error, says("rectified already"));
  given.rectified = how;
  const geometry::rectification found = checked().how;
  BOOST_TEST_REQUIRE((!found.views && found.masks[0].size() == how.rig.size));
  BOOST_TEST((found.masks[0](0, 0) == 0 && found.masks[0](200, 120) == 255));
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace geometry_suitability_tests
