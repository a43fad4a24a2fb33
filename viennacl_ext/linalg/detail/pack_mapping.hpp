#pragma once
/// \file
/// The shapes of the linear algebra's launches.

#include <viennacl_ext/core/detail/group_fitting.hpp>
#include <viennacl_ext/core/detail/sub_groups.hpp>
#include <viennacl_ext/linalg/detail/operands.hpp>

#include <algorithm>

namespace viennacl_ext::linalg::detail {

using viennacl_ext::detail::divide_up;
using viennacl_ext::detail::next_power_of_two;
using viennacl_ext::detail::round_up;

template <typename T>
void require_precision([[maybe_unused]] const device_info& device) {
  if constexpr (accepted<of_precision<T>>() && std::is_same_v<T, double>)
    if (!device.has_double)
      throw device_error(device.name + " has no double precision (cl_khr_fp64); use float");
}

/// Lets tests run the GPUs' mapping on a CPU. Set it before the thread's first call.
inline bool& forcing_gpu_mapping() {
  thread_local bool forced = false;
  return forced;
}

/// A context, and the mapping of kernels/packs.cl that suits its device.
template <typename T>
class pack_mapping {
public:
  /// The most partial results that a reduction leaves.
  static constexpr int most_groups = 2048;

  explicit pack_mapping(context ctx)
      : context_(std::move(ctx)),
        on_cpu_(viennacl_ext::detail::suits_cpu_kernels(context_.device()) &&
                !forcing_gpu_mapping()) {
    require_precision<T>(context_.device());
  }

  const context& ctx() const { return context_; }
  placement here() const { return {context_access::viennacl(context_), nullptr}; }
  bool on_cpu() const { return on_cpu_; }
  int pack() const {
    const std::size_t bytes = on_cpu_ ? 64 : 16;
    return static_cast<int>(bytes / sizeof(T));
  }

  /// For objects that keep the queue they were made on: nothing would order their work with that
  /// on another.
  void require_here(std::initializer_list<placement> operands) const {
    for (const placement& each : operands) {
      if (each.owner == nullptr)
        continue;
      common_owner({here(), each});
      if (each.owner->get_queue().handle().get() != context_.queue())
        throw argument_error("the solver or operator was made on another queue than the context's "
                             "current one: switch back, or make a new one");
    }
  }

  /// For an operator's argument or result, which must be here and have `size` elements.
  vector_operand<T> checked(const vector_operand<T>& vector, std::size_t size) const {
    require_size("the vector", vector.size, static_cast<cl_long>(size));
    require_here({vector});
    return vector;
  }

  program build(std::string_view name, std::vector<std::string_view> sources,
                build_options options = {}) const {
    stand_on_packs(sources, options);
    const device_info& device = context_.device();
    return viennacl_ext::detail::on_sub_groups(device, !on_cpu_ && device.has_sub_group_shuffles, 1,
                                               options, [&](const build_options& all) {
                                                 return viennacl_ext::detail::group_program(
                                                     context_, name, most_items(), sources, all);
                                               });
  }

  /// For kernels that have no form for smaller groups, and so may not fit the device.
  program build_exactly(int items, std::string_view name, std::vector<std::string_view> sources,
                        build_options options) const {
    stand_on_packs(sources, options);
    return {context_, name, sources, options.define("ITEMS", items).define("SUB_GROUPS", 0)};
  }

  /// Enough groups to keep the whole device busy.
  cl_long busy_groups() const {
    const int groups_per_unit = on_cpu_ ? 16 : 8;
    return std::min<cl_long>(context_.device().compute_units * groups_per_unit, most_groups);
  }

  /// For a kernel that leaves partial results, over `count` elements or other small tasks.
  int reducing_groups(cl_long count) const {
    // On a CPU, more and shorter stretches than speed needs keep float sums accurate.
    return static_cast<int>(
        on_cpu_ ? std::clamp<cl_long>(count / cpu_item_elements, 1, most_cpu_sums)
                : std::clamp<cl_long>(count / gpu_group_elements, 1, busy_groups()));
  }

  launch_shape groups(cl_long across, cl_long down = 1) const {
    return launch_shape::groups({across, down});
  }

  /// For a kernel that only maps `count` elements.
  launch_shape elementwise(cl_long count) const {
    return groups(on_cpu_ ? std::clamp<cl_long>(count / cpu_item_elements, 1, busy_groups())
                          : divide_up<cl_long>(count, most_items() * pack()));
  }

  /// For a kernel whose items each take one of `count` small tasks, such as a row.
  launch_shape tasks(cl_long count) const {
    return groups(on_cpu_ ? std::clamp<cl_long>(count / cpu_item_tasks, 1, busy_groups())
                          : divide_up<cl_long>(count, most_items()));
  }

  /// The items of `summing` that share a sum of `terms`, so that each gets about `each`.
  static cl_uint lanes_for(const kernel& summing, cl_long terms, cl_long each) {
    return next_power_of_two(
        static_cast<cl_uint>(std::clamp<cl_long>(terms / each, 1, summing.group_items())));
  }

private:
  /// The least work that is worth a CPU's item, or in a reduction a GPU's group.
  static constexpr cl_long cpu_item_elements = 16384, cpu_item_tasks = 2048,
                           gpu_group_elements = 2048;
  static constexpr cl_long most_cpu_sums = 512;

  void stand_on_packs(std::vector<std::string_view>& sources, build_options& options) const {
    static constexpr std::string_view packs =
#include <viennacl_ext/core/kernels/common.cl>
#include <viennacl_ext/linalg/kernels/packs.cl>
        ;
    sources.insert(sources.begin(), {viennacl_ext::detail::sub_groups_source, packs});
    options.define("REAL", sizeof(T) == 4 ? "float" : "double")
        .define("REAL_BYTES", sizeof(T))
        .define("PACK", pack())
        .define("MOST_GROUPS", most_groups);
  }

  int most_items() const {
    constexpr int on_gpu = 256;
    return on_cpu_ ? 1 : viennacl_ext::detail::allowed_group(context_.device(), on_gpu);
  }

  context context_;
  bool on_cpu_;
};

} // namespace viennacl_ext::linalg::detail
