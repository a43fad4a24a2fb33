// Kernels that can run only the smallest work-groups, as on a GPU with few registers; and
// sub-groups.

#include <seams/footage.hpp>
#include <support/faults.hpp>

#include <viennacl_ext/core/viennacl_views.hpp>
#include <viennacl_ext/linalg.hpp>

#include <future>

namespace seams_limits_tests {
namespace {

using namespace test;
constexpr vx::kernel_variant portable = vx::kernel_variant::portable;

template <typename Job>
void gives_the_same_in_small_groups(const Job& job) {
  const auto expected = job();
  const group_limit limited(64);
  BOOST_TEST(job() == expected);
}

vx::host_image<std::uint16_t> deep(const bytes& grey) {
  return widened(grey, 3, 9000);
}

template <typename Matcher>
bits matched(int disparities) {
  typename Matcher::params prm;
  prm.disparities = disparities;
  prm.fill = true;
  prm.variant = portable;
  return outputs_of<vx::stereo::result>([&](vx::stereo::result& out) {
    Matcher(device(), prm)(deep(small_drive().left[0]), deep(small_drive().right[0]), out);
  });
}

template <typename T>
void check_products() {
  constexpr int rows = 70, depth = 1100, columns = 67;
  vx::host_image<T> a({depth, rows}), b({columns, depth}), expected({columns, rows});
  int seed = 0;
  for (vx::host_image<T>* factor : {&a, &b})
    std::generate(factor->begin(), factor->end(), [&] { return ++seed * 7 % 11 - 5; });
  for (int i = 0; i < rows; ++i)
    for (int k = 0; k < depth; ++k)
      for (int j = 0; j < columns; ++j)
        expected(j, i) += a(k, i) * b(j, k);

  const vx::image<T> left(device(), a), right(device(), b), product(device(), expected.size());
  vx::linalg::multiply(product.as_matrix(), left.as_matrix(), right.as_matrix());
  BOOST_TEST(bits(product) == bits(expected));

  // The first row of the product, and then its first column.
  const vx::image<T> row(device(), vx::extent{columns, 1}), column(device(), vx::extent{rows, 1});
  vx::linalg::multiply(row.as_vector(), viennacl::trans(right.as_matrix()),
                       left.region(0, 0, {depth, 1}).as_vector());
  BOOST_TEST(bits(row) == bits(expected.view().region(0, 0, {columns, 1})));
  const vx::image<T> first(device(), b.view().region(0, 0, {1, depth}));
  vx::linalg::multiply(column.as_vector(), left.as_matrix(), first.as_vector());
  BOOST_TEST(bits(column) == bits(expected.view().region(0, 0, {1, rows})));
}

} // namespace

BOOST_AUTO_TEST_SUITE(small_groups)

BOOST_AUTO_TEST_CASE(a_launch_shrinks_only_if_it_may) {
  const group_limit limited(64);
  const vx::kernel report = vx::program(device(), "group_sizes", {R"(
      __kernel void report(IMAGE(int, sizes)) {
        if (get_global_id(0) + get_global_id(1) == 0)
          vstore2((int2)(get_local_size(0), get_local_size(1)), 0, sizes);
      })"})["report"];
  const vx::image<int> sizes(device(), vx::extent{2, 1});
  report(vx::launch_shape::up_to({100, 9}, {32, 4}), sizes);
  BOOST_TEST(sizes.download()(0, 0) == 32);
  BOOST_TEST(sizes.download()(1, 0) == 2);
  BOOST_CHECK_EXCEPTION(report({{100, 9}, {32, 4}}, sizes), vx::opencl_error, says("work-group"));
  BOOST_CHECK_EXCEPTION(report(vx::launch_shape::groups(1), sizes), vx::argument_error,
                        says("GROUP_SIZE"));
}

BOOST_AUTO_TEST_CASE(matchers) {
  gives_the_same_in_small_groups([] { return matched<vx::stereo::sgm>(128); });
  gives_the_same_in_small_groups([] { return matched<vx::stereo::bm>(128); });
}

BOOST_AUTO_TEST_CASE(flow) {
  vx::flow::params prm{vx::flow::preset::fast};
  prm.variant = portable;
  gives_the_same_in_small_groups([&] {
    return outputs_of<vx::flow::result>([&](vx::flow::result& out) {
      vx::flow::estimator(device(), prm)(small_drive().left[1], small_drive().left[0], out);
    });
  });
}

BOOST_AUTO_TEST_CASE(clouds) {
  vx::geometry::reprojector_params prm;
  prm.variant = portable;
  gives_the_same_in_small_groups([&] {
    return outputs_of<vx::geometry::point_cloud>([&](vx::geometry::point_cloud& out) {
      vx::geometry::reprojector(device(), drive().rig(), prm)(drive().disparity[0], out);
    });
  });
}

BOOST_AUTO_TEST_CASE(moving_blobs) {
  vx::tracking::detector_params prm(vx::tracking::preset::motion);
  prm.variant = portable;
  gives_the_same_in_small_groups([&] {
    vx::tracking::detector detect(device(), prm);
    bytes frame = drive().left[0];
    constexpr int learnt_from = 3;
    for (int i = 0; i < learnt_from; ++i)
      detect(frame);
    for (int y = 30; y < 70; ++y)
      std::fill_n(frame.row(y) + 50, 90, 255);
    const std::vector<vx::imgproc::blob> blobs = detect(frame);
    BOOST_TEST(!blobs.empty());
    return bits(blobs);
  });
}

BOOST_AUTO_TEST_CASE(products) {
  const group_limit limited(64);
  // A new thread has no kernels of the linear algebra yet.
  std::async(std::launch::async, [] {
    vx::linalg::detail::forcing_gpu_mapping() = true;
    check_products<float>();
    if (device().device().has_double)
      check_products<double>();
  }).get();
}

BOOST_AUTO_TEST_SUITE_END()

bool has_shuffles() {
  return device().device().has_sub_group_shuffles;
}

// A failed build falls back to local memory, which would hide a fault from all other tests.
BOOST_AUTO_TEST_CASE(kernels_on_sub_groups_do_build, *test::only_if(has_shuffles)) {
  auto matching = narrow<vx::stereo::sgm_params>();
  vx::flow::params flowing;
  matching.variant = flowing.variant = vx::kernel_variant::sub_groups;
  const vx::stereo::sgm match(device(), matching);
  const vx::flow::estimator estimate(device(), flowing);
  std::async(std::launch::async, [] {
    vx::linalg::detail::forcing_gpu_mapping() = true;
    const vx::image<float> ones(device(), floats({9000, 1}, 1));
    BOOST_TEST(vx::linalg::dot(ones.as_vector(), ones.as_vector()) == 9000);
  }).get();
  const auto programs = device().viennacl().get_programs();
  for (const char* name : {"/sgm_gpu ", "/flow_match ", "/reductions "})
    BOOST_TEST(std::any_of(programs.begin(), programs.end(),
                           [&](const auto& each) {
                             return each->name().find(name) != std::string::npos &&
                                    each->name().find("SUB_GROUPS=1") != std::string::npos;
                           }),
               name);
}

} // namespace seams_limits_tests
