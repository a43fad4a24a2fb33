#include "calibration.hpp"

#include "arguments.hpp"
#include "console.hpp"
#include "sequence.hpp"

#include <viennacl_ext/io/calibration.hpp>
#include <viennacl_ext/io/images.hpp>

#include <mutex>

namespace vclx {

namespace {

namespace vx = viennacl_ext;
namespace geometry = vx::geometry;

double metres_in(const std::string& unit) {
  const std::map<std::string, double> named{{"m", 1}, {"cm", 0.01}, {"mm", 0.001}, {"in", 0.0254}};
  const double metres =
      named.count(unit) != 0 ? named.at(unit) : vx::io::detail::number_in(unit).value_or(0);
  if (!(metres >= 1e-9 && metres <= 1e9))
    throw CLI::ValidationError("--calib-unit",
                               "give m, cm, mm, in or a length in metres, not " + unit);
  return metres;
}

std::array<int, 2> cameras_in(const std::string& text) {
  const auto is_camera = [&](std::size_t at) { return text[at] >= '0' && text[at] <= '3'; };
  if (text.size() != 3 || !is_camera(0) || text[1] != ',' || !is_camera(2) || text[0] == text[2])
    throw CLI::ValidationError("--cameras", "give two of 0 to 3, such as 2,3, not " + text);
  return {text[0] - '0', text[2] - '0'};
}

} // namespace

sized_calibration::sized_calibration(const geometry::rectification& how)
    : how_(std::make_shared<geometry::rectification>(how)) {}

const geometry::rectified_rig& sized_calibration::rig() const {
  return how_->rig;
}

vx::extent sized_calibration::raw_size() const {
  return how_->raw_size;
}

bool sized_calibration::is_swapped() const {
  return how_->swapped;
}

bool sized_calibration::needs_rectifying() const {
  return how_->views.has_value();
}

void sized_calibration::write(vx::io::output_file& file) const {
  write_calibration(file, rig());
}

struct rig_calibration::contents {
  std::string files;
  geometry::calibration read;
  geometry::image_state state = geometry::image_state::automatic;
  std::optional<double> zoom;
  std::once_flag warned;
};

sized_calibration rig_calibration::for_sizes(vx::extent first, vx::extent second) const {
  vx::detail::require_same_size("the left image", first, "the right image", second);
  contents& own = *contents_;
  try {
    sized_calibration sized(rectification_for(own.read, first, own.state, own.zoom));
    geometry::detail::checked(sized.rig());
    std::call_once(own.warned, [&] {
      const std::string start = "warning: " + own.files + ": ";
      for (const std::string& warning : sized.how().warnings)
        complain(start + warning + " (see --help)");
      if (sized.is_swapped())
        complain(start +
                 "the cameras are swapped: the first is the right one, so the results are "
                 "those of the second image as the left (unless the files are out of order)");
    });
    return sized;
  } catch (const vx::argument_error& refusal) {
    throw vx::io::file_error(own.files, refusal.what());
  }
}

void rig_calibration::require_fit(const std::filesystem::path& image) const {
  vx::grey_image pixels;
  try {
    pixels = vx::io::read_grey(image);
  } catch (const vx::io::file_error&) {
    return; // it is named in its turn
  }
  for_pair(pixels, pixels);
}

CLI::Option* calibration_options::add_to(CLI::App& command) {
  CLI::Option* files =
      command
          .add_option("--calib", files_,
                      "After the images: OpenCV, ROS, EuRoC, KITTI or Middlebury files")
          ->type_name("FILE")
          ->check([](const std::string& name) {
            return has_image_extension(name) || is_sequence(name)
                       ? name + " is no calibration file; name each one, after the images"
                       : "";
          });
  CLI::Option* unit = command.add_option_function<std::string>(
      "--calib-unit", [this](const std::string& text) { unit_ = metres_in(text); },
      "Their unit of length: m, cm, mm, in, or so many metres");
  CLI::Option* cameras = command.add_option_function<std::string>(
      "--cameras", [this](const std::string& text) { cameras_ = cameras_in(text); },
      "Which of KITTI's: 0,1 are grey and 2,3 colour");
  CLI::Option* rectified =
      command.add_flag("--rectified", rectified_, "The images have had the files' rectification");
  CLI::Option* zoom =
      add_positive(command, "--zoom", zoom_, "Rectify anew, magnified by this; below 1 shows more")
          ->check(CLI::Range(0.05, 20.0))
          ->excludes(rectified);
  for (CLI::Option* companion : {unit, cameras, rectified, zoom})
    companion->needs(files)->group("Calibration");
  return files->group("Calibration");
}

rig_calibration calibration_options::read() const {
  const auto own = std::make_shared<rig_calibration::contents>();
  own->files = CLI::detail::join(files_, ", ");
  own->read = vx::io::read_calibration(files(), {unit_, cameras_});
  if (rectified_)
    own->state = geometry::image_state::rectified;
  if (zoom_ > 0)
    own->zoom = zoom_;
  return rig_calibration(own);
}

} // namespace vclx
