// Video, with FFmpeg's own program as the maker of files and as the oracle.

#include <support/errors.hpp>
#include <support/folder.hpp>
#include <support/images.hpp>

#include <viennacl_ext/io/recording.hpp>
#include <viennacl_ext/io/video_writer.hpp>

#include <set>

namespace io_video_tests {
namespace {

namespace vx = viennacl_ext;
namespace io = vx::io;
using io::detail::read_bytes;
using strings = std::vector<std::string>;

std::string bytes_of(const vx::any_image& image) {
  return std::visit(
      [](const auto& held) {
        return std::string(reinterpret_cast<const char*>(held.begin()),
                           reinterpret_cast<const char*>(held.end()));
      },
      image);
}

struct studio : test::folder {
  studio() { av_log_set_level(AV_LOG_QUIET); }

  void ffmpeg(const std::string& arguments) const {
    const std::string line =
        "cd '" + (*this / "").string() + "' && ffmpeg -nostdin -v error -y " + arguments;
    BOOST_TEST_REQUIRE(std::system(line.c_str()) == 0, arguments);
  }

  /// 20 frames at 10 a second.
  void film(const std::string& arguments) const {
    ffmpeg("-f lavfi -i testsrc2=s=96x64:r=10:d=2 " + arguments);
  }

  /// Each frame's bytes, or none for a bad one.
  strings frames_of(const std::string& name, io::read_as kind = io::read_as::grey) const {
    io::recording video({{*this / name, kind}});
    strings frames;
    while (const std::optional<io::recorded_frame> frame = video.next())
      try {
        frames.push_back(bytes_of(frame->image(0)->pixels));
      } catch (const vx::error&) {
        frames.emplace_back();
      }
    return frames;
  }

  /// For each frame: a dash for each that is missing before it, then an equals sign if its images
  /// are the same, a cross if not, or a question mark if it is bad.
  std::string played(const strings& names, const io::recording_params& prm = {}) const {
    std::vector<io::recording_input> inputs;
    for (const std::string& name : names)
      inputs.push_back({*this / name});
    io::recording frames(inputs, prm);
    std::string text;
    while (const std::optional<io::recorded_frame> frame = frames.next())
      try {
        text.append(frame->missing_before, '-');
        text +=
            bytes_of(frame->image(0)->pixels) == bytes_of(frame->image(names.size() - 1)->pixels)
                ? '='
                : 'x';
      } catch (const vx::error&) {
        text += '?';
      }
    return text;
  }

  /// Overwrites the second half of the packet of the frame at `position`.
  void spoil(const std::string& name, int position) const {
    io::detail::video_file file(*this / name, {});
    const io::detail::owned_packet packet(av_packet_alloc());
    std::map<std::int64_t, std::string> by_time;
    while (file.read(*packet) == io::detail::video_file::outcome::packet)
      by_time[packet->pts].assign(packet->data, packet->data + packet->size);
    const std::string own = std::next(by_time.begin(), position)->second;
    std::string whole = read_bytes(*this / name);
    with(name,
         whole.replace(whole.find(own) + own.size() / 2, own.size() / 2, own.size() / 2, '\0'));
  }
};

} // namespace

BOOST_FIXTURE_TEST_SUITE(video, studio)

BOOST_AUTO_TEST_CASE(range_depth_and_rotation_are_as_ffmpeg_shows_them) {
  film("-c:v libx264 upright.mp4");
  ffmpeg("-i upright.mp4 -c copy -metadata:s:v rotate=90 turned.mp4");
  film("-c:v libx264 -bsf:v h264_metadata=display_orientation=insert:rotate=180 flipped.mp4");
  film("-c:v mjpeg full.avi");
  film("-c:v ffv1 -pix_fmt yuv420p -color_range pc flagged.mkv");
  film("-c:v ffv1 -pix_fmt gray16le deep.mkv");
  for (const std::string name :
       {"upright.mp4", "turned.mp4", "flipped.mp4", "full.avi", "flagged.mkv", "deep.mkv"}) {
    ffmpeg(vx::concat("-i ", name, " -frames:v 1 -f rawvideo -pix_fmt ",
                      name == "deep.mkv" ? "gray16" : "gray", " shown.raw"));
    const strings frames = frames_of(name);
    const std::string shown = read_bytes(*this / "shown.raw");
    BOOST_TEST_REQUIRE(frames.size() == 20U);
    BOOST_TEST(std::equal(shown.begin(), shown.end(), frames[0].begin(), frames[0].end(),
                          [](std::uint8_t a, std::uint8_t b) { return std::abs(a - b) <= 1; }),
               name);
  }
}

BOOST_AUTO_TEST_CASE(damage_costs_the_frames_that_it_touches) {
  struct trial {
    const char *codec, *name;
    int spoilt;
    std::set<std::size_t> lost;
  };
  constexpr const char* with_b_frames = "mpeg4 -g 9 -bf 2 -sc_threshold 1000000000"; // IBBPBBPBBI
  for (const auto& [codec, name, spoilt, lost] :
       std::vector<trial>{{"ffv1 -level 3 -g 1", "a.mkv", 5, {5}},
                          {"mpeg4 -g 10", "a.mp4", 6, {6, 7, 8, 9}},
                          {with_b_frames, "a.mp4", 4, {4}},
                          {with_b_frames, "a.mp4", 6, {4, 5, 6, 7, 8}}})
    BOOST_TEST_CONTEXT(codec << ", frame " << spoilt) {
      film(vx::concat("-c:v ", codec, ' ', name));
      const strings whole = frames_of(name);
      spoil(name, spoilt);
      const strings damaged = frames_of(name);
      BOOST_TEST_REQUIRE(damaged.size() == whole.size());
      for (std::size_t i = 0; i < whole.size(); ++i)
        BOOST_TEST((damaged[i] == (lost.count(i) != 0 ? "" : whole[i])), "frame " << i);
    }
}

BOOST_AUTO_TEST_CASE(a_file_that_is_cut_off_ends_with_a_bad_frame) {
  for (const auto& [codec, name] : {std::pair("-c:v ffv1 ", "a.mkv"),
                                    {"-c:v huffyuv ", "a.avi"},
                                    {"-c:v mpeg4 -movflags faststart ", "a.mp4"},
                                    {"", "a.y4m"}})
    BOOST_TEST_CONTEXT(name) {
      film(vx::concat(codec, name));
      const strings whole = frames_of(name);
      BOOST_TEST((whole.size() == 20 && !whole.back().empty()));
      resize_file(*this / name, file_size(*this / name) / 2);
      const strings half = frames_of(name);
      BOOST_TEST((half.size() > 3 && half[2] == whole[2] && half.back().empty()));
    }
}

BOOST_AUTO_TEST_CASE(two_videos_pair_by_time_across_a_dropped_frame) {
  film("-c:v ffv1 left.mkv");
  film("-vf 'select=not(eq(n\\,4))' -fps_mode passthrough -c:v ffv1 right.mkv");
  io::recording pairs({{*this / "left.mkv"}, {*this / "right.mkv"}});
  std::size_t count = 0;
  for (; const std::optional<io::recorded_frame> pair = pairs.next(); ++count) {
    BOOST_TEST(std::abs(pair->time - 0.1 * static_cast<double>(count)) < 1e-6);
    if (count == 4)
      BOOST_CHECK_EXCEPTION(pair->image(1), vx::error, test::says("no partner"));
    else
      BOOST_TEST((bytes_of(pair->image(0)->pixels) == bytes_of(pair->image(1)->pixels)));
  }
  BOOST_TEST(count == 20U);
}

BOOST_AUTO_TEST_CASE(a_late_start_or_a_gap_shifts_no_pair) {
  const std::string lossless = " -fps_mode passthrough -pix_fmt gray -c:v ffv1 ";
  film(lossless + "whole.mkv");
  film("-vf trim=1.5" + lossless + "late.mkv");
  BOOST_TEST(played({"whole.mkv", "late.mkv"}) == std::string(15, '?') + "=====");

  film(R"(-vf 'select=not(eq(n\,3)+between(n\,5\,8))')" + lossless + "gaps.mkv");
  ffmpeg("-i whole.mkv whole%d.png");
  ffmpeg("-i gaps.mkv -fps_mode passthrough gaps%d.png");
  BOOST_TEST(played({"gaps.mkv", "gaps%d.png"}) == "===-=----===========");
  BOOST_TEST(played({"gaps.mkv", "whole%d.png"}) == "===?=????"
                                                    "===========");
}

BOOST_AUTO_TEST_CASE(a_pipe_needs_the_index_first) {
  const auto through_pipe = [&](const std::string& options) {
    film("-vf noise=alls=90:allf=t -q:v 1 -c:v mpeg4 " + options + " clip.mp4");
    const std::string line = "cd '" + (*this / "").string() +
                             "' && rm -f pipe && mkfifo pipe && (cat clip.mp4 >pipe 2>&- &)";
    BOOST_TEST_REQUIRE(std::system(line.c_str()) == 0);
    return frames_of("pipe");
  };
  const strings piped = through_pipe("-movflags faststart");
  BOOST_TEST((piped == frames_of("clip.mp4") && piped.size() == 20));
  BOOST_CHECK_EXCEPTION(through_pipe(""), io::file_error, test::says("its index is at its end"));
}

BOOST_AUTO_TEST_CASE(a_time_file_has_gaps_and_an_end_of_its_own) {
  film("-frames:v 6 -c:v ffv1 six.mkv");
  io::recording_params prm;
  prm.times = with("times.txt", "0.0\n0.5\n1.0\n2.5\n3.0\n");
  BOOST_TEST(played({"six.mkv"}, prm) == "===--==?");
}

BOOST_AUTO_TEST_CASE(a_fine_time_base_or_jitter_makes_no_gap) {
  film("-c:v mpeg4 steady.mp4");
  ffmpeg("-i steady.mp4 -c copy -r 20 copied.avi");
  film("-vf 'settb=1/1000,setpts=100*N+20*mod(N\\,3)' -fps_mode passthrough -enc_time_base 1/1000 "
       "-c:v mpeg4 jitter.mp4");
  for (const char* name : {"copied.avi", "jitter.mp4"})
    BOOST_TEST(played({name}) == std::string(20, '='), name);
}

BOOST_AUTO_TEST_CASE(ffmpeg_reads_the_bits_that_were_written) {
  const auto deep = test::noise<std::uint16_t>({33, 21}, 1, 65535);
  vx::host_image<vx::rgb> colours({33, 21}, {10, 200, 90});
  colours(5, 5) = {255, 0, 1};
  for (const auto& [image, format] :
       {std::pair(vx::any_image(deep), "gray16"), {colours, "rgb24"}}) {
    io::output_file file(*this / "a.mkv");
    io::video_writer writer(file, 10);
    for (const double time : {0.0, 0.1})
      writer.write(image, time);
    writer.finish();
    file.commit();
    ffmpeg(vx::concat("-i a.mkv -f rawvideo -pix_fmt ", format, " a.raw"));
    BOOST_TEST((read_bytes(*this / "a.raw") == bytes_of(image) + bytes_of(image)));
    BOOST_TEST((frames_of("a.mkv", io::read_as::colour) == strings(2, bytes_of(image))));
  }
}

BOOST_AUTO_TEST_CASE(a_sound_video_is_read_without_a_warning_from_ffmpeg) {
  film("-c:v libx264 a.mp4");
  film("-c:v ffv1 a.mkv");
  static std::string warnings;
  av_log_set_callback([](void* /*source*/, int level, const char* format, va_list /*values*/) {
    if (level <= AV_LOG_WARNING)
      warnings += format;
  });
  const std::size_t frames = frames_of("a.mp4").size() + frames_of("a.mkv").size();
  av_log_set_callback(av_log_default_callback);
  BOOST_TEST(frames == 40U);
  BOOST_TEST(warnings == "");
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace io_video_tests
