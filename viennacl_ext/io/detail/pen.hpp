#pragma once

#include <viennacl_ext/core/pixels.hpp>
#include <viennacl_ext/core/rectangle.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>

namespace viennacl_ext::io::detail {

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

  void line(double from_x, double from_y, double to_x, double to_y, int thickness = 1) const {
    const double across = to_x - from_x, down = to_y - from_y;
    const int steps = 1 + static_cast<int>(std::max(std::abs(across), std::abs(down)));
    for (int step = 0; step <= steps; ++step)
      fill(static_cast<int>(std::lround(from_x + across * step / steps)) - thickness / 2,
           static_cast<int>(std::lround(from_y + down * step / steps)) - thickness / 2,
           {thickness, thickness});
  }

  /// A letter is 3x5 dots, and a gap of one follows it.
  static constexpr int letter_pitch = 4, letter_height = 5;

  /// The side of a dot that can be read when the whole picture is shown.
  static int dot_for(extent size) { return 1 + size.height / 240; }

  /// Knows what a number of pixels needs; anything else is a space.
  void write(int left, int top, std::string_view text, int dot) const {
    constexpr std::string_view letters = "0123456789-+.epx";
    // Each octal digit of a shape is a row.
    constexpr std::array<int, letters.size()> shapes{075557, 026227, 071747, 071717, 055711, 074717,
                                                     074757, 071111, 075757, 075717, 000700, 002720,
                                                     000002, 074747, 075744, 055255};
    for (const char letter : text) {
      const std::size_t which = letters.find(letter);
      for (int i = 0; i < 15 && which < shapes.size(); ++i)
        if ((shapes[which] >> (14 - i) & 1) != 0)
          fill(left + i % 3 * dot, top + i / 3 * dot, {dot, dot});
      left += letter_pitch * dot;
    }
  }
};

} // namespace viennacl_ext::io::detail
