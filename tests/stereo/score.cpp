#include <support/errors.hpp>

#include <viennacl_ext/stereo/score.hpp>

namespace stereo_score_tests {

namespace vx = viennacl_ext;

BOOST_AUTO_TEST_SUITE(scoring)

BOOST_AUTO_TEST_CASE(a_worked_example, *boost::unit_test::tolerance(1e-9)) {
  // Holes become 10, 10 and 104; the second row has no value, and repeats the first.
  const float found[] = {NAN, 10, NAN, 20, 104, INFINITY, NAN, NAN, NAN, NAN, NAN, NAN};
  const float truth[] = {10, 12.5, 14, NAN, 100, 104, 1, 1, 1, INFINITY, NAN, NAN};
  const vx::stereo::scores scores = vx::stereo::score({found, {6, 2}}, {truth, {6, 2}});
  BOOST_TEST(scores.pixels == 8U);
  BOOST_TEST(scores.density == 100.0 * 2 / 8);
  BOOST_TEST(scores.bad2 == 100.0 * 6 / 8);
  BOOST_TEST(scores.d1 == 100.0 * 4 / 8);
  BOOST_TEST(scores.mean_error == (2.5 + 4 + 4 + 3 * 9) / 8);
}

BOOST_AUTO_TEST_CASE(refusals) {
  const vx::host_image<float> unknown({3, 2}, NAN), other({2, 3});
  BOOST_CHECK_EXCEPTION(vx::stereo::score(other, unknown), vx::argument_error, test::says("2x3"));
  BOOST_CHECK_EXCEPTION(vx::stereo::score(unknown, unknown), vx::argument_error,
                        test::says("no known pixel"));
}

BOOST_AUTO_TEST_CASE(empty_rows_at_the_ends_repeat_the_nearest_but_one_between_is_wrong) {
  const std::array<float, 5> found{NAN, 10, NAN, 20, NAN}, truth{10, 10, 10, 20, 20};
  BOOST_TEST(vx::stereo::score({found.data(), {1, 5}}, {truth.data(), {1, 5}}).d1 == 20);
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace stereo_score_tests
