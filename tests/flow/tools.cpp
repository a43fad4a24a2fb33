// Warping, global motion and scoring.

#include <flow/scenes.hpp>

#include <viennacl_ext/flow/global_motion.hpp>
#include <viennacl_ext/flow/score.hpp>
#include <viennacl_ext/flow/warper.hpp>

namespace flow_tools_tests {

using namespace test;
using vx::flow::motion_fitter;
using vx::flow::motion_model;
using vx::synthetic::detail::for_each_pixel;

BOOST_AUTO_TEST_SUITE(tools)

using pixel_types = std::tuple<std::uint8_t, std::uint16_t, float>;

BOOST_AUTO_TEST_CASE_TEMPLATE(warping_is_exact_on_a_bilinear_image, T, pixel_types) {
  const vx::extent size{13, 9};
  const auto surface = [](double x, double y) { return 3 * x + 5 * y + x * y; };
  const vx::image<T> source(device(), for_each_pixel<T>(size, surface));
  const vx::flow::warper<T> warp(device());
  for (const int grid : {1, 4}) {
    vectors flow =
        for_each_pixel<flow_vector>(vx::flow::grid_extent(size, grid), [](float x, float y) {
          return flow_vector{0.75F * y - 1, 2 - 0.25F * x};
        });
    flow(1, 1) = flow_vector::unknown();
    vx::image<T> warped;
    warp(source, {device(), flow}, warped, 255);
    BOOST_TEST(same_pixels(warped.download(), for_each_pixel<T>(size, [&](int x, int y) {
                             const flow_vector to =
                                 flow(x / grid, y / grid) +
                                 flow_vector{static_cast<float>(x), static_cast<float>(y)};
                             const double value = to.x >= 0 && to.x <= 12 && to.y >= 0 && to.y <= 8
                                                      ? surface(to.x, to.y)
                                                      : 255;
                             return std::is_integral_v<T> ? std::round(value) : value;
                           })));
    BOOST_CHECK_EXCEPTION(warp(warped, {device(), flow}, warped), vx::argument_error,
                          says("overlaps"));
    BOOST_CHECK_EXCEPTION(warp(source, {device(), vectors({5, 5})}, warped), vx::argument_error,
                          says("the flow is 5x5"));
  }
}

BOOST_AUTO_TEST_CASE(global_motion_ignores_a_third_that_moves_otherwise) {
  for (const motion_model model : {motion_model::translation, motion_model::affine})
    for (const auto& placing : {std::pair(1, 20), {4, 20}, {1, -20}, {2, 57}}) {
      const int grid = placing.first, left = placing.second;
      vx::flow::global_motion truth{{31.25F, -7.5F}, {}, {}};
      if (model == motion_model::affine)
        truth = {truth.shift, {0.02F, -0.01F}, {0.015F, 0.03F}};
      const vectors flow = for_each_pixel<flow_vector>({90, 61}, [&](int x, int y) {
        const flow_vector own = x > left && x < left + 50 && (left != 20 || (y > 10 && y < 47))
                                    ? flow_vector{-12, 9}
                                    : flow_vector{};
        return x % 9 == 0 ? flow_vector::unknown()
                          : own + truth.at((x + 0.5F) * grid - 0.5F, (y + 0.5F) * grid - 0.5F);
      });
      const auto found = motion_fitter(device(), model)({device(), flow}, grid);
      BOOST_TEST(found.converged());
      for (const flow_vector corner : {flow_vector{0, 0}, {360, 0}, {0, 240}})
        BOOST_TEST((found.at(corner.x, corner.y) - truth.at(corner.x, corner.y)).length() < 0.01);
    }
}

BOOST_AUTO_TEST_CASE(too_few_vectors_are_a_breakdown) {
  const motion_fitter fit(device(), motion_model::affine);
  for (const vectors& flow :
       {vectors(), vectors({9, 1}, {1, 2}), vectors({9, 9}, flow_vector::unknown())}) {
    const auto found = fit({device(), flow}, 1);
    BOOST_TEST((found.status == vx::linalg::solver_status::breakdown));
    BOOST_TEST(found.at(5, 5).length() == 0);
  }
}

BOOST_AUTO_TEST_CASE(scores) {
  vectors truth({3, 2}, {100, 0}), cells({2, 1}, {104, 0});
  truth(0, 0) = flow_vector::unknown();
  truth(1, 1) = {104, 5.5F};
  truth(2, 0) = truth(2, 1) = {0, 3};
  cells(1, 0) = flow_vector::unknown();
  const vx::flow::scores found = vx::flow::score(cells, truth);
  BOOST_TEST(found.pixels == 5U);
  BOOST_TEST(found.grid == 2);
  BOOST_TEST(found.density == 60);
  // The hole takes its neighbour's vector.
  BOOST_TEST(found.epe == (4 + 4 + 5.5 + 2 * std::hypot(104.0, 3.0)) / 5,
             boost::test_tools::tolerance(1e-6));
  BOOST_TEST(found.fl == 60);
  BOOST_CHECK_EXCEPTION(vx::flow::score(vectors({2, 2}), truth), vx::argument_error,
                        says("the truth is 3x2"));
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace flow_tools_tests
