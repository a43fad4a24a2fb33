#include <support/images.hpp>
#include <support/public_data.hpp>

#include <viennacl_ext/io/disparity.hpp>
#include <viennacl_ext/io/flow.hpp>

BOOST_AUTO_TEST_SUITE(io_public)

namespace vx = viennacl_ext;

// In PngSuite, basi… is basn… interlaced.
BOOST_AUTO_TEST_CASE(all_of_pngsuite_opens_and_interlacing_changes_nothing) {
  int twins = 0;
  for (const auto& file :
       std::filesystem::directory_iterator(test::public_data() / "formats/pngsuite")) {
    if (file.path().extension() != ".png")
      continue;
    const vx::grey_image grey = vx::io::read_grey(file);
    std::string name = file.path().filename();
    if (name.rfind("basi", 0) != 0)
      continue;
    const vx::grey_image plain =
        vx::io::read_grey(file.path().parent_path() / name.replace(3, 1, "n"));
    std::visit(
        [&](const auto& pixels) {
          BOOST_TEST(test::same_pixels(pixels, std::get<std::decay_t<decltype(pixels)>>(plain)),
                     name);
        },
        grey);
    ++twins;
  }
  BOOST_TEST(twins == 15);
}

BOOST_AUTO_TEST_CASE(every_file_has_the_same_grey_by_way_of_colour) {
  int files = 0;
  for (const auto& file :
       std::filesystem::recursive_directory_iterator(test::public_data() / "formats")) {
    if (file.path().extension() == ".pfm")
      BOOST_TEST(!vx::io::read_disparity(file).empty());
    else if (file.path().has_extension())
      std::visit(
          [&](const auto& grey) {
            BOOST_TEST(test::same_pixels(grey, std::get<std::decay_t<decltype(grey)>>(
                                                   vx::to_grey(vx::io::read_image(file)))),
                       file);
          },
          vx::io::read_grey(file));
    ++files;
  }
  BOOST_TEST(files > 50);
}

BOOST_AUTO_TEST_CASE(other_tools_netpbm_files_equal_the_scenes) {
  const auto data = test::public_data();
  using bytes = vx::host_image<std::uint8_t>;
  BOOST_TEST(test::same_pixels(
      std::get<bytes>(vx::io::read_grey(data / "formats/pnm/venus-im2.ppm")),
      std::get<bytes>(vx::io::read_grey(data / "stereo/midd2001-venus/left.png"))));
  BOOST_TEST(
      test::same_pixels(vx::io::read_disparity(data / "formats/pnm/middeval3-artl-disp0GT.pfm"),
                        vx::io::read_disparity(data / "stereo/midd2014-artl/disp.pfm")));
  BOOST_TEST(vx::io::read_disparity(data / "formats/pnm/sceneflow-disp.pfm").size() ==
             vx::extent({960, 540}));
}

BOOST_AUTO_TEST_SUITE_END()
