#include <support/tuio_listener.hpp>
#include <vclx/workplace.hpp>

namespace vclx_track_tests {

namespace {

using namespace test;
using vx::concat;

/// in/ has an empty table, and then a finger at x = 40 + 10 × frame. clip.y4m has the same.
struct table : workplace {
  table() {
    std::filesystem::create_directory(here / "in");
    std::string video = "YUV4MPEG2 W320 H240 F50:1 Cmono XCOLORRANGE=FULL\n";
    for (int i = 0; i < 12; ++i) {
      const vx::position finger{40 + 10 * static_cast<float>(i), 60};
      const auto pixels =
          vx::synthetic::touch_table({320, 240}, std::vector(i > 0 ? 1 : 0, finger), 5, i);
      vx::io::write_png(here / concat("in/frame", i, ".png"), pixels);
      video.append("FRAME\n").append(pixels.begin(), pixels.end());
    }
    here.with("clip.y4m", video);
  }

  /// One column of t.csv, below its header.
  std::vector<double> column(std::size_t index) const {
    std::vector<double> values;
    std::istringstream rows(read_bytes(here / "t.csv"));
    std::string row;
    for (std::getline(rows, row); std::getline(rows, row);) {
      for (std::size_t skipped = 0; skipped < index; ++skipped)
        row.erase(0, row.find(',') + 1);
      values.push_back(std::stod(row));
    }
    return values;
  }

  bool ends_near(std::size_t index, double value, double tolerance) const {
    BOOST_TEST_INFO("column " << index << " ends with " << column(index).back());
    return std::abs(column(index).back() - value) < tolerance;
  }
};

enum column_index { frame_number, id, x, y, seconds = 5, velocity_x = 7, screen_x = 16 };

} // namespace

BOOST_FIXTURE_TEST_SUITE(track, table)

BOOST_AUTO_TEST_CASE(a_folder_gives_rows_pictures_and_tuio) {
  tuio_listener listener;
  const outcome run =
      vclx(concat("track in -o t.csv --preset touch --masks m --overlays o --stages s "
                  "--tuio-source wall@127.0.0.1 --tuio-profile 2Dcur --tuio 127.0.0.1:",
                  listener.port()));
  BOOST_TEST_REQUIRE(run.status == 0, run.err);
  BOOST_TEST(read_bytes(here / "t.csv").rfind("frame,id,x,y,area,", 0) == 0U);
  BOOST_TEST(column(id) == std::vector<double>(11, 1));
  BOOST_TEST(
      (column(frame_number).back() == 11 && ends_near(x, 150, 0.5) && ends_near(y, 60, 0.5)));
  BOOST_TEST(ends_near(velocity_x, 300, 10));
  BOOST_TEST((png("m/000011.png")(150, 60) == 255 && png("m/000010.png")(150, 60) == 0));
  BOOST_TEST(same_pixels(png("s/background/000003.png"), png("in/frame0.png")));
  BOOST_TEST(png("o/000011.png")(150, 60) != png("in/frame11.png")(150, 60));

  const auto packets = listener.received();
  BOOST_TEST_REQUIRE(packets.size() == 14U);
  BOOST_TEST(std::abs(packets[12].messages[2].numbers[1] - 150.5 / 320) < 0.002);
  BOOST_TEST(packets.back().messages[1].numbers.empty());
  BOOST_TEST(packets[12].messages[0].text == "wall@127.0.0.1");
}

BOOST_AUTO_TEST_CASE(settings_come_from_a_file_and_flags_win) {
  here.with("s.ini",
            "\xEF\xBB\xBF# the table\r\npreset = \"touch\"\r\n\r\nmirror_x = true  # from below\r\n"
            "no-mirror-y=yes\r\ndark-blobs=false\r\nthreshold = 254\r\nfps = 10\r\npoint = 0, 0, "
            "0, 0\r\npoint = 200,0,1,0\r\n"
            "point = 200 100 1 1\r\npoint = 0,100,0,1\r\nmin-area = 999\r\n");
  const outcome run = vclx("track in/frame%d.png -o t.csv --settings s.ini --min-area 5");
  BOOST_TEST_REQUIRE(run.status == 0, run.err);
  BOOST_TEST((ends_near(x, 169, 0.5) && ends_near(y, 60, 0.5) && ends_near(seconds, 1.1, 1e-6)));
  BOOST_TEST(ends_near(screen_x, 169.0 / 200, 0.003));

  for (const auto& [line, cause] : {std::pair("treshold = 3", "s.ini: \"treshold = 3\" is not"),
                                    {"history = many", "s.ini: --history"},
                                    {"mirror-x = perhaps", "s.ini: mirror-x: give true or false"},
                                    {"no-dark-blobs = 33333333333333333333", "s.ini: --dark-blobs"},
                                    {"mirror-x =", "and a value"},
                                    {"[a]\n;b\ngrace=1\ngrace=2", "twice"},
                                    {"preset = tuoch", "s.ini: --preset"}}) {
    here.with("s.ini", line);
    fails("track in -o old.pfm --settings s.ini", 2, cause);
  }
}

BOOST_AUTO_TEST_CASE(a_wrong_point_is_named_and_left_out) {
  std::string points;
  for (int row = 0; row < 3; ++row)
    for (int place = 0; place < 3; ++place)
      points += concat(" --point ", 100 * place + (row == 1 && place == 2 ? 60 : 0), ',', 50 * row,
                       ',', place / 2.0, ',', row / 2.0);
  const outcome run = vclx("track in -o t.csv --preset touch" + points);
  BOOST_TEST((run.status == 0 && has(run.err, "--point 260,50,1,0.5 disagrees")), run.err);
  BOOST_TEST(ends_near(screen_x, 150.0 / 200, 0.003));
}

BOOST_AUTO_TEST_CASE(images_are_tracked_in_colour) {
  for (int i = 0; i < 12; ++i) {
    // The red has the luma of the green.
    vx::host_image<vx::rgb> pixels({160, 120}, {50, 140, 25});
    for (int row = 50; row < 61 && i > 0; ++row)
      std::fill_n(&pixels(12 * i, row), 11, vx::rgb{240, 40, 40});
    vx::io::write_png(here / concat("in/frame", i, ".png"), pixels);
  }
  BOOST_TEST_REQUIRE(vclx("track in -o t.csv").status == 0);
  BOOST_TEST((column(x).size() == 11 && ends_near(x, 137, 0.5)));
}

BOOST_AUTO_TEST_CASE(a_bad_frame_is_named_and_the_track_goes_on) {
  here.with("in/frame4.png", "broken");
  vx::io::write_png(here / "in/frame7.png",
                    vx::synthetic::touch_table({320, 240}, {{20, 20}, {200, 200}}, 5, 1));
  const outcome run = vclx("track in -o t.csv --preset touch --max-blobs 1");
  BOOST_TEST(run.status == 1);
  BOOST_TEST(
      (has(run.err, "frame4.png: not a PNG") && has(run.err, "frame7.png: there are 2 blobs")));
  BOOST_TEST((column(id) == std::vector<double>(9, 1) && column(frame_number).back() == 11));

  BOOST_TEST(vclx("track in -o t.csv --preset touch --max-blobs 1 --grace 0").status == 1);
  BOOST_TEST(column(id).back() == 3);
}

BOOST_AUTO_TEST_CASE(an_odd_first_frame_is_named_and_the_older_rows_stay) {
  vx::io::write_png(here / "in/frame0.png", vx::host_image<std::uint8_t>({32, 24}));
  here.with("t.csv", "older");
  const outcome run = vclx("track in -o t.csv");
  BOOST_TEST((run.status == 1 && has(run.err, "but in/frame0.png is 32x24")));
  BOOST_TEST(read_bytes(here / "t.csv") == "older");
}

BOOST_AUTO_TEST_CASE(frames_of_twelve_bits_need_no_option) {
  for (int i = 0; i < 12; ++i) {
    const std::string name = concat("in/frame", i, ".png");
    vx::io::write_png(here / name, widened(png(name), 16));
  }
  BOOST_TEST(vclx("track in -o new/t.csv --masks new/m --preset touch").err == "");
  BOOST_TEST(vclx("track in -o t.csv --preset touch --input-bits 12").err == "");
  BOOST_TEST(read_bytes(here / "new/t.csv") == read_bytes(here / "t.csv"));
  BOOST_TEST(column(id) == std::vector<double>(11, 1));
}

BOOST_AUTO_TEST_CASE(a_recording_that_is_cut_short_keeps_its_rows_and_fails) {
  // As `timeout` ends a command: once by its id and once by its group.
  const outcome cut = vclx("track in -o t.csv --preset touch --masks m --real-time --fps 0.5",
                           once_there("m/000001.png", "kill $$; kill $$; kill -INT $$"));
  BOOST_TEST((cut.status == 1 && has(cut.err, "of 12 frames; their results are kept")));
  BOOST_TEST((column(frame_number).at(0) == 1 && column(frame_number).back() < 11));
}

BOOST_AUTO_TEST_CASE(a_thread_that_a_library_starts_before_main_takes_no_signal) {
  // LD_PRELOAD cannot name a path with blanks.
  std::filesystem::create_symlink(EARLY_THREAD, here / "early.so");
  for (const std::string name : {"INT", "TERM"}) {
    const outcome cut = vclx(
        concat("track in -o ", name, ".csv --preset touch --real-time --fps 0.5 --masks ", name),
        once_there(name + "/000001.png", "kill -USR1 $$; kill -" + name + " $$") +
            " env LD_PRELOAD=./early.so");
    BOOST_TEST((cut.status == 1 && has(cut.err, "their results are kept")), name);
    BOOST_TEST(exists(here / (name + ".csv")), name);
  }
}

BOOST_AUTO_TEST_CASE(no_table_or_picture_goes_over_a_recording) {
  std::filesystem::copy_file(here / "clip.y4m", here / "raw");
  std::filesystem::copy_file(here / "l.png", here / "photo.csv");
  std::filesystem::create_symlink("clip.y4m", here / "link.csv");
  for (const std::string name : {"clip.y4m", "new.mp4", "link.csv"})
    fails("track in -o " + name, 2, "a table of text is written");
  for (const std::string name : {"raw", "photo.csv"})
    fails("track in -o " + name, 2, "other than text");
  here.with("t.csv", std::string("\xFF\xFE"
                                 "a\0",
                                 4));
  BOOST_TEST(vclx("track in -o t.csv --masks m").status + vclx("track in --masks m").status == 0);
  std::filesystem::copy_file(here / "l.png", here / "m/000004.png",
                             std::filesystem::copy_options::overwrite_existing);
  fails("track in --masks m", 1, "000004.png: vclx has no record");
}

BOOST_AUTO_TEST_CASE(closed_streams_put_nothing_into_the_table) {
  here.with("in/frame4.png", "broken");
  BOOST_TEST(vclx("track in -o open.csv --preset touch").status == 1);
  BOOST_TEST(vclx("track in -o t.csv --preset touch", R"(sh -c '"$0" "$@" <&- >&- 2>&-')").status ==
             1);
  BOOST_TEST(read_bytes(here / "t.csv") == read_bytes(here / "open.csv"));
}

BOOST_AUTO_TEST_CASE(refusals) {
  const std::string track = "track in -o old.pfm ";
  fails(track + "--threshold 9", 2, "not an option of --preset motion");
  fails(track + "--preset touch --high-pass-radius 128", 2, "high_pass_radius must be");
  fails(track + "--no-mirror-x=33333333333333333333", 2, "no-mirror-x");
  fails(track + "--tuio 3333", 2, "HOST:PORT");
  fails(track + "--packet-bytes 512", 2, "needs --tuio");
  fails(track + "--point 1,2,0,0", 2, "at least 4");
  fails(track + "--masks m --overlays m", 2, "another output");
  fails(track + "--masks in", 2, "also an input");
  fails(track + "--min-area 16 --max-area 5", 2, "max_area");
  fails("track in", 2, "--output, --tuio or another output is required");
  fails("track in -o in/frame3.png", 2, "also an input");
  fails("track in -o missing/t.csv", 1, "cannot be written");
}

#ifdef VIENNACL_EXT_WITH_FFMPEG
BOOST_AUTO_TEST_CASE(a_video_is_tracked_in_colour) {
  constexpr std::size_t width = 160, pixels = width * 120;
  for (const char* range : {"FULL", "LIMITED"}) {
    std::string video = concat("YUV4MPEG2 W160 H120 F25:1 C444 XCOLORRANGE=", range, '\n');
    for (std::size_t i = 0; i < 12; ++i) {
      // One luma all over, and green but for a red square.
      std::string reds(pixels, 90);
      for (std::size_t row = 50; row < 61 && i > 0; ++row)
        reds.replace(row * width + 12 * i, 11, 11, static_cast<char>(200));
      video.append("FRAME\n").append(pixels, 100).append(pixels, 90).append(reds);
    }
    here.with("red.y4m", video);
    BOOST_TEST_REQUIRE(vclx("track red.y4m -o t.csv --overlays o").status == 0);
    BOOST_TEST((column(x).size() == 11 && ends_near(x, 137, 0.5)));
    const auto shown = std::get<vx::host_image<vx::rgb>>(vx::io::read_image(here / "o/000000.png"));
    BOOST_TEST(std::abs(shown(5, 5).green - (range[0] == 'F' ? 100 : 98)) <= 1);
  }
}

BOOST_AUTO_TEST_CASE(a_video_has_its_own_times_and_ctrl_c_keeps_the_rows) {
  BOOST_TEST(vclx("track clip.y4m -o t.csv --preset touch").status == 0);
  BOOST_TEST((ends_near(x, 150, 0.5) && ends_near(seconds, 0.22, 1e-6)));
  fails("track l.png -o old.pfm", 1, "two good frames");
  fails("track /dev/null -o old.pfm", 1, "cannot be read as a camera");

  // A pipe that stalls stands for a camera. Ctrl-C comes once the last frame has its mask.
  here.with("live.sh",
            "mkfifo pipe\n"
            "(cat clip.y4m; while kill -0 $$; do sleep 0.05; done) >pipe 2>/dev/null &\n"
            "(until [ -e m/000011.png ] || ! kill -0 $$; do sleep 0.05; done; kill -INT $$) &\n"
            "exec \"$@\"\n");
  const outcome run = vclx("track pipe -o t.csv --preset touch --masks m", "sh live.sh");
  BOOST_TEST((run.status == 0 && has(run.out, "stopped after")), run.err);
  BOOST_TEST((column(frame_number).back() == 11 && read_bytes(here / "t.csv").back() == '\n'));
}

BOOST_AUTO_TEST_CASE(sigusr1_takes_the_next_frame_as_the_background) {
  // The second half is held back until the signal has been sent.
  here.with("live.sh", "mkfifo pipe\n"
                       "half=$(($(head -n 1 clip.y4m | wc -c) + 6 * (6 + 320 * 240)))\n"
                       "(head -c $half clip.y4m\n"
                       " until [ -e s/grey/000005.png ] || ! kill -0 $$; do sleep 0.05; done\n"
                       " kill -USR1 $$\n"
                       " tail -c +$((half + 1)) clip.y4m) >pipe 2>/dev/null &\n"
                       "exec \"$@\"\n");
  const outcome run = vclx("track pipe -o t.csv --preset touch --stages s", "sh live.sh");
  BOOST_TEST_REQUIRE(run.status == 0, run.err);
  BOOST_TEST(same_pixels(png("s/background/000005.png"), png("in/frame0.png")));
  BOOST_TEST(same_pixels(png("s/background/000011.png"), png("in/frame6.png")));
}
#endif

BOOST_AUTO_TEST_SUITE_END()

} // namespace vclx_track_tests
