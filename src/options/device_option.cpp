#include "options/device_option.hpp"

#include <charconv>

namespace vclx {

namespace {

std::vector<vx::device_info> numbered(const std::vector<vx::device_info>& devices,
                                      const std::string& list) {
  std::vector<vx::device_info> named;
  std::istringstream items(list + ',');
  for (std::string item; std::getline(items, item, ',');) {
    std::size_t number = 0;
    const auto [end, failure] = std::from_chars(item.data(), item.data() + item.size(), number);
    if (failure != std::errc() || end != item.data() + item.size())
      throw usage_error("--devices", "give numbers such as 0,1, or all; not " + list);
    if (number >= devices.size())
      throw vx::device_error("there is no device " + item + "; the last one is " +
                             std::to_string(devices.size() - 1));
    named.push_back(devices[number]);
  }
  return named;
}

} // namespace

void device_option::add_to(const command& parser) {
  parser.as_no_setting(
      parser.add_text("--devices", choice_,
                      "Numbers from `vclx devices` such as 0,1, or all; the best one by default"));
}

std::vector<vx::device_info> device_option::chosen(rank on_this_machine) const {
  std::vector<vx::device_info> devices = vx::list_devices();
  const vx::device_info best = vx::best_device(devices);
  if (choice_.empty()) {
    if (on_this_machine.count == 1)
      return {best};
    devices.erase(std::remove_if(devices.begin(), devices.end(),
                                 [&](const vx::device_info& each) {
                                   return each.kind != best.kind ||
                                          each.shares_host_memory != best.shares_host_memory;
                                 }),
                  devices.end());
  } else if (choice_ != "all") {
    devices = numbered(devices, choice_);
  }
  if (choice_.empty() || devices.size() <= on_this_machine.count)
    return {devices[on_this_machine.index % devices.size()]};
  std::vector<vx::device_info> own;
  for (std::size_t i = on_this_machine.index; i < devices.size(); i += on_this_machine.count)
    own.push_back(devices[i]);
  return own;
}

} // namespace vclx
