#include <geometry/rigs.hpp>
#include <support/device.hpp>
#include <support/draws.hpp>
#include <support/errors.hpp>
#include <support/images.hpp>

#include <viennacl_ext/core/viennacl_views.hpp>
#include <viennacl_ext/geometry/ground.hpp>
#include <viennacl_ext/geometry/reprojector.hpp>
#include <viennacl_ext/stereo/sgm.hpp>

namespace geometry_metres_tests {
namespace {

using namespace test;
using vx::synthetic::camera;
using vx::synthetic::shape;
using floats = vx::image<float>;

constexpr geometry::rectified_rig odd_rig{{}, 500, 480, 31.5, 7.25, 0.2, 3};

/// Random, with unknown pixels, an empty row, and some at and beyond infinity.
vx::host_image<float> holey_disparity(vx::extent size) {
  vx::host_image<float> disparity = noise<float>(size, 3, 63);
  for (float& value : disparity)
    value = value > 50 ? NAN : value == 50 ? INFINITY : value - 5;
  std::fill_n(disparity.row(size.height / 2), size.height > 1 ? size.width : 0, NAN);
  return disparity;
}

void check_cloud(vx::kernel_variant variant, vx::extent size) {
  const vx::host_image<float> disparity = holey_disparity(size);
  const auto bytes = noise<std::uint8_t>({3 * (size.width + 1), size.height}, 4);
  const vx::image<vx::rgb> wider(
      device(), {reinterpret_cast<const vx::rgb*>(bytes.data()), {size.width + 1, size.height}});
  geometry::reprojector reproject(device(), odd_rig, {2.3, 30, variant});
  floats depth;
  geometry::point_cloud cloud;
  reproject({device(), disparity}, depth);
  reproject({device(), disparity}, wider.region(1, 0, size), cloud);

  const geometry::host_point_cloud points = cloud.download();
  const auto depths = depth.download();
  const auto pixels = cloud.pixels().download();
  int next = 0;
  for (int y = 0; y < size.height; ++y)
    for (int x = 0; x < size.width; ++x) {
      const double z = 500 * 0.2 / (disparity(x, y) + 3);
      if (!(z >= 2.3 && z <= 30)) {
        BOOST_TEST_REQUIRE(std::isnan(depths(x, y)));
        continue;
      }
      BOOST_TEST_REQUIRE(next < points.positions.height());
      const Eigen::Vector3d truth((x - 31.5) * z / 500, (y - 7.25) * z / 480, z);
      BOOST_TEST_REQUIRE(std::abs(depths(x, y) - z) < 1e-5 * z);
      BOOST_TEST_REQUIRE(
          (Eigen::Vector3f(points.positions.row(next)).cast<double>() - truth).norm() < 1e-5 * z);
      BOOST_TEST_REQUIRE(std::memcmp(points.colours.row(next), &bytes(3 * x + 3, y), 3) == 0);
      BOOST_TEST_REQUIRE(pixels(0, next++) == static_cast<cl_uint>(y * size.width + x));
    }
  BOOST_TEST(cloud.size() == static_cast<std::size_t>(next));
}

/// The floor is 1.5 m below the origin.
vx::synthetic::scene yard(const vx::synthetic::scene& obstacles) {
  vx::synthetic::scene all = obstacles;
  all.push_back({shape::box, {0, 2.5, 20}, {60, 1, 60}, 110});
  return all;
}

double degrees_off(const geometry::ground_plane& found, const camera& eye) {
  const Eigen::Vector3d up = -pose_of(eye).linear().row(1);
  return std::asin(found.normal.cross(up).norm()) / degree + (found.normal.dot(up) < 0 ? 90 : 0);
}

/// The share of the pixels that show an obstacle, among those that show anything.
double obstacle_share(const vx::synthetic::scene& obstacles, const camera& eye) {
  const auto known = [&](const vx::synthetic::scene& bodies) {
    const auto truth = true_disparity(bodies, eye, 1);
    return static_cast<double>(
        std::count_if(truth.begin(), truth.end(), [](float d) { return d > 0; }));
  };
  return known(obstacles) / known(yard(obstacles));
}

} // namespace

BOOST_AUTO_TEST_SUITE(metres)

BOOST_AUTO_TEST_CASE(points_are_those_of_the_known_pixels_in_order) {
  for (const vx::kernel_variant variant : supported_variants(device().device()))
    for (const vx::extent size : {vx::extent{1, 1}, {128, 3}, {1, 300}, {517, 140}})
      BOOST_TEST_CONTEXT(to_string(variant) << ' ' << size) {
        check_cloud(variant, size);
      }
}

BOOST_AUTO_TEST_CASE(a_cloud_is_a_viennacl_matrix_and_can_be_refilled) {
  geometry::reprojector reproject(device(), odd_rig);
  geometry::point_cloud cloud;
  BOOST_TEST(cloud.download().size() == 0U);
  const floats wall(device(), vx::host_image<float>({6, 4}, 17));
  reproject(wall, vx::image<std::uint8_t>(device(), vx::host_image<std::uint8_t>({6, 4}, 9)),
            cloud);
  auto matrix = cloud.positions().as_matrix();
  BOOST_TEST(matrix.size1() == 24U);
  BOOST_TEST(static_cast<float>(matrix(23, 2)) == 5, boost::test_tools::tolerance(1e-6F));
  BOOST_TEST(cloud.download().colours(0, 23).blue == 9);

  reproject(wall, cloud);
  BOOST_TEST(cloud.colours().empty());
  reproject({device(), vx::host_image<float>({6, 4}, NAN)}, cloud);
  BOOST_TEST(cloud.download().size() == 0U);

  geometry::rectified_rig other = odd_rig;
  other.size = {7, 4};
  BOOST_CHECK_EXCEPTION(geometry::reprojector(device(), other)(wall, cloud), vx::argument_error,
                        says("6x4 but the calibration's image is 7x4"));
  other.baseline = 0;
  BOOST_CHECK_EXCEPTION(geometry::reprojector(device(), other), vx::argument_error,
                        says("baseline"));
}

BOOST_AUTO_TEST_CASE(the_ground_is_found_from_images_among_obstacles) {
  const vx::synthetic::scene obstacles{{shape::box, {-2, 1, 6}, {1, 0.5, 1}, 190},
                                       {shape::box, {2.4, 0, 9}, {1.1, 1.5, 1}, 70},
                                       {shape::box, {0.3, 1.42, 5}, {0.5, 0.08, 0.6}, 150},
                                       {shape::box, {-4, 0, 13}, {3, 1.5, 1}, 90},
                                       {shape::sphere, {1.6, 1, 4.5}, {0.5}, 160}};
  for (const auto& [pitch, roll] : {std::pair(-0.2, 0.0), {-0.25, 0.15}, {-0.12, -0.3}}) {
    const camera eye = camera{{400, 240}, 330}.turned(0, pitch, roll);
    vx::stereo::sgm::params prm;
    prm.disparities = 64;
    vx::stereo::result matched;
    vx::stereo::sgm(device(), prm)(render(yard(obstacles), eye),
                                   render(yard(obstacles), eye.moved({0.4, 0, 0})), matched);
    const geometry::ground_plane found =
        geometry::ground_finder(device(), rig_of(eye, 0.4))(matched.disparity).value();
    BOOST_TEST_MESSAGE(obstacle_share(obstacles, eye)
                       << " obstacles: " << degrees_off(found, eye) << " degrees, "
                       << found.camera_height << " m");
    BOOST_TEST(obstacle_share(obstacles, eye) > 0.3);
    BOOST_TEST(degrees_off(found, eye) < 0.25);
    BOOST_TEST(std::abs(found.camera_height - 1.5) < 0.015);
  }
}

BOOST_AUTO_TEST_CASE(the_ground_is_the_road_ahead_and_not_the_wider_pavements) {
  draws between(4);
  for (int trial = 0; trial < 30; ++trial) {
    const camera eye = camera{{420, 130}, 240}.turned(between(-0.05, 0.05), between(-0.1, 0),
                                                      between(-0.03, 0.03));
    vx::synthetic::scene pavements;
    const double kerb = between(0.08, 0.18);
    for (const double way : {-1, 1}) {
      const double height = trial % 2 == 0 ? kerb : between(0.05, 0.18);
      pavements.push_back(
          {shape::box, {way * (50 + between(1.2, 2.5)), 1.5, 50}, {50, height, 60}});
    }
    const geometry::ground_plane found = geometry::ground_finder(device(), rig_of(eye, 1.5))(
                                             true_disparity(yard(pavements), eye, 1.5))
                                             .value();
    BOOST_TEST_INFO_SCOPE("trial " << trial);
    BOOST_TEST(std::abs(found.camera_height - 1.5) < 0.03);
    BOOST_TEST(degrees_off(found, eye) < 0.5);
  }
}

BOOST_AUTO_TEST_CASE(neither_a_wall_nor_a_larger_table_is_the_ground) {
  const camera eye = camera{{200, 150}, 200}.turned(0, -0.4);
  geometry::ground_finder find(device(), rig_of(eye, 0.3));
  const vx::synthetic::scene wall{{shape::box, {0, 0, 4}, {30, 30, 1}}};
  BOOST_TEST(!find({device(), true_disparity(wall, eye, 0.3)}));
  BOOST_TEST(!find({device(), vx::host_image<float>(eye.size, NAN)}));
  for (const unsigned highest : {15, 31, 200})
    BOOST_TEST(!find({device(), noise<float>(eye.size, 1, highest)}));

  const vx::synthetic::scene table{{shape::box, {0, 0.75, 1.3}, {0.75, 0.01, 0.7}}};
  BOOST_TEST(obstacle_share(table, eye) > 0.5);
  for (const vx::synthetic::scene& obstacle : {wall, table})
    BOOST_TEST(
        std::abs(find({device(), true_disparity(yard(obstacle), eye, 0.3)}).value().camera_height -
                 1.5) < 0.02);
}

BOOST_AUTO_TEST_CASE(a_mask_a_height_or_the_last_plane_finds_the_road_beside_a_wider_pavement) {
  draws between(5);
  for (int trial = 0; trial < 10; ++trial) {
    BOOST_TEST_INFO_SCOPE("trial " << trial);
    const camera eye =
        camera{{200, 150}, 200}.turned(0, between(-0.62, -0.55), between(-0.03, 0.03));
    const double rise = between(0.14, 0.26);
    const vx::synthetic::scene pavement{
        {shape::box, {30 - between(0.3, 0.45), 1.5, 30}, {30, rise, 60}}};
    vx::host_image<float> disparity = true_disparity(yard(pavement), eye, 0.6);
    for (float& value : disparity)
      value += static_cast<float>(between(-0.4, 0.4));
    const auto on_pavement = true_disparity(pavement, eye, 0.6);
    const auto mask =
        converted<std::uint8_t>(on_pavement, [](float value) { return value > 0 ? 0 : 1; });
    const auto is_at = [&](const std::optional<geometry::ground_plane>& found, double height) {
      return found && std::abs(found->camera_height - height) < 0.02 &&
             degrees_off(*found, eye) < 1;
    };

    geometry::ground_finder find(device(), rig_of(eye, 0.6));
    BOOST_TEST(is_at(find(disparity), 1.5 - rise));
    BOOST_TEST(is_at(find(disparity, {mask}), 1.5));
    const camera before = eye.moved({0, 0.03, 0}).turned(0, between(-0.04, 0.04));
    const auto last = find(true_disparity(yard({}), before, 0.6));
    BOOST_TEST(is_at(find(disparity, {{}, last}), 1.5));
    // A last plane that is no longer there does no harm.
    camera lifted = eye;
    lifted.position.y -= rise;
    BOOST_TEST(is_at(find(true_disparity(yard({}), lifted, 0.6), {{}, last}), 1.5 + rise));

    geometry::ground_params prm;
    prm.expected_height = between(1.46, 1.54);
    find.set_params(prm);
    BOOST_TEST(is_at(find(disparity), 1.5));
    prm.expected_height = 2;
    find.set_params(prm);
    BOOST_TEST(!find(disparity));
    BOOST_TEST(!find(disparity, {{}, last}));
  }
}

BOOST_AUTO_TEST_CASE(at_the_expected_height_a_jetty_is_the_ground) {
  const camera eye = camera{{200, 150}, 200}.turned(0, -0.4);
  geometry::ground_params prm;
  for (const double height : {0.4, 0.7, 1.0}) {
    const auto disparity = true_disparity(
        yard({{shape::box, {0, height + 0.1, 2}, {0.25 * height, 0.1, 3}}}), eye, 0.3);
    prm.expected_height = 1.02 * height;
    geometry::ground_finder find(device(), rig_of(eye, 0.3), prm);
    BOOST_TEST(std::abs(find(disparity).value().camera_height - height) < 0.01);
    BOOST_CHECK_EXCEPTION(find(disparity, {vx::host_image<std::uint8_t>({20, 15})}),
                          vx::argument_error, says("20x15"));
    BOOST_CHECK_EXCEPTION(find(disparity, {{}, geometry::ground_plane()}), vx::argument_error,
                          says("camera_height"));
  }
}

BOOST_AUTO_TEST_CASE(tiny, *boost::unit_test::label("tiny")) {
  check_cloud(vx::kernel_variant::portable, {131, 3});

  // Looking straight down at a crate, with the disparity offset by 2.
  const camera eye = camera{{16, 12}, 15}.turned(0, -90 * degree);
  vx::host_image<float> truth =
      true_disparity(yard({{shape::box, {0, 1.25, 0}, {0.2, 0.25, 0.2}}}), eye, 2);
  for (float& value : truth)
    value -= 2;
  truth(0, 0) = NAN;
  geometry::rectified_rig rig = rig_of(eye, 2);
  rig.disparity_offset = 2;
  geometry::ground_finder find(device(), rig, {-Eigen::Vector3d::UnitZ()});
  const floats disparity(device(), truth);
  const geometry::ground_plane found = find(disparity).value();
  BOOST_TEST(degrees_off(found, eye) < 0.01);
  BOOST_TEST(found.support == (16 * 12 - 37) / 192.0, boost::test_tools::tolerance(1e-3));
  BOOST_TEST(std::abs(found.height_of({3, -2, 1.1}) - 0.4) < 1e-3);
  BOOST_TEST(degrees_off(find(disparity, {{}, found}).value(), eye) < 0.01);
  floats heights;
  find.heights(disparity, found, heights);
  BOOST_TEST(std::abs(heights.download()(8, 6) - 0.5) < 1e-3);
  BOOST_TEST(std::abs(heights.download()(15, 11)) < 1e-3);
  BOOST_TEST(std::isnan(heights.download()(0, 0)));
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace geometry_metres_tests
