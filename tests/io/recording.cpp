#include <support/errors.hpp>
#include <support/folder.hpp>

#include <viennacl_ext/io/recording.hpp>

namespace io_recording_tests {
namespace {

namespace vx = viennacl_ext;
namespace io = vx::io;
using test::says;
using names = std::vector<std::string>;

struct shelf : test::folder {
  /// The nth image is n all over.
  std::filesystem::path camera(const std::string& name, const names& stems) const {
    remove_all(*this / name);
    create_directories(*this / name);
    for (std::size_t n = 0; n < stems.size(); ++n)
      io::write_png(*this / name / (stems[n] + ".png"), vx::host_image<std::uint8_t>({2, 2}, n));
    return *this / name;
  }

  /// For each frame: a dash for each that is missing before it, its images' numbers or a question
  /// mark, and its time in milliseconds.
  static std::string played(const std::vector<io::recording_input>& inputs,
                            const io::recording_params& prm = {}) {
    io::recording frames(inputs, prm);
    std::string text;
    while (const std::optional<io::recorded_frame> frame = frames.next()) {
      text += (text.empty() ? "" : " ") + std::string(frame->missing_before, '-');
      for (std::size_t i = 0; i < frame->images.size(); ++i)
        text += frame->label.fault.empty()
                    ? std::to_string(std::get<0>(frame->image(i)->pixels)(0, 0))
                    : "?";
      text += vx::concat('@', std::lround(1000 * frame->time));
    }
    return text;
  }
};

} // namespace

BOOST_FIXTURE_TEST_SUITE(recordings, shelf)

BOOST_AUTO_TEST_CASE(times_in_names_give_the_order_and_the_gaps) {
  for (const names& stems : std::vector<names>{
           {"9.9", "9.95", "10", "10.1"},
           {"1403636579900000000", "1403636579950000000", "1403636580000000000",
            "1403636580100000000"},
           {"cam0_1403636579900", "cam0_1403636579950", "cam0_1403636580000", "cam0_1403636580100"},
           {"1403636579.950000000", "1403636580.0", "1403636580.50000000", "1403636580.150000000"},
           {"1403636579.950", "1403636580.0", "1403636580.50", "1403636580.150"},
           {"120059.900", "120059.950", "120100.000", "120100.100"},
           {"120059.950", "120060.000", "120060.050", "120060.150"},
           {"cam0_12-00-59-900", "cam0_12-00-59-950", "cam0_12-01-00-000", "cam0_12-01-00-100"},
           {"23:59:59.900", "23:59:59.950", "00:00:00.000", "00:00:00.100"},
           {"2024-02-29_23-59-59.900", "2024-02-29_23-59-59.950", "2024-03-01_00-00-00.000",
            "2024-03-01_00-00-00.100"}})
    BOOST_TEST(played({{camera("a", stems)}}) == "0@0 1@50 2@100 -3@200", stems.front());
}

BOOST_AUTO_TEST_CASE(counters_and_exposures_are_no_times) {
  for (const names& stems : std::vector<names>{
           {"20240131_120000_0008", "20240131_120000_0009", "20240131_120001_0010",
            "20240131_120001_0011"},
           {"1706702400_000001", "1706702400_000002", "1706702401_000001", "1706702401_000002"},
           {"23-01-31_0008", "23-01-31_0009", "23-01-31_0010", "23-01-31_0011"},
           {"cam1.0000", "cam1.0005", "cam1.0010", "cam1.0015"},
           {"0_exposure8.31", "1_exposure8.35", "2_exposure8.29", "3_exposure8.3"}})
    BOOST_TEST(played({{camera("a", stems)}}) == "0@0 1@33 2@67 3@100", stems.front());
  BOOST_TEST(played({{camera("a", {"7.998", "7.999", "8.000"})}}) == "0@0 1@1 2@2");
  BOOST_TEST(played({{camera("a", {"0_t7.5", "1_t7.7", "2_t7.9"})}}) == "0@0 1@200 2@400");
}

BOOST_AUTO_TEST_CASE(a_heading_gives_the_unit_of_a_time_file) {
  io::recording_params prm;
  for (const char* text : {"# timecode format v2\n0.000\n40.000\n", "time_cam0 [us]\n0\n40000\n",
                           "1.403636579e+18\n1.40363657904e+18\n", "time_cam0\n0\n0.04\n"}) {
    prm.times = with("own.txt", text);
    BOOST_TEST(played({{camera("a", {"0", "1"})}}, prm) == "0@0 1@40", text);
  }
}

BOOST_AUTO_TEST_CASE(numbers_give_gaps_unless_taken_as_listed) {
  io::recording_params prm;
  prm.rate = 10;
  BOOST_TEST(played({{camera("a", {"f0", "f5", "f10", "f15"})}}, prm) == "0@0 1@100 2@200 3@300");
  BOOST_TEST(played({{camera("a", {"f8", "f9", "f10", "f13"})}}, prm) == "0@0 1@100 2@200 --3@500");
  prm.as_listed = true;
  BOOST_TEST(played({{*this / "a"}}, prm) == "0@0 1@100 2@200 3@300");
}

BOOST_AUTO_TEST_CASE(a_dropped_frame_on_either_side_shifts_no_pair) {
  BOOST_TEST(played({{camera("a", {"5.000", "5.100", "5.300", "5.400", "5.500"})},
                     {camera("b", {"5.002", "5.099", "5.201", "5.302", "5.501"})}}) ==
             "00@0 11@100 ??@201 23@300 ??@400 44@500");
  BOOST_TEST(played({{camera("a", {"33", "66", "99"})}, {camera("b", {"1", "34", "67"})}}) ==
             "??@0 01@32 12@66 ??@99");
  BOOST_TEST(played({{camera("a", {"s1_7", "s1_8", "s2_9"})},
                     {camera("b", {"s1_7", "s2_8", "s2_9"})}}) == "00@0 11@33 22@67");
}

BOOST_AUTO_TEST_CASE(time_files_of_kitti_and_euroc) {
  with("times.txt", "0.000000e+00\r\n1.040000e-01\r\n2.070000e-01\r\n");
  BOOST_TEST(played({{camera("image_0", {"000000", "000001", "000002"})}}) == "0@0 1@104 2@207");
  BOOST_TEST(played({{camera("image_0", {"000001", "000002"})}}) == "0@0 1@103");

  camera("raw/data", {"0", "1"});
  with("raw/timestamps.txt", "2011-09-26 13:02:59.961661696\n2011-09-26 13:03:00.064661696\n");
  BOOST_TEST(played({{*this / "raw"}}) == "0@0 1@103");

  camera("cam0/data", {"b", "a"});
  with("cam0/data.csv", "\xEF\xBB\xBF#timestamp [ns],filename\n1403636579763555584,b.png\n"
                        "1403636579813555456,a.png\n");
  BOOST_TEST(played({{*this / "cam0"}}) == "0@0 1@50");

  io::recording_params prm;
  for (const auto& [text, cause] : {std::pair("0,1\n0,2\n", "is not one time"),
                                    {"0.2\n0.1\n", "is not later"},
                                    {"0.1\n", "none for frame 1"},
                                    {"0\n4\n", "no known unit"}}) {
    prm.times = with("own.txt", text);
    BOOST_CHECK_EXCEPTION(played({{camera("a", {"0", "1"})}}, prm), io::file_error, says(cause));
  }
}

BOOST_AUTO_TEST_CASE(several_cameras_in_a_folder_are_refused_or_chosen_by_a_pattern) {
  for (const names& stems :
       std::vector<names>{{"1_cam0", "2_cam0", "3_cam0", "1_cam1", "2_cam1", "3_cam1"},
                          {"l1", "l2", "l3", "r1", "r2", "r3"}})
    BOOST_CHECK_EXCEPTION(played({{camera("a", stems)}}), io::file_error, says("several cameras"));
  BOOST_TEST(played({{*this / "a/l*"}, {*this / "a/r%d.png"}}) == "03@0 14@33 25@67");
  BOOST_TEST(played({{camera("a", {"take1_8", "take1_9", "take1_10"})}}) == "0@0 1@33 2@67");
  with("a/take1_8.pgm", "");
  BOOST_CHECK_EXCEPTION(played({{*this / "a"}}), io::file_error, says("take1_8 in two formats"));
}

BOOST_AUTO_TEST_CASE(a_stray_image_is_named) {
  const io::recording frames({{camera("a", {"1", "2", "3", "preview"})}});
  BOOST_TEST(frames.facts().count.value_or(0) == 3U);
  BOOST_TEST(frames.facts().left_out.at(0).find("preview.png is left out") != std::string::npos);
}

BOOST_AUTO_TEST_CASE(a_layout_gives_both_halves) {
  vx::host_image<std::uint8_t> both({2, 2});
  both(1, 0) = 1;
  both(0, 1) = 2;
  io::write_png(*this / "both.png", both);
  io::recording_params prm;
  prm.layout = io::frame_layout::side_by_side;
  BOOST_TEST(played({{*this / "both.png"}}, prm) == "01@0");
  prm.layout = io::frame_layout::top_bottom;
  BOOST_TEST(played({{*this / "both.png"}}, prm) == "02@0");
  io::write_png(*this / "both.png", vx::host_image<std::uint8_t>({2, 3}));
  BOOST_CHECK_EXCEPTION(played({{*this / "both.png"}}, prm), vx::error,
                        says("no two equal halves"));
}

BOOST_AUTO_TEST_CASE(a_size_past_the_limit_is_refused_from_the_header) {
  io::recording_params prm;
  prm.longest_side = 100;
  BOOST_CHECK_EXCEPTION(played({{with("wide.pgm", "P5 101 9 255\n")}}, prm), io::file_error,
                        says("101x9"));
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace io_recording_tests
