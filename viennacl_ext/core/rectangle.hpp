#pragma once

#include <viennacl_ext/core/host_image.hpp>

namespace viennacl_ext {

/// A part of an image, whose top left pixel is (x, y).
struct rectangle {
  int x = 0;
  int y = 0;
  extent size;

  friend bool operator==(rectangle a, rectangle b) {
    return a.x == b.x && a.y == b.y && a.size == b.size;
  }
  friend bool operator!=(rectangle a, rectangle b) { return !(a == b); }
};

} // namespace viennacl_ext
