#include "input/source.hpp"

namespace vclx {

namespace {

class pair_source : public source {
public:
  explicit pair_source(std::unique_ptr<source> footage)
      : footage_(std::move(footage)), facts_(footage_->facts()) {
    facts_.expected_count -= facts_.expected_count > 0 ? 1 : 0;
    if (facts_.count && --*facts_.count == 0)
      refuse();
  }

  const recording_facts& facts() const override { return facts_; }

  frame_label label(std::size_t position) const override {
    frame_label both = footage_->label(position);
    const std::vector<fs::path> later = footage_->label(position + 1).files;
    both.files.insert(both.files.end(), later.begin(), later.end());
    return both;
  }

  std::optional<frame> read(std::size_t position) override {
    std::optional<frame> pair =
        last_ && last_->label.position == position ? last_ : footage_->read(position);
    last_ = pair ? footage_->read(position + 1) : std::nullopt;
    if (!last_ && position == 0)
      refuse();
    if (!last_ || !pair)
      return std::nullopt;
    pair->label = label(position);
    pair->images = {pair->images.front(), last_->images.front()};
    if (last_->missing_before > 0)
      pair->label.fault = concat(
          "the next frame is ", last_->missing_before + 1,
          " steps on, so its flow would be that much too long; --as-listed takes it all the same");
    return pair;
  }

private:
  [[noreturn]] void refuse() const {
    const fs::path& input = facts_.inputs.front();
    if (!facts_.is_sequence)
      vx::io::require_readable(input);
    throw vx::io::file_error(
        input, "flow needs two frames or more; give a second image, or a longer sequence");
  }

  std::unique_ptr<source> footage_;
  recording_facts facts_;
  std::optional<frame> last_;
};

} // namespace

std::unique_ptr<source> consecutive_pairs(std::unique_ptr<source> footage) {
  return std::make_unique<pair_source>(std::move(footage));
}

} // namespace vclx
