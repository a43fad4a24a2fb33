#pragma once

#include <viennacl_ext/core/detail/compiler.hpp>
#include <viennacl_ext/core/kernel.hpp>

#include <algorithm>
#include <functional>
#include <initializer_list>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

namespace viennacl_ext {

/// Options for the OpenCL compiler.
class build_options {
public:
  /// Adds `-D name=value`.
  template <typename Value>
  build_options& define(std::string_view name, const Value& value) {
    return add(concat("-D", name, '=', value));
  }

  /// Adds a compiler flag, such as `-cl-mad-enable`.
  build_options& add(std::string_view flag) {
    text_.append(" ").append(flag);
    return *this;
  }

  /// Replaces `CL1.2` as the version of OpenCL C.
  build_options& language(std::string_view version) {
    text_.replace(0, text_.find(' '), concat("-cl-std=", version));
    return *this;
  }

  const std::string& text() const { return text_; }

private:
  // Without -w, PoCL counts its warnings on the program's standard error.
  std::string text_ = "-cl-std=CL1.2 -w";
};

/// OpenCL C, compiled and registered as a program of a ViennaCL context.
///
/// The same name, sources and options are compiled once per context; making the object again only
/// looks the program up. Throws build_error, with the compiler's log, and may then be tried again.
class program {
public:
  /// `sources` are joined in order, after the macros of core/kernels/prelude.cl.
  program(context ctx, std::string_view name, const std::vector<std::string_view>& sources,
          const build_options& options = {})
      : context_(std::move(ctx)) {
    std::string source =
#include <viennacl_ext/core/kernels/prelude.cl>
        ;
    source += "#line 1\n";
    for (std::string_view part : sources)
      source.append(part).append("\n");

    // ViennaCL lets the first program of a name win, so the name holds all that can differ.
    const std::string full_name =
        concat(detail::program_prefix, name, ' ', options.text(), " #",
               std::hash<std::string>()(source), " @", context_.device().id);
    detail::program_locks& locks = detail::context_access::locks(context_);
    const std::lock_guard<std::mutex> building(locks.of_program(full_name));
    viennacl::ocl::context& registry = detail::context_access::viennacl(context_);
    std::unique_lock<std::mutex> registering(locks.registry);
    if (registry.has_program(full_name)) {
      registered_ = &registry.get_program(full_name);
      return;
    }
    registering.unlock();
    const detail::program_handle compiled = compile(name, source, options);
    registering.lock();
    registered_ = &enrol(compiled, full_name);
  }

  /// The kernel of this name. Keep it rather than look it up for every launch.
  kernel operator[](const std::string& kernel_name) const {
    // Asked of OpenCL first, because ViennaCL prints when it misses a name.
    const std::string names = kernel_names();
    if ((';' + names + ';').find(';' + kernel_name + ';') == std::string::npos)
      throw argument_error("the program has no kernel " + kernel_name + ", only " + names);
    return {context_, registered_->get_kernel(kernel_name)};
  }

  std::vector<kernel> kernels() const {
    std::vector<kernel> all;
    std::istringstream names(kernel_names());
    for (std::string name; std::getline(names, name, ';');)
      all.push_back((*this)[name]);
    return all;
  }

  /// The program as ViennaCL holds it, for use with viennacl::ocl::enqueue.
  viennacl::ocl::program& viennacl() const {
    static_cast<void>(context_.viennacl()); // which is handed out with it
    return *registered_;
  }

private:
  std::string kernel_names() const {
    return detail::query_text(clGetProgramInfo, registered_->handle().get(),
                              CL_PROGRAM_KERNEL_NAMES);
  }

  detail::program_handle compile(std::string_view name, const std::string& source,
                                 build_options options) const {
    const device_info& device = context_.device();
    // PoCL can abort if identical kernels run at once on grids of different sizes, as its cache of
    // loaded code mixes up their reference counts. So no two contexts get identical ones.
    if (device.platform == "Portable Computing Language")
      options.define("VIENNACL_EXT_CONTEXT",
                     detail::context_pool::instance().number_of(context_.handle()));
    return detail::compile(context_.handle(), device, name, source, options.text(),
                           detail::cached_binary::folder_for(device));
  }

  viennacl::ocl::program& enrol(const detail::program_handle& compiled,
                                const std::string& full_name) const {
    cl_uint count = 0;
    detail::check(clCreateKernelsInProgram(compiled.get(), 0, nullptr, &count), "count kernels");
    std::vector<cl_kernel> kernels(count);
    if (count > 0)
      detail::check(clCreateKernelsInProgram(compiled.get(), count, kernels.data(), nullptr),
                    "create kernels");

    // ViennaCL takes over one reference to the program and to each kernel.
    detail::check(clRetainProgram(compiled.get()), "register a program");
    viennacl::ocl::program& added =
        detail::context_access::viennacl(context_).add_program(compiled.get(), full_name);
    for (cl_kernel each : kernels)
      added.add_kernel(each, detail::query_text(clGetKernelInfo, each, CL_KERNEL_FUNCTION_NAME));
    return added;
  }

  context context_;
  viennacl::ocl::program* registered_ = nullptr;
};

} // namespace viennacl_ext
