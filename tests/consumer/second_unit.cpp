#include <viennacl_ext/stereo.hpp>

static_assert(VIENNACL_EXT_VERSION_MAJOR + VIENNACL_EXT_VERSION_MINOR > 0);

namespace vx = viennacl_ext;

float match_centre(const vx::stereo::frame& left, const vx::stereo::frame& right) {
  vx::host_image<float> disparity(left.size());
  vx::stereo::sgm match(vx::context::best());
  match(left, right, disparity);
  return disparity(disparity.width() / 2, disparity.height() / 2);
}
