#pragma once

#include <viennacl_ext/io/detail/video_file.hpp>

#include <map>

namespace viennacl_ext::io {

/// FFmpeg's names for the codecs of a video's sound tracks.
struct sound_tracks {
  std::vector<std::string> copied, left_out;
};

namespace detail {

/// Hands on what a video holds besides its pixels, to one that is made from its frames.
class original_video {
public:
  explicit original_video(const std::filesystem::path& path) : file_(path, {}) {}

  /// Chooses the sound tracks that a container of this format can hold.
  sound_tracks choose_sound(const AVOutputFormat& format) {
    sound_tracks found;
    for (unsigned index = 0; index < file_.format().nb_streams; ++index) {
      const AVCodecParameters& own = *file_.format().streams[index]->codecpar;
      if (own.codec_type != AVMEDIA_TYPE_AUDIO)
        continue;
      const bool fits =
          own.sample_rate > 0 &&
          avformat_query_codec(&format, own.codec_id, FF_COMPLIANCE_EXPERIMENTAL) == 1;
      (fits ? found.copied : found.left_out).emplace_back(avcodec_get_name(own.codec_id));
      if (fits)
        tracks_.try_emplace(static_cast<int>(index));
    }
    return found;
  }

  /// The shape of its pixels, once they are upright, and what its red, green and blue stand for.
  void describe_pixels(AVCodecContext& encoder) const {
    const AVCodecParameters& own = *file_.stream().codecpar;
    const AVRational shape = av_guess_sample_aspect_ratio(
        &file_.format(), file_.format().streams[file_.stream().index], nullptr);
    const bool is_turned = file_.display_matrix() != nullptr && file_.display_matrix()[0] == 0;
    encoder.sample_aspect_ratio = is_turned && shape.num > 0 ? av_inv_q(shape) : shape;
    encoder.color_primaries = own.color_primaries;
    encoder.color_trc = own.color_trc;
  }

  /// Before the container's header is written. Gives FFmpeg's status, as does the next.
  int add_sound_tracks(AVFormatContext& container) {
    container.strict_std_compliance = FF_COMPLIANCE_EXPERIMENTAL; // as FLAC in MP4 was
    for (auto& [index, track] : tracks_) {
      const AVStream& own = *file_.format().streams[index];
      track.copy = allocated(avformat_new_stream(&container, nullptr));
      if (const int status = avcodec_parameters_copy(track.copy->codecpar, own.codecpar);
          status < 0)
        return status;
      track.copy->codecpar->codec_tag = 0;
      track.copy->time_base = own.time_base;
      track.copy->disposition = own.disposition;
      av_dict_copy(&track.copy->metadata, own.metadata, 0);
    }
    return 0;
  }

  /// Copies the sound that is stored before the first frame later than `time`, in seconds from the
  /// first. After the last frame that is all of it.
  int copy_sound_until(double time, AVFormatContext& container) {
    const AVStream& video = file_.stream();
    const std::int64_t start = video.start_time != AV_NOPTS_VALUE ? video.start_time : 0;
    while (!tracks_.empty() && reached_ <= time) {
      av_packet_unref(packet_.get());
      if (av_read_frame(&file_.format(), packet_.get()) < 0)
        break;
      AVPacket& packet = *packet_;
      if (packet.pts == AV_NOPTS_VALUE && packet.dts == AV_NOPTS_VALUE)
        continue;
      const std::int64_t stamp = packet.dts != AV_NOPTS_VALUE ? packet.dts : packet.pts;
      if (packet.stream_index == video.index)
        reached_ =
            (static_cast<double>(stamp) - static_cast<double>(start)) * av_q2d(video.time_base);
      const auto found = tracks_.find(packet.stream_index);
      if (found == tracks_.end())
        continue;
      sound_track& track = found->second;
      const AVRational from = file_.format().streams[packet.stream_index]->time_base;
      packet.pts = packet.dts = av_sat_sub64(stamp, av_rescale_q(start, video.time_base, from));
      av_packet_rescale_ts(&packet, from, track.copy->time_base);
      // A muxer refuses times that do not rise, and Matroska's would delay the picture for those
      // before 0.
      if (packet.dts <= track.last_stamp ||
          (packet.dts < 0 && (container.oformat->flags & AVFMT_TS_NEGATIVE) == 0))
        continue;
      track.last_stamp = packet.dts;
      packet.stream_index = track.copy->index;
      if (const int status = av_interleaved_write_frame(&container, &packet); status < 0)
        return status;
    }
    return 0;
  }

private:
  struct sound_track {
    AVStream* copy = nullptr;
    std::int64_t last_stamp = INT64_MIN;
  };

  video_file file_;
  std::map<int, sound_track> tracks_; ///< by their index in the file
  owned_packet packet_{allocated(av_packet_alloc())};
  double reached_ = 0;
};

} // namespace detail
} // namespace viennacl_ext::io
