#include "input/video.hpp"

#include "run/signals.hpp"

#include <viennacl_ext/io/file.hpp>

#include <array>
#include <cmath>
#include <utility>

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavdevice/avdevice.h>
#include <libavformat/avformat.h>
#include <libavutil/pixdesc.h>
#include <libswscale/swscale.h>
}

namespace vclx {

namespace {

template <typename T, void (*Free)(T**)>
struct freed_by {
  void operator()(T* held) const { Free(&held); }
};
template <typename T, void (*Free)(T**)>
using owned = std::unique_ptr<T, freed_by<T, Free>>;

template <typename T>
T* allocated(T* pointer) {
  return pointer != nullptr ? pointer : throw std::bad_alloc();
}

const AVInputFormat* camera_format() {
  avdevice_register_all();
  return av_find_input_format("v4l2");
}

} // namespace

struct video::decoder {
  int check(int status, const char* fault) const {
    if (status >= 0)
      return status;
    std::array<char, AV_ERROR_MAX_STRING_SIZE> reason{};
    av_strerror(status, reason.data(), reason.size());
    throw vx::io::file_error(path, concat(fault, ": ", reason.data()));
  }

  /// Gives the codec the stream's next packet, or tells it that there is none. False if a frame was
  /// lost.
  bool feed() const {
    int status = 0;
    do {
      av_packet_unref(packet.get());
      status = av_read_frame(file.get(), packet.get());
    } while (status >= 0 && packet->stream_index != stream);
    if (status >= 0)
      return (packet->flags & AV_PKT_FLAG_CORRUPT) == 0 &&
             avcodec_send_packet(codec.get(), packet.get()) >= 0;
    avcodec_send_packet(codec.get(), nullptr);
    return status == AVERROR_EOF;
  }

  bool index_leads_past_the_end() const {
    AVStream* own = file->streams[stream];
    const AVIndexEntry* last =
        avformat_index_get_entry(own, avformat_index_get_entries_count(own) - 1);
    return last != nullptr && file->pb != nullptr && avio_size(file->pb) > 0 &&
           last->pos + last->size > avio_size(file->pb);
  }

  /// The scaler goes by the pixel format alone, and would clip a video of full range.
  void heed_colour_tags() const {
    int *from = nullptr, *to = nullptr;
    int is_full = 0, becomes_full = 0, brightness = 0, contrast = 0, saturation = 0;
    if (sws_getColorspaceDetails(scaler.get(), &from, &is_full, &to, &becomes_full, &brightness,
                                 &contrast, &saturation) < 0)
      return;
    const int* matrix = sws_getCoefficients(frame->colorspace);
    sws_setColorspaceDetails(scaler.get(), matrix,
                             frame->color_range == AVCOL_RANGE_JPEG ? 1 : is_full, matrix,
                             becomes_full, brightness, contrast, saturation);
  }

  /// Throws if the frame is damaged.
  const AVPixFmtDescriptor& layout() const {
    if (is_spoiled)
      throw vx::error(damaged);
    return *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame->format));
  }

  template <typename T>
  vx::host_image<T> converted(AVPixelFormat wanted) {
    scaler.reset(sws_getCachedContext(scaler.release(), frame->width, frame->height,
                                      static_cast<AVPixelFormat>(frame->format), frame->width,
                                      frame->height, wanted, SWS_POINT | SWS_ACCURATE_RND, nullptr,
                                      nullptr, nullptr));
    check(scaler ? 0 : AVERROR(ENOSYS), "its pixels cannot be converted");
    heed_colour_tags();
    // The scaler may write past a row's end, so it gets a frame with FFmpeg's own padding.
    const owned<AVFrame, av_frame_free> out(allocated(av_frame_alloc()));
    out->format = wanted;
    out->width = frame->width;
    out->height = frame->height;
    check(av_frame_get_buffer(out.get(), 0), "a frame does not fit in memory");
    check(sws_scale(scaler.get(), frame->data, frame->linesize, 0, frame->height, out->data,
                    out->linesize),
          damaged);
    return vx::host_image<T>(
        {reinterpret_cast<const T*>(out->data[0]), {out->width, out->height}, out->linesize[0]});
  }

  static constexpr const char* damaged = "the video is damaged or cut off";

  fs::path path;
  int stream = 0;
  bool is_spoiled = false; ///< from a damaged frame until one that refers to no other
  bool has_ended = false;
  bool is_camera = false;
  owned<AVFormatContext, avformat_close_input> file;
  owned<AVCodecContext, avcodec_free_context> codec;
  owned<AVPacket, av_packet_free> packet{allocated(av_packet_alloc())};
  owned<AVFrame, av_frame_free> frame{allocated(av_frame_alloc())};
  std::unique_ptr<SwsContext, decltype(&sws_freeContext)> scaler{nullptr, sws_freeContext};
};

video::video(const fs::path& path, const camera_mode& wanted)
    : decoder_(std::make_unique<decoder>()) {
  decoder& own = *decoder_;
  own.path = path;
  std::error_code reported_on_opening;
  const fs::file_status kind = fs::status(path, reported_on_opening);
  own.is_camera = is_character_file(kind);
  if (!own.is_camera && !is_fifo(kind))
    vx::io::require_readable(path);
  av_log_set_level(AV_LOG_QUIET);
  const char* unreadable =
      own.is_camera ? "cannot be read as a camera" : "cannot be read as a video";
  const AVInputFormat* format = own.is_camera ? camera_format() : nullptr;
  own.check(own.is_camera && format == nullptr ? AVERROR_DEMUXER_NOT_FOUND : 0, unreadable);

  // Neither a name with a colon nor a playlist may lead anywhere but to files.
  AVDictionary* options = nullptr;
  av_dict_set(&options, "protocol_whitelist", "file", 0);
  if (own.is_camera && !wanted.size.empty())
    av_dict_set(&options, "video_size", concat(wanted.size).c_str(), 0);
  if (own.is_camera && wanted.rate > 0)
    av_dict_set(&options, "framerate", concat(wanted.rate).c_str(), 0);
  AVFormatContext* opened = allocated(avformat_alloc_context());
  if (is_fifo(kind))
    opened->interrupt_callback.callback = [](void*) { return is_stopping() ? 1 : 0; };
  const int status = avformat_open_input(
      &opened, ((own.is_camera ? "" : "file:") + path.string()).c_str(), format, &options);
  av_dict_free(&options);
  own.check(status, unreadable);
  own.file.reset(opened);
  own.check(avformat_find_stream_info(opened, nullptr), unreadable);

  const AVCodec* codec = nullptr;
  own.stream =
      own.check(av_find_best_stream(opened, AVMEDIA_TYPE_VIDEO, -1, -1, &codec, 0), unreadable);
  // FFmpeg would make a film of scrolling text.
  own.check(codec->id == AV_CODEC_ID_ANSI ? AVERROR_INVALIDDATA : 0, unreadable);
  own.codec.reset(allocated(avcodec_alloc_context3(codec)));
  own.check(avcodec_parameters_to_context(own.codec.get(), opened->streams[own.stream]->codecpar),
            unreadable);
  own.check(avcodec_open2(own.codec.get(), codec, nullptr), unreadable);
}

video::~video() = default;

bool video::advance() {
  decoder& own = *decoder_;
  int status = 0;
  do
    status = avcodec_receive_frame(own.codec.get(), own.frame.get());
  while (status == AVERROR(EAGAIN) && own.feed());
  if (status == AVERROR_EOF &&
      (std::exchange(own.has_ended, true) || !own.index_leads_past_the_end()))
    return false;
  const AVFrame& frame = *own.frame;
  own.is_spoiled = status < 0 || frame.decode_error_flags != 0 ||
                   (frame.flags & AV_FRAME_FLAG_CORRUPT) != 0 ||
                   (own.is_spoiled && frame.pict_type != AV_PICTURE_TYPE_I);
  return true;
}

std::optional<double> video::time() const {
  const std::int64_t stamp = decoder_->frame->best_effort_timestamp;
  if (stamp == AV_NOPTS_VALUE)
    return std::nullopt;
  return static_cast<double>(stamp) * av_q2d(decoder_->file->streams[decoder_->stream]->time_base);
}

double video::rate() const {
  const AVRational guess =
      av_guess_frame_rate(decoder_->file.get(), decoder_->file->streams[decoder_->stream], nullptr);
  return guess.den > 0 ? av_q2d(guess) : 0;
}

std::size_t video::stated_frames() const {
  const AVFormatContext& file = *decoder_->file;
  const std::int64_t counted = file.streams[decoder_->stream]->nb_frames;
  const double seconds = static_cast<double>(file.duration) / AV_TIME_BASE;
  return counted > 0 ? counted : std::llround(std::max(seconds * rate(), 0.0));
}

bool video::is_camera() const {
  return decoder_->is_camera;
}

vx::any_image video::grey() {
  if (decoder_->layout().comp[0].depth > 8)
    return decoder_->converted<std::uint16_t>(AV_PIX_FMT_GRAY16);
  return decoder_->converted<std::uint8_t>(AV_PIX_FMT_GRAY8);
}

vx::any_image video::colour() {
  const AVPixFmtDescriptor& layout = decoder_->layout();
  if (layout.nb_components < 3 && (layout.flags & AV_PIX_FMT_FLAG_PAL) == 0)
    return grey();
  if (layout.comp[0].depth > 8)
    return decoder_->converted<vx::rgb16>(AV_PIX_FMT_RGB48);
  return decoder_->converted<vx::rgb>(AV_PIX_FMT_RGB24);
}

} // namespace vclx
