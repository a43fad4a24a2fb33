#include "input/sequence.hpp"
#include "input/source.hpp"

#include <utility>

namespace vclx {

namespace {

class video_source : public source {
public:
  video_source(const fs::path& path, read_as kind, const camera_mode& wanted)
      : path_(path), kind_(kind), wanted_(wanted) {
    rewind();
    std::error_code opened_already;
    facts_.is_sequence = true;
    facts_.is_live = !fs::is_regular_file(path, opened_already);
    facts_.inputs = {path};
    if (!facts_.is_live) {
      facts_.expected_count = video_->stated_frames();
      facts_.common_files = {path};
    }
  }

  frame_label label(std::size_t position) const override {
    const std::string number = std::to_string(position), stem = padded(number, position_digits);
    return {position, concat(path_.string(), ", frame ", stem), stem, number};
  }

  std::optional<frame> read(std::size_t position, thread_pool& /*readers*/) override {
    if (position + 1 < decoded_)
      rewind();
    while (decoded_ <= position)
      if (!advance())
        return std::nullopt;
    std::packaged_task<shared_image()> convert([&] {
      return std::make_shared<const vx::any_image>(kind_ == read_as::colour ? video_->colour()
                                                                            : video_->grey());
    });
    convert();
    return frame{label(position), time_, {convert.get_future().share()}};
  }

private:
  void rewind() {
    video_ = std::make_unique<video>(path_, wanted_);
    decoded_ = 0;
    time_ = 0;
  }

  /// Where the stamps are missing or do not rise, time goes on by the rate.
  bool advance() {
    constexpr double usual_rate = 30, least_step = 1e-6;
    if (!video_->advance())
      return false;
    const std::optional<double> stamp =
        wanted_.rate == 0 || video_->is_camera() ? video_->time() : std::nullopt;
    const std::optional<double> before = std::exchange(last_stamp_, stamp);
    const double rate = wanted_.rate > 0 ? wanted_.rate : video_->rate();
    if (decoded_++ > 0)
      time_ += stamp && before && *stamp > *before + least_step
                   ? *stamp - *before
                   : 1 / (rate > 0 ? rate : usual_rate);
    return true;
  }

  fs::path path_;
  read_as kind_;
  camera_mode wanted_;
  std::unique_ptr<video> video_;
  std::size_t decoded_ = 0;
  double time_ = 0;
  std::optional<double> last_stamp_;
};

} // namespace

std::unique_ptr<source> open_footage(const std::string& input, read_as kind,
                                     const camera_mode& wanted) {
  if (is_sequence(input))
    return open_images({{input, kind}}, wanted.rate);
  return std::make_unique<video_source>(input, kind, wanted);
}

} // namespace vclx
