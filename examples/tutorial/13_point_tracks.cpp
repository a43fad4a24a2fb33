// Follows corners, and a point of one's own, through a sequence.
//
//     g++ -std=c++17 -O2 -I. examples/tutorial/13_point_tracks.cpp -lOpenCL

#include <viennacl_ext/flow/point_tracker.hpp>
#include <viennacl_ext/synthetic.hpp>

#include <iostream>

namespace vx = viennacl_ext;

int main() try {
  // 1. A rendered camera drives down a street.
  const vx::synthetic::scene street = vx::synthetic::street();
  const vx::synthetic::camera start{{400, 200}, 300};
  const auto camera_at = [&](int time) { return start.moved({0, 0, 0.2 * time}); };

  // 2. The first frame gives corners. Points of your own join them, and get the next ids.
  const vx::context gpu = vx::context::best();
  vx::flow::point_tracker track(gpu, {/*corners=*/300});
  std::vector<vx::flow::tracked_point> points = track.next(render(street, start));
  const std::int64_t own_id = track.add({{40, 60}});

  // 3. A point keeps its id until it is lost, and new corners take the places of those that are.
  for (int time = 1; time < 5; ++time) {
    const vx::host_image<std::uint8_t> frame = render(street, camera_at(time), time);
    points = track.next(frame);
    std::cout << "frame " << time << ": " << points.size() << " points\n";
  }

  const auto own = std::find_if(points.begin(), points.end(),
                                [&](const auto& each) { return each.id == own_id; });
  if (own == points.end())
    throw vx::error("the point on the wall is lost");
  const vx::flow_vector truth = true_flow(street, start, camera_at(4))(40, 60);
  std::cout << "the point on the wall is at (" << own->x << ", " << own->y << ")\n";
  return (vx::flow_vector{own->x - 40, own->y - 60} - truth).length() < 0.5 ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
