#pragma once

#include <viennacl_ext/core/host_image.hpp>

#include <filesystem>
#include <memory>

namespace vclx {

/// The frames of a video file, in order. Throws file_error, also if the build has no FFmpeg.
class video {
public:
  explicit video(const std::filesystem::path& path);
  ~video();

  /// Decodes the next frame; false at the end. A lost frame counts, as does one for a lost end.
  bool advance();

  /// The frame decoded last, as it is stored. It has 16 bits if the video has more than 8. Throws
  /// if it, or a frame that it builds on, is damaged.
  viennacl_ext::grey_image grey();

private:
  struct decoder;
  std::unique_ptr<decoder> decoder_;
};

} // namespace vclx
