#pragma once

#include "output/output.hpp"

#include <viennacl_ext/core/flow_vector.hpp>

#include <mutex>

namespace vclx {

/// What a frame adds to a stream: an image, disparities or metres, or a flow.
using stream_picture =
    std::variant<vx::any_image, vx::host_view<const float>, vx::host_view<const vx::flow_vector>>;

/// A video, or raw frames on the standard output. A frame that has failed is black, or unknown.
class stream_output {
public:
  /// Appends a frame for this time, in seconds.
  using appender = std::function<void(double)>;

  /// Unless `overwrite`, throws if there is a video of that name which is not one of ours.
  stream_output(const output& where, double rate, bool overwrite);
  ~stream_output();

  /// Copies and converts. Any thread may call it.
  appender prepare(const stream_picture& picture);

  /// For the frames in order; `next` is empty for one that has failed.
  void append(const appender& next, double time);

  /// A video that has got no frame leaves an older one as it is.
  void commit();
  /// Removes a video that is not committed. No frame may follow.
  void discard();

private:
  struct video_file;

  appender converted(const stream_picture& picture) const;

  std::unique_ptr<video_file> video_; ///< null for the standard output
  std::once_flag has_blank_;
  appender blank_;
  std::string form_; ///< of the raw frames
  bool has_started_ = false;
  std::vector<double> early_failures_;
};

} // namespace vclx
