#include <viennacl_ext/stereo.hpp>

namespace vx = viennacl_ext;

float match_centre(const vx::stereo::input& left, const vx::stereo::input& right) {
  vx::host_image<float> disparity(left.size());
  vx::stereo::sgm match(vx::context::best());
  match(left, right, disparity);
  return disparity(disparity.width() / 2, disparity.height() / 2);
}
