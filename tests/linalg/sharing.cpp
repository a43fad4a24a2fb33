// Operands that share memory with images, with each other through sub-buffers, or with operators.

#include <linalg/operands.hpp>

#include <viennacl_ext/linalg.hpp>

namespace linalg_sharing_tests {
namespace {

namespace vx = viennacl_ext;
namespace la = vx::linalg;
using boost::unit_test::label;
using test::arena;

/// The floats between the places at which a sub-buffer may start.
std::size_t alignment() {
  return vx::detail::query<cl_uint>(clGetDeviceInfo, test::device().device().id,
                                    CL_DEVICE_MEM_BASE_ADDR_ALIGN) /
         (CHAR_BIT * sizeof(float));
}

viennacl::vector_base<float> sub_buffer(const arena<float>& whole, std::size_t start,
                                        std::size_t size) {
  const cl_buffer_region region{start * sizeof(float), size * sizeof(float)};
  cl_int status = CL_SUCCESS;
  const vx::detail::shared_handle<cl_mem> part(
      clCreateSubBuffer(whole.handle(), 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status),
      clReleaseMemObject);
  BOOST_TEST_REQUIRE(status == CL_SUCCESS);
  return viennacl::vector_base<float>(part.get(), size, 0, 1, test::on_device());
}

} // namespace

BOOST_AUTO_TEST_SUITE(sharing)

BOOST_AUTO_TEST_CASE(sub_buffers_may_overlap, *label("tiny")) {
  const std::size_t shift = alignment(), size = 4 * shift;
  arena<float> memory(shift + size);
  const auto shifted = [&] {
    std::copy_backward(memory.expected.begin(), memory.expected.end() - shift,
                       memory.expected.end());
    return memory.as_expected();
  };
  la::scaled_sum(sub_buffer(memory, shift, size), 1, sub_buffer(memory, 0, size));
  BOOST_TEST(shifted());
  la::scaled_sum(sub_buffer(memory, shift, size), 1, memory.vector(0, 1, size));
  BOOST_TEST(shifted());
  // Those that lie side by side need no copy.
  BOOST_TEST(!la::detail::share_memory(sub_buffer(memory, 0, shift).handle().opencl_handle(),
                                       sub_buffer(memory, shift, size).handle().opencl_handle()));
}

BOOST_AUTO_TEST_CASE(a_region_is_multiplied_where_it_lies, *label("tiny")) {
  constexpr std::size_t pitch = 10, start = 12;
  arena<float> memory(4 * pitch), vectors(4 + 3);
  const auto region = vx::image<float>::wrap(test::device(), memory.handle(), {4, 3}, pitch, start);
  const la::detail::matrix_operand<float> seen(region.as_matrix());
  BOOST_TEST((seen.memory == memory.handle() && seen.layout.column_step == 1));

  la::multiply(vectors.vector(4, 1, 3), region.as_matrix(), vectors.vector(0, 1, 4));
  la::outer_product(region.as_matrix(), vectors.vector(4, 1, 3), vectors.vector(0, 1, 4));
  for (std::size_t y = 0; y < 3; ++y) {
    double* row = &memory.expected[start + y * pitch];
    const double product = std::inner_product(row, row + 4, vectors.expected.begin(), 0.0);
    for (std::size_t x = 0; x < 4; ++x)
      row[x] = product * vectors.expected[x];
  }
  BOOST_TEST(memory.as_expected());
}

BOOST_AUTO_TEST_CASE(an_operator_does_not_overwrite_itself) {
  const auto refused = test::says("the operator's own memory");
  const auto x = arena<float>(8).whole();
  la::coupled_laplacian<float> coupled(test::device());
  coupled.resize({2, 2});
  BOOST_CHECK_EXCEPTION(coupled.apply(x, coupled.links()), vx::argument_error, refused);
  BOOST_CHECK_EXCEPTION(coupled.relax(x, coupled.links(), 1, 1), vx::argument_error, refused);

  viennacl::compressed_matrix<float> sparse(8, 8, 8, test::on_device());
  const viennacl::vector_base<float> entries(sparse.handle(), 8, 0, 1);
  BOOST_CHECK_EXCEPTION(la::multiply(entries, sparse, x), vx::argument_error, refused);
}

BOOST_AUTO_TEST_CASE(a_view_outlives_its_image_and_context, *label("tiny")) {
  const auto ones =
      vx::image<float>(vx::context::best(), vx::host_image<float>({8, 8}, 1)).as_vector();
  BOOST_TEST(la::sum(ones) == 64);
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace linalg_sharing_tests
