#include <support/device.hpp>
#include <support/errors.hpp>

#include <viennacl_ext/core.hpp>

namespace core_kernel_arguments_tests {
namespace {

namespace vx = viennacl_ext;
using test::device;
using test::says;

constexpr std::string_view source = R"(
  typedef float real;
  typedef REAL_BY_OPTION other_real;
  typedef struct { float gain; int shift; } setting;
  __kernel void fill_image(IMAGE(float, out), float value) { ROW(out, 0)[get_global_id(0)] = value; }
  __kernel void fill_vector(__global real* out, other_real value) { out[get_global_id(0)] = value; }
  __kernel void redden(IMAGE(uchar, out)) { out[3 * (out_offset + get_global_id(0))] = 9; }
  __kernel void fill_by_fours(__global float4* out, setting how, uint add, __local float* shared) {
    *shared = how.gain + how.shift + add;
    *out = *shared;
  })";

vx::kernel built(const char* name) {
  return vx::program(device(), "arguments", {source},
                     vx::build_options().define("REAL_BY_OPTION", "real"))[name];
}

const vx::launch_shape four{4, 1};

} // namespace

BOOST_AUTO_TEST_SUITE(kernel_arguments, *boost::unit_test::label("tiny"))

BOOST_AUTO_TEST_CASE(an_image_needs_its_own_type_of_pixel) {
  const vx::kernel fill = built("fill_image");
  const vx::image<float> floats(device(), vx::extent{4, 1});
  fill(four, floats, 2.0F);
  BOOST_TEST(floats.download()(3, 0) == 2);
  BOOST_CHECK_EXCEPTION(fill(four, vx::image<std::uint8_t>(device(), vx::extent{4, 1}), 2.0F),
                        vx::argument_error,
                        says("8-bit integer, but its parameter is `float* out`"));
  BOOST_CHECK_EXCEPTION(fill(four, vx::image<int>(device(), vx::extent{4, 1}), 2.0F),
                        vx::argument_error, says("32-bit integer"));
  BOOST_CHECK_EXCEPTION(built("fill_vector")(four, floats, 2.0F), vx::argument_error,
                        says("an image needs IMAGE(type, name)"));
}

BOOST_AUTO_TEST_CASE(colour_is_passed_as_its_samples) {
  const vx::image<vx::rgb> colours(device(), vx::host_image<vx::rgb>({4, 1}));
  built("redden")(four, colours);
  BOOST_TEST(colours.download()(3, 0).red == 9);
  BOOST_CHECK_EXCEPTION(built("fill_image")(four, colours, 2.0F), vx::argument_error,
                        says("3 x 8-bit integer"));
}

BOOST_AUTO_TEST_CASE(a_number_needs_the_type_of_its_parameter) {
  const vx::kernel fill = built("fill_image");
  const vx::image<float> floats(device(), vx::extent{4, 1});
  BOOST_CHECK_EXCEPTION(fill(four, floats, 2), vx::argument_error,
                        says("argument 2 of the kernel fill_image"));
  BOOST_CHECK_EXCEPTION(fill(four, floats, 2.0), vx::argument_error, says("64-bit float"));
  BOOST_CHECK_EXCEPTION(built("fill_vector")(four, std::size_t{8}, 2.0F), vx::argument_error,
                        says("argument 1"));
}

BOOST_AUTO_TEST_CASE(a_launch_never_reuses_the_arguments_of_the_last) {
  const vx::kernel fill = built("fill_image");
  const vx::image<float> floats(device(), vx::extent{4, 1});
  fill(four, floats, 2.0F);
  BOOST_CHECK_EXCEPTION(fill(four, floats), vx::argument_error, says("has 4 parameters"));
  BOOST_CHECK_EXCEPTION(fill(four, floats, 2.0F, 2.0F), vx::argument_error, says("fill 5"));
}

BOOST_AUTO_TEST_CASE(types_are_checked_through_their_other_names) {
  const vx::kernel fill = built("fill_vector");
  viennacl::vector<float> x(4, device().viennacl());
  fill(four, x, 3.0F);
  BOOST_TEST(float(x[3]) == 3);
  BOOST_CHECK_EXCEPTION(fill(four, x, 3), vx::argument_error, says("argument 2"));
  BOOST_CHECK_EXCEPTION(fill(four, viennacl::vector<int>(4, device().viennacl()), 3.0F),
                        vx::argument_error, says("elements are 32-bit integer"));
}

BOOST_AUTO_TEST_CASE(a_vector_must_be_in_the_kernels_context) {
  const vx::kernel fill = built("fill_vector");
  const viennacl::vector<float> foreign(4, vx::context::best().viennacl());
  BOOST_CHECK_EXCEPTION(fill(four, foreign, 3.0F), vx::argument_error, says("another context"));
  const viennacl::vector<float> on_host(4, viennacl::context(viennacl::MAIN_MEMORY));
  BOOST_CHECK_EXCEPTION(fill(four, on_host, 3.0F), vx::argument_error, says("host's memory"));
}

BOOST_AUTO_TEST_CASE(structs_wider_loads_and_either_sign_are_accepted) {
  struct setting {
    float gain;
    int shift;
  };
  viennacl::vector<float> x(4, device().viennacl());
  built("fill_by_fours")({1, 1}, x, setting{0.5F, 2}, 4, vx::local_memory{sizeof(float)});
  BOOST_TEST(float(x[3]) == 6.5F);
}

BOOST_AUTO_TEST_CASE(a_name_that_may_be_several_types_or_a_struct) {
  const auto bytes_of = [](std::string_view text) {
    std::string sizes;
    for (const vx::detail::value_type_info& each : vx::detail::types_named("real", text))
      sizes += vx::concat(each.bytes(), ' ');
    return sizes;
  };
  BOOST_TEST(bytes_of("#if A\ntypedef float real;\n#else\ntypedef double2 real;\n#endif") ==
             "4 16 ");
  BOOST_TEST(bytes_of("#define WORD ushort\ntypedef WORD real;\ntypedef int unreal;") == "2 ");
  BOOST_TEST(bytes_of("typedef float real; typedef struct { float x; } real;") == "");
  BOOST_TEST(bytes_of("typedef unsigned real; typedef const unsigned short int real;") == "4 2 ");
  BOOST_TEST(bytes_of("#define real unsigned char // a pixel\n") == "1 ");
  BOOST_TEST(bytes_of("typedef __global float* real;") == "");
  BOOST_TEST(bytes_of("typedef real other; typedef other real;") == "");
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace core_kernel_arguments_tests
