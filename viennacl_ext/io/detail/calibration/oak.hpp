#pragma once
/// \file
/// The EEPROM of an OAK as DepthAI dumps it. cameraData lists pairs of a socket and its camera.

#include <viennacl_ext/io/detail/calibration/cameras.hpp>

namespace viennacl_ext::io::detail {

/// Of the keys of the camera in this socket.
inline std::string oak_prefix(const key_table& keys, double socket) {
  for (int i = 0; const entry* own = keys.find({concat("cameraData.", i, ".0")}); ++i)
    if (own->number() == socket)
      return concat("cameraData.", i, ".1.");
  throw file_error(keys.files(), concat("cameraData has no camera in socket ", socket));
}

/// Each camera's extrinsics lead to one other. Nothing if they do not get there.
inline std::optional<Eigen::Isometry3d> oak_link(const key_table& keys, double from, double to) {
  constexpr int most_links = 10;
  Eigen::Isometry3d way = Eigen::Isometry3d::Identity();
  for (int links = 0; from != to; ++links) {
    const std::string prefix = oak_prefix(keys, from) + "extrinsics.";
    from = keys[prefix + "toCameraSocket"].number();
    if (from < 0 || links == most_links)
      return std::nullopt;
    const auto shift = [&](char axis) {
      return keys[concat(prefix, "translation.", axis)].number();
    };
    way = rigid(keys[prefix + "rotationMatrix"].rotation(), {shift('x'), shift('y'), shift('z')}) *
          way;
  }
  return way;
}

inline geometry::camera oak_camera(const key_table& keys, const std::string& prefix) {
  constexpr double perspective = 0, fisheye = 1;
  const entry& type = keys[prefix + "cameraType"];
  if (type.number() != perspective && type.number() != fisheye)
    throw type.fault("must be 0 for a perspective camera or 1 for a fisheye");
  entry distortion = keys[prefix + "distortionCoeff"];
  if (type.number() == fisheye && distortion.words.size() > 4)
    distortion.words.resize(4);
  return camera_of(keys[prefix + "intrinsicMatrix"].camera_matrix(),
                   type.number() == fisheye ? lens_model::equidistant : lens_model::pinhole,
                   distortion);
}

inline calibration from_oak(const key_tables& tables, const calibration_options& options) {
  const key_table keys = merged(tables);
  const auto socket = [&](std::size_t side, const char* name) -> double {
    return options.cameras
               ? options.cameras->at(side)
               : keys[concat("stereoRectificationData.", name, "CameraSocket")].number();
  };
  const double first = socket(0, "left"), second = socket(1, "right");
  const std::array prefixes{oak_prefix(keys, first), oak_prefix(keys, second)};
  const auto size = [&](std::size_t side) {
    return extent{keys[prefixes[side] + "width"].side(), keys[prefixes[side] + "height"].side()};
  };
  require_one_size(size(0), size(1), keys[prefixes[1] + "width"]);
  std::optional<Eigen::Isometry3d> link = oak_link(keys, first, second);
  if (const auto back = link ? std::nullopt : oak_link(keys, second, first))
    link = back->inverse();
  if (!link)
    throw file_error(keys.files(), "no extrinsics lead from one of the cameras to the other");
  const geometry::raw_rig whole{size(0), oak_camera(keys, prefixes[0]),
                                oak_camera(keys, prefixes[1]), *link};
  calibration found = raw_calibration(whole, keys[prefixes[0] + "extrinsics.translation.x"]);

  // The 800p sensors' 720p is their middle rows, and their 400p is binned.
  const auto add_mode = [&](extent mode, double scale, double top) {
    geometry::raw_rig raw = whole;
    raw.size = mode;
    for (geometry::camera* eye : {&raw.first, &raw.second})
      eye->matrix = cropped_and_scaled(eye->matrix, {0, top}, {scale, scale});
    found.other_modes.push_back({raw, std::nullopt});
  };
  if (whole.size == extent{1280, 800}) {
    add_mode({1280, 720}, 1, 40);
    add_mode({640, 400}, 0.5, 0);
  }
  return found;
}

} // namespace viennacl_ext::io::detail
