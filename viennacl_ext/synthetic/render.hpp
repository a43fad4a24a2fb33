#pragma once
/// \file
/// A ray caster. Surfaces are matte and carry their texture with them, so the truth is exact.

#include <viennacl_ext/core/flow_vector.hpp>
#include <viennacl_ext/synthetic/scene.hpp>

#include <algorithm>
#include <cstdint>
#include <limits>

namespace viennacl_ext::synthetic {

namespace detail {

inline constexpr double never = std::numeric_limits<double>::infinity();

/// In lengths of `ray`, from `start`, which is relative to the body's centre.
inline double distance_to(const body& solid, vec3 start, vec3 ray) {
  if (solid.form == shape::sphere) {
    const double along = -dot(start, ray) / dot(ray, ray);
    const vec3 nearest = start + along * ray;
    const double inside = solid.half_size.x * solid.half_size.x - dot(nearest, nearest);
    return inside < 0 ? never : along - std::sqrt(inside / dot(ray, ray));
  }
  if (solid.slope != 0) {
    const double cosine = std::cos(solid.slope), sine = std::sin(solid.slope);
    for (vec3* each : {&start, &ray})
      *each = {each->x, cosine * each->y + sine * each->z, cosine * each->z - sine * each->y};
  }
  double enter = -never, leave = never;
  for (double vec3::*axis : {&vec3::x, &vec3::y, &vec3::z}) {
    const double half = std::copysign(solid.half_size.*axis, ray.*axis);
    enter = std::max(enter, (-half - start.*axis) / ray.*axis);
    leave = std::min(leave, (half - start.*axis) / ray.*axis);
  }
  return enter <= leave ? enter : never;
}

struct hit {
  const body* solid = nullptr;
  double depth = never;
  vec3 point; ///< where it is at time 0
};

inline hit cast(const scene& bodies, const camera& eye, double x, double y, double time) {
  const vec3 ray = eye.ray(x, y);
  hit nearest;
  for (const body& solid : bodies) {
    const vec3 start = eye.position - time * solid.velocity;
    const double depth = distance_to(solid, start - solid.centre, ray);
    if (depth > 0 && depth < nearest.depth)
      nearest = {&solid, depth, start + depth * ray};
  }
  return nearest;
}

/// From -1 to 1, interpolated between random values at whole coordinates.
inline double value_noise(vec3 point) {
  const vec3 corner{std::floor(point.x), std::floor(point.y), std::floor(point.z)};
  const vec3 within = point - corner;
  const auto whole = [](double value) {
    return static_cast<std::uint32_t>(static_cast<std::int64_t>(value));
  };
  double sum = 0;
  for (std::uint32_t i = 0; i < 8; ++i) {
    const std::uint32_t dx = i & 1, dy = i >> 1 & 1, dz = i >> 2;
    std::uint32_t hash = (whole(corner.x) + dx) * 0x9E3779B1U ^
                         (whole(corner.y) + dy) * 0x85EBCA77U ^
                         (whole(corner.z) + dz) * 0xC2B2AE3DU;
    hash = (hash ^ hash >> 15) * 0x2C1B3C6DU;
    sum += (dx != 0 ? within.x : 1 - within.x) * (dy != 0 ? within.y : 1 - within.y) *
           (dz != 0 ? within.z : 1 - within.z) * (hash / 2147483648.0 - 1);
  }
  return sum;
}

/// Detail that would be finer than a pixel from the origin is left out, as it would alias.
inline double brightness_at(const hit& surface, double focal) {
  const double pixel = std::sqrt(dot(surface.point, surface.point)) / focal;
  double brightness = surface.solid->brightness;
  for (double grain : {0.9, 0.3, 0.1, 0.033}) {
    const double visible = std::clamp(grain / pixel - 1.5, 0.0, 1.0);
    if (visible > 0)
      brightness += 28 * visible * value_noise(1 / grain * surface.point);
  }
  return brightness;
}

template <typename T, typename Function>
host_image<T> for_each_pixel(extent size, Function value_at) {
  host_image<T> pixels(size);
  for (int y = 0; y < size.height; ++y)
    for (int x = 0; x < size.width; ++x)
      pixels(x, y) = value_at(x, y);
  return pixels;
}

} // namespace detail

/// What `eye` sees, with four rays a pixel; black where there is nothing.
inline host_image<std::uint8_t> render(const scene& bodies, const camera& eye, double time = 0) {
  return detail::for_each_pixel<std::uint8_t>(eye.size, [&](int x, int y) {
    double sum = 0;
    for (const vec3 offset : {vec3{-1, -3}, vec3{3, -1}, vec3{1, 3}, vec3{-3, 1}}) {
      const detail::hit surface =
          detail::cast(bodies, eye, x + offset.x / 8, y + offset.y / 8, time);
      sum += surface.solid != nullptr ? detail::brightness_at(surface, eye.focal) : 0;
    }
    return static_cast<std::uint8_t>(std::clamp(std::lround(sum / 4), 0L, 255L));
  });
}

/// The disparity to a camera `baseline` to the right of `eye`, occluded pixels included; NaN where
/// there is nothing.
inline host_image<float> true_disparity(const scene& bodies, const camera& eye, double baseline,
                                        double time = 0) {
  return detail::for_each_pixel<float>(eye.size, [&](int x, int y) {
    const detail::hit surface = detail::cast(bodies, eye, x, y, time);
    return surface.solid != nullptr ? static_cast<float>(eye.focal * baseline / surface.depth)
                                    : NAN;
  });
}

/// How far, in x and y, each pixel of `first` at `time` has moved in `second` one unit of time
/// later; NaN where there is nothing, or it has passed behind the camera.
inline host_image<flow_vector> true_flow(const scene& bodies, const camera& first,
                                         const camera& second, double time = 0) {
  return detail::for_each_pixel<flow_vector>(first.size, [&](int x, int y) {
    const detail::hit surface = detail::cast(bodies, first, x, y, time);
    if (surface.solid == nullptr)
      return flow_vector::unknown();
    const vec3 seen = second.project(surface.point + (time + 1) * surface.solid->velocity);
    return seen.z > 0 ? flow_vector{static_cast<float>(seen.x - x), static_cast<float>(seen.y - y)}
                      : flow_vector::unknown();
  });
}

} // namespace viennacl_ext::synthetic
