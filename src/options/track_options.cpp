#include "options/track_options.hpp"

#include "run/console.hpp"

namespace vclx {

namespace {

namespace tracking = vx::tracking;
using tracking::motion_params;
using tracking::touch_params;
using vx::io::tuio_params;

/// The part of the settings that is or holds a `Params`; null if it is not in use.
template <typename Params>
Params* part_of(track_settings& all) {
  if constexpr (std::is_same_v<Params, vx::imgproc::grey_params>)
    return &all.detector.grey;
  else if constexpr (std::is_same_v<Params, vx::imgproc::blob_params>)
    return &all.detector.blobs;
  else if constexpr (std::is_same_v<Params, tracking::tracker_params>)
    return &all.tracker;
  else if constexpr (std::is_same_v<Params, tuio_params>)
    return all.tuio ? &*all.tuio : nullptr;
  else if constexpr (std::is_same_v<Params, touch_params>)
    return std::get_if<touch_params>(&all.detector.method);
  else
    return std::get_if<motion_params>(&all.detector.method);
}

tracking::calibration_point point_in(const std::string& text) {
  const std::vector<double> numbers = numbers_in(text);
  const std::vector<float> values(numbers.begin(), numbers.end());
  const auto is_share = [](float value) { return value >= 0 && value <= 1; };
  if (values.size() != 4 || !std::isfinite(values[0] + values[1]) || !is_share(values[2]) ||
      !is_share(values[3]))
    throw usage_error("--point", "give the camera's x and y, then the screen's from 0 to 1, "
                                 "such as 20,15,0,0, not " +
                                     text);
  return {{values[0], values[1]}, {values[2], values[3]}};
}

tuio_params address_in(const std::string& text) {
  const std::size_t colon = text.rfind(':');
  const std::vector<double> numbers = numbers_in(text.substr(colon + 1));
  const double port = colon < text.size() && numbers.size() == 1 ? numbers.front() : 0;
  if (colon == 0 || !(port >= 1 && port <= 65535) || port != std::floor(port))
    throw usage_error("--tuio", "give HOST:PORT, such as 127.0.0.1:3333, not " + text);
  return {text.substr(0, colon), static_cast<int>(port)};
}

} // namespace

template <typename Params, typename Value>
option track_options::add(const command& parser, const std::string& name, Value Params::*member,
                          const char* help) {
  const option added = parser.add_parameter<Value>(name, help);
  changes_.emplace_back([this, added, member](track_settings& all) {
    Params* part = part_of<Params>(all);
    if (!added.is_given())
      return;
    if (part == nullptr)
      throw usage_error(added.name(), std::is_same_v<Params, tuio_params>
                                          ? "it needs --tuio"
                                          : "not an option of --preset " + preset_);
    part->*member = added.value<Value>();
  });
  return added;
}

void track_options::add_to(const command& parser) {
  constexpr int longest_side = 99999;
  parser.add_path("--settings", file_, "A file of lines such as threshold = 90; flags win");
  parser.add_choice("--preset", preset_, {"motion", "touch"},
                    "Things that move, or fingertips on a table");

  parser.start_group("Frames");
  using grey = vx::imgproc::grey_params;
  add(parser, "mirror-x", &grey::mirror_x, "Exchange left and right");
  add(parser, "mirror-y", &grey::mirror_y, "Exchange top and bottom");
  add(parser, "input-bits", &grey::input_bits,
      "Bits in use in a 16-bit frame; found from the frames by default");

  parser.start_group("Motion");
  using model = tracking::background_params;
  add(parser, "tolerance", &model::tolerance, "Least difference from the background, in greys");
  add(parser, "history", &model::history, "About how many frames the background remembers");
  add(parser, "majority-radius", &motion_params::majority_radius, "Of the filter against specks");
  add(parser, "closing-radius", &motion_params::closing_radius, "Closes gaps of twice this");
  add(parser, "fine-radius", &motion_params::fine_radius, "Majority for what stands out");

  parser.start_group("Touch");
  add(parser, "learning-rate", &touch_params::learning_rate, "Of the background, 0 to 1");
  add(parser, "dark-blobs", &touch_params::dark_blobs, "Fingers are darker than the background");
  add(parser, "smoothing-radius", &touch_params::smoothing_radius, "0 skips this and each below");
  add(parser, "high-pass-radius", &touch_params::high_pass_radius, "Takes off what is wider");
  add(parser, "noise-radius", &touch_params::noise_radius, "Blurs after the high-pass");
  add(parser, "amplification", &touch_params::amplification, "Squares, times this over 128");
  add(parser, "adaptive-radius", &touch_params::adaptive_radius, "Threshold above the local mean");
  add(parser, "threshold", &touch_params::threshold, "Foreground is above it; 0 to 254");

  parser.start_group("Blobs and tracks");
  using blobs = vx::imgproc::blob_params;
  using tracks = tracking::tracker_params;
  min_area_ = add(parser, "min-area", &blobs::min_area, "Leaves smaller blobs out");
  max_area_ = add(parser, "max-area", &blobs::max_area, "Leaves larger blobs out");
  add(parser, "max-blobs", &blobs::max_blobs, "A frame with more is bad");
  add(parser, "gate", &tracks::gate, "Most pixels between a blob and its expected place");
  add(parser, "grace", &tracks::grace, "Frames for which a track may be missing");
  add(parser, "merge-grace", &tracks::merge_grace, "Frames for which tracks may share a blob");

  parser.start_group("Screen");
  parser
      .add_repeated("--point", points_,
                    "Where the camera sees a place of the screen; give 4 or more")
      .type_name("X,Y,U,V");
  parser.add_size("--screen", screen_,
                  "Its proportions, for TUIO's angles; the frames' if not given", 1, longest_side);
  parser.add_text("--tuio", tuio_, "Send TUIO 1.1 there over UDP").type_name("HOST:PORT");
  parser.add_choice("--tuio-profile", profile_, {"2Dcur", "2Dblb", "both"}, "What to send");
  parser.add_text("--tuio-source", source_, "Tells this tracker from others that feed one client")
      .type_name("NAME@ADDRESS");
  add(parser, "packet-bytes", &tuio_params::packet_bytes, "Most in a TUIO packet");
  parser.start_group();
}

void track_options::read_file(const command& parser) const {
  if (file_.empty())
    return;
  try {
    parser.read_settings(file_);
    trial();
  } catch (const usage_error& refusal) {
    throw usage_error("with the settings of " + file_, refusal.what());
  }
}

void track_options::warn_of_wrong_points(const tracking::homography& fitted) const {
  for (const std::size_t index : fitted.left_out())
    complain("warning: --point " + points_[index] + " disagrees with the others and is left out");
}

track_settings track_options::chosen(vx::extent size) const {
  const auto preset = preset_ == "touch" ? tracking::preset::touch : tracking::preset::motion;
  track_settings all{tracking::detector_params(preset, size), tracking::tracker_params(size),
                     tracking::homography(size), std::nullopt};
  if (tuio_.empty() && (!screen_.empty() || profile_ != "both" || !source_.empty()))
    throw usage_error("--screen, --tuio-source and --tuio-profile need --tuio");
  if (!tuio_.empty()) {
    tuio_params& tuio = all.tuio.emplace(address_in(tuio_));
    const vx::extent screen = screen_.empty() ? size : screen_;
    tuio.cursors = profile_ != "2Dblb";
    tuio.blobs = profile_ != "2Dcur";
    tuio.source = source_.empty() ? "vclx" : source_;
    tuio.aspect = static_cast<double>(screen.width) / screen.height;
  }

  for (const auto& change : changes_)
    change(all);
  // A limit of area that was given moves the preset's other one out of its way.
  vx::imgproc::blob_params& blobs = all.detector.blobs;
  if (blobs.min_area > blobs.max_area && !max_area_.is_given())
    blobs.max_area = INT_MAX;
  else if (blobs.min_area > blobs.max_area && !min_area_.is_given())
    blobs.min_area = 0;

  std::vector<tracking::calibration_point> points;
  std::transform(points_.begin(), points_.end(), std::back_inserter(points), point_in);
  as_usage([&] {
    validate(all.detector);
    validate(all.tracker);
    if (all.tuio)
      validate(*all.tuio);
    if (!points.empty())
      all.to_screen = tracking::homography(points);
  });
  return all;
}

} // namespace vclx
