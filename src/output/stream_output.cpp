#include "output/stream_output.hpp"

#include "run/console.hpp"

#include <viennacl_ext/io/disparity.hpp>

#ifdef VIENNACL_EXT_WITH_FFMPEG
#include <viennacl_ext/io/video_writer.hpp>
#endif

#include <fstream>

namespace vclx {

namespace {

/// Calls `use` with a host_view.
template <typename Use>
auto visit_pixels(const stream_picture& picture, Use use) {
  return std::visit(
      [&](const auto& held) {
        if constexpr (std::is_same_v<std::decay_t<decltype(held)>, vx::any_image>)
          return std::visit([&](const auto& image) { return use(image.view()); }, held);
        else
          return use(held);
      },
      picture);
}

template <typename View>
using pixel_of = typename std::decay_t<View>::value_type;

stream_picture blank_like(const stream_picture& picture) {
  return visit_pixels(picture, [](const auto& view) -> stream_picture {
    using pixel = pixel_of<decltype(view)>;
    if constexpr (std::is_same_v<pixel, float>)
      return vx::host_view<const pixel>(vx::host_image<pixel>(view.size(), NAN).view());
    else if constexpr (std::is_same_v<pixel, vx::flow_vector>)
      return vx::host_view<const pixel>(
          vx::host_image<pixel>(view.size(), pixel::unknown()).view());
    else
      return vx::any_image(vx::host_image<pixel>(view.size()));
  });
}

/// With FFmpeg's name for the pixels, where it has one.
std::string raw_form_of(const stream_picture& picture) {
  constexpr std::array images{"gray", "gray16", "rgb24", "rgb48"};
  const auto* image = std::get_if<vx::any_image>(&picture);
  return concat(visit_pixels(picture, [](const auto& view) { return view.size(); }), ' ',
                image != nullptr ? images[image->index()]
                : std::holds_alternative<vx::host_view<const float>>(picture) ? "grayf32"
                                                                              : "pairs of floats");
}

std::string bytes_of(const stream_picture& picture) {
  return visit_pixels(picture, [](const auto& view) {
    std::string bytes;
    bytes.reserve(view.row_bytes() * view.height());
    for (int y = 0; y < view.height(); ++y)
      bytes.append(reinterpret_cast<const char*>(view.row(y)), view.row_bytes());
    return bytes;
  });
}

} // namespace

#ifdef VIENNACL_EXT_WITH_FFMPEG

struct stream_output::video_file {
  video_file(const output& where, double rate, bool overwrite)
      : file(where.path_for({})), writer(file, rate) {
    const fs::path path = where.path_for({});
    if (std::error_code absent;
        !overwrite && fs::exists(path, absent) && !fs::is_empty(path, absent) && !is_signed(path))
      throw vx::io::file_error(
          path, "vclx did not write this video; give another name, or --overwrite to replace it");
    if (where.original.empty())
      return;
    const vx::io::sound_tracks sound = writer.carry_over(where.original, where.keeps_sound);
    for (const std::string& codec : sound.copied)
      say(concat("the sound (", codec, ") is copied"));
    for (const std::string& codec : sound.left_out)
      complain(concat("warning: the sound (", codec, ") is left out, as ", path.string(),
                      " cannot hold it; a .mkv holds most kinds"));
  }

  /// Matroska has its metadata at the start, and MP4 at the end.
  static bool is_signed(const fs::path& path) {
    constexpr std::size_t near_an_end = 4096;
    std::ifstream stream(path, std::ios::binary);
    std::string ends(2 * near_an_end, '\0');
    stream.read(ends.data(), near_an_end);
    stream.seekg(-static_cast<std::streamoff>(near_an_end), std::ios::end)
        .read(&ends[near_an_end], near_an_end);
    return ends.find(vx::io::video_writer::signature) != std::string::npos;
  }

  appender converted(const stream_picture& picture) {
    const auto* values = std::get_if<vx::host_view<const float>>(&picture);
    return [this, frame = values != nullptr ? writer.prepare(vx::io::kitti_pixels(*values))
                                            : writer.prepare(std::get<vx::any_image>(picture))](
               double time) { writer.write(frame, time); };
  }

  void commit() {
    writer.finish();
    file.commit();
  }

  vx::io::output_file file;
  vx::io::video_writer writer;
};

#else

struct stream_output::video_file {
  video_file(const output& where, double /*rate*/, bool /*overwrite*/) {
    throw vx::io::file_error(where.path_for({}),
                             "this vclx was built without FFmpeg, so it writes no video");
  }

  appender converted(const stream_picture& /*picture*/) { return {}; }
  void commit() {}
};

#endif

stream_output::stream_output(const output& where, double rate, bool overwrite)
    : video_(where.is_standard_output() ? nullptr
                                        : std::make_unique<video_file>(where, rate, overwrite)) {}

stream_output::~stream_output() = default;

stream_output::appender stream_output::converted(const stream_picture& picture) const {
  if (video_)
    return video_->converted(picture);
  return [this, form = raw_form_of(picture), bytes = bytes_of(picture)](double /*time*/) {
    if (form != form_)
      throw vx::error(concat("a raw frame of ", form, " cannot follow those of ", form_));
    write_results(bytes);
  };
}

stream_output::appender stream_output::prepare(const stream_picture& picture) {
  std::call_once(has_blank_, [&] {
    form_ = raw_form_of(picture);
    blank_ = converted(blank_like(picture));
  });
  return converted(picture);
}

void stream_output::append(const appender& next, double time) {
  if (!has_started_ && !next)
    return early_failures_.push_back(time);
  if (!std::exchange(has_started_, true)) {
    if (!video_)
      say("raw frames of " + form_);
    for (const double earlier : early_failures_)
      blank_(earlier);
  }
  (next ? next : blank_)(time);
}

void stream_output::commit() {
  if (video_ && has_started_)
    video_->commit();
  discard();
}

void stream_output::discard() {
  if (video_)
    video_.reset();
}

} // namespace vclx
