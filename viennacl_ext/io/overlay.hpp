#pragma once
/// \file
/// Tracks as a picture for people.

#include <viennacl_ext/io/picture.hpp>
#include <viennacl_ext/tracking/track.hpp>

#include <string>

namespace viennacl_ext::io {

namespace detail {

/// Draws in one colour, and leaves out what falls outside the picture.
struct pen {
  host_image<rgb>& picture;
  rgb colour;

  void fill(int left, int top, extent size) const {
    for (int y = std::max(top, 0); y < std::min(top + size.height, picture.height()); ++y)
      for (int x = std::max(left, 0); x < std::min(left + size.width, picture.width()); ++x)
        picture(x, y) = colour;
  }

  void frame(rectangle box) const {
    for (const int side : {0, 1}) {
      fill(box.x, box.y + side * (box.size.height - 1), {box.size.width, 1});
      fill(box.x + side * (box.size.width - 1), box.y, {1, box.size.height});
    }
  }

  /// Digits of 3x5 dots; each octal digit of a shape is a row.
  void write(int left, int top, unsigned number, int dot) const {
    constexpr std::array<int, 10> shapes{075557, 026227, 071747, 071717, 055711,
                                         074717, 074757, 071111, 075757, 075717};
    for (const char digit : std::to_string(number)) {
      for (int i = 0; i < 15; ++i)
        if ((shapes[digit - '0'] >> (14 - i) & 1) != 0)
          fill(left + i % 3 * dot, top + i / 3 * dot, {dot, dot});
      left += 4 * dot;
    }
  }
};

} // namespace detail

/// The visible tracks over a frame, each in a colour of its own: its outline or else its box, a
/// cross at its place, and its id.
inline host_image<rgb> overlay(const host_view<const std::uint8_t>& grey,
                               const std::vector<tracking::track>& tracks) {
  host_image<rgb> picture(grey.size());
  for (int y = 0; y < grey.height(); ++y)
    for (int x = 0; x < grey.width(); ++x)
      picture(x, y) = {grey(x, y), grey(x, y), grey(x, y)};
  const int dot = 1 + grey.height() / 240;
  for (const tracking::track& each : tracks) {
    if (!each.is_visible())
      continue;
    const auto id = static_cast<unsigned>(each.id);
    const auto hue = detail::wheel_colour(std::fmod(id * 0.618034, 1));
    const auto channel = [&](std::size_t c) {
      return static_cast<std::uint8_t>(105 + 150 * hue[c]);
    };
    const detail::pen draw{picture, {channel(0), channel(1), channel(2)}};
    if (each.state != tracking::track_state::merged) {
      for (const position pixel : each.outline)
        draw.fill(static_cast<int>(pixel.x), static_cast<int>(pixel.y), {1, 1});
      if (each.outline.empty())
        draw.frame(each.box);
    }
    const auto x = static_cast<int>(std::lround(each.x)), y = static_cast<int>(std::lround(each.y));
    draw.fill(x - dot, y, {2 * dot + 1, 1});
    draw.fill(x, y - dot, {1, 2 * dot + 1});
    draw.write(x + each.box.size.width / 2 + 2 * dot, y - 2 * dot, id, dot);
  }
  return picture;
}

} // namespace viennacl_ext::io
