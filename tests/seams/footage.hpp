#pragma once
/// \file
/// Two pairs from a rig that drives down a street, and a way to compare any results exactly.

#include <geometry/rigs.hpp>
#include <support/device.hpp>
#include <support/errors.hpp>
#include <support/images.hpp>

#include <viennacl_ext/flow.hpp>
#include <viennacl_ext/geometry.hpp>
#include <viennacl_ext/imgproc.hpp>
#include <viennacl_ext/stereo.hpp>
#include <viennacl_ext/tracking.hpp>

namespace test {

using bytes = vx::host_image<std::uint8_t>;
using floats = vx::host_image<float>;

struct footage {
  static constexpr double baseline = 0.5, metres_a_frame = 0.3;

  explicit footage(vx::extent size) : eye{size, 0.75 * size.width}, mask(size, 1) {
    const vx::synthetic::scene street = still_street();
    const std::array eyes{eye, eye.moved({0, 0, metres_a_frame})};
    for (std::size_t time = 0; time < eyes.size(); ++time) {
      left[time] = render(street, eyes[time]);
      right[time] = render(street, eyes[time].moved({baseline, 0, 0}));
      disparity[time] = true_disparity(street, eyes[time], baseline);
    }
    flow_back = true_flow(street, eyes[1], eyes[0]);
    for (int y = size.height / 2; y < 3 * size.height / 4; ++y)
      std::fill_n(mask.row(y) + size.width / 2, size.width / 5, 0);
  }

  geometry::rectified_rig rig() const { return rig_of(eye, baseline); }
  /// Of a rig that is all but rectified already. Its frames are still resampled.
  geometry::rectification rectification() const {
    return geometry::rectify(rig_of(eye, eye.moved({baseline, 0, 0}).turned(1e-4)));
  }
  geometry::stereo_view<> view(std::size_t time) const {
    return {left[time], right[time], disparity[time]};
  }

  vx::synthetic::camera eye;
  std::array<bytes, 2> left, right;
  std::array<floats, 2> disparity;
  vx::host_image<vx::flow_vector> flow_back;
  bytes mask; ///< hides a part of the road
};

/// Large enough for odometry.
inline const footage& drive() {
  static const footage made({192, 96});
  return made;
}

inline const footage& small_drive() {
  static const footage made({48, 32});
  return made;
}

/// With a short range of disparities that covers drive().
template <typename Params>
Params narrow(Params prm = {}) {
  prm.disparities = 32;
  return prm;
}

inline geometry::depth_params everything_wanted() {
  geometry::depth_params prm;
  prm.wanted = {true, true, true, true, true};
  prm.stereo.matching().disparities = 32;
  prm.motion.max_uncertainty = INFINITY;
  return prm;
}

/// The bytes of some results, so that == compares them bit for bit.
class bits {
public:
  template <typename... Parts>
  explicit bits(const Parts&... parts) {
    (add(parts), ...);
  }

  bool operator==(const bits& other) const { return bytes_ == other.bytes_; }
  bool operator!=(const bits& other) const { return !(*this == other); }
  friend std::ostream& operator<<(std::ostream& out, const bits& all) {
    return out << all.bytes_.size() << " bytes with the hash "
               << std::hash<std::string>()(all.bytes_);
  }

private:
  void add(double number) { bytes_.append(reinterpret_cast<const char*>(&number), sizeof(number)); }
  void add(const std::vector<vx::flow::tracked_point>& points) {
    bytes_.append(reinterpret_cast<const char*>(points.data()), points.size() * sizeof(points[0]));
  }
  void add(const bits& other) { bytes_ += other.bytes_; }
  template <typename T>
  void add(const vx::host_view<T>& pixels) {
    for (int y = 0; y < pixels.height(); ++y)
      bytes_.append(reinterpret_cast<const char*>(pixels.row(y)), pixels.row_bytes());
  }
  template <typename T>
  void add(const vx::host_image<T>& pixels) {
    add(pixels.view());
  }
  template <typename T>
  void add(const vx::image<T>& pixels) {
    add(pixels.download());
  }
  template <template <typename> class Image>
  void add(const vx::stereo::basic_result<Image>& out) {
    add(bits(out.disparity, out.right_disparity, out.confidence, out.filled));
  }
  void add(const vx::flow::result& out) {
    add(bits(out.forward, out.backward, out.cost, out.backward_cost, out.occlusion));
  }
  void add(const geometry::point_cloud& cloud) { add(bits(cloud.positions(), cloud.colours())); }
  void add(const Eigen::Isometry3d& pose) {
    for (const double each : pose.matrix().reshaped())
      add(each);
  }
  void add(const std::vector<vx::imgproc::blob>& blobs) {
    for (const vx::imgproc::blob& each : blobs)
      add(bits(each.area, each.x, each.y, static_cast<double>(each.outline.size())));
  }

  std::string bytes_;
};

/// `call(outputs…)` on new outputs of these types, and then their bits.
template <typename... Outputs, typename Call>
bits outputs_of(const Call& call) {
  std::tuple<Outputs...> outputs;
  std::apply(call, outputs);
  return std::make_from_tuple<bits>(outputs);
}

} // namespace test
