#include "flow_input.hpp"

#include <viennacl_ext/io/images.hpp>

namespace vclx {

namespace {

namespace fs = std::filesystem;
namespace vx = viennacl_ext;

fs::path name_in_video(const fs::path& path, std::size_t number) {
  return path / padded_number(number);
}

/// By decoding, as no header can be trusted with it.
std::size_t count_frames(const fs::path& path) {
  // It is opened twice, which a pipe would not survive.
  vx::io::detail::read_bytes(path, 0);
  std::size_t count = 0;
  for (video frames(path); frames.advance();)
    ++count;
  return count;
}

} // namespace

flow_input::flow_input(const std::string& first, const std::string& second) {
  if (!second.empty()) {
    pairs_ = frames_of({first, second});
    return;
  }
  if (is_sequence(first)) {
    const sequence files = list_sequence(first);
    for (std::size_t i = 0; i + 1 < files.size(); ++i)
      pairs_.push_back({files[i], {files[i].path, files[i + 1].path}, {}, {}});
  } else {
    list_video(first);
  }
  if (pairs_.empty())
    throw vx::io::file_error(
        first, "flow needs two frames or more; give a second image, or a longer sequence");
}

void flow_input::list_video(const fs::path& path) {
  const std::size_t count = count_frames(path);
  for (std::size_t i = 0; i + 1 < count; ++i)
    pairs_.push_back({{name_in_video(path, i), std::to_string(i)},
                      {name_in_video(path, i), name_in_video(path, i + 1), path},
                      {},
                      {}});
  video_.emplace(path);
}

std::function<flow_pair()> flow_input::start_reading(const frame_files& pair) {
  pending_frame first = start_frame(pair, 0);
  return [first = std::move(first), second = start_frame(pair, 1)] {
    return flow_pair{first.get(), second.get()};
  };
}

flow_input::pending_frame flow_input::start_frame(const frame_files& pair, std::size_t which) {
  const fs::path& name = pair.inputs[which];
  if (name == last_name_)
    return last_;
  last_name_ = name;
  if (video_) {
    last_ = std::async(std::launch::deferred, &flow_input::decode, this,
                       std::stoul(pair.lead.number) + which);
    last_.wait(); // a video can only be decoded in order
  } else {
    last_ = std::async(std::launch::async, [name] {
      return std::make_shared<const vx::grey_image>(vx::io::read_grey(name));
    });
  }
  return last_;
}

shared_frame flow_input::decode(std::size_t number) {
  for (; decoded_ <= number; ++decoded_)
    if (!video_ || !video_->advance())
      throw vx::error("the video has become shorter");
  return std::make_shared<const vx::grey_image>(video_->grey());
}

} // namespace vclx
