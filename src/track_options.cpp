#include "track_options.hpp"

#include "arguments.hpp"

#include <viennacl_ext/io/detail/text.hpp>

#include <set>

namespace vclx {

namespace {

namespace vx = viennacl_ext;
namespace tracking = vx::tracking;
using tracking::motion_params;
using tracking::touch_params;
using vx::io::tuio_params;
using vx::io::detail::number_in;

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
  std::vector<float> values;
  for (const std::string_view word : vx::io::detail::split(text, ", \t"))
    values.push_back(static_cast<float>(number_in(word).value_or(NAN)));
  const auto is_share = [](float value) { return value >= 0 && value <= 1; };
  if (values.size() != 4 || !std::isfinite(values[0] + values[1]) || !is_share(values[2]) ||
      !is_share(values[3]))
    throw CLI::ValidationError("--point",
                               "give the camera's x and y, then the screen's from 0 to 1, "
                               "such as 20,15,0,0, not " +
                                   text);
  return {{values[0], values[1]}, {values[2], values[3]}};
}

tuio_params address_in(const std::string& text) {
  const std::size_t colon = text.rfind(':');
  const double port = colon < text.size() ? number_in(text.substr(colon + 1)).value_or(0) : 0;
  if (colon == 0 || !(port >= 1 && port <= 65535) || port != std::floor(port))
    throw CLI::ValidationError("--tuio", "give HOST:PORT, such as 127.0.0.1:3333, not " + text);
  return {text.substr(0, colon), static_cast<int>(port)};
}

void add_size(CLI::App& command, const std::string& flag, vx::extent& size, const char* help) {
  command
      .add_option_function<std::string>(
          flag,
          [flag, &size](const std::string& text) {
            char more = 0;
            if (std::sscanf(text.c_str(), "%5dx%5d%c", &size.width, &size.height, &more) != 2 ||
                std::min(size.width, size.height) < 1)
              throw CLI::ValidationError(flag, "give a size such as 640x480, not " + text);
          },
          help)
      ->type_name("WxH");
}

/// What `key = text` in a settings file gives a switch, where the key may be its no-name.
std::string switch_value(const CLI::Option& option, const std::string& key,
                         const std::string& text) {
  bool is_on = false;
  if (!CLI::detail::lexical_cast(text, is_on))
    throw CLI::ValidationError(key, "give true or false, not " + text.substr(0, 60));
  return is_on == (option.get_flag_value(key, "") == "true") ? "true" : "false";
}

} // namespace

template <typename Params, typename Value>
CLI::Option* track_options::add(CLI::App& command, const std::string& name, Value Params::*member,
                                const char* help) {
  CLI::Option* option = add_parameter<Value>(command, name, help);
  changes_.emplace_back([this, option, member](track_settings& all) {
    Params* part = part_of<Params>(all);
    if (option->count() == 0)
      return;
    if (part == nullptr)
      throw CLI::ValidationError(option->get_name(), std::is_same_v<Params, tuio_params>
                                                         ? "it needs --tuio"
                                                         : "not an option of --preset " + preset_);
    part->*member = parameter_of<Value>(*option);
  });
  return option;
}

void track_options::add_to(CLI::App& command) {
  add_path(command, "--settings", file_, "A file of lines such as threshold = 90; flags win");
  command.add_option("--preset", preset_, "Things that move, or fingertips on a table")
      ->check(CLI::IsMember({"motion", "touch"}))
      ->capture_default_str();
  const auto start_group = [&](const char* name) { command.option_defaults()->group(name); };

  start_group("Frames");
  using grey = vx::imgproc::grey_params;
  add_positive(command, "--fps", camera_.rate, "Frames a second; a video's own, or 30 for images")
      ->check(CLI::Range(1e-3, 1e5));
  add_size(command, "--camera-size", camera_.size, "What to ask a camera for");
  add(command, "mirror-x", &grey::mirror_x, "Exchange left and right");
  add(command, "mirror-y", &grey::mirror_y, "Exchange top and bottom");
  add(command, "input-bits", &grey::input_bits, "Bits in use in a 16-bit frame");

  start_group("Motion");
  using model = tracking::background_params;
  add(command, "tolerance", &model::tolerance, "Least difference in grey from the background");
  add(command, "history", &model::history, "About how many frames the background remembers");
  add(command, "majority-radius", &motion_params::majority_radius, "Of the filter against specks");
  add(command, "closing-radius", &motion_params::closing_radius, "Closes gaps of twice this");

  start_group("Touch");
  add(command, "learning-rate", &touch_params::learning_rate, "Of the background, 0 to 1");
  add(command, "dark-blobs", &touch_params::dark_blobs, "Fingers are darker than the background");
  add(command, "smoothing-radius", &touch_params::smoothing_radius, "0 skips this and each below");
  add(command, "high-pass-radius", &touch_params::high_pass_radius, "Takes off what is wider");
  add(command, "noise-radius", &touch_params::noise_radius, "Blurs after the high-pass");
  add(command, "amplification", &touch_params::amplification, "Squares, times this over 128");
  add(command, "adaptive-radius", &touch_params::adaptive_radius, "Threshold above the local mean");
  add(command, "threshold", &touch_params::threshold, "Foreground is above it; 0 to 254");

  start_group("Blobs and tracks");
  using blobs = vx::imgproc::blob_params;
  using tracks = tracking::tracker_params;
  min_area_ = add(command, "min-area", &blobs::min_area, "Leaves smaller blobs out");
  max_area_ = add(command, "max-area", &blobs::max_area, "Leaves larger blobs out");
  add(command, "max-blobs", &blobs::max_blobs, "A frame with more is bad");
  add(command, "gate", &tracks::gate, "Most pixels between a blob and its expected place");
  add(command, "grace", &tracks::grace, "Frames for which a track may be missing");
  add(command, "merge-grace", &tracks::merge_grace, "Frames for which tracks may share a blob");

  start_group("Screen");
  command
      .add_option("--point", points_, "Where the camera sees a place of the screen; give 4 or more")
      ->type_name("X,Y,U,V")
      ->allow_extra_args(false);
  add_size(command, "--screen", screen_,
           "Its proportions, for TUIO's angles; the frames' if not given");
  command.add_option("--tuio", tuio_, "Send TUIO 1.1 there over UDP")->type_name("HOST:PORT");
  command.add_option("--tuio-profile", profile_, "2Dcur, 2Dblb or both")
      ->check(CLI::IsMember({"2Dcur", "2Dblb", "both"}));
  add(command, "packet-bytes", &tuio_params::packet_bytes, "Most in a TUIO packet");
  start_group("Options");
}

void track_options::read_file(CLI::App& command) const {
  using vx::io::detail::trimmed;
  if (file_.empty())
    return;
  const std::string text = vx::io::detail::read_text(file_, 1 << 20);
  std::set<CLI::Option*> from_file;
  try {
    for (const std::string_view line : vx::io::detail::lines_of(text)) {
      if (line.front() == ';' || line.front() == '[')
        continue;
      const std::size_t equals = std::min(line.find('='), line.size());
      std::string key(trimmed(line.substr(0, equals)));
      std::string value(trimmed(line.substr(std::min(equals + 1, line.size()))));
      CLI::detail::remove_quotes(value);
      std::replace(key.begin(), key.end(), '_', '-');
      CLI::Option* option = command.get_option_no_throw("--" + key);
      if (option == nullptr || key == "settings" || key == "help" || value.empty())
        throw CLI::ValidationError('"' + std::string(line.substr(0, 60)) +
                                   "\" is not an option's name, = and a value");
      if (from_file.count(option) > 0 && key != "point")
        throw CLI::ValidationError(key + " is given twice");
      if (option->count() > 0 && from_file.count(option) == 0)
        continue;
      option->add_result(option->get_expected_min() == 0 ? switch_value(*option, key, value)
                                                         : value);
      from_file.insert(option);
    }
    for (CLI::Option* option : from_file)
      option->run_callback();
    if (!from_file.empty())
      chosen({320, 240});
  } catch (const CLI::ParseError& refusal) {
    throw CLI::ValidationError("with the settings of " + file_, refusal.what());
  }
}

track_settings track_options::chosen(vx::extent size) const {
  const auto preset = preset_ == "touch" ? tracking::preset::touch : tracking::preset::motion;
  track_settings all{tracking::detector_params(preset, size), tracking::tracker_params(size),
                     tracking::homography(size), std::nullopt};
  if (tuio_.empty() && (!screen_.empty() || profile_ != "both"))
    throw CLI::ValidationError("--screen and --tuio-profile need --tuio");
  if (!tuio_.empty()) {
    tuio_params& tuio = all.tuio.emplace(address_in(tuio_));
    const vx::extent screen = screen_.empty() ? size : screen_;
    tuio.cursors = profile_ != "2Dblb";
    tuio.blobs = profile_ != "2Dcur";
    tuio.source = "vclx";
    tuio.aspect = static_cast<double>(screen.width) / screen.height;
  }

  for (const auto& change : changes_)
    change(all);
  // A limit of area that was given moves the preset's other one out of its way.
  vx::imgproc::blob_params& blobs = all.detector.blobs;
  if (blobs.min_area > blobs.max_area && max_area_->count() == 0)
    blobs.max_area = INT_MAX;
  else if (blobs.min_area > blobs.max_area && min_area_->count() == 0)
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
