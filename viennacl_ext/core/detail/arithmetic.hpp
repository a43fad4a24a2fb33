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

constexpr int log2_of(int power_of_two) {
  int exponent = 0;
  while (power_of_two >> exponent > 1)
    ++exponent;
  return exponent;
}

} // namespace viennacl_ext::detail
