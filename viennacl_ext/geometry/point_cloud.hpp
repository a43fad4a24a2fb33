#pragma once

#include <viennacl_ext/core/image.hpp>
#include <viennacl_ext/core/pixels.hpp>

namespace viennacl_ext::geometry {

/// A host_point_cloud in memory that someone else owns.
struct point_cloud_view {
  host_view<const float> positions;
  host_view<const rgb> colours;

  std::size_t size() const { return static_cast<std::size_t>(positions.height()); }
};

/// A row for each point, in the order of their pixels.
struct host_point_cloud {
  host_image<float> positions; ///< x, y and z in metres
  host_image<rgb> colours;     ///< empty if there are none

  std::size_t size() const { return static_cast<std::size_t>(positions.height()); }
  operator point_cloud_view() const& { return {positions, colours}; }
};

/// Points on the device, from a reprojector. Its memory is sized on first use and then reused.
///
/// The views have a row for each point, in the order of their pixels, and hold until the cloud is
/// filled again. The first call after filling waits for the device, to learn the size.
class point_cloud {
public:
  std::size_t size() const {
    if (!size_)
      size_ = count_.download()(0, 0);
    return *size_;
  }

  /// x, y and z in metres; as_matrix() makes a ViennaCL matrix of it, unless it is empty.
  image<float> positions() const { return used_part(positions_); }
  /// Empty if the cloud was made without colours.
  image<rgb> colours() const { return has_colours_ ? used_part(colours_) : image<rgb>(); }
  /// y * width + x of each point's pixel.
  image<cl_uint> pixels() const { return used_part(pixels_); }

  host_point_cloud download() const { return {positions().download(), colours().download()}; }

private:
  friend class reprojector;

  template <typename T>
  image<T> used_part(const image<T>& rows) const {
    return size() == 0 ? image<T>() : rows.region(0, 0, {rows.width(), static_cast<int>(size())});
  }

  image<float> positions_;
  image<rgb> colours_;
  image<cl_uint> pixels_, count_;
  bool has_colours_ = false;
  mutable std::optional<std::size_t> size_ = 0;
};

} // namespace viennacl_ext::geometry
