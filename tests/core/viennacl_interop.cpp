#include <support/device.hpp>
#include <support/images.hpp>

#include <viennacl_ext/core.hpp>

#include <viennacl/linalg/inner_prod.hpp>

#include <set>

namespace core_viennacl_interop_tests {

namespace vx = viennacl_ext;

BOOST_AUTO_TEST_SUITE(viennacl_interop)

BOOST_AUTO_TEST_CASE(a_matrix_view_changes_just_its_region) {
  auto expected = test::noise<float>({13, 7}, 1);
  const vx::image<float> whole(test::device(), expected);
  auto matrix = whole.region(2, 1, {9, 4}).as_matrix();
  BOOST_TEST(matrix.size1() == 4U);
  BOOST_TEST(matrix.size2() == 9U);
  matrix *= 2.0F;
  for (int y = 1; y < 5; ++y)
    for (int x = 2; x < 11; ++x)
      expected(x, y) *= 2;
  BOOST_TEST(test::same_pixels(whole.download(), expected));
}

BOOST_AUTO_TEST_CASE(a_vector_view_needs_contiguous_rows) {
  const vx::image<float> whole(test::device(), vx::host_image<float>({6, 5}, 3));
  auto rows = whole.region(0, 2, {6, 2}).as_vector();
  BOOST_TEST(static_cast<float>(viennacl::linalg::inner_prod(rows, rows)) == 12 * 9);
  BOOST_CHECK_THROW(whole.region(0, 0, {5, 5}).as_vector(), vx::argument_error);
}

BOOST_AUTO_TEST_CASE(a_vector_view_changes_just_its_rows, *boost::unit_test::label("tiny")) {
  vx::host_image<float> expected({3, 4}, 1);
  const vx::image<float> whole(test::device(), expected);
  auto second = whole.region(0, 1, {3, 1}).as_vector(),
       last = whole.region(1, 3, {2, 1}).as_vector();
  viennacl::copy(std::vector<float>{2, 3, 4}, second);
  last.clear();
  BOOST_TEST(vx::concat(second) == "[3](2,3,4)");
  std::iota(&expected(0, 1), &expected(0, 2), 2.0F);
  expected(1, 3) = expected(2, 3) = 0;
  BOOST_TEST(test::same_pixels(whole.download(), expected));
}

BOOST_AUTO_TEST_CASE(containers_outlive_their_context, *boost::unit_test::label("tiny")) {
  const viennacl::context kept(vx::context::best().viennacl());
  const viennacl::vector<float> twos = viennacl::scalar_vector<float>(4, 2, kept);
  BOOST_TEST(static_cast<float>(viennacl::linalg::inner_prod(twos, twos)) == 16);

  // While `living` holds the context that was released above, the image gets a new one.
  const vx::context living = vx::context::best();
  const auto threes =
      vx::image<float>(vx::context::best(), vx::host_image<float>({2, 2}, 3)).as_vector();
  BOOST_TEST(static_cast<float>(viennacl::linalg::inner_prod(threes, threes)) == 36);
}

BOOST_AUTO_TEST_CASE(contexts_that_were_handed_out_do_not_pile_up) {
  std::set<const viennacl::ocl::context*> made;
  for (int round = 0; round < 5; ++round)
    made.insert(&vx::context::best().viennacl());
  BOOST_TEST(made.size() == 1U);
}

BOOST_AUTO_TEST_CASE(our_launcher_and_viennacl_run_the_same_kernel) {
  const vx::context& ctx = test::device();
  const vx::program doubling(
      ctx, "doubling", {"__kernel void twice(__global float* v) { v[get_global_id(0)] *= 2; }"});
  const vx::image<float> pixels(ctx, vx::host_image<float>({8, 1}, 1));
  auto vector = pixels.as_vector();
  doubling["twice"]({8, 1}, vector);
  viennacl::ocl::kernel& twice = doubling.viennacl().get_kernel("twice");
  twice.local_work_size(0, 1);
  twice.global_work_size(0, 8);
  viennacl::ocl::enqueue(twice(vector));
  BOOST_TEST(pixels.download()(7, 0) == 4);
}

// ViennaCL takes a context at a reused address for one that has its programs already.
BOOST_AUTO_TEST_CASE(stock_operations_work_in_context_after_context) {
  for (int round = 0; round < 20; ++round) {
    const vx::image<float> pixels(vx::context::best(), vx::host_image<float>({4, 1}, 1));
    auto vector = pixels.as_vector();
    vector *= 3.0F;
    BOOST_TEST(pixels.download()(3, 0) == 3);
  }
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace core_viennacl_interop_tests
