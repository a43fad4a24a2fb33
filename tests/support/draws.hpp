#pragma once

#include <random>

namespace test {

/// Seeded numbers within a range, the same with every standard library.
class draws {
public:
  explicit draws(unsigned seed) : random_(seed) {}

  double operator()(double low, double high) {
    return low + (high - low) * static_cast<double>(random_() % 1000) / 1000;
  }

private:
  std::mt19937 random_;
};

} // namespace test
