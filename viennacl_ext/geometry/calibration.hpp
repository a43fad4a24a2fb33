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
  /// From the first camera's frame to that of the body or the IMU.
  std::optional<Eigen::Isometry3d> first_to_body{};
  /// The same rig for images of other sizes.
  std::vector<calibration> other_modes{};

  /// Other ways to read the files, among which suited_rectification() lets the images choose.
  std::vector<calibration> rivals{};
  /// What sets this reading apart from those, in words.
  std::string reading{};
  /// Whether its cameras see colour, if that sets it apart.
  std::optional<bool> is_colour{};
  /// Its lens is no likelier than a rival's.
  bool is_lens_open = false;
  /// The files leave no doubt of their unit.
  bool is_in_metres = false;
};

/// Whether images have been rectified already, as the calibration prescribes.
enum class image_state {
  automatic, ///< raw, unless the calibration has no raw cameras or only its rectified size fits
  rectified
};

inline const char* to_string(image_state state) {
  return viennacl_ext::detail::name_of(state, {"automatic", "rectified"});
}

/// The calibration is not for these images, or leaves open what they cannot tell.
class calibration_error : public argument_error {
public:
  /// What the caller could state to settle it.
  enum class remedy { none, size, lens, state, insist };

  explicit calibration_error(const std::string& reason, remedy way_on = remedy::none)
      : argument_error(reason), way_on_(way_on) {}

  remedy way_on() const { return way_on_; }

private:
  remedy way_on_;
};

namespace detail {

/// Without a stated size, the principal point is all there is to go by. Makers keep it within a
/// twentieth of a side from the middle, and between 4:3 and 16:9 it moves by an eighth.
inline void check_size(extent stated, const Eigen::Vector2d& centre, extent images) {
  constexpr double most_off = 0.1, most_off_both_ways = 0.08;
  if (!stated.empty() && stated != images)
    throw calibration_error(
        concat("the calibration is for images of ", stated, ", but these are ", images));
  const Eigen::Array2d off = centre.array() / Eigen::Array2d(images.width, images.height) - 0.5;
  if (stated.empty() && (!(off.abs() < most_off).all() || (off > most_off_both_ways).all() ||
                         (off < -most_off_both_ways).all()))
    throw calibration_error(concat("by its principal point the calibration is for images of about ",
                                   std::round(2 * centre.x()), 'x', std::round(2 * centre.y()),
                                   ", but these are ", images,
                                   "; if it is right for them, state that size"),
                            calibration_error::remedy::size);
}

inline const calibration& mode_for(const calibration& given, extent images) {
  std::string sizes;
  for (const calibration& mode : given.other_modes) {
    if (mode.raw.value().size == images)
      return mode;
    sizes += concat(" or ", mode.raw->size);
  }
  if (!sizes.empty() && given.raw.value().size != images)
    throw calibration_error(concat("the calibration is for images of ", given.raw->size, sizes,
                                   ", but these are ", images));
  return given;
}

/// With the images' size if the files state none.
inline raw_rig sized_raw_rig(raw_rig raw, extent images) {
  check_size(raw.size, raw.first.matrix.col(2).head<2>(), images);
  raw.size = images;
  return raw;
}

/// The rectification that `images` have had, with its views.
inline rectification former_rectification(const calibration& given, extent images) {
  const bool states_size =
      given.rectified ? !given.rectified->rig.size.empty() : !given.raw.value().size.empty();
  // Rectifying moves the principal point, so that of the raw camera says more.
  const std::optional<raw_rig> raw =
      given.raw && !states_size ? sized_raw_rig(*given.raw, images) : given.raw;
  rectification how = given.rectified ? *given.rectified : rectify(raw.value());
  if (states_size || !raw)
    check_size(how.rig.size, {how.rig.centre_x + how.rig.disparity_offset / 2, how.rig.centre_y},
               images);
  how.raw_size = raw && !raw->size.empty() ? raw->size : images;
  how.rig.size = images;
  return how;
}

inline bool are_raw(const calibration& given, extent images, image_state state) {
  return given.raw && state == image_state::automatic &&
         !(given.rectified && given.rectified->rig.size == images && given.raw->size != images);
}

inline std::optional<Eigen::Isometry3d> left_to_body(const calibration& given,
                                                     const rectification& how) {
  if (!given.first_to_body || !given.raw || !how.views)
    return given.first_to_body;
  const Eigen::Isometry3d left_to_first =
      how.swapped ? given.raw->first_to_second.inverse() : Eigen::Isometry3d::Identity();
  return *given.first_to_body * left_to_first *
         Eigen::Quaterniond(how.views->front().rotation).normalized().inverse();
}

/// As rectification_for(), but of this reading whatever its rivals.
inline rectification rectification_of_reading(const calibration& reading, extent images,
                                              image_state state, std::optional<double> zoom) {
  const calibration& given = mode_for(reading, images);
  const bool is_raw = are_raw(given, images, state);
  if (zoom && !is_raw)
    throw calibration_error("the images are rectified already, so they cannot be given a zoom");
  rectification how;
  if (is_raw) {
    const raw_rig raw = sized_raw_rig(given.raw.value(), images);
    how = given.rectified && !zoom ? *given.rectified : rectify(raw, zoom.value_or(1));
  } else {
    how = former_rectification(given, images);
  }
  how.left_to_body = left_to_body(given, how);
  if (!is_raw) {
    how.views.reset();
    // What rectify() has turned is a left and a right image.
    how.swapped = how.swapped && given.rectified;
  }
  how.raw_size = images;
  if (how.rig.size.empty())
    how.rig.size = images;
  how.warnings = reading.warnings;
  return how;
}

inline calibration_error open_lens_error(const std::string& more = "") {
  return calibration_error(
      "its four distortion coefficients may be a pinhole's or a fisheye's" + more +
          "; add the line distortion_model: plumb_bob or distortion_model: equidistant",
      calibration_error::remedy::lens);
}

} // namespace detail

/// The rectification for `images`: the calibration's own, or else rectify()'s, which a `zoom` asks
/// for. Its warnings include the calibration's. Throws calibration_error, naming both sizes, if it
/// is for images of another size. With a pair at hand, suited_rectification() is the safer way.
inline rectification rectification_for(const calibration& given, extent images,
                                       image_state state = image_state::automatic,
                                       std::optional<double> zoom = std::nullopt) {
  rectification how = detail::rectification_of_reading(given, images, state, zoom);
  if (given.is_lens_open && how.views)
    throw detail::open_lens_error();
  if (!given.rivals.empty() && !given.is_lens_open)
    how.warnings.push_back("the calibration is taken as " + given.reading);
  return how;
}

} // namespace viennacl_ext::geometry
