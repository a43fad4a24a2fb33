#include "commands.hpp"
#include "devices.hpp"
#include "failure_count.hpp"
#include "footage.hpp"
#include "frames.hpp"
#include "signals.hpp"
#include "track_options.hpp"

#include <viennacl_ext/io/images.hpp>
#include <viennacl_ext/io/overlay.hpp>
#include <viennacl_ext/tracking/detector.hpp>

#include <iomanip>
#include <thread>

namespace vclx {

namespace {

namespace vx = viennacl_ext;
namespace fs = std::filesystem;
namespace tracking = vx::tracking;
using vx::detail::concat;

enum picture_index { mask, overlay, first_stage };

struct track_command {
  std::string input, output, masks, overlays, stages;
  bool real_time = false;
  track_options how;
  device_option devices;

  /// A frame's pictures, by picture_index.
  frame_files pictures_of(std::size_t frame) const {
    frame_files files;
    const auto add = [&](const std::string& folder, const char* part) {
      files.outputs.push_back(
          folder.empty() ? fs::path() : fs::path(folder) / part / (padded_number(frame) + ".png"));
    };
    add(masks, "");
    add(overlays, "");
    for (const tracking::stage stage : tracking::all_stages)
      add(stages, to_string(stage));
    return files;
  }
};

constexpr const char* csv_header = "frame,id,x,y,area,time,state,velocity_x,velocity_y,left,top,"
                                   "width,height,angle,major_axis,minor_axis,screen_x,screen_y\n";

std::string csv_row(std::size_t frame, double time, const tracking::track& each,
                    const tracking::homography& to_screen) {
  const auto [screen_x, screen_y] = to_screen(each.x, each.y);
  const auto coarse = std::setprecision(3), fine = std::setprecision(6);
  return concat(std::fixed, frame, ',', each.id, ',', coarse, each.x, ',', each.y, ',', each.area,
                ',', fine, time, ',', to_string(each.state), ',', coarse, each.velocity_x, ',',
                each.velocity_y, ',', each.box.x, ',', each.box.y, ',', each.box.size.width, ',',
                each.box.size.height, ',', each.angle, ',', each.major_axis, ',', each.minor_axis,
                ',', fine, screen_x, ',', screen_y, '\n');
}

/// All that follows from the size of the first frame.
class tracking_run {
public:
  tracking_run(const vx::context& ctx, const track_command& command, track_settings settings,
               std::string first_name, vx::extent size)
      : command_(command), first_name_(std::move(first_name)), size_(size),
        to_screen_(settings.to_screen),
        detect_(ctx, with_outlines(settings.detector, !command.overlays.empty())),
        follow_(settings.tracker) {
    if (settings.tuio)
      send_.emplace(to_screen_, *settings.tuio);
  }

  /// Gives the frame's rows.
  std::string track(const vx::grey_image& pixels, std::size_t frame, double time) {
    vx::detail::require_same_size("it", vx::imgproc::frame(pixels).size(), first_name_, size_);
    if (take_user_signal())
      detect_.capture_background();
    tracks_ = follow_(detect_(pixels), time);
    std::string rows;
    for (const tracking::track& each : tracks_)
      if (each.is_visible())
        rows += csv_row(frame, time, each, to_screen_);
    return rows;
  }

  /// A bad frame counts as an empty one, so that no touch stays down through it.
  void miss(double time) {
    tracks_ = follow_({}, time);
    if (send_)
      (*send_)(tracks_, time);
  }

  /// Sends and draws what track() found.
  void show(std::size_t frame, double time) {
    if (send_)
      (*send_)(tracks_, time);
    write_outputs(command_.pictures_of(frame), [&](vx::io::output_file& file, std::size_t which) {
      const tracking::stage stage = which == mask      ? tracking::stage::mask
                                    : which == overlay ? tracking::stage::grey
                                                       : tracking::all_stages[which - first_stage];
      const vx::host_image<std::uint8_t> pixels = detect_.image_at(stage).download();
      which == overlay ? write_png(file, vx::io::overlay(pixels, tracks_))
                       : write_png(file, pixels);
    });
  }

private:
  static tracking::detector_params with_outlines(tracking::detector_params prm, bool outlines) {
    prm.blobs.outlines = outlines;
    return prm;
  }

  const track_command& command_;
  std::string first_name_;
  vx::extent size_;
  tracking::homography to_screen_;
  tracking::detector detect_;
  tracking::tracker follow_;
  std::optional<vx::io::tuio_sender> send_;
  std::vector<tracking::track> tracks_;
};

/// Cameras of 10 and 12 bits save 16, which would leave nothing to see.
void warn_of_unused_bits(const vx::grey_image& first, int input_bits) {
  const auto* deep = std::get_if<vx::host_image<std::uint16_t>>(&first);
  if (deep == nullptr || input_bits < 16)
    return;
  if (const int brightest = *std::max_element(deep->begin(), deep->end()); brightest < 1 << 14)
    complain(concat("warning: the first frame reaches only ", brightest,
                    " of 65535; if the camera has fewer than 16 bits, give --input-bits"));
}

void check_names(const track_command& command, const footage& input) {
  std::vector<fs::path> inputs = input.files();
  inputs.emplace_back(command.how.file());
  used_names used({}, inputs);
  used.claim("-o,--output", command.output);
  for (const std::string& folder : {command.masks, command.overlays})
    used.claim("--masks or --overlays", folder);
  for (std::size_t frame = 0; frame < input.count().value_or(1); ++frame)
    for (const fs::path& name : command.pictures_of(frame).outputs)
      used.claim("--masks, --overlays or --stages", name);
}

void run_track(const track_command& command) {
  // Bad usage is told before any frame is read.
  if (!command.how.chosen({320, 240}).tuio && command.output.empty())
    throw CLI::RequiredError("--output or --tuio");
  const ranks processes;
  if (!processes.among_all().takes(0))
    return;
  const vx::context ctx(command.devices.chosen().front());
  footage input(command.input, command.how.camera());
  check_names(command, input);
  take_user_signal();
  const interruption stop;
  make_output_folders({command.pictures_of(0)});
  require_writable(command.pictures_of(0));
  std::optional<vx::io::output_file> csv;
  if (!command.output.empty())
    csv.emplace(command.output).write(csv_header);

  std::optional<tracking_run> run;
  std::optional<progress_bar> progress;
  if (const auto count = input.count())
    progress.emplace(*count);
  std::size_t frames = 0, tracked = 0;
  failure_count failures;
  const auto attempt = [&](auto work) { return failures.attempt(input.name(), work); };
  auto start = std::chrono::steady_clock::now();
  for (; input.advance() && !interruption::is_asked(); ++frames) {
    if (progress)
      progress->step();
    vx::grey_image pixels;
    const bool is_read = attempt([&] { pixels = input.take_pixels(); });
    if (!is_read && !run)
      continue;
    if (!run) {
      const vx::extent size = vx::imgproc::frame(pixels).size();
      const track_settings settings = command.how.chosen(size);
      warn_of_unused_bits(pixels, settings.detector.grey.input_bits);
      run.emplace(ctx, command, settings, input.name(), size);
      start = std::chrono::steady_clock::now();
    }
    if (command.real_time)
      std::this_thread::sleep_until(start + std::chrono::duration<double>(input.time()));
    std::string rows;
    if (!is_read || !attempt([&] { rows = run->track(pixels, frames, input.time()); })) {
      attempt([&] { run->miss(input.time()); });
      continue;
    }
    ++tracked;
    if (csv)
      csv->write(rows);
    attempt([&] { run->show(frames, input.time()); });
  }

  if (tracked < 2)
    throw vx::io::file_error(command.input, "tracking needs two good frames or more");
  if (csv)
    csv->commit();
  if (interruption::is_asked())
    say(concat("stopped after ", frames, " frames"));
  failures.require_none(frames);
}

} // namespace

void add_track(CLI::App& program) {
  const auto own = std::make_shared<track_command>();
  CLI::App& command = *program.add_subcommand("track", "Follow blobs before a fixed camera");
  add_path(command, "INPUT", own->input,
           "A folder, a pattern such as in/%06d.png, a video, or a camera such as /dev/video0")
      ->required();
  add_path(command, "-o,--output", own->output, "The tracks, as CSV");
  add_path(command, "--masks", own->masks, "A folder for each frame's foreground");
  add_path(command, "--overlays", own->overlays, "A folder for each frame with its tracks drawn");
  add_path(command, "--stages", own->stages, "A folder for the image after each filter");
  command.add_flag("--real-time", own->real_time, "Play a recording no faster than it was taken");
  own->devices.add_to(command);
  own->how.add_to(command);
  command.callback([own, &command] {
    own->how.read_file(command);
    run_track(*own);
  });
}

} // namespace vclx
