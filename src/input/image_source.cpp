#include "input/sequence.hpp"
#include "input/source.hpp"

#include <viennacl_ext/io/images.hpp>

namespace vclx {

namespace {

constexpr double usual_image_rate = 30;

shared_image read_file(const fs::path& path, read_as kind) {
  const auto share = [](auto&& pixels) {
    return std::make_shared<const vx::any_image>(std::forward<decltype(pixels)>(pixels));
  };
  if (kind == read_as::grey)
    return std::visit(share, vx::io::read_grey(path));
  return kind == read_as::mask ? share(vx::io::read_mask(path)) : share(vx::io::read_image(path));
}

class image_source : public source {
public:
  image_source(const std::vector<image_input>& inputs, double rate)
      : inputs_(inputs), rate_(rate > 0 ? rate : usual_image_rate), common_(inputs.size()) {
    facts_.is_sequence = !inputs.empty() && is_sequence(inputs[0].path);
    for (const image_input& input : inputs) {
      const bool many = is_sequence(input.path);
      if (many != facts_.is_sequence && input.kind != read_as::mask)
        refuse_as_sequence(many ? inputs[0].path : input.path, ", as the other input is");
      if (!input.path.empty())
        facts_.inputs.emplace_back(input.path);
      facts_.common_files.emplace_back(facts_.is_sequence && !many ? input.path : "");
    }
    if (facts_.is_sequence)
      list_frames();
    else
      list_only_frame();
    facts_.count = facts_.expected_count = frames_.size();
  }

  frame_label label(std::size_t position) const override {
    const listed_frame& own = frames_.at(position);
    return {position,
            own.lead,
            fs::path(own.lead).stem().string(),
            own.number,
            {own.files.begin(), own.files.end()},
            own.fault};
  }

  std::optional<frame> read(std::size_t position, thread_pool& readers) override {
    if (position >= frames_.size())
      return std::nullopt;
    frame started{label(position), static_cast<double>(position) / rate_};
    const auto start = [&](const std::string& file, std::size_t input) {
      return readers.submit([file, kind = inputs_[input].kind] { return read_file(file, kind); })
          .share();
    };
    for (std::size_t input = 0; input < inputs_.size() && started.label.fault.empty(); ++input) {
      const std::string& own = frames_[position].files[input];
      if (own.empty() && !inputs_[input].path.empty() && !common_[input].valid())
        common_[input] = start(inputs_[input].path, input);
      started.images.push_back(own.empty() ? common_[input] : start(own, input));
    }
    return started;
  }

private:
  /// Names are kept as text, which takes a fraction of a path's memory.
  struct listed_frame {
    std::string lead; ///< the file that names the frame
    std::string number;
    bool is_numbered_by_name = false;
    std::vector<std::string> files{}; ///< by input; empty where it has none of its own
    std::string fault{};
  };

  listed_frame& add(const sequence_file& lead) {
    return frames_.emplace_back(listed_frame{lead.path.string(), lead.number,
                                             lead.is_numbered_by_name,
                                             std::vector<std::string>(inputs_.size())});
  }

  void list_only_frame() {
    listed_frame& only = add({inputs_.empty() ? "" : inputs_[0].path, "0"});
    for (std::size_t input = 0; input < inputs_.size(); ++input)
      only.files[input] = inputs_[input].path;
  }

  void list_frames() {
    const sequence leads = list_sequence(inputs_[0].path);
    for (const sequence_file& lead : leads)
      add(lead).files[0] = lead.path.string();
    for (std::size_t input = 1; input < inputs_.size(); ++input)
      if (is_sequence(inputs_[input].path))
        pair_with(leads, input);
    if (frames_.size() > leads.size())
      put_in_order();
  }

  void pair_with(const sequence& leads, std::size_t input) {
    const std::string &first = inputs_[0].path, &second = inputs_[input].path;
    const sequence others = list_sequence(second);
    const std::vector<partners> pairs = pair_up(leads, others);
    if (pairs.empty())
      throw vx::error(concat(first, " has ", leads.size(), " images and ", second, " has ",
                             others.size(), ", and their names do not say which belong together"));
    for (const auto& [lead, other] : pairs)
      if (lead && other)
        frames_[*lead].files[input] = others[*other].path.string();
      else if (lead)
        frames_[*lead].fault = "it has no partner in " + second;
      else if (other && inputs_[input].kind != read_as::mask)
        add(others[*other]).fault = "it has no partner in " + first;
  }

  /// A frame whose first image is missing keeps its place.
  void put_in_order() {
    const auto by_length_then_digits = [](const listed_frame& a, const listed_frame& b) {
      return std::pair(a.number.size(), std::string_view(a.number)) <
             std::pair(b.number.size(), std::string_view(b.number));
    };
    if (std::all_of(frames_.begin(), frames_.end(),
                    [](const listed_frame& each) { return each.is_numbered_by_name; }))
      std::stable_sort(frames_.begin(), frames_.end(), by_length_then_digits);
  }

  std::vector<image_input> inputs_;
  double rate_;
  std::vector<listed_frame> frames_;
  std::vector<std::shared_future<shared_image>> common_;
};

} // namespace

const shared_image& frame::image(std::size_t input) const {
  static const shared_image none = std::make_shared<const vx::any_image>();
  if (!label.fault.empty())
    throw vx::error(label.fault);
  return images.at(input).valid() ? images[input].get() : none;
}

std::unique_ptr<source> open_images(const std::vector<image_input>& inputs, double rate) {
  return std::make_unique<image_source>(inputs, rate);
}

void refuse_as_sequence(const std::string& input, const std::string& reason) {
  std::error_code failure;
  const bool is_there = fs::exists(fs::status(input, failure));
  throw vx::io::file_error(input, is_there ? "it must be a folder or a pattern" + reason
                                           : "cannot be read: " + failure.message());
}

} // namespace vclx
