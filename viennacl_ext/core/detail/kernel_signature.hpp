#pragma once

#include <viennacl_ext/core/detail/argument_type.hpp>
#include <viennacl_ext/core/detail/opencl.hpp>
#include <viennacl_ext/core/detail/type_names.hpp>

#include <algorithm>
#include <vector>

namespace viennacl_ext::detail {

/// A kernel's parameters, as the driver reports them. It gives their types only for a program that
/// was built from source with `-cl-kernel-arg-info`; of others, just the number is checked.
class kernel_signature {
public:
  kernel_signature(cl_kernel kernel, cl_device_id device)
      : kernel_(kernel), device_(device),
        count_(query<cl_uint>(clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS)) {}

  /// Throws argument_error, naming the first argument that does not suit its parameter.
  void require(const std::vector<argument_type>& arguments) {
    cl_uint filled = 0;
    for (const argument_type& each : arguments)
      filled += parameters_for(each);
    const bool typed = has_types();
    cl_uint index = 0;
    for (std::size_t i = 0; typed && i < arguments.size() && index < count_; ++i) {
      const parameter declared = parameter_at(index);
      if (!suits(arguments[i], declared) || !has_image_layout(arguments[i], index))
        throw argument_error(concat("argument ", i + 1, " of the kernel ", name(), " is ",
                                    arguments[i].describe(), ", but its parameter is `",
                                    declared.type_name, ' ', declared.name, '`',
                                    advice(arguments[i], declared)));
      index += parameters_for(arguments[i]);
    }
    if (filled != count_)
      throw argument_error(concat("the kernel ", name(), " has ", count_,
                                  " parameters, but the arguments fill ", filled,
                                  " (an image fills ", image_parameters, ")"));
  }

private:
  using role = argument_type::role;
  using family = value_type_info::family;

  static constexpr cl_uint image_parameters = 3;

  struct parameter {
    cl_kernel_arg_address_qualifier space;
    std::string type_name, name;

    bool is_pointer() const { return !type_name.empty() && type_name.back() == '*'; }
    bool is_buffer() const {
      return space == CL_KERNEL_ARG_ADDRESS_GLOBAL || space == CL_KERNEL_ARG_ADDRESS_CONSTANT;
    }
    std::string element_name() const { return type_name.substr(0, type_name.find('*')); }
  };

  static cl_uint parameters_for(const argument_type& given) {
    return given.is == role::image ? image_parameters : 1;
  }

  std::string name() const { return query_text(clGetKernelInfo, kernel_, CL_KERNEL_FUNCTION_NAME); }

  bool has_types() const {
    std::size_t length = 0;
    return count_ > 0 && clGetKernelArgInfo(kernel_, 0, CL_KERNEL_ARG_TYPE_NAME, 0, nullptr,
                                            &length) == CL_SUCCESS;
  }

  parameter parameter_at(cl_uint index) const {
    return {query<cl_kernel_arg_address_qualifier>(clGetKernelArgInfo, kernel_, index,
                                                   CL_KERNEL_ARG_ADDRESS_QUALIFIER),
            query_text(clGetKernelArgInfo, kernel_, index, CL_KERNEL_ARG_TYPE_NAME),
            query_text(clGetKernelArgInfo, kernel_, index, CL_KERNEL_ARG_NAME)};
  }

  bool suits(const argument_type& given, const parameter& declared) {
    switch (given.is) {
    case role::local_memory:
      return declared.space == CL_KERNEL_ARG_ADDRESS_LOCAL;
    case role::sampler:
      return declared.type_name == "sampler_t";
    case role::memory: // which may be one of OpenCL's own images
      return declared.is_buffer() || declared.type_name.rfind("image", 0) == 0;
    case role::value:
      return declared.space == CL_KERNEL_ARG_ADDRESS_PRIVATE && has_type(given, declared);
    default:
      return declared.is_buffer() && declared.is_pointer() && has_type(given, declared);
    }
  }

  /// Whether the parameters after an image's pointer are its offset and pitch.
  bool has_image_layout(const argument_type& given, cl_uint index) {
    return given.is != role::image ||
           (index + image_parameters <= count_ &&
            suits({role::value, type_info_of<cl_ulong>()}, parameter_at(index + 1)) &&
            suits({role::value, type_info_of<cl_uint>()}, parameter_at(index + 2)));
  }

  bool has_type(const argument_type& given, const parameter& declared) {
    const std::string element = declared.element_name();
    std::vector<value_type_info> meanings;
    if (const std::optional<value_type_info> plain = built_in_type(element))
      meanings = {*plain};
    else
      meanings = types_named(element, definitions());
    return meanings.empty() ||
           std::any_of(meanings.begin(), meanings.end(),
                       [&](value_type_info meaning) { return agree(given, meaning); });
  }

  static bool agree(const argument_type& given, value_type_info declared) {
    const value_type_info own = given.element;
    // The host has no half, and keeps its bits in integers.
    const bool is_half = declared.kind == family::floating && declared.scalar_bytes == 2;
    if (own.kind != family::structure && own.kind != declared.kind && !is_half)
      return false;
    // A kernel may read a container several elements at a time, and a pixel as a vector of bytes.
    if (given.is == role::container)
      return own.scalar_bytes == declared.scalar_bytes;
    // OpenCL has no type of three packed samples, so colour is read sample by sample.
    if (given.is == role::image && own.lanes == 3)
      return declared.bytes() == own.scalar_bytes;
    const bool in_any_lanes =
        own.kind == family::structure || (given.is == role::image && own.kind == family::integer);
    return own.bytes() == declared.bytes() &&
           (in_any_lanes || own.scalar_bytes == declared.scalar_bytes);
  }

  const std::string& definitions() {
    if (definitions_.empty()) {
      auto* program = query<cl_program>(clGetKernelInfo, kernel_, CL_KERNEL_PROGRAM);
      definitions_ = query_text(clGetProgramBuildInfo, program, device_, CL_PROGRAM_BUILD_OPTIONS) +
                     '\n' + query_text(clGetProgramInfo, program, CL_PROGRAM_SOURCE) + '\n';
    }
    return definitions_;
  }

  static const char* advice(const argument_type& given, const parameter& declared) {
    if (given.is == role::image)
      return "; an image needs IMAGE(type, name) with the type of its pixels";
    if (given.is == role::value && declared.space == CL_KERNEL_ARG_ADDRESS_PRIVATE)
      return "; convert it to that type";
    return "";
  }

  cl_kernel kernel_;
  cl_device_id device_;
  cl_uint count_;
  std::string definitions_; ///< the program's options and source, once they are needed
};

} // namespace viennacl_ext::detail
