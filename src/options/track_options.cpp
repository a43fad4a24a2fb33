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
void track_options::add(const command& parser, const vx::parameter<Params, Value>& named) {
  const option added = added_[named.name] = parser.add_parameter<Value>(named.name, named.help);
  changes_.emplace_back([this, added, member = named.member](track_settings& all) {
    Params* part = part_of<Params>(all);
    if (!added.is_given())
      return;
    if (part == nullptr)
      throw usage_error(added.name(), std::is_same_v<Params, tuio_params>
                                          ? "it needs --tuio"
                                          : "not an option of --preset " + preset_);
    part->*member = added.value<Value>();
  });
}

void track_options::add_to(const command& parser) {
  constexpr int longest_side = 99999;
  parser.add_path("--settings", file_, "A file of lines such as threshold = 90; flags win");
  parser.add_choice("--preset", preset_, {"motion", "touch"},
                    "Things that move, or fingertips on a table");

  const auto add_one = [&](const auto& each) { add(parser, each); };
  parser.start_group("Frames");
  for_each_parameter(vx::imgproc::grey_parameters, add_one);
  parser.start_group("Motion");
  for_each_parameter(tracking::motion_parameters, add_one);
  parser.start_group("Touch");
  for_each_parameter(tracking::touch_parameters, add_one);
  parser.start_group("Blobs and tracks");
  for_each_parameter(vx::imgproc::blob_parameters, add_one);
  for_each_parameter(tracking::tracker_parameters, add_one);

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
  add_one(vx::parameter("packet_bytes", &tuio_params::packet_bytes, "Most in a TUIO packet"));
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
  all.detector.blobs.yield_to_given(added_.at("min_area").is_given(),
                                    added_.at("max_area").is_given());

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
