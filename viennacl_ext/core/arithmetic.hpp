#pragma once
/// \file
/// Integer rounding for launch shapes and buffer layouts. Arguments are not negative.

namespace viennacl_ext::detail {

template <typename T>
constexpr T divide_up(T value, T divisor) {
  return (value + divisor - 1) / divisor;
}

template <typename T>
constexpr T round_up(T value, T multiple) {
  return divide_up(value, multiple) * multiple;
}

template <typename T>
constexpr T next_power_of_two(T value) {
  T power = 1;
  while (power < value)
    power *= 2;
  return power;
}

} // namespace viennacl_ext::detail
