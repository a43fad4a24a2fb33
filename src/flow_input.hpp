#pragma once
/// \file
/// The pairs that `vclx flow` works on.

#include "flow_job.hpp"
#include "frames.hpp"
#include "video.hpp"

#include <future>

namespace vclx {

/// Two files; two sequences, paired; or each frame of one sequence or video with the next.
class flow_input {
public:
  /// `second` may be empty.
  flow_input(const std::string& first, const std::string& second);

  const std::vector<frame_files>& pairs() const { return pairs_; }

  /// Starts reading a pair, and gives a call that waits for it. Pairs must be asked for in order;
  /// a frame that two of them share is read once.
  std::function<flow_pair()> start_reading(const frame_files& pair);

private:
  using pending_frame = std::shared_future<shared_frame>;

  void list_video(const std::filesystem::path& path);
  pending_frame start_frame(const frame_files& pair, std::size_t which);
  shared_frame decode(std::size_t number);

  std::vector<frame_files> pairs_;
  std::optional<video> video_;
  std::size_t decoded_ = 0;
  std::filesystem::path last_name_;
  pending_frame last_;
};

} // namespace vclx
