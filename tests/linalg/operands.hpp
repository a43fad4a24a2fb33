#pragma once
/// \file
/// Operands of every layout inside buffers of known values, with twins on the host in double.

#include <support/device.hpp>
#include <support/errors.hpp>

#include <viennacl_ext/core/viennacl_views.hpp>
#include <viennacl_ext/linalg/detail/pack_mapping.hpp>

#include <viennacl/matrix_proxy.hpp>
#include <viennacl/vector_proxy.hpp>

#include <random>

namespace test {

using precisions = std::tuple<float, double>;
using doubles = std::vector<double>;

/// With VIENNACL_EXT_GPU_MAPPING set, a CPU runs the kernels as a GPU would.
inline const bool gpu_mapping = viennacl_ext::linalg::detail::forcing_gpu_mapping() =
    std::getenv("VIENNACL_EXT_GPU_MAPPING") != nullptr;

inline viennacl::context on_device() {
  return {device().viennacl()};
}

/// A stride of -1, as a viennacl::slice holds it.
inline constexpr auto backwards = static_cast<std::size_t>(-1);

/// Multiples of 1/8 within ±2, so that short sums of products are exact even in float.
inline doubles eighths(std::size_t count) {
  static std::mt19937 random(1);
  doubles values(count);
  for (double& value : values)
    value = (static_cast<int>(random() % 33) - 16) / 8.0;
  return values;
}

/// Device memory, and what it is expected to hold: anything written out of place shows up.
template <typename T>
class arena {
public:
  explicit arena(const doubles& values)
      : expected(values), memory_(device(), {static_cast<int>(values.size()), 1}) {
    const std::vector<T> narrowed(values.begin(), values.end());
    memory_.upload({narrowed.data(), memory_.size()});
  }
  explicit arena(std::size_t size) : arena(eighths(size)) {}

  cl_mem handle() const { return memory_.handle(); }

  viennacl::vector_base<T> vector(std::size_t start, std::size_t stride, std::size_t size) const {
    return viennacl::vector_base<T>(handle(), size, start, stride, on_device());
  }
  viennacl::vector_base<T> whole() const { return vector(0, 1, expected.size()); }

  doubles held() const {
    const auto values = memory_.download();
    return {values.begin(), values.end()};
  }

  boost::test_tools::assertion_result as_expected(double tolerance = 0) const {
    const doubles values = held();
    for (std::size_t i = 0; i < values.size(); ++i)
      if (!(std::abs(values[i] - expected[i]) <= tolerance)) {
        boost::test_tools::assertion_result failure(false);
        failure.message() << "element " << i << " is " << values[i] << ", expected " << expected[i];
        return failure;
      }
    return true;
  }

  doubles expected;

private:
  viennacl_ext::image<T> memory_;
};

/// A range or slice of a larger matrix: every `step`th row and column from `first` on.
struct matrix_place {
  std::size_t rows, columns;
  bool row_major = true;
  std::size_t first = 0, step = 1;

  std::size_t whole_rows() const { return (first + rows * step + 7) / 4 * 4; }
  std::size_t whole_columns() const { return (first + columns * step + 7) / 4 * 4; }
  std::size_t elements() const { return whole_rows() * whole_columns(); }

  std::size_t index(std::size_t i, std::size_t j) const {
    const std::size_t row = first + i * step, column = first + j * step;
    return row_major ? row * whole_columns() + column : column * whole_rows() + row;
  }

  template <typename T>
  viennacl::matrix_base<T> in(const arena<T>& memory) const {
    return viennacl::matrix_base<T>(memory.handle(), on_device(), rows, first, step, whole_rows(),
                                    columns, first, step, whole_columns(), row_major);
  }
};

/// Both layouts, as a plain matrix, a range and a slice.
inline std::vector<matrix_place> every_place(std::size_t rows, std::size_t columns) {
  std::vector<matrix_place> places;
  for (bool row_major : {true, false})
    for (const auto& [first, step] : {std::pair(0U, 1U), {3U, 1U}, {1U, 2U}})
      places.push_back({rows, columns, row_major, first, step});
  return places;
}

} // namespace test
