#pragma once
/// \file
/// What reading and writing video share.

#include <viennacl_ext/core/pixels.hpp>
#include <viennacl_ext/io/file.hpp>

#include <array>

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/pixdesc.h>
#include <libswscale/swscale.h>
}

namespace viennacl_ext::io::detail {

template <typename T, void (*Free)(T**)>
struct freed_by {
  void operator()(T* held) const { Free(&held); }
};
template <typename T, void (*Free)(T**)>
using av_owned = std::unique_ptr<T, freed_by<T, Free>>;
using owned_codec = av_owned<AVCodecContext, avcodec_free_context>;
using owned_packet = av_owned<AVPacket, av_packet_free>;
using shared_frame = std::shared_ptr<AVFrame>;

template <typename T>
T* allocated(T* pointer) {
  return pointer != nullptr ? pointer : throw std::bad_alloc();
}

inline shared_frame new_frame() {
  return {allocated(av_frame_alloc()), freed_by<AVFrame, av_frame_free>()};
}

/// With FFmpeg's own padding, as its scaler may go past a row's end.
inline shared_frame new_frame(extent size, AVPixelFormat format) {
  shared_frame made = new_frame();
  made->format = format;
  made->width = size.width;
  made->height = size.height;
  return av_frame_get_buffer(made.get(), 0) >= 0 ? made : throw std::bad_alloc();
}

inline int checked_status(int status, const std::filesystem::path& path, const char* fault) {
  if (status >= 0)
    return status;
  std::array<char, AV_ERROR_MAX_STRING_SIZE> reason{};
  av_strerror(status, reason.data(), reason.size());
  throw file_error(path, concat(fault, ": ", reason.data()));
}

template <typename Pixel>
inline constexpr AVPixelFormat av_format_of =
    std::is_same_v<Pixel, std::uint8_t>    ? AV_PIX_FMT_GRAY8
    : std::is_same_v<Pixel, std::uint16_t> ? AV_PIX_FMT_GRAY16
    : std::is_same_v<Pixel, rgb>           ? AV_PIX_FMT_RGB24
                                           : AV_PIX_FMT_RGB48;

template <typename Pixel>
host_view<Pixel> pixels_of(const shared_frame& frame) {
  return {reinterpret_cast<Pixel*>(frame->data[0]),
          {frame->width, frame->height},
          frame->linesize[0],
          frame};
}

inline const AVPixFmtDescriptor& layout_of(const AVFrame& frame) {
  return *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format));
}

/// With the flags of FFmpeg's own tools. Any thread may call it.
inline shared_frame converted(const shared_frame& from, AVPixelFormat format) {
  if (from->format == format)
    return from;
  struct kept_scaler {
    std::array<int, 6> purpose{};
    std::unique_ptr<SwsContext, decltype(&sws_freeContext)> scaler{nullptr, sws_freeContext};
  };
  thread_local std::array<kept_scaler, 2> kept; // for reading, and for writing
  auto& [purpose, scaler] = kept[(layout_of(*from).flags & AV_PIX_FMT_FLAG_PLANAR) != 0 ? 0 : 1];
  const std::array<int, 6> wanted{from->width,       from->height,     from->format,
                                  from->color_range, from->colorspace, format};
  if (!scaler || purpose != wanted) {
    scaler.reset(sws_getContext(from->width, from->height, static_cast<AVPixelFormat>(from->format),
                                from->width, from->height, format, SWS_BICUBIC, nullptr, nullptr,
                                nullptr));
    if (!scaler)
      throw error(concat("pixels of the format ", layout_of(*from).name, " cannot be converted"));
    purpose = wanted;
    // The scaler goes by the pixel format alone, and would clip a video of full range.
    int *from_table = nullptr, *to_table = nullptr;
    int is_full = 0, becomes_full = 0, brightness = 0, contrast = 0, saturation = 0;
    const int* matrix = sws_getCoefficients(from->colorspace);
    if (sws_getColorspaceDetails(scaler.get(), &from_table, &is_full, &to_table, &becomes_full,
                                 &brightness, &contrast, &saturation) >= 0)
      sws_setColorspaceDetails(scaler.get(), matrix,
                               from->color_range == AVCOL_RANGE_JPEG ? 1 : is_full, matrix,
                               becomes_full, brightness, contrast, saturation);
  }
  shared_frame to = new_frame({from->width, from->height}, format);
  if (sws_scale(scaler.get(), from->data, from->linesize, 0, from->height, to->data, to->linesize) <
      0)
    throw error("a frame's pixels cannot be converted");
  return to;
}

} // namespace viennacl_ext::io::detail
