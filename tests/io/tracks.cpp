#include <support/errors.hpp>
#include <support/tuio_listener.hpp>

#include <viennacl_ext/io/overlay.hpp>
#include <viennacl_ext/io/tuio.hpp>

#include <set>

namespace io_tracks_tests {
namespace {

namespace vx = viennacl_ext;
namespace tracking = vx::tracking;
using tracking::track;
using tracking::track_state;
using numbers = std::vector<double>;

constexpr double half_turn = 3.141592653589793;

struct wire : test::tuio_listener {
  vx::io::tuio_params params() const {
    vx::io::tuio_params prm;
    prm.port = port();
    prm.aspect = 2;
    return prm;
  }

  tracking::homography screen{vx::extent{200, 100}};
};

void check_close(const numbers& actual, const numbers& expected) {
  BOOST_TEST_REQUIRE(actual.size() == expected.size());
  for (std::size_t i = 0; i < actual.size(); ++i)
    BOOST_TEST(std::abs(actual[i] - expected[i]) < 1e-5, "argument " << i << " is " << actual[i]);
}

} // namespace

BOOST_FIXTURE_TEST_SUITE(tracks, wire)

BOOST_AUTO_TEST_CASE(tuio_has_its_order_types_and_units) {
  std::optional<vx::io::tuio_sender> send(std::in_place, screen, params());
  BOOST_TEST(received().size() == 2U);
  track finger{{100, 49.5, 74.5, {}, 0.4 * half_turn, 20, 8}, 7};
  (*send)({finger}, 1);
  received();
  finger.angle = -0.4 * half_turn;
  finger.velocity_x = 60;
  finger.velocity_y = -40;
  (*send)({{{}, 3, track_state::up}, {{9, 210, 50}, 4}, finger}, 1.5);

  const auto packets = received();
  BOOST_TEST_REQUIRE(packets.size() == 2U);
  for (const packet& each : packets) {
    std::string order;
    for (const message& part : each.messages)
      order += part.command + ':' + part.types + ' ';
    const bool cursor = each.messages[0].path == "/tuio/2Dcur";
    BOOST_TEST(order ==
               "source:ss alive:si set:si" + std::string(cursor ? 5 : 11, 'f') + " fseq:si ");
    BOOST_TEST((cursor || each.messages[2].path == "/tuio/2Dblb"));
    BOOST_TEST((each.messages[1].numbers == numbers{7} && each.messages[3].numbers == numbers{2}));
    check_close(each.messages[2].numbers, cursor ? numbers{7, 0.25, 0.75, 0.3, -0.4, 1}
                                                 : numbers{7, 0.25, 0.75, 0.6 * half_turn, 0.1,
                                                           0.08, 0.005, 0.3, -0.4, 0.2, 1, 0.4});
  }

  send.reset();
  const auto last = received();
  BOOST_TEST_REQUIRE(last.size() == 2U);
  BOOST_TEST((last[1].messages.size() == 3 && last[1].messages[1].numbers.empty()));
}

BOOST_AUTO_TEST_CASE(many_touches_are_split_with_all_ids_in_each_packet) {
  for (const auto& [count, cursors] : {std::pair(200, true), {200, false}, {600, true}}) {
    vx::io::tuio_params prm = params();
    prm.cursors = cursors;
    prm.blobs = !cursors;
    vx::io::tuio_sender send(screen, prm);
    received();
    std::vector<track> touches;
    for (int id = 1; id <= count; ++id)
      touches.push_back({{9, id / 4.0 - 0.5}, id});
    send(touches, 0);

    std::set<double> ids;
    const auto packets = received();
    for (const packet& each : packets) {
      BOOST_TEST((count > 200 || each.bytes <= 1472));
      BOOST_TEST((&each == &packets.back() || each.bytes > 1472 - 100));
      BOOST_TEST(each.messages[1].numbers.size() == touches.size());
      BOOST_TEST(each.messages.back().numbers == numbers{1});
      for (const message& part : each.messages)
        if (part.command == "set")
          BOOST_TEST((ids.insert(part.numbers[0]).second &&
                      std::abs(part.numbers[1] - part.numbers[0] / 800) < 1e-6));
    }
    BOOST_TEST(ids.size() == touches.size());
  }
}

BOOST_AUTO_TEST_CASE(an_overlay_marks_visible_tracks_and_keeps_within_the_picture) {
  const vx::host_image<std::uint8_t> grey({30, 20}, 40);
  const auto picture = vx::io::overlay(
      grey, {{{9, 29, 0, {26, 0, {4, 3}}}, 1234}, {{9, 5, 10, {}}, 2, track_state::missing}});
  const auto is_grey = [&](int x, int y) {
    return picture(x, y).red == 40 && picture(x, y).blue == 40;
  };
  BOOST_TEST((!is_grey(29, 0) && !is_grey(26, 2) && is_grey(27, 1) && is_grey(5, 10)));
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace io_tracks_tests
