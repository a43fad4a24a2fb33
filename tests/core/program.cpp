#include <support/device.hpp>
#include <support/errors.hpp>
#include <support/folder.hpp>

#include <viennacl_ext/core/profiler.hpp>
#include <viennacl_ext/core/program.hpp>

namespace core_program_tests {

namespace vx = viennacl_ext;

namespace {

constexpr std::string_view ramp_source = R"(
  __kernel void ramp(IMAGE(int, out), int width, int height) {
    const int x = get_global_id(0), y = get_global_id(1);
    if (x < width && y < height)
      ROW(out, y)[x] = STEP * (y * width + x);
  })";

vx::kernel ramp(const vx::context& ctx, int step) {
  return vx::program(ctx, "ramp", {ramp_source}, vx::build_options().define("STEP", step))["ramp"];
}

} // namespace

BOOST_AUTO_TEST_SUITE(program)

BOOST_AUTO_TEST_CASE(is_built_once_for_each_set_of_options) {
  const vx::context ctx = vx::context::best();
  const std::size_t before = ctx.viennacl().program_num();
  const vx::image<int> out(ctx, {5, 3}, 8);
  for (const int step : {2, 3, 2}) {
    ramp(ctx, step)({out.size(), {4, 2}}, out, 5, 3);
    BOOST_TEST(out.download()(4, 2) == 14 * step);
  }
  BOOST_TEST(ctx.viennacl().program_num() == before + 2);
}

BOOST_AUTO_TEST_CASE(a_cached_binary_is_used_only_if_it_is_whole_and_of_the_same_source) {
  const vx::context& ctx = test::device();
  const test::folder here;
  const auto compile = [&](const std::string& name) {
    const auto built = vx::detail::compile(
        ctx.handle(), ctx.device(), name, "__kernel void " + name + "(__global int* a) { *a = 1; }",
        "", here / "");
    BOOST_TEST(vx::detail::query_text(clGetProgramInfo, built.get(), CL_PROGRAM_KERNEL_NAMES) ==
               name);
  };
  compile("one");
  BOOST_TEST_REQUIRE(here.files() == 1);
  const std::filesystem::path file = *std::filesystem::directory_iterator(here / "");
  const auto long_ago = std::filesystem::last_write_time(file) - std::chrono::hours(1);
  std::filesystem::last_write_time(file, long_ago);
  compile("one");
  BOOST_TEST((std::filesystem::last_write_time(file) < long_ago + std::chrono::minutes(1)));
  const std::uintmax_t half = std::filesystem::file_size(file) / 2;
  std::filesystem::resize_file(file, half);
  compile("one");
  BOOST_TEST(std::filesystem::file_size(file) > half);
  compile("other");
  BOOST_TEST(here.files() == 2);
}

BOOST_AUTO_TEST_CASE(a_failed_build_has_the_log_and_leaves_the_name_free) {
  const vx::context& ctx = test::device();
  BOOST_CHECK_EXCEPTION(vx::program(ctx, "mine", {"__kernel void k() { no_such_thing = 1; }"}),
                        vx::build_error, test::says("no_such_thing"));
  const vx::program mended(ctx, "mine", {"__kernel void k(__global int* a) { *a = 1; }"});
  BOOST_TEST(mended["k"].max_group_size() >= 1U);
  BOOST_CHECK_EXCEPTION(mended["other"], vx::argument_error, test::says("no kernel other"));
}

BOOST_AUTO_TEST_CASE(bad_launches_name_their_cause) {
  const vx::kernel fill = ramp(test::device(), 1);
  const vx::image<int> foreign(vx::context::best(), vx::extent{2, 2});
  BOOST_CHECK_EXCEPTION(fill({{2, 2}, {1, 1}}, foreign, 2, 2), vx::argument_error,
                        test::says("another context"));
  const vx::image<int> out(test::device(), vx::extent{2, 2});
  BOOST_CHECK_EXCEPTION(fill({{2, 2}, {1 << 20, 1}}, out, 2, 2), vx::opencl_error,
                        test::says("launch the kernel ramp"));
}

BOOST_AUTO_TEST_CASE(the_profiler_counts_launches_while_it_lives) {
  const vx::context& ctx = test::device();
  const vx::kernel fill = ramp(ctx, 1);
  const vx::image<int> out(ctx, vx::extent{64, 64});
  const vx::launch_shape shape{out.size(), {8, 8}};
  fill(shape, out, 64, 64);

  const vx::profiler profile(ctx);
  fill(shape, out, 64, 64);
  fill({0, 1}, out, 0, 0);
  const vx::event last = fill.launch_with_event(shape, out, 64, 64);
  const auto times = profile.times();
  BOOST_TEST_REQUIRE(times.size() == 1U);
  BOOST_TEST(times[0].name == "ramp");
  BOOST_TEST(times[0].launches == 2);
  BOOST_TEST(times[0].milliseconds >= last.milliseconds());
  BOOST_CHECK_THROW(vx::profiler{ctx}, vx::argument_error);
}

// PoCL keys its cache of loaded kernels by source and options. The abort that sharing an entry can
// cause depends on timing, so this checks that none is shared, and that the disk cache still
// serves.
BOOST_AUTO_TEST_CASE(on_pocl_living_contexts_never_share_compiled_code) {
  const auto options_in = [](const vx::context& ctx) {
    const vx::program built(ctx, "empty", {"__kernel void empty() {}"});
    return vx::detail::query_text(clGetProgramBuildInfo, built.viennacl().handle().get(),
                                  ctx.device().id, CL_PROGRAM_BUILD_OPTIONS);
  };
  const vx::context first(test::device().device());
  const std::string of_first = options_in(first);
  const std::string of_second = options_in(vx::context(first.device()));
  BOOST_TEST((of_first != of_second) == (first.device().platform == "Portable Computing Language"));
  BOOST_TEST(options_in(vx::context(first.device())) == of_second);
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace core_program_tests
