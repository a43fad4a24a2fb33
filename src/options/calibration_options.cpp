#include "options/calibration_options.hpp"

#include "input/sequence.hpp"
#include "run/console.hpp"
#include "run/job.hpp"

namespace vclx {

namespace {

double metres_in(const std::string& unit) {
  constexpr double least = 1e-9, most = 1e9;
  const std::map<std::string, double> named{{"m", 1}, {"cm", 0.01}, {"mm", 0.001}, {"in", 0.0254}};
  if (named.count(unit) != 0)
    return named.at(unit);
  const std::vector<double> metres = numbers_in(unit);
  if (metres.size() != 1 || metres[0] < least || metres[0] > most)
    throw usage_error("--calib-unit", "give m, cm, mm, in or a length in metres, not " + unit);
  return metres[0];
}

std::array<int, 2> cameras_in(const std::string& text) {
  const auto is_camera = [&](std::size_t at) { return text[at] >= '0' && text[at] <= '3'; };
  if (text.size() != 3 || !is_camera(0) || text[1] != ',' || !is_camera(2) || text[0] == text[2])
    throw usage_error("--cameras", "give two of 0 to 3, such as 2,3, not " + text);
  return {text[0] - '0', text[2] - '0'};
}

} // namespace

vx::geometry::rectification rig_calibration::for_frame(const frame& pair, bool decides_run) const {
  const vx::extent size = size_of(*pair.image(0));
  try {
    vx::geometry::rectification how = rectification_for(read_, size, state_, zoom_);
    validate(how.rig);
    std::call_once(warned_, [&] {
      const std::string start = "warning: " + files_ + ": ";
      for (const std::string& warning : how.warnings)
        complain(start + warning + " (see --help)");
      if (how.swapped)
        complain(start +
                 "the cameras are swapped: the first is the right one, so the results are "
                 "those of the second image as the left (unless the files are out of order)");
    });
    return how;
  } catch (const vx::argument_error& refusal) {
    if (decides_run)
      throw fatal_error(concat(pair.label.name, ": ", files_, ": ", refusal.what()));
    throw vx::io::file_error(files_, refusal.what());
  }
}

option calibration_options::add_to(const command& parser) {
  parser.start_group("Calibration");
  const option files = parser.add_paths(
      "--calib", files_, "After the images: OpenCV, ROS, EuRoC, KITTI or Middlebury files",
      [](const std::string& name) {
        return has_image_extension(name) || is_sequence(name)
                   ? name + " is no calibration file; name each one, after the images"
                   : "";
      });
  const option unit = parser.add_parsed(
      "--calib-unit", [this](const std::string& text) { reading_.unit = metres_in(text); },
      "Their unit of length: m, cm, mm, in, or so many metres");
  const option cameras = parser.add_parsed(
      "--cameras", [this](const std::string& text) { reading_.cameras = cameras_in(text); },
      "Which of KITTI's: 0,1 are grey and 2,3 colour");
  const option rectified =
      parser.add_flag("--rectified", rectified_, "The images have had the files' rectification");
  const option zoom =
      parser
          .add_positive("--zoom", zoom_, "Rectify anew, magnified by this; below 1 shows more",
                        0.05, 20)
          .excludes(rectified);
  for (const option companion : {unit, cameras, rectified, zoom})
    companion.needs(files);
  parser.start_group();
  return files;
}

std::unique_ptr<const rig_calibration> calibration_options::read() const {
  using vx::geometry::image_state;
  if (files_.empty())
    return nullptr;
  std::string names;
  for (const std::string& file : files_)
    names += (names.empty() ? "" : ", ") + file;
  return std::make_unique<rig_calibration>(names, vx::io::read_calibration(files(), reading_),
                                           rectified_ ? image_state::rectified
                                                      : image_state::automatic,
                                           zoom_ > 0 ? std::optional(zoom_) : std::nullopt);
}

} // namespace vclx
