// Times vclx from files to result files: what each further frame adds to a run.
//
//     benchmark_command_speed VCLX DRIVE gpu|cpu|memory|video
//
// DRIVE holds left/ and right/ with KITTI's frames, and calib.txt. Longer recordings go to and fro
// through them. Files are written below the folder for temporary files. `video` needs `ffmpeg`.

#include "flow_peers.hpp"
#include "stereo_peers.hpp"
#include "timing.hpp"

#include <viennacl_ext/io/disparity.hpp>
#include <viennacl_ext/io/flow.hpp>

#include <atomic>
#include <fstream>
#include <future>
#include <set>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace {

namespace fs = std::filesystem;
namespace vx = viennacl_ext;
using vx::concat;

/// The drive's cameras with a trace of distortion, so that each frame is resampled.
constexpr const char* raw_calibration = R"(image_size: [1226, 370]
M1: [707.0912, 0, 601.8873, 0, 707.0912, 183.1104, 0, 0, 1]
M2: [707.0912, 0, 601.8873, 0, 707.0912, 183.1104, 0, 0, 1]
D1: [-0.001, 0, 0, 0, 0]
D2: [-0.001, 0, 0, 0, 0]
R: [1, 0, 0, 0, 1, 0, 0, 0, 1]
T: [-0.53715, 0, 0]
)";

/// A scratch folder, which is the current one while this lives.
class recordings {
public:
  recordings(const fs::path& vclx, const fs::path& drive)
      : vclx_(fs::absolute(vclx)), drive_(fs::absolute(drive)) {
    fs::create_directory(scratch_);
    fs::current_path(scratch_);
    fs::copy_file(drive_ / "calib.txt", "calib.txt");
    std::ofstream("raw.yml") << raw_calibration;
  }

  recordings(const recordings&) = delete;
  recordings& operator=(const recordings&) = delete;
  ~recordings() {
    std::error_code ignored;
    fs::remove_all(scratch_, ignored);
  }

  /// Leaves left/ and right/ with so many frames, and an empty out/.
  void lay_out(int frames) const {
    for (const char* folder : {"left", "right", "out"}) {
      fs::remove_all(folder);
      fs::create_directory(folder);
    }
    for (const char* side : {"left", "right"}) {
      const std::set<fs::path> sorted(fs::directory_iterator(drive_ / side), {});
      const std::vector<fs::path> files(sorted.begin(), sorted.end());
      const int last = static_cast<int>(files.size()) - 1;
      for (int frame = 0; frame < frames; ++frame)
        fs::create_symlink(files.at(last - std::abs(frame % (2 * last) - last)),
                           concat(side, '/', frame, ".png"));
    }
    sync(); // so that no run pays for writing back the one before
  }

  /// Gives its peak memory in MB.
  double run_vclx(const std::string& arguments) const {
    const std::string line = concat("exec '", vclx_.string(), "' ", arguments, " >log.txt 2>&1");
    const pid_t child = fork();
    if (child == 0)
      _exit(execl("/bin/sh", "sh", "-c", line.c_str(), nullptr));
    int status = 1;
    rusage used{};
    if (wait4(child, &status, 0, &used) < 0 || status != 0)
      throw vx::error(concat("vclx ", arguments, " failed: ", std::ifstream("log.txt").rdbuf()));
    return static_cast<double>(used.ru_maxrss) * 1024 / 1e6;
  }

private:
  fs::path vclx_, drive_,
      scratch_ = fs::temp_directory_path() / concat("vclx-benchmark-", getpid());
};

/// Calls `work` for each frame, on a thread for each core.
void on_all_cores(int frames, const std::function<void(int)>& work) {
  std::atomic<int> next{0};
  std::vector<std::future<void>> threads(std::thread::hardware_concurrency());
  for (std::future<void>& each : threads)
    each = std::async(std::launch::async, [&] {
      for (int frame = next++; frame < frames; frame = next++)
        work(frame);
    });
  for (std::future<void>& each : threads)
    each.get();
}

vx::host_image<std::uint8_t> read_frame(const char* side, int frame) {
  return std::get<0>(vx::io::read_grey(concat(side, '/', frame, ".png")));
}

struct contender {
  std::string name;
  std::function<void(int)> run; ///< takes the number of frames
};

/// Decoding and writing alone, with `images` PFMs a frame.
contender stereo_files(const char* name, int images) {
  return {name, [images](int frames) {
            const vx::host_image<float> values(read_frame("left", 0).size(), 1);
            on_all_cores(frames, [&](int frame) {
              read_frame("left", frame);
              read_frame("right", frame);
              for (int image = 0; image < images; ++image)
                vx::io::write_disparity(concat("out/", frame, '-', image, ".pfm"), values);
            });
          }};
}

contender flow_files() {
  return {"files alone: one PNG in, one .flo out", [](int frames) {
            const vx::host_image<vx::flow_vector> vectors(read_frame("left", 0).size());
            on_all_cores(frames, [&](int frame) {
              read_frame("left", frame);
              vx::io::write_flow(concat("out/", frame, ".flo"), vectors);
            });
          }};
}

/// Enough to build the kernels of every range.
constexpr int warm_up_frames = 60;

/// The rounds take all contenders in turn, so that a change of the machine's mood reaches them
/// alike.
void compare(const recordings& scratch, const std::vector<contender>& all, int few, int many,
             int rounds) {
  std::vector<std::vector<double>> added(all.size()), short_runs(all.size());
  for (int round = 0; round < rounds; ++round)
    for (std::size_t i = 0; i < all.size(); ++i) {
      const auto time = [&](int frames) {
        scratch.lay_out(frames);
        return benchmark::milliseconds([&] { all[i].run(frames); });
      };
      if (round == 0)
        time(std::min(many, warm_up_frames));
      short_runs[i].push_back(time(few));
      added[i].push_back((time(many) - short_runs[i].back()) / (many - few));
    }
  std::printf("ms for each further frame (median, least, most); and a whole run of %d\n", few);
  for (std::size_t i = 0; i < all.size(); ++i) {
    const auto [least, most] = std::minmax_element(added[i].begin(), added[i].end());
    std::printf("%7.2f %7.2f %7.2f %7.0f  %s\n", benchmark::median(added[i]), *least, *most,
                benchmark::median(short_runs[i]), all[i].name.c_str());
  }
}

void run_ffmpeg(const std::string& arguments) {
  if (std::system(("ffmpeg -v error -nostdin -y " + arguments).c_str()) != 0)
    throw vx::error("ffmpeg " + arguments + " failed");
}

/// A side-by-side H.264 video to a depth video, beside FFmpeg on the same pixels.
void compare_videos(const recordings& scratch) {
  constexpr int few = warm_up_frames, many = 460;
  scratch.lay_out(many);
  for (const int frames : {few, many})
    run_ffmpeg(concat("-i left/%d.png -i right/%d.png -lavfi hstack,scale=2560:720 -frames:v ",
                      frames, " -pix_fmt yuv420p -c:v libx264 -preset veryfast ", frames, ".mp4"));
  const auto depth = [&](int frames) {
    scratch.run_vclx(concat("stereo ", frames, ".mp4 --layout side-by-side --focal 738 ",
                            "--baseline 0.537 --depth out/z.mkv"));
  };
  depth(few);
  run_ffmpeg("-i out/z.mkv -c:v rawvideo depth.nut");
  const auto ffmpeg = [](const char* name, const std::string& encoder) {
    return contender{name, [encoder](int frames) {
                       run_ffmpeg(concat("-i ", frames, ".mp4 -stream_loop -1 -i depth.nut ",
                                         "-map 0 -f null - -map 1 -frames:v ", frames, " -c:v ",
                                         encoder, " out/z.mkv"));
                     }};
  };
  compare(scratch,
          {{"vclx stereo, 2x1280x720 H.264 to depth in FFV1", depth},
           ffmpeg("FFmpeg decoding and encoding alone", "ffv1 -g 1")},
          few, many, 3);
}

void run(const recordings& scratch, std::string_view part) {
  const auto vclx = [&](const std::string& arguments) {
    return contender{"vclx " + arguments, [&, arguments](int) { scratch.run_vclx(arguments); }};
  };
  const std::string stereo = "stereo left right -o out/d", given = " --disparities 128";
  const std::string odometry = "odometry left right -o out/poses.txt --calib ";
  const contender floor = stereo_files("files alone: two PNGs in, one PFM out", 1);
  if (part == "gpu") {
    compare(scratch,
            {floor, vclx(stereo + given), vclx(stereo), vclx(stereo + given + " --calib raw.yml"),
             stereo_files("files alone: two PNGs in, two PFMs out", 2),
             vclx(stereo + " --depth out/z --calib calib.txt"),
             vclx(stereo + " --depth out/z --calib raw.yml"), flow_files(),
             vclx("flow left -o out/f"), stereo_files("files alone: two PNGs in", 0),
             vclx(odometry + "calib.txt"), vclx(odometry + "raw.yml")},
            20, 820, 3);
  } else if (part == "cpu") {
    std::vector<contender> all{floor, vclx(stereo + given + " --preset fast"),
                               vclx(stereo + " --preset fast"), flow_files(),
                               vclx("flow left -o out/f --preset fast")};
#ifdef WITH_OPENCV
    all.push_back({"OpenCV DIS fast, all cores on each frame", [](int frames) {
                     const auto flow_of =
                         benchmark::fast_dis(static_cast<int>(std::thread::hardware_concurrency()));
                     benchmark::frame_bytes before = read_frame("left", 0);
                     for (int frame = 1; frame < frames; ++frame) {
                       benchmark::frame_bytes next = read_frame("left", frame);
                       vx::io::write_flow(concat("out/", frame, ".flo"), flow_of(before, next));
                       before = std::move(next);
                     }
                   }});
    all.push_back({"OpenCV SGBM 3WAY, 128 disparities, a frame on each core", [](int frames) {
                     on_all_cores(frames, [](int frame) {
                       vx::io::write_disparity(concat("out/", frame, ".pfm"),
                                               benchmark::match_by_3way(read_frame("left", frame),
                                                                        read_frame("right", frame),
                                                                        128, 1));
                     });
                   }});
    all.push_back({"OpenCV SGBM 3WAY, 128 disparities, all cores on each frame", [](int frames) {
                     const auto cores = static_cast<int>(std::thread::hardware_concurrency());
                     for (int frame = 0; frame < frames; ++frame)
                       vx::io::write_disparity(concat("out/", frame, ".pfm"),
                                               benchmark::match_by_3way(read_frame("left", frame),
                                                                        read_frame("right", frame),
                                                                        128, cores));
                   }});
#endif
    compare(scratch, all, 5, 55, 3);
  } else if (part == "video") {
    compare_videos(scratch);
  } else {
    std::printf("peak MB on the host, for 1000 and 10000 frames\n");
    for (const std::string& arguments : {stereo + " --format png", odometry + "calib.txt"}) {
      for (const int frames : {1000, 10000}) {
        scratch.lay_out(frames);
        std::printf("%7.0f ", scratch.run_vclx(arguments));
      }
      std::printf(" vclx %s\n", arguments.c_str());
    }
  }
}

} // namespace

int main(int argc, char** argv) try {
  if (argc != 4 || std::set<std::string>{"gpu", "cpu", "memory", "video"}.count(argv[3]) == 0)
    throw vx::error("give vclx's path, the drive's folder, and gpu, cpu, memory or video");
  if (std::system(concat('\'', argv[1], "' devices").c_str()) != 0)
    return 1;
  std::printf("%u cores\n", std::thread::hardware_concurrency());
  run(recordings(argv[1], argv[2]), argv[3]);
  return 0;
} catch (const std::exception& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 1;
}
