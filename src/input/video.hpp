#pragma once

#include "common.hpp"

#include <viennacl_ext/core/pixels.hpp>

#include <memory>
#include <optional>

namespace vclx {

/// What to ask a camera for; 0 leaves it as it is.
struct camera_mode {
  vx::extent size;
  double rate = 0;
};

/// The frames of a video file, a pipe or a Video4Linux camera, in order. Throws file_error, also if
/// the build has no FFmpeg.
class video {
public:
  explicit video(const fs::path& path, const camera_mode& wanted = {});
  ~video();

  /// Decodes the next frame; false at the end. A lost frame counts, as does one for a lost end.
  bool advance();

  /// That frame's time in seconds, from any origin, if it has one.
  std::optional<double> time() const;
  /// Frames a second; 0 if it is not known.
  double rate() const;
  /// As its header claims; 0 if it does not.
  std::size_t stated_frames() const;
  bool is_camera() const;

  /// The frame decoded last, as it is stored. It has 16 bits if the video has more than 8. Throws
  /// if it, or a frame that it builds on, is damaged.
  vx::any_image grey();
  /// The same in RGB, unless the video is grey.
  vx::any_image colour();

private:
  struct decoder;
  std::unique_ptr<decoder> decoder_;
};

} // namespace vclx
