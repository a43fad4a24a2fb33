#pragma once

#include "read_ahead.hpp"
#include "sequence.hpp"
#include "video.hpp"

namespace vclx {

/// The frames of a folder, a pattern, a video, a pipe or a camera, in order and with their times.
class footage {
public:
  /// `wanted.rate` also replaces a video's own times; without it, images are 30 a second.
  footage(const std::filesystem::path& input, const camera_mode& wanted);

  /// The files that it reads.
  std::vector<std::filesystem::path> files() const;
  /// How many frames there are, if that is known.
  std::optional<std::size_t> count() const;

  /// Goes to the next frame; false at the end. The rest is about that frame.
  bool advance();
  std::size_t number() const { return advances_ - 1; }
  std::string name() const;
  /// In seconds from the first frame, and later than the one before.
  double time() const { return time_; }
  /// Throws if the frame is bad. Call it once.
  viennacl_ext::grey_image take_pixels();

private:
  std::filesystem::path input_;
  double rate_;
  sequence images_;
  std::optional<read_ahead<viennacl_ext::grey_image>> reading_;
  std::optional<video> video_;
  std::size_t advances_ = 0;
  double time_ = 0;
  std::optional<double> last_stamp_;
};

} // namespace vclx
