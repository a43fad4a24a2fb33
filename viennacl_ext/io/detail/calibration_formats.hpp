#pragma once
/// \file
/// What the keys of each calibration format mean. Lengths stay in the file's unit.

#include <viennacl_ext/geometry/calibration.hpp>
#include <viennacl_ext/io/detail/calibration_keys.hpp>

namespace viennacl_ext::io::detail {

using geometry::calibration;
using geometry::lens_model;

inline lens_model lens_named(const entry& name) {
  const std::string word = name.words.empty() ? "" : name.words.front();
  for (const char* pinhole : {"plumb_bob", "rational_polynomial", "radial-tangential", "radtan"})
    if (word == pinhole)
      return lens_model::pinhole;
  if (word == "equidistant" || word == "fisheye")
    return lens_model::equidistant;
  throw name.fault("must be plumb_bob, rational_polynomial, radial-tangential or equidistant, "
                   "not \"" +
                   word.substr(0, 40) + '"');
}

inline geometry::camera camera_of(const Eigen::Matrix3d& matrix, lens_model lens,
                                  const entry& distortion) {
  const std::vector<double> values = distortion.numbers();
  const std::size_t count = values.size();
  const bool pinhole = lens == lens_model::pinhole;
  if (count != 4 && !(pinhole && (count == 5 || count == 8 || count == 12 || count == 14)))
    throw distortion.fault(concat("has ", count, " numbers, but needs ",
                                  pinhole ? "4, 5, 8, 12 or 14" : "4 for a fisheye"));
  geometry::camera eye{matrix, lens};
  std::copy(values.begin(), values.end(), eye.distortion.begin());
  return eye;
}

inline Eigen::Isometry3d rigid(const Eigen::Matrix3d& rotation, const Eigen::Vector3d& shift) {
  return Eigen::Translation3d(shift) * Eigen::Quaterniond(rotation).normalized();
}

/// A rectified camera, from its projection K [I | shift].
struct projector {
  explicit projector(const entry& given)
      : source(given), matrix(given.as_camera_matrix(given.matrix<3, 4>().leftCols<3>())),
        shift(matrix.inverse() * given.matrix<3, 4>().col(3)) {}

  const entry& source;
  Eigen::Matrix3d matrix;
  Eigen::Vector3d shift;
};

/// Nothing for cameras above one another, as no matcher here follows columns.
inline std::optional<geometry::rectification>
rectification_of(const projector& first, const projector& second, extent size,
                 std::optional<std::array<geometry::rectified_camera, 2>> views) {
  const Eigen::Vector3d to_second = first.shift - second.shift;
  second.source.as_baseline(to_second.head<2>().norm());
  if (std::abs(to_second.y()) > std::abs(to_second.x()))
    return views ? std::nullopt : throw second.source.fault("is of cameras above one another");
  Eigen::Matrix3d difference = second.matrix - first.matrix;
  const double offset = std::exchange(difference(0, 2), 0);
  if (difference.norm() > 1e-2 || first.matrix(0, 1) != 0)
    throw second.source.fault("is not rectified with the other camera's: they must have the same "
                              "focal lengths and rows, and no skew");
  const bool swapped = to_second.x() < 0;
  if (swapped && views)
    std::swap(views->front(), views->back());
  const Eigen::Matrix3d& left = (swapped ? second : first).matrix;
  return {{{size, left(0, 0), left(1, 1), left(0, 2), left(1, 2), std::abs(to_second.x()),
            swapped ? -offset : offset},
           {},
           views,
           swapped}};
}

/// The names of OpenCV's stereo_calib sample, and those of stereoCalibrate's arguments.
inline calibration from_opencv(const key_table& keys) {
  calibration found;
  const entry* named_lens = keys.find({"distortion_model"});
  const auto camera = [&](const std::string& n) {
    const Eigen::Matrix3d matrix = keys.at({"M" + n, "K" + n, "cameraMatrix" + n}).camera_matrix();
    const entry& distortion = keys.at({"D" + n, "distCoeffs" + n});
    if (named_lens == nullptr && distortion.words.size() == 4 && found.warnings.empty())
      found.warnings.push_back(distortion.key + " has 4 numbers, which are taken as a pinhole's; " +
                               "for a fisheye add the line distortion_model: equidistant");
    return camera_of(matrix, named_lens != nullptr ? lens_named(*named_lens) : lens_model::pinhole,
                     distortion);
  };
  geometry::raw_rig raw{{}, camera("1"), camera("2")};
  raw.first_to_second = rigid(keys["R"].rotation(), keys["T"].matrix<3>());
  keys["T"].as_baseline(raw.first_to_second.translation().norm());
  if (const entry* size = keys.find({"image_size", "imageSize"}))
    raw.size = size->size();
  else if (keys.has_any({"image_width", "image_height"}))
    raw.size = {keys["image_width"].side(), keys["image_height"].side()};
  found.raw = raw;
  if (keys.has_any({"R1", "R2", "P1", "P2"}))
    found.rectified = rectification_of(
        projector(keys["P1"]), projector(keys["P2"]), raw.size,
        {{{{raw.first, keys["R1"].rotation()}, {raw.second, keys["R2"].rotation()}}}});
  return found;
}

inline void require_one_size(extent first, extent second, const entry& second_key) {
  if (first != second)
    throw second_key.fault(
        concat("is of a camera of ", second, " pixels, but the other has ", first));
}

/// A camera_info as a file or an echoed message, or a camera of an ost.txt.
struct ros_camera {
  explicit ros_camera(const key_table& keys)
      : width(keys.at({"image_width", "width"})), size{width.side(),
                                                       keys.at({"image_height", "height"}).side()},
        rectified(keys.at({"projection_matrix", "projection", "P", "p"})) {
    const entry& distortion = keys.at({"distortion_coefficients", "distortion", "D", "d"});
    // Without a name, four tell a fisheye: ROS's calibrator gives a pinhole five or more.
    const lens_model lens = keys.has_any({"distortion_model"})
                                ? lens_named(keys["distortion_model"])
                            : distortion.words.size() == 4 ? lens_model::equidistant
                                                           : lens_model::pinhole;
    view = {camera_of(keys.at({"camera_matrix", "camera matrix", "K", "k"}).camera_matrix(), lens,
                      distortion),
            keys.at({"rectification_matrix", "rectification", "R", "r"}).rotation()};
  }

  const entry& width;
  extent size;
  projector rectified;
  geometry::rectified_camera view;
};

inline calibration from_ros(const key_table& one, const key_table& other) {
  const std::array<ros_camera, 2> given{ros_camera(one), ros_camera(other)};
  // The first camera is the origin, whichever file came first.
  const bool reversed = given[1].rectified.shift.isZero(0) && !given[0].rectified.shift.isZero(0);
  const ros_camera &first = given[reversed ? 1 : 0], &second = given[reversed ? 0 : 1];
  require_one_size(first.size, second.size, second.width);
  const Eigen::Matrix3d back = second.view.rotation.transpose();
  return {
      geometry::raw_rig{first.size, first.view.raw, second.view.raw,
                        rigid(back * first.view.rotation,
                              back * (second.rectified.shift - first.rectified.shift))},
      rectification_of(first.rectified, second.rectified, first.size, {{first.view, second.view}})};
}

inline calibration from_euroc(const key_table& first, const key_table& second) {
  const auto camera = [](const key_table& keys) {
    if (keys["camera_model"].words != std::vector<std::string>{"pinhole"})
      throw keys["camera_model"].fault("must be pinhole");
    const Eigen::Vector4d k = keys["intrinsics"].matrix<4>();
    Eigen::Matrix3d matrix;
    matrix << k[0], 0, k[2], 0, k[1], k[3], 0, 0, 1;
    return camera_of(keys["intrinsics"].as_camera_matrix(matrix),
                     lens_named(keys["distortion_model"]), keys["distortion_coefficients"]);
  };
  const auto to_body = [](const entry& pose) {
    const Eigen::Matrix4d matrix = pose.matrix<4, 4>();
    return rigid(pose.as_rotation(matrix.topLeftCorner<3, 3>()), matrix.topRightCorner<3, 1>());
  };
  const geometry::raw_rig raw{first["resolution"].size(), camera(first), camera(second),
                              to_body(second["T_BS"]).inverse() * to_body(first["T_BS"])};
  require_one_size(raw.size, second["resolution"].size(), second["resolution"]);
  second["T_BS"].as_baseline(raw.first_to_second.translation().norm());
  return {raw, std::nullopt};
}

/// The projections P0 to P3 of the benchmarks, or calib_cam_to_cam.txt with its raw cameras.
inline calibration from_kitti(const key_table& keys, std::optional<std::array<int, 2>> cameras) {
  const bool has_grey = keys.has_any({"P0", "P1", "P_rect_00", "P_rect_01"});
  const bool has_colour = keys.has_any({"P2", "P3", "P_rect_02", "P_rect_03"});
  const auto [first, second] = cameras.value_or(has_grey ? std::array{0, 1} : std::array{2, 3});
  calibration found;
  if (!cameras && has_grey && has_colour)
    found.warnings.emplace_back("of its four cameras, the grey ones 0 and 1 are taken");

  const auto key = [&](const char* name, int camera) -> const entry& {
    return keys[concat(name, "_0", camera)];
  };
  const bool is_raw = keys.has_any({"K_00", "K_01", "K_02", "K_03"});
  std::optional<std::array<geometry::rectified_camera, 2>> views;
  if (is_raw) {
    const auto view = [&](int n) {
      return geometry::rectified_camera{
          camera_of(key("K", n).camera_matrix(), lens_model::pinhole, key("D", n)),
          key("R_rect", n).rotation()};
    };
    const auto from_zero = [&](int n) {
      return rigid(key("R", n).rotation(), key("T", n).matrix<3>());
    };
    views = {view(first), view(second)};
    found.raw = {key("S", first).size(), views->front().raw, views->back().raw,
                 from_zero(second) * from_zero(first).inverse()};
    require_one_size(found.raw->size, key("S", second).size(), key("S", second));
    key("T", second).as_baseline(found.raw->first_to_second.translation().norm());
  }
  const bool is_short = keys.has_any({"P0", "P1", "P2", "P3"});
  const auto projection = [&](int n) {
    return projector(is_short ? keys[concat('P', n)] : key("P_rect", n));
  };
  const bool has_size = is_raw || keys.has_any({concat("S_rect_0", first)});
  const std::array<projector, 2> both{projection(first), projection(second)};
  found.rectified =
      rectification_of(both[0], both[1], has_size ? key("S_rect", first).size() : extent{}, views);
  return found;
}

inline calibration from_middlebury(const key_table& keys) {
  const Eigen::Matrix3d left = keys["cam0"].camera_matrix();
  keys["cam1"].camera_matrix(); // doffs holds all that it adds
  const geometry::rectified_rig rig{{keys["width"].side(), keys["height"].side()},
                                    left(0, 0),
                                    left(1, 1),
                                    left(0, 2),
                                    left(1, 2),
                                    keys["baseline"].as_baseline(keys["baseline"].number()),
                                    keys["doffs"].number()};
  return {std::nullopt, geometry::rectification{rig, {}}};
}

} // namespace viennacl_ext::io::detail
