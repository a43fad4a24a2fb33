#pragma once

#include <viennacl_ext/core/device.hpp>

namespace test {

/// The machine's devices in turn, again from the first if there are fewer than `count`.
inline std::vector<viennacl_ext::device_info> devices(std::size_t count) {
  const std::vector<viennacl_ext::device_info> all = viennacl_ext::usable_devices();
  std::vector<viennacl_ext::device_info> chosen;
  for (std::size_t i = 0; i < count; ++i)
    chosen.push_back(all.at(i % all.size()));
  return chosen;
}

} // namespace test
