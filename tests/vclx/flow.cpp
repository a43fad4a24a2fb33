#include <vclx/workplace.hpp>

#include <flow/scenes.hpp>

#include <viennacl_ext/flow/estimator.hpp>
#include <viennacl_ext/flow/score.hpp>
#include <viennacl_ext/io/picture_scale.hpp>

namespace vclx_flow_tests {

using namespace test;

namespace {

/// With in/0.png to in/3.png.
struct moving_workplace : workplace {
  static constexpr vx::extent size{70, 46};

  moving_workplace() {
    std::filesystem::create_directory(here / "in");
    for (int time = 0; time < 4; ++time)
      vx::io::write_png(here / ("in/" + std::to_string(time) + ".png"), frame_at(time));
  }

  static bytes frame_at(int time) { return texture(size, {1.5F * time * time, 0}); }

  static vx::flow::result flow_from(int time, const vx::flow::params& prm = {}) {
    vx::flow::result out;
    vx::flow::estimator(device(), prm)(frame_at(time), frame_at(time + 1), out);
    return out;
  }

  auto is_flow_from(int time, const std::string& name) const {
    return same_pixels(vx::io::read_flow(here / name), flow_from(time).forward.download());
  }
};

/// The option that names the tests' device twice, as flow's last bits differ between kinds.
std::string best_twice() {
  std::size_t number = 0;
  for (const auto all = vx::list_devices(); all[number].id != device().device().id;)
    ++number;
  return vx::concat(" --devices ", number, ',', number);
}

} // namespace

BOOST_FIXTURE_TEST_SUITE(flow_command, moving_workplace)

BOOST_AUTO_TEST_CASE(a_pair_gives_what_the_library_finds) {
  const outcome done =
      vclx("flow in/1.png in/2.png -o f.flo --preset fast --grid 2 --reach 40x8 --backward b.png "
           "--cost c.png --occlusion o.png --picture p.png --picture-scale 9");
  BOOST_TEST(done.status == 0);
  BOOST_TEST(done.out + done.err == "");
  const auto expected = flow_from(1, {preset::fast, 2, true, true, true, false, {40, 8}});
  BOOST_TEST(same_pixels(vx::io::read_flow(here / "f.flo"), expected.forward.download()));
  BOOST_TEST(vx::flow::score(vx::io::read_flow(here / "b.png"), expected.backward.download()).epe <
             0.01);
  BOOST_TEST(same_pixels(png("c.png"), expected.cost.download()));
  BOOST_TEST(same_pixels(png("o.png"), expected.occlusion.download()));
  BOOST_TEST(std::abs(png("p.png")(9, 9) - 166) < 6); // the luma of half-saturated red
}

BOOST_AUTO_TEST_CASE(a_budget_gives_tiles_or_names_the_least) {
  const vx::extent large{520, 390};
  vx::io::write_png(here / "a.png", texture(large));
  vx::io::write_png(here / "b.png", texture(large, {5, -3}));
  const std::string job = "flow a.png b.png -o f.flo --preset fast --reach 16x16 --memory-budget ";
  fails(job + "100K", 1, "needs at least");
  BOOST_TEST(vclx(job + "5M").status == 0);
  BOOST_TEST(vx::flow::score(vx::io::read_flow(here / "f.flo"), vectors(large, {5, -3})).epe < 0.2);
}

BOOST_AUTO_TEST_CASE(eval_tells_flow_from_disparity) {
  vx::io::write_flow(here / "f.flo", vectors({2, 1}, {3, 4}));
  vx::io::write_flow(here / "t.png", vectors({7, 3}));
  BOOST_TEST(vclx("eval f.flo t.png --json").out ==
             R"({"pixels":21,"grid":4,"density":100.0,"epe":5.0,"fl":100.0})"
             "\n");
  BOOST_TEST(has(vclx("eval t.png t.png").out, "epe         0.000 px"));
  fails("eval f.flo truth.pfm", 1, "truth.pfm: not a .flo");
}

BOOST_AUTO_TEST_CASE(a_sequence_is_the_same_on_any_devices) {
  BOOST_TEST(vclx("flow in -o one").status == 0);
  BOOST_TEST(vclx("flow in/%d.png -o two/%03d.flo" + best_twice()).status == 0);
  BOOST_TEST(vclx("flow in -o hinted --temporal-hints").status == 0);
  for (int time = 0; time < 3; ++time) {
    const std::string name = std::to_string(time) + ".flo";
    BOOST_TEST(is_flow_from(time, "one/" + name));
    BOOST_TEST(is_flow_from(time, "two/00" + name));
    BOOST_TEST(vx::flow::score(vx::io::read_flow(here / ("hinted/" + name)),
                               vectors(size, {3.0F * time + 1.5F, 0}))
                   .epe < 0.1);
  }
  BOOST_TEST(!std::filesystem::exists(here / "one/3.flo"));
}

BOOST_AUTO_TEST_CASE(a_sequence_keeps_one_scale_of_pictures) {
  const auto is_drawn = [&](const std::string& folder, const vx::io::picture_scale& scale) {
    for (int time = 0; time < 3; ++time) {
      vx::io::write_png(here / "wanted.png",
                        vx::io::colourise(flow_from(time).forward.download(), scale));
      if (read_bytes(here / vx::concat(folder, '/', time, ".png")) !=
          read_bytes(here / "wanted.png"))
        return false;
    }
    return true;
  };
  const auto usual = vx::io::picture_scale::logarithmic(1, 16);
  BOOST_TEST(vclx("flow in --picture out" + best_twice()).status == 0);
  BOOST_TEST(is_drawn("out", usual));
  std::filesystem::remove(here / "out/2.png");
  BOOST_TEST(vclx("flow in --picture out --resume", "PMI_RANK=1 PMI_SIZE=2").status == 0);
  BOOST_TEST(is_drawn("out", usual));
  BOOST_TEST(vclx("flow in --picture given --picture-scale 9").status == 0);
  BOOST_TEST(is_drawn("given", vx::io::picture_scale::linear(0, 9)));
}

BOOST_AUTO_TEST_CASE(so_does_a_sequence_of_disparities) {
  for (const int disparity : {4, 12})
    for (const auto& [side, shift] : {std::pair("l", 0.0F), {"r", -1.0F * disparity}}) {
      std::filesystem::create_directory(here / side);
      vx::io::write_png(here / vx::concat(side, '/', disparity, ".png"),
                        texture({160, 90}, {shift, 0}));
    }
  for (const auto& [range, scale] :
       {std::pair("", vx::io::picture_scale::logarithmic(2, 32)),
        {"--min-disparity 2 --disparities 32", vx::io::picture_scale::linear(2, 34)}}) {
    BOOST_TEST(vclx(vx::concat("stereo l r -o d --picture p ", range)).status == 0);
    for (const int disparity : {4, 12}) {
      const auto found = vx::io::read_disparity(here / vx::concat("d/", disparity, ".pfm"));
      vx::io::write_png(here / "wanted.png", vx::io::colourise(found, scale));
      BOOST_TEST((read_bytes(here / vx::concat("p/", disparity, ".png")) ==
                  read_bytes(here / "wanted.png")));
    }
  }
}

BOOST_AUTO_TEST_CASE(a_bad_frame_costs_its_own_pairs) {
  here.with("in/1.png", "nonsense");
  const outcome done = vclx("flow in -o out");
  BOOST_TEST(done.status == 1);
  BOOST_TEST(has(done.err, "in/1.png: not a PNG"));
  BOOST_TEST(has(done.err, "2 of 3 frames failed"));
  BOOST_TEST(is_flow_from(2, "out/2.flo"));
}

BOOST_AUTO_TEST_CASE(refusals) {
  const std::string pair = "flow in/0.png in/1.png -o f.flo ";
  fails(pair + "--grid 3", 2, "--grid");
  fails(pair + "--reach 5x", 2, "such as 300");
  fails(pair + "--picture p.png --picture-scale nan", 2, "positive number");
  fails(pair + "--temporal-hints", 2, "one sequence");
  fails("flow in/0.png in/1.png -o old.pfm", 2, ".flo or .png");
  fails("flow in -o f.flo", 2, "needs a folder");
  fails("flow in/0.png l.png -o f.flo", 1, "70x46");
  fails("flow in l.png -o out", 1, "as the other input is");
}

#ifdef VIENNACL_EXT_WITH_FFMPEG
BOOST_AUTO_TEST_CASE(a_video_is_a_sequence) {
  std::string video = "YUV4MPEG2 W70 H46 F25:1 Ip Cmono\n";
  for (int time = 0; time < 4; ++time) {
    const bytes pixels = frame_at(time);
    video.append("FRAME\n").append(pixels.begin(), pixels.end());
  }
  here.with("at 12:30.y4m", video);
  BOOST_TEST(vclx("flow 'at 12:30.y4m' -o out" + best_twice()).status == 0);
  std::filesystem::remove(here / "out/000001.flo");
  here.with("out/.000001.flo.77.partial", "half");
  BOOST_TEST(vclx("flow 'at 12:30.y4m' -o out --resume").status == 0);
  BOOST_TEST(contents("out").size() == 4U); // with vclx's hidden record of the run
  for (int time = 0; time < 3; ++time)
    BOOST_TEST(is_flow_from(time, "out/00000" + std::to_string(time) + ".flo"));

  // What lies beyond a video's end is not its to replace.
  here.with("short.y4m", video.substr(0, video.rfind("FRAME")));
  here.with("out/000007.flo", "the truth");
  fails("flow short.y4m -o out", 1, "000002.flo: it is a result of another run");
  BOOST_TEST(vclx("flow short.y4m -o out --overwrite").status == 0);
  BOOST_TEST(
      (!exists(here / "out/000002.flo") && read_bytes(here / "out/000007.flo") == "the truth"));
  here.with("out/000002.flo", "the truth");
  fails("flow 'at 12:30.y4m' -o out", 1, "000002.flo: vclx has no record");
  fails("flow missing.mp4 -o none", 1, "missing.mp4: cannot be read: No such file");
  fails("flow /dev/null -o none", 1, "/dev/null: cannot be read");
  here.with("list.txt", vx::concat(std::string(2000, 'a'), '\n'));
  fails("flow list.txt -o none", 1, "cannot be read as a video");
  fails("flow l.png -o none", 1, "two frames or more");
}
BOOST_AUTO_TEST_CASE(a_damaged_frame_of_a_video_costs_its_own_pairs) {
  std::string video;
  for (int time = 0; time < 4; ++time) {
    std::string picture = read_bytes(here / ("in/" + std::to_string(time) + ".png"));
    if (time == 1)
      picture.replace(picture.find("IDAT") + 4, 8, 8, '\xFF');
    video += picture;
  }
  here.with("pictures.video", video);
  const outcome done = vclx("flow pictures.video -o out");
  BOOST_TEST(done.status == 1);
  BOOST_TEST(has(done.err, "000001: the video is damaged"));
  BOOST_TEST(has(done.err, "2 of 3 frames failed"));
  BOOST_TEST(is_flow_from(2, "out/000002.flo"));
}
#endif

BOOST_AUTO_TEST_SUITE_END()

} // namespace vclx_flow_tests
