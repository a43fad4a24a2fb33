#include "footage.hpp"

#include <viennacl_ext/io/images.hpp>

namespace vclx {

namespace vx = viennacl_ext;

footage::footage(const std::filesystem::path& input, const camera_mode& wanted)
    : input_(input), rate_(wanted.rate) {
  if (!is_sequence(input)) {
    video_.emplace(input, wanted);
    return;
  }
  images_ = list_sequence(input);
  reading_.emplace(images_.size(),
                   [this](std::size_t i) { return vx::io::read_grey(images_[i].path); });
}

std::vector<std::filesystem::path> footage::files() const {
  std::vector<std::filesystem::path> all{input_};
  for (const sequence_file& image : images_)
    all.push_back(image.path);
  return all;
}

std::optional<std::size_t> footage::count() const {
  return video_ ? std::nullopt : std::optional(images_.size());
}

bool footage::advance() {
  if (video_ ? !video_->advance() : advances_ == images_.size())
    return false;
  const std::optional<double> stamp =
      video_ && (rate_ == 0 || video_->is_camera()) ? video_->time() : std::nullopt;
  const std::optional<double> before = std::exchange(last_stamp_, stamp);
  const double rate = rate_ > 0 || !video_ ? rate_ : video_->rate();
  if (advances_++ > 0)
    time_ +=
        stamp && before && *stamp > *before + 1e-6 ? *stamp - *before : 1 / (rate > 0 ? rate : 30);
  return true;
}

std::string footage::name() const {
  return video_ ? vx::detail::concat(input_.string(), ", frame ", number())
                : images_[number()].path.string();
}

vx::grey_image footage::take_pixels() {
  return reading_ ? reading_->next() : video_.value().grey();
}

} // namespace vclx
