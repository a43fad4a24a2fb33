#include "devices.hpp"

#include "commands.hpp"

#include <charconv>
#include <iostream>

namespace vclx {

namespace vx = viennacl_ext;

void device_option::add_to(CLI::App& command) {
  command.add_option("--devices", choice_, "A number from `vclx devices`; the best one by default");
}

vx::device_info device_option::chosen() const {
  const std::vector<vx::device_info> devices = vx::list_devices();
  if (choice_.empty() || devices.empty() || (choice_ == "all" && devices.size() == 1))
    return vx::best_device(devices);

  std::size_t number = 0;
  const char* const end = choice_.data() + choice_.size();
  const auto parsed = std::from_chars(choice_.data(), end, number);
  if (parsed.ec != std::errc() || parsed.ptr != end)
    throw CLI::ValidationError("--devices", "give the number of one device, not " + choice_);
  if (number >= devices.size())
    throw vx::device_error("there is no device " + choice_ + "; the last one is " +
                           std::to_string(devices.size() - 1));
  return devices[number];
}

void add_devices(CLI::App& program) {
  program.add_subcommand("devices", "List the OpenCL devices; * marks the default")->callback([] {
    const std::vector<vx::device_info> devices = vx::list_devices();
    const vx::device_info best = vx::best_device(devices);
    for (std::size_t number = 0; number < devices.size(); ++number) {
      const vx::device_info& device = devices[number];
      std::cout << number << (device.id == best.id ? " * " : "   ") << device.name << " ("
                << to_string(device.kind) << ", " << device.compute_units << " compute units, "
                << (device.memory_bytes >> 20) << " MiB; " << device.platform << ")\n";
    }
  });
}

} // namespace vclx
