#include <support/device.hpp>
#include <support/errors.hpp>
#include <support/folder.hpp>

#include <viennacl_ext/core/variant.hpp>

namespace core_context_tests {

namespace vx = viennacl_ext;

namespace {

vx::device_info described(const char* name, vx::device_kind kind, unsigned units, bool shared) {
  vx::device_info device;
  device.name = name;
  device.kind = kind;
  device.compute_units = units;
  device.clock_mhz = 1000;
  device.shares_host_memory = shared;
  return device;
}

} // namespace

BOOST_AUTO_TEST_SUITE(context)

BOOST_AUTO_TEST_CASE(a_discrete_gpu_is_best_wherever_it_is_listed) {
  const auto cpu = described("cpu", vx::device_kind::cpu, 128, true);
  const auto integrated = described("integrated", vx::device_kind::gpu, 96, true);
  const auto small = described("small", vx::device_kind::gpu, 20, false);
  const auto large = described("large", vx::device_kind::gpu, 80, false);
  BOOST_TEST(vx::best_device({cpu, integrated}).name == "integrated");
  BOOST_TEST(vx::best_device({cpu, integrated, small}).name == "small");
  BOOST_TEST(vx::best_device({small, large, cpu}).name == "large");
  BOOST_CHECK_EXCEPTION(vx::best_device({}), vx::device_error, test::says("no OpenCL device"));
}

BOOST_AUTO_TEST_CASE(the_best_device_is_one_that_works) {
  const auto cpu = described("cpu", vx::device_kind::cpu, 2, true);
  auto emulator = described("FPGA Emulation Device", vx::device_kind::accelerator, 64, true);
  emulator.is_emulator = vx::detail::names_an_emulator(emulator.name);
  auto old = described("old", vx::device_kind::gpu, 80, false);
  old.defect = "it has no compiler";
  BOOST_TEST(vx::best_device({emulator, old, cpu}).name == "cpu");
  BOOST_TEST(vx::usable_devices({emulator, old, cpu}).size() == 1U);
  BOOST_TEST(vx::best_device({old, emulator}).name == emulator.name);
  BOOST_CHECK_EXCEPTION(vx::best_device({old}), vx::device_error, test::says("no compiler"));
  BOOST_CHECK_EXCEPTION(vx::context{old}, vx::device_error, test::says("no compiler"));

  BOOST_TEST(!vx::detail::names_an_emulator("AMD Radeon RX 7900 XTX (radeonsi, navi31, LLVM 15)"));
  BOOST_TEST(vx::detail::version_number("OpenCL 1.1 Mesa 22.3.6") == 11);
  BOOST_TEST(vx::detail::version_number("OpenCL C 3.0 ") == 30);
}

BOOST_AUTO_TEST_CASE(a_job_has_the_least_memory_of_the_groups_it_is_in) {
  const test::folder root;
  std::filesystem::create_directories(root / "job/step");
  std::filesystem::create_directories(root / "memory/old");
  root.with("job/memory.max", "5000\n");
  root.with("job/step/memory.max", "max\n");
  root.with("memory/old/memory.limit_in_bytes", "7000\n");
  const auto limit_in = [&](const char* listing) {
    root.with("listing", listing);
    return vx::detail::control_group_limit(root / "listing", root / "");
  };
  BOOST_TEST(limit_in("0::/job/step\n") == 5000U);
  BOOST_TEST(limit_in("3:cpu:/job\n2:memory:/old\n") == 7000U);
  BOOST_TEST(limit_in("0::/\n") == UINT64_MAX);
  root.with("memory.max", "900\n");
  BOOST_TEST(limit_in("0::/\n") == 900U);
}

BOOST_AUTO_TEST_CASE(each_device_gets_the_newest_variant_it_can_run) {
  using vx::kernel_variant;
  const auto chosen = [](const vx::device_info& device) {
    return std::string(to_string(vx::resolve_variant(kernel_variant::automatic, device)));
  };
  BOOST_TEST(chosen(described("cpu", vx::device_kind::cpu, 8, true)) == "cpu");
  auto gpu = described("gpu", vx::device_kind::gpu, 8, false);
  BOOST_TEST(chosen(gpu) == "portable");
  BOOST_CHECK_THROW(vx::resolve_variant(kernel_variant::sub_groups, gpu), vx::device_error);
  vx::device_info software;
  software.name = "llvmpipe (LLVM 15.0.6, 256 bits)";
  BOOST_TEST(vx::resolve_variant(kernel_variant::automatic, software) == kernel_variant::portable);
  BOOST_CHECK_THROW(vx::resolve_variant(kernel_variant::cpu, software), vx::device_error);
  gpu.has_sub_group_shuffles = true;
  BOOST_TEST(chosen(gpu) == "sub_groups");
  gpu.nvidia_capability = 75;
  BOOST_TEST(chosen(gpu) == "nvidia_sm50");
  gpu.nvidia_capability = 89;
  BOOST_TEST(chosen(gpu) == "nvidia_sm80");
  BOOST_CHECK_EXCEPTION(vx::resolve_variant(kernel_variant::nvidia_sm90, gpu), vx::device_error,
                        test::says("cannot run the nvidia_sm90"));
}

BOOST_AUTO_TEST_CASE(a_borrowed_context_shares_the_queue) {
  const vx::context borrowed(test::device().viennacl());
  BOOST_TEST((borrowed == test::device()));
  BOOST_TEST(borrowed.device().name == test::device().device().name);
  BOOST_TEST((vx::context::best() != test::device()));
}

BOOST_AUTO_TEST_CASE(an_unready_viennacl_context_is_refused) {
  viennacl::ocl::context unready;
  BOOST_CHECK_EXCEPTION(vx::context{unready}, vx::argument_error, test::says("init()"));
  unready.add_device(test::device().device().id);
  unready.init();
  BOOST_CHECK_EXCEPTION(vx::context{unready}, vx::argument_error, test::says("add_queue()"));
}

BOOST_AUTO_TEST_CASE(a_context_and_its_device_survive_moves_and_temporaries) {
  vx::context first = test::device(), second = std::move(first);
  BOOST_TEST((first == second)); // NOLINT(bugprone-use-after-move)
  const vx::device_info& device = vx::context::best().device();
  BOOST_TEST(device.name == first.device().name);
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace core_context_tests
