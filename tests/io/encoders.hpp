#pragma once
/// \file
/// Files that the library reads but does not write, made with the formats' own libraries.

#include <viennacl_ext/io/images.hpp>

namespace test {

inline std::string jpeg_of(const viennacl_ext::host_image<viennacl_ext::rgb>& pixels,
                           bool progressive) {
  jpeg_compress_struct jpeg{};
  jpeg_error_mgr errors{};
  jpeg.err = jpeg_std_error(&errors);
  jpeg_create_compress(&jpeg);
  unsigned char* memory = nullptr;
  unsigned long size = 0;
  jpeg_mem_dest(&jpeg, &memory, &size);
  jpeg.image_width = pixels.width();
  jpeg.image_height = pixels.height();
  jpeg.input_components = 3;
  jpeg.in_color_space = JCS_RGB;
  jpeg_set_defaults(&jpeg);
  jpeg_set_quality(&jpeg, 100, TRUE);
  if (progressive)
    jpeg_simple_progression(&jpeg);
  jpeg_start_compress(&jpeg, TRUE);
  auto rows = pixels;
  for (int y = 0; y < pixels.height(); ++y) {
    JSAMPROW row = &rows(0, y).red;
    jpeg_write_scanlines(&jpeg, &row, 1);
  }
  jpeg_finish_compress(&jpeg);
  jpeg_destroy_compress(&jpeg);
  std::string file(reinterpret_cast<char*>(memory), size);
  std::free(memory);
  return file;
}

struct tiff_layout {
  const char* mode;
  int channels; ///< every one holds the grey value
  bool planar;
  bool tiled;
  int compression;
};

template <typename T>
void write_tiff(const std::filesystem::path& path, const viennacl_ext::host_image<T>& grey,
                const tiff_layout& layout) {
  TIFF* tiff = TIFFOpen(path.c_str(), layout.mode);
  const int block_width = layout.tiled ? 16 : grey.width(), block_height = 16;
  for (const auto& [tag, value] :
       {std::pair(TIFFTAG_IMAGEWIDTH, grey.width()),
        {TIFFTAG_IMAGELENGTH, grey.height()},
        {TIFFTAG_SAMPLESPERPIXEL, layout.channels},
        {TIFFTAG_BITSPERSAMPLE, 8 * int{sizeof(T)}},
        {TIFFTAG_COMPRESSION, layout.compression},
        {TIFFTAG_PHOTOMETRIC, layout.channels == 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK},
        {TIFFTAG_PLANARCONFIG, layout.planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG},
        {layout.tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, block_height}})
    TIFFSetField(tiff, tag, value);
  if (layout.tiled)
    TIFFSetField(tiff, TIFFTAG_TILEWIDTH, block_width);

  const int stored = layout.planar ? 1 : layout.channels;
  int index = 0;
  for (int plane = 0; plane < layout.channels; plane += stored)
    for (int top = 0; top < grey.height(); top += block_height)
      for (int left = 0; left < grey.width(); left += block_width, ++index) {
        std::vector<T> block;
        const int bottom =
            layout.tiled ? top + block_height : std::min(top + block_height, grey.height());
        for (int y = top; y < bottom; ++y)
          for (int x = left; x < left + block_width; ++x)
            block.insert(block.end(), stored,
                         x < grey.width() && y < grey.height() ? grey(x, y) : 0);
        (layout.tiled ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip)(
            tiff, index, block.data(), static_cast<tmsize_t>(block.size() * sizeof(T)));
      }
  TIFFClose(tiff);
}

} // namespace test
