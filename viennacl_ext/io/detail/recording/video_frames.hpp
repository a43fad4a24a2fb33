#pragma once

#include <viennacl_ext/io/detail/recording/frame_source.hpp>
#include <viennacl_ext/io/detail/recording/pairing.hpp>
#include <viennacl_ext/io/detail/recording/time_file.hpp>
#include <viennacl_ext/io/video_reader.hpp>

namespace viennacl_ext::io::detail {

/// Frames of which at least one image comes from a video. Videos are paired by time as they are
/// decoded, and files go with them in order.
class video_frames : public frame_source {
public:
  video_frames(std::vector<opened_input> inputs, const recording_params& prm)
      : inputs_(std::move(inputs)), params_(prm), load_({}, prm.longest_side) {
    if (!prm.times.empty()) {
      times_.emplace(prm.times);
      gaps_in_times_ = missing_frames(times_->all());
      facts.inputs.push_back(prm.times);
    }
    rewind();
    for (const track& each : videos_) {
      const video_reader& video = *each.video;
      std::error_code opened_already;
      facts.is_live = facts.is_live || !is_regular_file(inputs_[each.input].path, opened_already);
      facts.expected_count = std::max(facts.expected_count, video.stated_frames());
      facts.rate = std::max(facts.rate, video.rate());
      if (const extent size = video.stored_size();
          std::max(size.width, size.height) > prm.longest_side)
        throw file_error(
            inputs_[each.input].path,
            concat("it is ", size, ", but each side may be at most ", prm.longest_side));
    }
    facts.has_times = true;
    facts.video_bits = videos_.front().video->bits();
    facts.expected_count = facts.is_live ? 0 : facts.expected_count;
    for (const opened_input& input : inputs_) {
      common_.push_back(input.path.empty() || input.is_sequence()
                            ? std::shared_future<shared_image>()
                            : load_({input.path.string()}, input.kind));
      for (const listed_image& odd : input.listed ? input.listed->odd : std::vector<listed_image>())
        facts.left_out.push_back(odd.path + " is left out, as it is not named like the others");
    }
  }

  frame_label label(std::size_t position) const override { return label_at(position, position); }

  std::optional<recorded_frame> read(std::size_t position) override {
    if (position + 1 < count_)
      rewind();
    while (count_ <= position)
      if (!advance())
        return std::nullopt;
    return last_;
  }

private:
  struct track {
    std::size_t input;
    std::unique_ptr<video_reader> video;
    /// What its stamps are ahead of the first video's.
    std::chrono::nanoseconds offset{};
    std::optional<video_reader::frame> waiting{};

    std::chrono::nanoseconds stamp() const {
      return waiting ? waiting->stamp - offset : std::chrono::nanoseconds::max();
    }
  };

  /// `place` is that of its files, which is further on after the videos have dropped frames.
  frame_label label_at(std::size_t position, std::size_t place) const {
    const std::string number = std::to_string(position), stem = padded(number, position_digits);
    frame_label made{position, concat(inputs_[0].path.string(), ", frame ", stem), stem, number};
    for (const opened_input& input : inputs_)
      if (const listed_image* own = file_at(input, place); own != nullptr && own->page == 0)
        made.files.emplace_back(own->path);
    return made;
  }

  /// Numbers count from the first file's, so that a missing one does not shift the rest.
  static const listed_image* file_at(const opened_input& input, std::size_t position) {
    if (!input.listed)
      return nullptr;
    const std::vector<listed_image>& images = input.listed->images;
    if (input.listed->has_times ||
        images.back().tick - images.front().tick > 2 * static_cast<std::int64_t>(images.size()))
      return position < images.size() ? &images[position] : nullptr;
    const std::int64_t tick = images.front().tick + static_cast<std::int64_t>(position);
    const auto found = std::partition_point(
        images.begin(), images.end(), [&](const listed_image& each) { return each.tick < tick; });
    return found != images.end() && found->tick == tick ? &*found : nullptr;
  }

  void rewind() {
    videos_.clear();
    for (std::size_t input = 0; input < inputs_.size(); ++input)
      if (inputs_[input].is_video)
        videos_.push_back({input, std::make_unique<video_reader>(inputs_[input].path,
                                                                 inputs_[input].kind, params_)});
    count_ = place_ = 0;
    last_periods_ = 1;
  }

  /// Files of one kind whose times overlap share a clock, so one may have missed its first frames.
  /// Others start at the same moment, as each has an origin of its own.
  void align_clocks() {
    const track& first = videos_.front();
    for (track& each : videos_)
      if (each.waiting && first.waiting) {
        const auto ahead = each.waiting->stamp - first.waiting->stamp;
        const video_reader& earlier = *(ahead.count() > 0 ? first : each).video;
        const double seconds =
            std::max(1.0, static_cast<double>(earlier.stated_frames()) / earlier.rate());
        if (each.video->container() != first.video->container() || seconds_in(abs(ahead)) > seconds)
          each.offset = ahead;
      }
  }

  /// A step as long as the last is a lower rate, as in the dark, rather than a gap.
  std::size_t dropped_in(std::chrono::nanoseconds step) {
    constexpr double least_gap = 1.75;
    const double periods = seconds_in(step) * facts.rate;
    return periods > least_gap * std::max(1.0, std::exchange(last_periods_, periods))
               ? std::llround(periods) - 1
               : 0;
  }

  /// Files that are as many as the video's frames were made from those, and have its gaps too.
  bool files_outlast_gaps() {
    const auto files = std::find_if(inputs_.begin(), inputs_.end(),
                                    [](const opened_input& input) { return input.listed; });
    if (!files_outlast_gaps_ && files != inputs_.end())
      files_outlast_gaps_ = facts.is_live || files->listed.value().images.size() !=
                                                 packets_in(inputs_[videos_.front().input].path);
    return files_outlast_gaps_.value_or(false);
  }

  std::size_t packets_in(const std::filesystem::path& path) const {
    video_file file(path, params_);
    const owned_packet packet(allocated(av_packet_alloc()));
    std::size_t count = 0;
    while (file.read(*packet) != video_file::outcome::end)
      ++count;
    return count;
  }

  /// Frames beyond the end of a time file are bad, and go on at the videos' pace.
  void set_time(recorded_frame& next, std::chrono::nanoseconds own_stamp, std::size_t dropped) {
    next.stamp = own_stamp;
    if (times_ && count_ < times_->size()) {
      next.stamp = std::chrono::nanoseconds(times_->at(count_));
      dropped = gaps_in_times_[count_];
    } else if (times_) {
      next.stamp = last_.stamp + (own_stamp - last_own_stamp_);
      next.label.fault = concat(times_->path().string(), " has only ", times_->size(), " times");
    }
    first_stamp_ = count_ == 0 ? next.stamp : first_stamp_;
    next.time = seconds_in(next.stamp - first_stamp_);
    next.missing_before = params_.is_footage && !params_.as_listed ? dropped : 0;
    last_own_stamp_ = own_stamp;
  }

  /// Whether the next frame has a file that is not just a mask.
  bool has_camera_file() const {
    return std::any_of(inputs_.begin(), inputs_.end(), [&](const opened_input& input) {
      return input.kind != read_as::mask && file_at(input, place_) != nullptr;
    });
  }

  bool advance() {
    for (track& each : videos_)
      if (!each.waiting)
        each.waiting = each.video->next();
    if (count_ == 0)
      align_clocks();
    auto earliest = std::chrono::nanoseconds::max();
    for (const track& each : videos_)
      earliest = std::min(earliest, each.stamp());
    const bool has_videos = earliest != std::chrono::nanoseconds::max();
    if (!has_videos && (count_ == 0 || !has_camera_file()))
      return false;
    const std::chrono::nanoseconds in_step = last_own_stamp_ + as_stamp(1 / facts.rate);
    earliest = has_videos ? earliest : in_step;
    std::size_t dropped = count_ > 0 ? dropped_in(earliest - last_own_stamp_) : 0;
    if (dropped > 0 && !params_.as_listed && files_outlast_gaps()) {
      // A time file counts the videos' frames, so it has no line for such a file.
      if (has_camera_file() && !times_) {
        earliest = in_step;
        dropped = 0;
        last_periods_ = 1;
      }
      place_ += dropped;
    }

    recorded_frame next{label_at(count_, place_), 0, common_};
    for (track& each : videos_)
      if (each.waiting && 2 * seconds_in(each.stamp() - earliest) * facts.rate < 1)
        next.images[each.input] = std::exchange(each.waiting, std::nullopt)->image;
    for (std::size_t input = 0; input < inputs_.size(); ++input) {
      if (const listed_image* own = file_at(inputs_[input], place_))
        next.images[input] = load_(*own, inputs_[input].kind);
      if (inputs_[input].is_sequence() && !next.images[input].valid())
        next.label.fault = "it has no partner in " + inputs_[input].path.string();
    }
    set_time(next, earliest, dropped);
    last_ = std::move(next);
    ++count_;
    ++place_;
    return true;
  }

  std::vector<opened_input> inputs_;
  recording_params params_;
  image_loader load_;
  std::optional<time_file> times_;
  std::vector<std::size_t> gaps_in_times_;
  std::optional<bool> files_outlast_gaps_;
  std::vector<std::shared_future<shared_image>> common_;

  std::vector<track> videos_;
  std::size_t count_ = 0; ///< of the frames so far
  std::size_t place_ = 0; ///< of the next frame's files
  recorded_frame last_;
  std::chrono::nanoseconds first_stamp_{}, last_own_stamp_{};
  double last_periods_ = 1;
};

} // namespace viennacl_ext::io::detail
