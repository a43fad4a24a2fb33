#pragma once

#include <viennacl_ext/io/detail/video_file.hpp>

#include <deque>
#include <map>
#include <set>

namespace viennacl_ext::io::detail {

/// Which pictures may build on a damaged one. Packets are numbered in the order of decoding.
class damage_tracker {
public:
  void note_key(std::size_t packet) { keys_.insert(packet); }
  /// Of a picture that later ones may refer to.
  void note_damage(std::size_t packet) { damaged_.insert(packet); }

  /// For the pictures in the order in which they are shown, once all earlier packets are decoded.
  bool is_spoiled(std::size_t packet, bool is_intra) {
    const auto keys_end = keys_.upper_bound(packet);
    // A key packet that is not intra starts a refresh, which is complete at the next.
    if (is_intra && keys_.count(packet) != 0)
      forget_before(packet);
    else if (std::distance(keys_.begin(), keys_end) >= 2)
      forget_before(*std::prev(keys_end, 2));
    return !damaged_.empty() && *damaged_.begin() <= packet;
  }

private:
  void forget_before(std::size_t packet) {
    for (std::set<std::size_t>* each : {&keys_, &damaged_})
      each->erase(each->begin(), each->lower_bound(packet));
  }

  std::set<std::size_t> keys_, damaged_;
};

/// Decodes on one thread: with more, FFmpeg does not report all the damage that it conceals.
class video_decoder {
public:
  struct picture {
    shared_frame frame;
    std::size_t packet = 0;
    bool is_damaged = false;
    /// Whether pictures may have been lost before it, and how many packets gave none.
    bool follows_damage = false;
    std::size_t lost_packets = 0;
  };

  video_decoder(video_file& file, const std::filesystem::path& path)
      : file_(file), codec_(allocated(avcodec_alloc_context3(&file.decoder()))) {
    const char* unreadable = "cannot be read as a video";
    checked_status(avcodec_parameters_to_context(codec_.get(), file.stream().codecpar), path,
                   unreadable);
    codec_->opaque = this;
    codec_->get_buffer2 = allocate;
    codec_->thread_count = 1;
    codec_->thread_type = 0; // or FFmpeg 5 warns that allocate() is not safe for threads
    codec_->pkt_timebase = file.stream().time_base;
    // The MPEG family marks what it conceals, and would stop at harmless faults in its metadata.
    const std::set<AVCodecID> marking{AV_CODEC_ID_H264, AV_CODEC_ID_MPEG1VIDEO,
                                      AV_CODEC_ID_MPEG2VIDEO, AV_CODEC_ID_MPEG4};
    codec_->err_recognition =
        AV_EF_CRCCHECK | (marking.count(codec_->codec_id) == 0 ? AV_EF_EXPLODE : 0);
    checked_status(avcodec_open2(codec_.get(), &file.decoder(), nullptr), path, unreadable);
    is_intra_only_ =
        (avcodec_descriptor_get(codec_->codec_id)->props & AV_CODEC_PROP_INTRA_ONLY) != 0 &&
        codec_->codec_id != AV_CODEC_ID_FFV1;
  }

  video_decoder(const video_decoder&) = delete;
  video_decoder& operator=(const video_decoder&) = delete;

  /// In the order in which they are shown; nothing at the end.
  std::optional<picture> next() {
    while (!has_ended_ && !is_front_known())
      decode_packet();
    if (held_.empty())
      return std::nullopt;
    picture done = std::move(held_.front());
    held_.pop_front();
    const AVPictureType type = done.frame->pict_type;
    done.is_damaged = damage_.is_spoiled(done.packet, is_intra_only_ || type == AV_PICTURE_TYPE_I ||
                                                          type == AV_PICTURE_TYPE_NONE) ||
                      done.is_damaged;
    done.follows_damage = std::exchange(was_damaged_, done.is_damaged) || done.is_damaged ||
                          done.packet <= last_damage_ + most_reordered;
    done.follows_damage = done.follows_damage && last_damage_ > 0;
    return done;
  }

  /// At the end: the packets since the last picture that gave none.
  std::size_t lost_packets() const { return lost_packets_; }

private:
  static constexpr std::size_t most_reordered = 16;

  /// The one place where FFmpeg tells whether a picture will be referred to, and its packet.
  static int allocate(AVCodecContext* codec, AVFrame* frame, int flags) {
    auto& own = *static_cast<video_decoder*>(codec->opaque);
    ++own.allocated_;
    own.is_reference_ = (flags & AV_GET_BUFFER_FLAG_REF) != 0;
    frame->opaque = reinterpret_cast<void*>(own.packets_); // NOLINT(performance-no-int-to-ptr)
    return avcodec_default_get_buffer2(codec, frame, flags);
  }

  /// A B-frame comes out before the picture that it builds on, and so before that one's damage.
  bool is_front_known() {
    while (held_.size() > most_reordered && !awaited_.empty() &&
           awaited_.begin()->first < held_.front().packet)
      awaited_.erase(awaited_.begin());
    return !held_.empty() && (awaited_.empty() || awaited_.begin()->first >= held_.front().packet);
  }

  void note_damage(std::size_t packet, bool is_reference) {
    last_damage_ = std::max(last_damage_, packet);
    if (is_reference && !is_intra_only_)
      damage_.note_damage(packet);
  }

  void decode_packet() {
    const video_file::outcome read = file_.read(*packet_);
    ++packets_;
    allocated_ = 0;
    is_reference_ = true;
    if (read == video_file::outcome::damage) {
      ++lost_packets_;
      return note_damage(packets_, true);
    }
    has_ended_ = read == video_file::outcome::end;
    const bool is_key = (packet_->flags & AV_PKT_FLAG_KEY) != 0;
    bool is_damaged = avcodec_send_packet(codec_.get(), has_ended_ ? nullptr : packet_.get()) < 0;
    std::vector<shared_frame> frames;
    is_damaged = !receive(frames) || is_damaged;
    const bool has_failed = is_damaged && !has_ended_;
    // These make up the pictures that they miss, as when a container has skipped a stretch.
    const bool has_missed =
        !is_key && allocated_ > 1 &&
        (codec_->codec_id == AV_CODEC_ID_H264 || codec_->codec_id == AV_CODEC_ID_HEVC);
    is_damaged = has_failed || has_missed || (packet_->flags & AV_PKT_FLAG_CORRUPT) != 0;

    if (is_key)
      damage_.note_key(packets_);
    if (is_damaged)
      note_damage(packets_, is_reference_ || has_missed);
    awaited_[packets_] = {is_reference_, is_damaged};
    const std::size_t before = held_.size();
    for (shared_frame& frame : frames)
      hold(std::move(frame));
    if (has_failed && held_.size() == before)
      ++lost_packets_;
    // Without B-frames, nothing comes out later.
    if (allocated_ == 0 || codec_->has_b_frames == 0)
      awaited_.erase(packets_);
  }

  /// False if the decoder failed.
  bool receive(std::vector<shared_frame>& frames) const {
    for (std::size_t failures = 0; failures < most_reordered;) {
      shared_frame frame = new_frame();
      const int result = avcodec_receive_frame(codec_.get(), frame.get());
      if (result == AVERROR(EAGAIN) || result == AVERROR_EOF)
        return failures == 0;
      if (result < 0)
        ++failures;
      else
        frames.push_back(std::move(frame));
    }
    return false;
  }

  void hold(shared_frame frame) {
    // A decoder with buffers of its own leaves no number.
    const auto packet =
        frame->opaque != nullptr ? reinterpret_cast<std::size_t>(frame->opaque) : packets_;
    const auto awaited = awaited_.extract(packet);
    const packet_state known = awaited ? awaited.mapped() : packet_state();
    const bool is_damaged = known.is_damaged || frame->decode_error_flags != 0 ||
                            (frame->flags & AV_FRAME_FLAG_CORRUPT) != 0;
    if (is_damaged)
      note_damage(packet, known.is_reference);
    held_.push_back({std::move(frame), packet, is_damaged, false, std::exchange(lost_packets_, 0)});
  }

  struct packet_state {
    bool is_reference = true, is_damaged = false;
  };

  video_file& file_;
  owned_codec codec_;
  owned_packet packet_{allocated(av_packet_alloc())};
  bool is_intra_only_ = false, has_ended_ = false, was_damaged_ = false;

  std::size_t packets_ = 0, last_damage_ = 0, lost_packets_ = 0;
  /// Of the packet that is being decoded.
  int allocated_ = 0;
  bool is_reference_ = true;

  std::map<std::size_t, packet_state> awaited_; ///< decoded, but not yet out
  std::deque<picture> held_;
  damage_tracker damage_;
};

} // namespace viennacl_ext::io::detail
