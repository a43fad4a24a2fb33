#include "input/video.hpp"

#include <viennacl_ext/io/file.hpp>

namespace vclx {

struct video::decoder {};

video::video(const fs::path& path, const camera_mode& /*wanted*/) {
  throw vx::io::file_error(path, "this vclx was built without FFmpeg, so it reads no video");
}

video::~video() = default;

bool video::advance() {
  return false;
}

std::optional<double> video::time() const {
  return std::nullopt;
}

double video::rate() const {
  return 0;
}

std::size_t video::stated_frames() const {
  return 0;
}

bool video::is_camera() const {
  return false;
}

vx::any_image video::grey() {
  return {};
}

vx::any_image video::colour() {
  return {};
}

} // namespace vclx
