// Plain areas, of which the frames alone do not say how they move.

#include <flow/scenes.hpp>

#include <viennacl_ext/flow.hpp>

#include <random>

namespace flow_plain_tests {
namespace {

using namespace test;

/// A square that moves by whole pixels.
struct thing {
  int x, y, side;
  flow_vector move;
  /// Within a textured rim; it has the wall's brightness, so only the rim parts the two.
  bool has_plain_face = false;

  bool covers(float column, float row, int margin = 0) const {
    return column >= x - margin && column < x + side + margin && row >= y - margin &&
           row < y + side + margin;
  }
};

/// Things before a plain wall, which stands on a textured floor.
struct room {
  static constexpr int rim = 14;

  vx::extent size;
  int floor_row;
  double brightness, shading, noise;
  flow_vector pan{};
  std::vector<thing> things{};

  bytes frame(int time, std::mt19937& random) const {
    const flow_vector panned{time * pan.x, time * pan.y};
    const bytes floor = texture(size, panned);
    std::vector<bytes> skins;
    for (const thing& each : things)
      skins.push_back(texture(size, {time * each.move.x, time * each.move.y}, each.x));
    std::normal_distribution<double> grain;
    bytes made(size);
    for (int y = 0; y < size.height; ++y)
      for (int x = 0; x < size.width; ++x) {
        const double u = (x - panned.x) / size.width, v = (y - panned.y) / size.height;
        double light = y - panned.y >= floor_row ? floor(x, y) : brightness + shading * (u - v * v);
        for (std::size_t i = 0; i < things.size(); ++i) {
          const thing& each = things[i];
          const float column = x - time * each.move.x, row = y - time * each.move.y;
          if (each.covers(column, row))
            light =
                each.has_plain_face && each.covers(column, row, -rim) ? brightness : skins[i](x, y);
        }
        made(x, y) = std::clamp<long>(std::lround(light + noise * grain(random)), 0, 255);
      }
    return made;
  }

  /// Away from the edges of the motion.
  bool is_open_wall(int x, int y) const {
    constexpr int margin = 16;
    return y < floor_row - margin && std::none_of(things.begin(), things.end(), [&](auto each) {
             return each.covers(x, y, margin);
           });
  }
};

int between(std::mt19937& random, int low, int high) {
  return low + static_cast<int>(random() % (high - low + 1));
}

flow_vector some_move(std::mt19937& random) {
  const auto step = [&] { return (random() % 2 == 0 ? 1.0F : -1.0F) * between(random, 3, 9); };
  return {step(), step()};
}

room some_room(std::mt19937& random, int things) {
  const vx::extent size{between(random, 300, 560), between(random, 190, 240)};
  room made{size, size.height * between(random, 75, 85) / 100, 1.0 * between(random, 70, 190), 0,
            0.5 * between(random, 0, 6)};
  for (int i = 0; i < things; ++i)
    made.things.push_back({i * size.width / things + between(random, 20, size.width / things - 70),
                           between(random, 20, 60), between(random, 40, 56), some_move(random)});
  return made;
}

void check(vx::flow::estimator& estimate, const room& scene, std::mt19937& random) {
  const bytes first = scene.frame(0, random), second = scene.frame(1, random);
  vx::flow::result out;
  estimate(first, second, out);
  const int grid = estimate.get_params().grid;
  const vectors found = out.forward.download();
  const bytes costs = out.cost.download();
  double error = 0, cost = 0, count = 0;
  for (int y = 0; y < scene.size.height; ++y)
    for (int x = 0; x < scene.size.width; ++x)
      if (scene.is_open_wall(x, y)) {
        error += (found(x / grid, y / grid) - scene.pan).length();
        cost += costs(x / grid, y / grid);
        ++count;
      }
  BOOST_TEST(error / count < 0.25);
  BOOST_TEST(vx::flow::expected_error(static_cast<std::uint8_t>(cost / count)) > 0.5);
  for (const thing& each : scene.things) {
    constexpr int margin = 8;
    const int side = (each.side - 2 * margin) / grid;
    const vx::rectangle middle{(each.x + margin) / grid, (each.y + margin) / grid, {side, side}};
    BOOST_TEST(mean_error(out.forward, each.move, middle) < (each.has_plain_face ? 1.5 : 0.4));
  }
}

/// Each preset and grid gets a scene of its own from `make`.
template <typename Make>
void check_presets(unsigned seed, Make make) {
  std::mt19937 random(seed);
  for (const preset level : all_presets)
    for (const int grid : {1, 4}) {
      vx::flow::params prm{level, grid, false, true};
      prm.variant = shape_in_turn(grid + seed);
      vx::flow::estimator estimate(device(), prm);
      const room scene = make(random);
      BOOST_TEST_CONTEXT(to_string(level)
                         << ", grid " << grid << ", " << scene.size << ", noise " << scene.noise) {
        check(estimate, scene, random);
      }
    }
}

} // namespace

BOOST_AUTO_TEST_CASE(a_still_wall_stays_still) {
  check_presets(1, [](std::mt19937& random) {
    room made = some_room(random, between(random, 1, 3));
    made.shading = between(random, -40, 40);
    return made;
  });
}

BOOST_AUTO_TEST_CASE(a_wall_with_no_floor_stays_still) {
  check_presets(2, [](std::mt19937& random) {
    room made = some_room(random, between(random, 1, 3));
    made.floor_row = 2 * made.size.height;
    return made;
  });
}

BOOST_AUTO_TEST_CASE(a_wall_or_a_saturated_sky_follows_a_pan) {
  check_presets(3, [saturated = false](std::mt19937& random) mutable {
    room made = some_room(random, 1);
    made.brightness += (saturated = !saturated) ? 255 : 0;
    made.pan = some_move(random);
    made.things[0].move = made.things[0].move + made.pan;
    return made;
  });
}

BOOST_AUTO_TEST_CASE(a_plain_face_moves_with_its_rim) {
  check_presets(4, [](std::mt19937& random) {
    room made = some_room(random, 0);
    made.things = {
        {between(random, 30, 160), 24, between(random, 80, 100), some_move(random), true}};
    return made;
  });
}

} // namespace flow_plain_tests
