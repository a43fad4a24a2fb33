#pragma once

#include <viennacl_ext/io/detail/raster.hpp>

#include <tiffio.h>

#include <cstdarg>
#include <vector>

namespace viennacl_ext::io::detail {

/// An open TIFF whose errors are kept for an exception instead of being printed.
class tiff_file {
public:
  /// `open` makes the handle from libtiff's options.
  template <typename Open>
  explicit tiff_file(Open open) {
    const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(
        TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keep_first, &message_);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), keep_damage, &damage_);
    tiff_.reset(open(options.get()));
    require(tiff_ != nullptr);
  }

  tiff_file(const tiff_file&) = delete;
  tiff_file& operator=(const tiff_file&) = delete;

  TIFF* get() const { return tiff_.get(); }

  template <typename T>
  T field(std::uint32_t tag) const {
    T value{};
    TIFFGetFieldDefaulted(get(), tag, &value);
    return value;
  }

  void require(bool succeeded) const {
    if (!succeeded || !damage_.empty())
      throw format_error("the TIFF is cut off, damaged or of an unknown kind: " + message_ +
                         damage_);
  }

private:
  static int keep_first(TIFF*, void* kept, const char*, const char* format, va_list arguments) {
    std::array<char, 256> text{};
    std::vsnprintf(text.data(), text.size(), format, arguments);
    if (auto& message = *static_cast<std::string*>(kept); message.empty())
      message = text.data();
    return 1;
  }

  /// Most warnings are about tags, but libjpeg's mean that it made pixels up.
  static int keep_damage(TIFF* tiff, void* kept, const char* module, const char* format,
                         va_list arguments) {
    const bool from_libjpeg = module != nullptr && std::string_view(module) == "JPEGLib";
    return from_libjpeg ? keep_first(tiff, kept, module, format, arguments) : 1;
  }

  std::string message_, damage_;
  std::unique_ptr<TIFF, void (*)(TIFF*)> tiff_{nullptr, TIFFClose};
};

/// Reads a TIFF's first image, as stored: the orientation tag is ignored.
class tiff_reader {
public:
  explicit tiff_reader(const std::filesystem::path& path)
      : file_([&](TIFFOpenOptions* options) {
          return TIFFOpenExt(path.string().c_str(), "rm", options);
        }),
        size_(claimed_size(file_.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
                           file_.field<std::uint32_t>(TIFFTAG_IMAGELENGTH),
                           std::filesystem::file_size(path), most_pixels_per_byte())) {}

  any_image read(colours use) {
    if (tag(TIFFTAG_SAMPLEFORMAT) != SAMPLEFORMAT_UINT)
      throw format_error("the TIFF holds signed or floating-point samples; an image to match must "
                         "have unsigned ones of up to 16 bits");
    const int kind = tag(TIFFTAG_PHOTOMETRIC);
    const bool plain = kind == PHOTOMETRIC_MINISBLACK || kind == PHOTOMETRIC_MINISWHITE ||
                       (kind == PHOTOMETRIC_RGB && channels() >= 3);
    if (plain && tag(TIFFTAG_BITSPERSAMPLE) == 16)
      return read_plain<std::uint16_t>(kind, use);
    if (plain && tag(TIFFTAG_BITSPERSAMPLE) == 8)
      return read_plain<std::uint8_t>(kind, use);
    return read_rendered(kind, use);
  }

  host_image<float> read_floats() {
    if (tag(TIFFTAG_SAMPLEFORMAT) != SAMPLEFORMAT_IEEEFP || tag(TIFFTAG_BITSPERSAMPLE) != 32 ||
        channels() != 1)
      throw format_error("a TIFF of disparities must have one channel of 32-bit floats");
    return read_samples<float>();
  }

private:
  int tag(std::uint32_t name) const { return file_.field<std::uint16_t>(name); }
  int channels() const { return tag(TIFFTAG_SAMPLESPERPIXEL); }

  /// Fax and the newer codes have no useful bound, so they get one that real scenes stay far below.
  double most_pixels_per_byte() const {
    const int code = tag(TIFFTAG_COMPRESSION);
    const double ratio = code == COMPRESSION_NONE                                           ? 1
                         : code == COMPRESSION_PACKBITS                                     ? 64
                         : code == COMPRESSION_ADOBE_DEFLATE || code == COMPRESSION_DEFLATE ? 1032
                         : code == COMPRESSION_LZW                                          ? 2731
                                                                                            : 8192;
    // Subsampled colour has little more than its luma.
    const int samples = tag(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_YCBCR ? 1 : channels();
    return 8 * ratio / std::max(1.0, static_cast<double>(samples) * tag(TIFFTAG_BITSPERSAMPLE));
  }

  template <typename T>
  any_image read_plain(int kind, colours use) {
    host_image<T> samples = read_samples<T>();
    if (kind == PHOTOMETRIC_MINISWHITE)
      for (T& sample : samples)
        sample = static_cast<T>(~sample);
    return packed(samples.data(), size_, channels(), kind == PHOTOMETRIC_RGB, use);
  }

  /// Interleaved samples, from strips or tiles that hold all channels or one.
  template <typename T>
  host_image<T> read_samples() {
    TIFF* tiff = file_.get();
    const int all = channels();
    if (all > 8)
      throw format_error(concat("the TIFF has ", all, " channels; at most 8 can be read"));
    const int stored = tag(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE ? 1 : all;
    const bool tiled = TIFFIsTiled(tiff) != 0;
    const extent block = block_size(tiled);
    host_image<T> samples({size_.width * all, size_.height});
    host_image<T> decoded({block.width * stored, block.height});
    const auto capacity = static_cast<tmsize_t>(decoded.size().pixels() * sizeof(T));

    for (int plane = 0; plane < all; plane += stored)
      for (int top = 0; top < size_.height; top += block.height)
        for (int left = 0; left < size_.width; left += block.width) {
          file_.require((tiled
                             ? TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, left, top, 0, plane),
                                                   decoded.data(), capacity)
                             : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, top, plane),
                                                    decoded.data(), capacity)) >= 0);
          for (int y = 0; y < std::min(block.height, size_.height - top); ++y)
            for (int x = 0; x < std::min(block.width, size_.width - left); ++x)
              std::copy_n(&decoded(x * stored, y), stored,
                          &samples((left + x) * all + plane, top + y));
        }
    return samples;
  }

  extent block_size(bool tiled) const {
    const auto side = [&](std::uint32_t name) { return file_.field<std::uint32_t>(name); };
    if (!tiled)
      return {size_.width, static_cast<int>(std::clamp<std::uint32_t>(side(TIFFTAG_ROWSPERSTRIP), 1,
                                                                      size_.height))};
    const std::uint32_t width = side(TIFFTAG_TILEWIDTH), height = side(TIFFTAG_TILELENGTH);
    const std::uint32_t overhang = 4096;
    if (width == 0 || height == 0 || width > size_.width + overhang ||
        height > size_.height + overhang)
      throw format_error(
          concat("tiles of ", width, 'x', height, " do not suit a ", size_, " image"));
    return {static_cast<int>(width), static_cast<int>(height)};
  }

  /// Palettes, YCbCr and depths below 8 bits, through libtiff's own conversion.
  any_image read_rendered(int kind, colours use) {
    std::array<char, 1024> reason{};
    if (TIFFRGBAImageOK(file_.get(), reason.data()) == 0)
      throw format_error(concat("this kind of TIFF cannot be read: ", reason.data()));
    host_image<std::uint32_t> colour(size_);
    file_.require(TIFFReadRGBAImageOriented(file_.get(), size_.width, size_.height, colour.data(),
                                            tag(TIFFTAG_ORIENTATION), 1) != 0);
    // Red is the lowest byte of each word.
    if (!host_is_little_endian())
      std::for_each(colour.begin(), colour.end(), reverse_bytes<std::uint32_t>);
    return packed(reinterpret_cast<const std::uint8_t*>(colour.data()), size_, 4,
                  kind != PHOTOMETRIC_MINISBLACK && kind != PHOTOMETRIC_MINISWHITE, use);
  }

  tiff_file file_;
  extent size_;
};

/// A file in memory for libtiff to write.
struct tiff_sink {
  std::string bytes;
  std::size_t position = 0;

  static tiff_sink& of(thandle_t handle) { return *static_cast<tiff_sink*>(handle); }

  static tmsize_t write(thandle_t handle, void* data, tmsize_t count) {
    tiff_sink& sink = of(handle);
    sink.bytes.resize(std::max(sink.bytes.size(), sink.position + count));
    std::memcpy(&sink.bytes[sink.position], data, count);
    sink.position += count;
    return count;
  }

  static toff_t seek(thandle_t handle, toff_t offset, int from) {
    tiff_sink& sink = of(handle);
    const std::size_t base = from == SEEK_SET   ? 0
                             : from == SEEK_CUR ? sink.position
                                                : sink.bytes.size();
    return sink.position = base + offset;
  }

  TIFF* open(const char* mode, TIFFOpenOptions* options) {
    return TIFFClientOpenExt(
        "", mode, this, [](thandle_t, void*, tmsize_t) { return tmsize_t{0}; }, write, seek,
        [](thandle_t) { return 0; },
        [](thandle_t handle) { return toff_t{of(handle).bytes.size()}; }, nullptr, nullptr,
        options);
  }
};

inline std::string encode_tiff(const host_view<const float>& pixels) {
  tiff_sink sink;
  {
    const bool needs_big_tiff = pixels.size().pixels() > 1'000'000'000;
    const tiff_file file(
        [&](TIFFOpenOptions* options) { return sink.open(needs_big_tiff ? "w8" : "w", options); });
    for (const auto& [tag, value] : {std::pair(TIFFTAG_IMAGEWIDTH, pixels.width()),
                                     {TIFFTAG_IMAGELENGTH, pixels.height()},
                                     {TIFFTAG_SAMPLESPERPIXEL, 1},
                                     {TIFFTAG_BITSPERSAMPLE, 32},
                                     {TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP},
                                     {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK},
                                     {TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG},
                                     {TIFFTAG_ROWSPERSTRIP, 16}})
      file.require(TIFFSetField(file.get(), tag, value) != 0);
    // Uncompressed and in the host's byte order, so libtiff leaves the rows as they are.
    for (int y = 0; y < pixels.height(); ++y)
      file.require(TIFFWriteScanline(file.get(), const_cast<float*>(pixels.row(y)), y, 0) >= 0);
    file.require(TIFFFlush(file.get()) != 0);
  }
  return std::move(sink.bytes);
}

} // namespace viennacl_ext::io::detail
