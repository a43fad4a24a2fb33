#pragma once

#include <viennacl_ext/geometry/rectification.hpp>

namespace viennacl_ext::geometry {

/// What a rig's files say; see io::read_calibration. At least one of the two parts is there.
struct calibration {
  std::optional<raw_rig> raw;
  /// Their own rectification. Its sizes are 0x0 if they state none.
  std::optional<rectification> rectified;
  /// One sentence for each thing that had to be assumed.
  std::vector<std::string> warnings{};
};

/// Whether images have been rectified already, as the calibration prescribes.
enum class image_state {
  automatic, ///< raw, unless the calibration has no raw cameras or only its rectified size fits
  rectified
};

inline const char* to_string(image_state state) {
  return viennacl_ext::detail::name_of(state, {"automatic", "rectified"});
}

namespace detail {

/// Without a stated size, the principal point is all there is to go by. Adds to `warnings` if it is
/// only somewhat off the middle.
inline void check_size(extent stated, const Eigen::Vector2d& centre, extent images,
                       std::vector<std::string>& warnings) {
  if (!stated.empty() && stated != images)
    throw argument_error(
        concat("the calibration is for images of ", stated, ", but these are ", images));
  const Eigen::Array2d off = centre.array() / Eigen::Array2d(images.width, images.height) - 0.5;
  if (!stated.empty() || (off.abs() < 0.1).all())
    return;
  const std::string doubt =
      concat("by its principal point the calibration is for images of about ",
             std::round(2 * centre.x()), 'x', std::round(2 * centre.y()), ", but these are ",
             images, "; if it is right for them, state that size in it");
  const bool is_scaled = (off > 0.09).all() || (off < -0.08).all();
  if (is_scaled || !(off.abs() < 0.22).all())
    throw argument_error(doubt);
  warnings.push_back(doubt);
}

} // namespace detail

/// The rectification for `images`: the calibration's own, or else rectify()'s, which a `zoom` asks
/// for. Its warnings include the calibration's. Throws argument_error, naming both sizes, if it is
/// for images of another size.
inline rectification rectification_for(const calibration& given, extent images,
                                       image_state state = image_state::automatic,
                                       std::optional<double> zoom = std::nullopt) {
  const bool only_rectified_size_fits = given.raw && given.rectified &&
                                        given.rectified->rig.size == images &&
                                        given.raw->size != images;
  std::vector<std::string> warnings = given.warnings;
  rectification how;
  if (given.raw && state == image_state::automatic && !only_rectified_size_fits) {
    raw_rig raw = *given.raw;
    detail::check_size(std::exchange(raw.size, images), raw.first.matrix.col(2).head<2>(), images,
                       warnings);
    how = given.rectified && !zoom ? *given.rectified : rectify(raw, zoom.value_or(1));
  } else {
    if (!given.rectified)
      throw argument_error("the calibration holds no rectification for the images to have had");
    if (zoom)
      throw argument_error("the images are rectified already, so they cannot be given a zoom");
    how = *given.rectified;
    detail::check_size(how.rig.size, {how.rig.centre_x, how.rig.centre_y}, images, warnings);
    how.views.reset();
  }
  how.raw_size = images;
  if (how.rig.size.empty())
    how.rig.size = images;
  how.warnings = std::move(warnings);
  return how;
}

} // namespace viennacl_ext::geometry
