#pragma once
/// \file
/// Files, folders, patterns, videos, cameras and pipes as one source of timed frames.

#include "input/video.hpp"
#include "run/thread_pool.hpp"

#include <vector>

namespace vclx {

/// What is known of a frame before it is read.
struct frame_label {
  std::size_t position = 0;
  std::string name;   ///< for messages
  std::string stem;   ///< names its outputs in a folder
  std::string number; ///< names them in a pattern
  /// By input; empty where it has no file of its own.
  std::vector<fs::path> files{};
  /// Why it cannot be done, if that is known already.
  std::string fault{};
};

using shared_image = std::shared_ptr<const vx::any_image>;

struct frame {
  frame_label label;
  /// In seconds from the first frame, and later than the one before.
  double time = 0;
  /// One for each input, on their way; not valid for an input that was not given.
  std::vector<std::shared_future<shared_image>> images{};

  /// Waits, and throws if the frame is bad. An input that was not given is an empty 8-bit image.
  const shared_image& image(std::size_t input) const;
};

/// What a source is, as far as the run and its outputs care.
struct source_facts {
  bool is_sequence = false;
  /// A camera or a pipe, which has no end of its own and can be read only once.
  bool is_live = false;
  /// Of the frames; nothing for a video, whose header cannot be trusted with it.
  std::optional<std::size_t> count{};
  /// For showing progress; 0 if there is no telling.
  std::size_t expected_count = 0;
  /// The names that it was opened by.
  std::vector<fs::path> inputs{};
  /// By input: a video or a mask that serves every frame, or else nothing.
  std::vector<fs::path> common_files{};
};

class source {
public:
  virtual ~source() = default;

  const source_facts& facts() const { return facts_; }

  /// Any thread may ask, for any position below the count.
  virtual frame_label label(std::size_t position) const = 0;

  /// Starts reading a frame on `readers`; nothing past the end. A video is decoded here and now,
  /// and is fastest if the positions rise.
  virtual std::optional<frame> read(std::size_t position, thread_pool& readers) = 0;

protected:
  source_facts facts_; // NOLINT(readability-identifier-naming)
};

enum class read_as { grey, colour, mask };

struct image_input {
  std::string path; ///< empty if it was not given
  read_as kind = read_as::grey;
};

/// Images, folders or patterns. If the first is a sequence, other sequences are paired with it, and
/// a single mask serves every frame. With no input there is one frame without images.
std::unique_ptr<source> open_images(const std::vector<image_input>& inputs, double rate = 0);

/// One camera's frames: a folder, a pattern, a video, a pipe or a camera. `wanted.rate` also
/// replaces a video's own times; without it, images are 30 a second.
std::unique_ptr<source> open_footage(const std::string& input, read_as kind = read_as::grey,
                                     const camera_mode& wanted = {});

/// Each frame of `footage` with the next, named after the earlier one. Each is read once.
std::unique_ptr<source> consecutive_pairs(std::unique_ptr<source> footage);

/// Throws file_error for an input that should have been a sequence; `reason` ends the message.
[[noreturn]] void refuse_as_sequence(const std::string& input, const std::string& reason = "");

} // namespace vclx
