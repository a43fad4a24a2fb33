#pragma once

#include <viennacl_ext/geometry/rectification.hpp>

#include <string>
#include <vector>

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

namespace detail {

/// Without a stated size, the principal point still shows images that were halved or doubled.
inline void require_size(extent stated, const Eigen::Vector2d& centre, extent images) {
  const Eigen::Array2d share = centre.array() / Eigen::Array2d(images.width, images.height);
  if (!stated.empty() && stated != images)
    throw argument_error(
        concat("the calibration is for images of ", stated, ", but these are ", images));
  if (stated.empty() && !((share - 0.5).abs() < 0.22).all())
    throw argument_error(concat("by its principal point the calibration is for images of about ",
                                std::round(2 * centre.x()), 'x', std::round(2 * centre.y()),
                                ", but these are ", images,
                                "; if it is right for them, state that size in it"));
}

} // namespace detail

/// The rectification for `images`: the calibration's own, or else rectify()'s, which a `zoom` asks
/// for. Throws argument_error, naming both sizes, if it is for images of another size.
inline rectification rectification_for(const calibration& given, extent images,
                                       image_state state = image_state::automatic,
                                       std::optional<double> zoom = std::nullopt) {
  const bool only_rectified_size_fits = given.raw && given.rectified &&
                                        given.rectified->rig.size == images &&
                                        given.raw->size != images;
  const bool are_raw = given.raw && state == image_state::automatic && !only_rectified_size_fits;
  if (!are_raw && !given.rectified)
    throw argument_error("the calibration holds no rectification for the images to have had");
  if (!are_raw && zoom)
    throw argument_error("the images are rectified already, so they cannot be given a zoom");
  if (are_raw)
    detail::require_size(given.raw->size, given.raw->first.matrix.col(2).head<2>(), images);
  if (are_raw && (zoom || !given.rectified)) {
    raw_rig sized = *given.raw;
    sized.size = images;
    return rectify(sized, zoom.value_or(1));
  }

  rectification own = *given.rectified;
  if (!are_raw) {
    detail::require_size(own.rig.size, {own.rig.centre_x, own.rig.centre_y}, images);
    own.views.reset();
  }
  own.raw_size = images;
  if (own.rig.size.empty())
    own.rig.size = images;
  return own;
}

} // namespace viennacl_ext::geometry
