// Guards on the public scenes, looser than the figures of doc/performance.md.

#include <support/device.hpp>
#include <support/public_data.hpp>

#include <examples/benchmarks/flow_dataset.hpp>

BOOST_AUTO_TEST_SUITE(flow_accuracy)

namespace {

using benchmark::measure;
using viennacl_ext::flow::preset;

void check(preset level, int grid, double share_of_nvof, bool beats_all) {
  const std::filesystem::path data = test::public_data();
  const auto families =
      benchmark::score_flow(test::device(), benchmark::read_flow_scenes(data), {level, grid});
  BOOST_TEST(families.size() == 4U);
  for (const auto& [family, found] : families) {
    for (const auto& [kind, error] :
         {std::pair(measure::epe, found.epe.value()), {measure::fl, found.fl.value()}}) {
      BOOST_TEST(error <= share_of_nvof * best_peer(data, kind, family, "NVOF-slow"),
                 family << ": " << error);
      BOOST_TEST((!beats_all || error < best_peer(data, kind, family)), family << ": " << error);
    }
    if (family == "kitti" || family == "sintel")
      BOOST_TEST(found.surest_epe.value() <
                 found.epe.value() * (level == preset::fast ? 0.6 : 0.5));
  }
}

} // namespace

BOOST_AUTO_TEST_CASE(fast) {
  check(preset::fast, 4, 1, false);
}

BOOST_AUTO_TEST_CASE(medium) {
  check(preset::medium, 4, 0.7, false);
}

BOOST_AUTO_TEST_CASE(slow) {
  check(preset::slow, 1, 0.6, true);
}

BOOST_AUTO_TEST_SUITE_END()
