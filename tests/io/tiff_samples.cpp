// TIFFs of floats and signed integers, with GDAL's no-data, and with several pages.

#include <support/folder.hpp>

#include <viennacl_ext/io/disparity.hpp>
#include <viennacl_ext/io/recording.hpp>

#include <boost/test/unit_test.hpp>

namespace io_tiff_samples_tests {
namespace {

namespace vx = viennacl_ext;
namespace io = vx::io;

/// Each page is one row.
template <typename T>
void write_pages(const std::filesystem::path& path, std::vector<std::vector<T>> pages,
                 const char* no_data = nullptr) {
  TIFF* tiff = TIFFOpen(path.c_str(), "w");
  for (std::vector<T>& row : pages) {
    for (const auto& [tag, value] :
         {std::pair(TIFFTAG_IMAGEWIDTH, static_cast<int>(row.size())),
          {TIFFTAG_IMAGELENGTH, 1},
          {TIFFTAG_BITSPERSAMPLE, 8 * int{sizeof(T)}},
          {TIFFTAG_SAMPLEFORMAT, std::is_integral_v<T> ? SAMPLEFORMAT_INT : SAMPLEFORMAT_IEEEFP},
          {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK}})
      TIFFSetField(tiff, tag, value);
    static std::string name = "GDALNoDataValue";
    const TIFFFieldInfo field{TIFFTAG_GDAL_NODATA, -1, -1, TIFF_ASCII,
                              FIELD_CUSTOM,        1,  0,  name.data()};
    TIFFMergeFieldInfo(tiff, &field, 1);
    if (no_data != nullptr)
      TIFFSetField(tiff, TIFFTAG_GDAL_NODATA, no_data);
    TIFFWriteScanline(tiff, row.data(), 0, 0);
    TIFFWriteDirectory(tiff);
  }
  TIFFClose(tiff);
}

using deep = vx::host_image<std::uint16_t>;
using sample_types = std::tuple<std::int16_t, std::int32_t, float, double>;

} // namespace

BOOST_FIXTURE_TEST_SUITE(tiff_samples, test::folder)

BOOST_AUTO_TEST_CASE_TEMPLATE(values_keep_their_proportions_and_no_data_is_masked, T,
                              sample_types) {
  write_pages<T>(*this / "a.tif", {{-100, 0, 300, -9999}}, "-9999");
  const vx::masked_image read = io::read_masked_image(*this / "a.tif");
  const auto& pixels = std::get<deep>(read.pixels);
  const int step = pixels(1, 0) - pixels(0, 0);
  BOOST_TEST(step >= 100);
  BOOST_TEST(std::abs(pixels(2, 0) - pixels(1, 0) - 3 * step) <= 3);
  BOOST_TEST(std::vector<int>(read.mask.begin(), read.mask.end()) ==
                 std::vector({255, 255, 255, 0}),
             boost::test_tools::per_element());
}

BOOST_AUTO_TEST_CASE(no_data_is_no_disparity) {
  write_pages<float>(*this / "a.tif", {{2.5, -FLT_MAX}}, "-3.40282e+38");
  const vx::host_image<float> read = io::read_disparity(*this / "a.tif");
  BOOST_TEST((read(0, 0) == 2.5 && std::isnan(read(1, 0))));
}

BOOST_AUTO_TEST_CASE(pages_are_frames_with_one_scale) {
  write_pages<float>(*this / "a.tif", {{290, 300}, {300, 305}, {295, 290}});
  io::recording frames({{*this / "a.tif"}});
  BOOST_TEST(frames.facts().count.value_or(0) == 3U);
  const auto page = [&](std::size_t n) {
    return std::get<deep>(frames.read(n).value().image(0)->pixels);
  };
  BOOST_TEST((page(1)(0, 0) == page(0)(1, 0) && page(2)(1, 0) == page(0)(0, 0)));
  BOOST_TEST(page(1)(1, 0) > page(1)(0, 0));
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace io_tiff_samples_tests
