#include <io/encoders.hpp>
#include <support/errors.hpp>
#include <support/folder.hpp>
#include <support/images.hpp>

#include <viennacl_ext/io/images.hpp>

#include <sys/resource.h>

#include <csignal>

namespace io_images_tests {
namespace {

namespace vx = viennacl_ext;
namespace io = vx::io;
using namespace std::string_literals;
using depths = std::tuple<std::uint8_t, std::uint16_t>;

template <typename T = std::uint8_t>
vx::host_image<T> read(const std::filesystem::path& path) {
  return std::get<vx::host_image<T>>(io::read_grey(path));
}

template <typename T>
std::vector<int> values(const vx::host_image<T>& pixels) {
  return {pixels.begin(), pixels.end()};
}

vx::host_image<vx::rgb> ramps() {
  vx::host_image<vx::rgb> pixels({40, 30});
  for (int y = 0; y < 30; ++y)
    for (int x = 0; x < 40; ++x)
      pixels(x, y) = {static_cast<std::uint8_t>(6 * x), static_cast<std::uint8_t>(8 * y), 90};
  return pixels;
}

} // namespace

BOOST_FIXTURE_TEST_SUITE(images, test::folder)

BOOST_AUTO_TEST_CASE_TEMPLATE(png_keeps_every_value, T, depths) {
  const auto pixels = test::noise<T>({37, 21}, 1, std::numeric_limits<T>::max());
  io::write_png(*this / "a.png", pixels);
  BOOST_TEST(test::same_pixels(read<T>(*this / "a.png"), pixels));
}

BOOST_AUTO_TEST_CASE(colour_becomes_luma) {
  const vx::rgb colours[] = {{255, 0, 0}, {0, 255, 0}, {0, 0, 255}, {255, 255, 255}};
  io::write_png(*this / "a.png", vx::host_view<const vx::rgb>(colours, {4, 1}));
  BOOST_TEST(values(read(*this / "a.png")) == std::vector({76, 150, 29, 255}));
}

BOOST_AUTO_TEST_CASE(colour_can_be_kept) {
  const auto samples = [](const auto& pixels) {
    const auto* first = &pixels.data()->red;
    return std::vector<int>(first, first + 3 * pixels.size().pixels());
  };
  const auto colours = [&](const std::filesystem::path& path) {
    return samples(std::get<vx::host_image<vx::rgb>>(io::read_image(path)));
  };
  const std::vector<int> exact = samples(ramps());
  io::write_png(*this / "a.png", ramps());
  BOOST_TEST(colours(*this / "a.png") == exact);
  BOOST_TEST(test::same_pixels(
      std::get<vx::host_image<std::uint8_t>>(vx::to_grey(io::read_image(*this / "a.png"))),
      read(*this / "a.png")));
  const std::vector<int> lossy = colours(with("a.jpg", test::jpeg_of(ramps(), false)));
  BOOST_TEST(std::equal(lossy.begin(), lossy.end(), exact.begin(), exact.end(),
                        [](int a, int b) { return std::abs(a - b) <= 10; }));
  BOOST_TEST(colours(with("a.ppm", "P3 1 1 255 1 2 3")) == std::vector({1, 2, 3}));

  io::write_png(*this / "deep.png", vx::host_image<vx::rgb16>({1, 1}, {1, 300, 65535}));
  BOOST_TEST(samples(std::get<vx::host_image<vx::rgb16>>(io::read_image(*this / "deep.png"))) ==
             std::vector({1, 300, 65535}));
}

BOOST_AUTO_TEST_CASE(jpeg_is_close_to_the_same_picture_as_png) {
  io::write_png(*this / "a.png", ramps());
  const auto exact = read(*this / "a.png");
  for (bool progressive : {false, true}) {
    const auto lossy = read(with("misnamed.png", test::jpeg_of(ramps(), progressive)));
    BOOST_TEST(std::equal(lossy.begin(), lossy.end(), exact.begin(), exact.end(),
                          [](int a, int b) { return std::abs(a - b) <= 2; }));
  }
}

BOOST_AUTO_TEST_CASE_TEMPLATE(tiff_in_any_layout, T, depths) {
  const auto pixels = test::noise<T>({37, 21}, 2, std::numeric_limits<T>::max());
  for (const test::tiff_layout& layout :
       {test::tiff_layout{"wl", 1, false, false, COMPRESSION_NONE},
        {"wb", 3, false, false, COMPRESSION_LZW},
        {"w8", 3, true, false, COMPRESSION_PACKBITS},
        {"wb", 1, false, true, COMPRESSION_ADOBE_DEFLATE},
        {"wl", 3, true, true, COMPRESSION_NONE}}) {
    test::write_tiff(*this / "a.TIF", pixels, layout);
    BOOST_TEST(test::same_pixels(read<T>(*this / "a.TIF"), pixels));
  }
}

BOOST_AUTO_TEST_CASE(netpbm_as_people_write_it) {
  for (const std::string& file :
       {"P5 2 1 255\n\n\xFF"s, "P5\r\n# a comment\r\n2 1\r\n255\r\n\n\xFF"s,
        "P5\n2 1\n255 \n\n\xFF"s, "P5\n2 1\n255\n\n\xFF\n"s, "P2\n2 1 # size\n51\n2\n51"s,
        "P3 2 1 255 10 10 10 255 255 255\n"s, "P6\n2 1\n255\n\n\n\n\xFF\xFF\xFF"s})
    BOOST_TEST(values(read(with("a", file))) == std::vector({10, 255}), "in " << file);
  BOOST_TEST(values(read<std::uint16_t>(with("a", "P5 2 1 4095\n\x0F\xFF\x01\x02"))) ==
             std::vector({4095, 258}));
  for (const char* file : {"P1 3 1 101", "P4 3 1\n\xA0"})
    BOOST_TEST(values(read(with("a", file))) == std::vector({0, 255, 0}));
}

BOOST_AUTO_TEST_CASE(a_cut_off_file_is_refused) {
  const auto pixels = test::noise<std::uint8_t>({40, 30}, 3);
  io::write_png(*this / "png", pixels);
  test::write_tiff(*this / "tiff", pixels, {"w", 1, false, false, COMPRESSION_NONE});
  for (const std::string& whole :
       {io::detail::read_bytes(*this / "png"), io::detail::read_bytes(*this / "tiff"),
        test::jpeg_of(ramps(), false), test::jpeg_of(ramps(), true),
        "P5 40 30 255\n" + std::string(1200, 'x')})
    for (std::size_t kept = 5; kept < whole.size() - 8; kept += 41)
      BOOST_CHECK_EXCEPTION(io::read_grey(with("cut", whole.substr(0, kept))), io::file_error,
                            test::says("cut off"));
}

BOOST_AUTO_TEST_CASE(a_jpeg_may_have_padding_but_no_code_to_spare) {
  const std::string whole = test::jpeg_of(ramps(), false);
  const auto ending_with = [&](const std::string& more) {
    return with("b", std::string(whole).insert(whole.size() - 2, more));
  };
  for (const std::string& padding : {"\x12\x34\x56"s, std::string(500, '\0')})
    BOOST_TEST(test::same_pixels(read(ending_with(padding)), read(with("a", whole))));
  BOOST_CHECK_EXCEPTION(io::read_grey(ending_with(std::string(60, 'x'))), io::file_error,
                        test::says("Corrupt JPEG"));
}

BOOST_AUTO_TEST_CASE(damaged_jpeg_data_in_a_tiff_is_refused) {
  test::write_tiff(*this / "a", test::noise<std::uint8_t>({64, 16}, 4),
                   {"w", 1, false, false, COMPRESSION_JPEG});
  BOOST_TEST(read(*this / "a").width() == 64);
  const std::string damaged = io::detail::read_bytes(*this / "a").replace(200, 2, "\xFF\xD9");
  BOOST_CHECK_EXCEPTION(io::read_grey(with("a", damaged)), io::file_error,
                        test::says("Corrupt JPEG"));
}

BOOST_AUTO_TEST_CASE(other_faults_are_named) {
  const auto refuses = [](const std::filesystem::path& path, const char* text) {
    BOOST_CHECK_EXCEPTION(io::read_grey(path), io::file_error, test::says(text));
  };
  refuses(*this / "absent.png", "absent.png: cannot be read: No such file");
  refuses(*this / "", "Is a directory");
  refuses(with("a", ""), "empty");
  refuses(with("a", "GIF89a"), "not a PNG, JPEG");
  refuses(with("a", "P5 30000 30000 255\n"), "too short for its 30000x30000 pixels");
  refuses(with("a", "P5 60000 60000 255\n"), "the limit is 2147483647 pixels");
  std::filesystem::resize_file(with("sparse", "P5 1 1 255\n"), (std::uintmax_t{1} << 34) + 1);
  refuses(*this / "sparse", "longer than the limit");
  refuses(with("a", "P5 70000 1 255\n"), "from 1 to 65535");
  refuses(with("a", "P5 -1 1 255\n"), "width is not a valid number");
  refuses(with("a", "P5 1 1 0\nx"), "maximum must be");
  refuses(with("a", "P2 1 1 9\n10"), "exceeds");
}

BOOST_AUTO_TEST_CASE(a_blank_tiff_opens_however_well_it_packs) {
  const vx::host_image<std::uint8_t> blank({2000, 2000});
  for (const int code : {COMPRESSION_PACKBITS, COMPRESSION_ADOBE_DEFLATE, COMPRESSION_LZW}) {
    test::write_tiff(*this / "a", blank, {"w", 1, false, false, code});
    BOOST_TEST(read(*this / "a").size() == blank.size());
  }
}

BOOST_AUTO_TEST_CASE(a_full_disk_leaves_the_older_file_and_no_other) {
  const auto path = with("old.png", "before");
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small{1000, usual.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  std::string refusal;
  setrlimit(RLIMIT_FSIZE, &small);
  try {
    io::write_png(path, test::noise<std::uint8_t>({99, 99}, 1));
  } catch (const io::file_error& failure) {
    refusal = failure.what();
  }
  setrlimit(RLIMIT_FSIZE, &usual);
  BOOST_TEST(refusal.find("old.png: cannot be written") != std::string::npos);
  BOOST_TEST((files() == 1 && io::detail::read_bytes(path) == "before"));
}

BOOST_AUTO_TEST_CASE(an_output_appears_only_when_committed) {
  const auto path = with("old", "before");
  std::filesystem::permissions(path, std::filesystem::perms::owner_all);
  std::filesystem::create_symlink(path, *this / "link");
  io::output_file(path).write("abandoned");
  BOOST_TEST(files() == 2);
  io::output_file file(*this / "link");
  file.write("after");
  BOOST_TEST(io::detail::read_bytes(path) == "before");
  file.commit();
  BOOST_TEST(io::detail::read_bytes(path) == "after");
  BOOST_TEST((std::filesystem::status(path).permissions() == std::filesystem::perms::owner_all));
  BOOST_TEST(files() == 2);
  BOOST_CHECK_EXCEPTION(io::output_file(*this / "absent/a"), io::file_error, test::says("No such"));
  BOOST_CHECK_EXCEPTION(io::output_file(*this / ""), io::file_error, test::says("folder"));
}

BOOST_AUTO_TEST_CASE(an_output_heeds_dangling_links_and_write_protection) {
  std::filesystem::create_symlink("second", *this / "first");
  std::filesystem::create_symlink("target", *this / "second");
  io::output_file file(*this / "first");
  file.write("new");
  file.commit();
  BOOST_TEST((is_symlink(*this / "first") && io::detail::read_bytes(*this / "target") == "new"));
  std::filesystem::permissions(*this / "target", std::filesystem::perms::owner_read);
  BOOST_CHECK_EXCEPTION(io::output_file(*this / "first"), io::file_error, test::says("protected"));
  std::filesystem::create_symlink("loop", *this / "loop");
  BOOST_CHECK_EXCEPTION(io::output_file(*this / "loop"), io::file_error, test::says("loop: "));
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace io_images_tests
