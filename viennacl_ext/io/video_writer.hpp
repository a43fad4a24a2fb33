#pragma once
/// \file
/// Needs FFmpeg's libraries: the target viennacl_ext::video. Everything here throws file_error.

#include <viennacl_ext/io/detail/original_video.hpp>

#include <cmath>

namespace viennacl_ext::io {

/// Writes frames of one size and type. A .mkv is lossless FFV1, for grey of 8 or 16 bits and for
/// colour. A .mp4 is H.264 for the eye, or MPEG-4 where FFmpeg has no x264; it repeats the last row
/// or column of an odd size.
class video_writer {
public:
  /// In the metadata of what it writes.
  static constexpr std::string_view signature = "written by viennacl_ext";

  /// A frame in the codec's own pixel format.
  class prepared {
    friend class video_writer;
    detail::shared_frame frame_;
  };

  /// `file` must outlive it, and is committed after finish(). `rate` is the usual one.
  video_writer(output_file& file, double rate)
      : file_(file), rate_(rate), is_lossless_(extension_of(file.path()) == ".mkv") {
    if (!is_lossless_ && extension_of(file.path()) != ".mp4")
      throw file_error(file.path(), "a video's name must end in .mkv or .mp4");
    viennacl_ext::detail::require_between("the rate", rate, 1e-6, 1e6);
  }

  /// Before the first frame: takes the pixels' aspect and the colours' primaries and transfer from
  /// the file that the frames are made from, and `with_sound` its sound, which is not coded again.
  sound_tracks carry_over(const std::filesystem::path& original, bool with_sound = true) {
    if (codec_)
      throw file_error(file_.path(), "nothing can be carried over after the first frame");
    original_ = std::make_unique<detail::original_video>(original);
    return with_sound ? original_->choose_sound(*av_guess_format(format_name(), nullptr, nullptr))
                      : sound_tracks();
  }

  /// Most of the work that precedes the encoder's. Any thread may call it.
  prepared prepare(const any_image& pixels) const {
    prepared made;
    made.frame_ = std::visit([&](const auto& held) { return prepared_frame(held); }, pixels);
    return made;
  }

  /// Times are seconds, and should rise.
  void write(const prepared& next, double time) {
    AVFrame& frame = *next.frame_;
    if (!codec_)
      open(frame);
    if (frame.width != codec_->width || frame.height != codec_->height ||
        frame.format != codec_->pix_fmt)
      throw file_error(file_.path(),
                       concat("a frame of ", frame.width, 'x', frame.height,
                              " does not suit the video's earlier ones, in size or depth"));
    frame.pts = last_tick_ =
        std::max<std::int64_t>(std::llround(time * ticks_a_second), last_tick_ + least_ticks);
    encode(&frame);
    if (original_)
      check(original_->copy_sound_until(time + 1 / rate_, *container_));
  }

  void write(const any_image& pixels, double time) { write(prepare(pixels), time); }

  void finish() {
    if (!codec_)
      throw file_error(file_.path(), "a video needs at least one frame");
    encode(nullptr);
    check(av_write_trailer(container_.get()));
    check(avio_closep(&container_->pb));
  }

private:
  /// MPEG-4 allows no more. Matroska counts milliseconds.
  static constexpr int ticks_a_second = 60000, least_ticks = ticks_a_second / 1000;

  struct container_closer {
    void operator()(AVFormatContext* held) const {
      avio_closep(&held->pb);
      avformat_free_context(held);
    }
  };

  const char* format_name() const { return is_lossless_ ? "matroska" : "mp4"; }

  int check(int status) const {
    return detail::checked_status(status, file_.path(), "cannot be written");
  }

  template <typename T>
  detail::shared_frame prepared_frame(const host_image<T>& pixels) const {
    const extent size = pixels.size();
    if (size.empty())
      throw file_error(file_.path(), "an empty image cannot be written");
    const extent even{size.width + size.width % 2, size.height + size.height % 2};
    const detail::shared_frame copy =
        detail::new_frame(is_lossless_ ? size : even, detail::av_format_of<T>);
    const host_view<T> rows = detail::pixels_of<T>(copy);
    for (int y = 0; y < rows.height(); ++y) {
      const T* row = pixels.row(std::min(y, size.height - 1));
      std::fill(std::copy_n(row, size.width, rows.row(y)), rows.row(y) + rows.width(),
                row[size.width - 1]);
    }
    return detail::converted(copy, !is_lossless_              ? AV_PIX_FMT_YUV420P
                                   : std::is_same_v<T, rgb>   ? AV_PIX_FMT_0RGB32
                                   : std::is_same_v<T, rgb16> ? AV_PIX_FMT_GBRP16
                                                              : detail::av_format_of<T>);
  }

  void open(const AVFrame& first) {
    AVFormatContext* made = nullptr;
    check(avformat_alloc_output_context2(&made, nullptr, format_name(), nullptr));
    container_.reset(made);
    const AVCodec* encoder = is_lossless_ ? avcodec_find_encoder(AV_CODEC_ID_FFV1)
                                          : avcodec_find_encoder_by_name("libx264");
    encoder =
        encoder != nullptr || is_lossless_ ? encoder : avcodec_find_encoder(AV_CODEC_ID_MPEG4);
    check(encoder != nullptr ? 0 : AVERROR_ENCODER_NOT_FOUND);
    detail::owned_codec codec(detail::allocated(avcodec_alloc_context3(encoder)));
    codec->width = first.width;
    codec->height = first.height;
    codec->pix_fmt = static_cast<AVPixelFormat>(first.format);
    codec->color_range = is_lossless_ ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
    codec->colorspace = is_lossless_ ? AVCOL_SPC_UNSPECIFIED : AVCOL_SPC_SMPTE170M;
    codec->time_base = {1, ticks_a_second};
    codec->framerate = av_d2q(rate_, ticks_a_second);
    codec->thread_count = 0; // as many as there are cores
    codec->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    if (original_)
      original_->describe_pixels(*codec);
    AVDictionary* options = nullptr;
    av_dict_parse_string(&options,
                         is_lossless_                      ? "g=1"
                         : encoder->id == AV_CODEC_ID_H264 ? "preset=veryfast:crf=18"
                                                           : "qmax=3",
                         "=", ":", 0);
    const int status = avcodec_open2(codec.get(), encoder, &options);
    av_dict_free(&options);
    check(status);

    stream_ = detail::allocated(avformat_new_stream(made, nullptr));
    stream_->time_base = codec->time_base;
    stream_->avg_frame_rate = codec->framerate;
    check(avcodec_parameters_from_context(stream_->codecpar, codec.get()));
    stream_->sample_aspect_ratio = codec->sample_aspect_ratio;
    if (original_)
      check(original_->add_sound_tracks(*made));
    av_dict_set(&made->metadata, "comment", std::string(signature).c_str(), 0);
    check(
        avio_open(&made->pb, ("file:" + file_.temporary_path().string()).c_str(), AVIO_FLAG_WRITE));
    check(avformat_write_header(made, nullptr));
    codec_ = std::move(codec);
  }

  /// Null empties the encoder.
  void encode(const AVFrame* frame) {
    check(avcodec_send_frame(codec_.get(), frame));
    for (int status = 0;
         (status = avcodec_receive_packet(codec_.get(), packet_.get())) != AVERROR(EAGAIN) &&
         status != AVERROR_EOF;) {
      check(status);
      packet_->duration = std::llround(ticks_a_second / rate_);
      av_packet_rescale_ts(packet_.get(), codec_->time_base, stream_->time_base);
      check(av_interleaved_write_frame(container_.get(), packet_.get()));
    }
  }

  output_file& file_;
  double rate_;
  bool is_lossless_;
  std::unique_ptr<AVFormatContext, container_closer> container_;
  std::unique_ptr<detail::original_video> original_;
  AVStream* stream_ = nullptr;
  detail::owned_codec codec_;
  detail::owned_packet packet_{detail::allocated(av_packet_alloc())};
  std::int64_t last_tick_ = -least_ticks;
};

} // namespace viennacl_ext::io
