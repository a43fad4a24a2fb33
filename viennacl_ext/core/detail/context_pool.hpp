#pragma once
/// \file
/// Makes and retires the ViennaCL contexts that the library owns.
///
/// ViennaCL remembers for ever, by address, in which contexts it has built its own programs, and
/// drivers reuse addresses: a later context would be taken for a prepared one and lack them. So a
/// context that stock ViennaCL has used is never destroyed, but kept for the device's next user.

#include <viennacl_ext/core/detail/opencl.hpp>

#include <algorithm>
#include <map>
#include <memory>
#include <mutex>
#include <string_view>
#include <vector>

namespace viennacl_ext::detail {

/// Starts the name of every program that viennacl_ext::program registers.
inline constexpr std::string_view program_prefix = "viennacl_ext/";

class context_pool {
public:
  /// Never destroyed: drivers may be unloaded before static destructors run.
  static context_pool& instance() {
    static auto* const pool = new context_pool;
    return *pool;
  }

  /// A context on `device` with one in-order, profiling queue, for the caller's use alone.
  std::shared_ptr<viennacl::ocl::context> acquire(cl_device_id device) {
    owned found = take_idle(device);
    return {(found ? std::move(found) : create(device)).release(),
            [this](viennacl::ocl::context* used) { retire(owned(used)); }};
  }

  /// The lowest number that no other living context has; it stays the same while this one lives.
  std::size_t number_of(cl_context handle) {
    const std::lock_guard<std::mutex> lock(mutex_);
    auto found = std::find(numbered_.begin(), numbered_.end(), handle);
    if (found == numbered_.end())
      found = std::find(numbered_.begin(), numbered_.end(), nullptr);
    if (found == numbered_.end())
      found = numbered_.emplace(found);
    *found = handle;
    return found - numbered_.begin();
  }

private:
  using owned = std::unique_ptr<viennacl::ocl::context>;

  static owned create(cl_device_id device) {
    auto* platform = query<cl_platform_id>(clGetDeviceInfo, device, CL_DEVICE_PLATFORM);
    const cl_context_properties properties[] = {
        CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(platform), 0};
    cl_int status = CL_SUCCESS;
    cl_context raw_context = clCreateContext(properties, 1, &device, nullptr, nullptr, &status);
    check(status, "create an OpenCL context");
    const shared_handle<cl_context> handle(raw_context, clReleaseContext);
    cl_command_queue raw_queue =
        clCreateCommandQueue(raw_context, device, CL_QUEUE_PROFILING_ENABLE, &status);
    check(status, "create a command queue");
    const shared_handle<cl_command_queue> queue(raw_queue, clReleaseCommandQueue);

    auto made = std::make_unique<viennacl::ocl::context>();
    made->cache_path(""); // ViennaCL's binary cache ignores build options
    made->add_device(device);
    made->init(raw_context);
    made->add_queue(device, raw_queue);
    return made;
  }

  owned take_idle(cl_device_id device) {
    const std::lock_guard<std::mutex> lock(mutex_);
    auto node = idle_.extract(device);
    return node ? std::move(node.mapped()) : nullptr;
  }

  void retire(owned used) {
    used->get_queue().finish(); // PoCL can abort at exit if kernels are still queued
    const auto programs = used->get_programs();
    const bool only_ours = std::all_of(programs.begin(), programs.end(), [](const auto& program) {
      return program->name().rfind(program_prefix, 0) == 0;
    });
    cl_device_id device = used->current_device().id();
    const std::lock_guard<std::mutex> lock(mutex_);
    if (only_ours)
      std::replace(numbered_.begin(), numbered_.end(), used->handle().get(), cl_context{});
    else
      idle_.emplace(device, std::move(used));
  }

  std::mutex mutex_;
  std::multimap<cl_device_id, owned> idle_;
  std::vector<cl_context> numbered_;
};

} // namespace viennacl_ext::detail
