// Paths handed across the border of two strips give the verdicts of the whole image, whichever
// variant does which strip.

#include <stereo/pairs.hpp>
#include <support/device.hpp>

#include <viennacl_ext/stereo/sgm.hpp>

namespace {

namespace vx = viennacl_ext;
using namespace vx::stereo::detail;

class strip_matcher {
public:
  strip_matcher(vx::kernel_variant variant, const vx::stereo::sgm_params& prm,
                const reference::stereo_pair<std::uint8_t>& pair)
      : map_(test::device(), variant), prm_(prm), intake_(map_), method_(map_, prm),
        pair_(intake_(pair.left, pair.right, 0)) {}

  void operator()(const verdicts& found, strip part, const path_borders& borders) {
    method_.match_strip(prm_, pair_, found, part, borders);
  }

private:
  mapping map_;
  vx::stereo::sgm_params prm_;
  intake intake_;
  sgm_method method_;
  const prepared_pair& pair_;
};

vx::host_image<std::uint32_t> low_halves(const vx::image<std::uint32_t>& keys) {
  vx::host_image<std::uint32_t> halves = keys.download();
  for (std::uint32_t& key : halves)
    key &= 0xFFFF;
  return halves;
}

void check_cut(vx::extent size, int cut) {
  const vx::context& ctx = test::device();
  vx::stereo::sgm_params prm;
  prm.disparities = 21;
  const auto pair = test::layered_pair<std::uint8_t>(size, 0, 20, 3);
  const verdicts whole{{ctx, size}, {ctx, size}};
  strip_matcher(vx::kernel_variant::portable, prm, pair)(whole, {0, size.height}, {});

  const auto variants = vx::supported_variants(ctx.device());
  for (std::size_t i = 0; i < variants.size(); ++i) {
    strip_matcher upper(variants[i], prm, pair),
        lower(variants[(i + 1) % variants.size()], prm, pair);
    const buffer down(ctx, path_borders::bytes(size.width, prm.disparities)), up(ctx, down.bytes());
    const verdicts pieced{{ctx, size}, {ctx, size}};
    upper(pieced, {0, cut}, {nullptr, down.handle(), nullptr, nullptr});
    lower(pieced, {cut, size.height - cut}, {down.handle(), nullptr, nullptr, up.handle()});
    upper(pieced, {0, cut}, {nullptr, nullptr, up.handle(), nullptr});
    BOOST_TEST_CONTEXT(size << ", above: " << to_string(variants[i])) {
      BOOST_TEST(test::same_pixels(pieced.left.download(), whole.left.download()));
      BOOST_TEST(test::same_pixels(low_halves(pieced.right), low_halves(whole.right)));
    }
  }
}

} // namespace

BOOST_AUTO_TEST_SUITE(strips)

BOOST_AUTO_TEST_CASE(small) {
  check_cut({21, 11}, path_borders::row_multiple);
}

BOOST_AUTO_TEST_CASE(wide_and_tall) {
  for (vx::extent size : {vx::extent{88, 45}, {131, 25}, {8, 70}})
    check_cut(size, 3 * path_borders::row_multiple);
}

BOOST_AUTO_TEST_SUITE_END()
