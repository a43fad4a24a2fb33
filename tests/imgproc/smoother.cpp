#include <reference/dense_solve.hpp>
#include <support/device.hpp>
#include <support/errors.hpp>
#include <support/images.hpp>

#include <viennacl_ext/imgproc.hpp>

namespace imgproc_smoother_tests {
namespace {

namespace vx = viennacl_ext;
using bytes = vx::host_image<std::uint8_t>;
using floats = vx::host_image<float>;

const vx::extent size{19, 13};

/// A noisy step with a hole across it.
floats noisy_step(unsigned seed) {
  floats values = test::noise<float>(size, seed, 16);
  for (int y = 0; y < size.height; ++y)
    for (int x = 0; x < size.width; ++x)
      values(x, y) =
          y > 3 && y < 9 && x > 5 && x < 14 ? NAN : values(x, y) / 16 + (x < 10 ? 3.0F : 9.0F);
  return values;
}

/// The documented energy of some channels, minimised for one of them.
std::vector<double> direct_solution(const std::vector<floats>& channels, std::size_t channel,
                                    const bytes& confidence, const bytes& guide,
                                    const vx::imgproc::smoother_params& prm) {
  reference::sparse_rows rows(size.pixels());
  std::vector<double> pull(size.pixels());
  const auto join = [&](unsigned i, unsigned j) {
    double squares = 0;
    for (const floats& values : channels)
      squares += std::pow((values.data()[i] - values.data()[j]) / prm.value_scale, 2);
    const double contrast = std::abs(guide.data()[i] - guide.data()[j]) / double{prm.guide_scale};
    reference::join(rows, i, j,
                    prm.strength *
                        std::max(1e-4, std::exp(-contrast - (std::isnan(squares) ? 0 : squares))));
  };
  for (unsigned i = 0; i < size.pixels(); ++i) {
    if (const double value = channels[channel].data()[i]; !std::isnan(value)) {
      const double trust = (std::max<int>(confidence.data()[i], prm.least_confidence) + 1) / 256.0;
      rows[i][i] += trust;
      pull[i] = trust * value;
    }
    if ((i + 1) % size.width != 0)
      join(i, i + 1);
    if (i + size.width < size.pixels())
      join(i, i + size.width);
  }
  return reference::solve(rows, pull);
}

template <typename Value>
void check_against_direct_solution(const std::vector<floats>& channels,
                                   const vx::imgproc::smoother_params& prm) {
  const vx::context& ctx = test::device();
  const bytes confidence = test::noise<std::uint8_t>(size, 5),
              guide = test::noise<std::uint8_t>(size, 6, 40);
  vx::host_image<Value> values(size);
  for (std::size_t i = 0; i < size.pixels() * channels.size(); ++i)
    reinterpret_cast<float*>(values.data())[i] =
        channels[i % channels.size()].data()[i / channels.size()];

  vx::image<Value> smoothed;
  BOOST_TEST(vx::imgproc::smoother<Value>(ctx, prm)({ctx, values}, {ctx, confidence}, {ctx, guide},
                                                    smoothed)
                 .converged());
  values = smoothed.download();
  for (std::size_t channel = 0; channel < channels.size(); ++channel) {
    const std::vector<double> expected = direct_solution(channels, channel, confidence, guide, prm);
    for (std::size_t i = 0; i < size.pixels(); ++i)
      BOOST_TEST_REQUIRE(
          std::abs(reinterpret_cast<float*>(values.data())[i * channels.size() + channel] -
                   expected[i]) < 5e-3);
  }
}

} // namespace

BOOST_AUTO_TEST_SUITE(smoother)

BOOST_AUTO_TEST_CASE(disparity_and_flow_match_a_direct_solve) {
  vx::imgproc::smoother_params prm;
  for (const int least_confidence : {prm.least_confidence, 40}) {
    prm.least_confidence = least_confidence;
    check_against_direct_solution<float>({noisy_step(1)}, prm);
    check_against_direct_solution<vx::flow_vector>({noisy_step(2), noisy_step(3)}, prm);
  }
}

BOOST_AUTO_TEST_CASE(refusals) {
  const vx::context& ctx = test::device();
  vx::imgproc::smoother<float> smooth(ctx);
  const vx::image<std::uint8_t> plain(ctx, bytes(size));
  vx::image<float> unknown(ctx, floats(size, NAN)), out;
  BOOST_CHECK_EXCEPTION((void)smooth(unknown, plain, plain, out), vx::argument_error,
                        test::says("no known value"));
  BOOST_CHECK_EXCEPTION((void)smooth(unknown, plain, plain, unknown), vx::argument_error,
                        test::says("overlaps"));
  BOOST_CHECK_EXCEPTION((void)smooth(unknown, plain, {}, out), vx::argument_error,
                        test::says("the guide is 0x0"));
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace imgproc_smoother_tests
