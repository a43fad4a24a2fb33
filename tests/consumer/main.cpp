#include <viennacl_ext/stereo.hpp>

#include <iostream>
#include <random>

namespace vx = viennacl_ext;

float match_centre(const vx::stereo::frame& left, const vx::stereo::frame& right);

int main() try {
  vx::host_image<std::uint8_t> noise({107, 40});
  std::generate(noise.begin(), noise.end(), std::mt19937(1));
  const auto left = noise.view().region(0, 0, {100, 40});
  const auto right = noise.view().region(7, 0, {100, 40});

  vx::stereo::result result;
  vx::stereo::sgm match(vx::context::best());
  match(left, right, result);
  return result.disparity.download()(50, 20) == 7 && match_centre(left, right) == 7 ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
