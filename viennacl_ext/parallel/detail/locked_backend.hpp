#pragma once
/// \file
/// Stands in for ViennaCL's registry of numbered contexts, viennacl::ocl::backend<false>: it adds a
/// lock, and a current context for each thread.

#include <viennacl_ext/core/detail/opencl.hpp>

#include <algorithm>
#include <mutex>
#include <vector>

namespace viennacl::ocl {

template <bool>
class backend;

/// The contexts themselves live in backend<true>, an instance of ViennaCL's own template that
/// nothing else uses. It is not defined yet, so members name it through a template parameter.
template <>
class backend<false> {
  struct choice {
    long id;
    ocl::context* unnumbered;
  };

public:
  template <bool Stock = true>
  static ocl::context& context(long id) {
    const std::lock_guard<std::recursive_mutex> lock(mutex());
    return backend<Stock>::context(id);
  }

  static void switch_context(long id) { current() = {id, nullptr}; }

  /// While it lives, a context that need have no number is this thread's current one.
  class scope {
  public:
    explicit scope(ocl::context& own) : previous_(current()) {
      living().push_back(this);
      current().unnumbered = &own;
    }
    scope(const scope&) = delete;
    scope& operator=(const scope&) = delete;

    /// Scopes may end in any order: the next takes over what this one would have restored.
    ~scope() {
      const auto next = living().erase(std::find(living().begin(), living().end(), this));
      (next == living().end() ? current() : (*next)->previous_) = previous_;
    }

  private:
    static std::vector<scope*>& living() {
      thread_local std::vector<scope*> oldest_first;
      return oldest_first;
    }

    choice previous_;
  };

  template <bool Stock = true>
  static ocl::context& current_context() {
    return current().unnumbered != nullptr ? *current().unnumbered : context<Stock>(current().id);
  }

#define VIENNACL_EXT_LOCKED(name)                                                                  \
  template <bool Stock = true, typename... Arguments>                                              \
  static void name(Arguments&&... arguments) {                                                     \
    const std::lock_guard<std::recursive_mutex> lock(mutex());                                     \
    backend<Stock>::name(arguments...);                                                            \
  }
  VIENNACL_EXT_LOCKED(setup_context)
  VIENNACL_EXT_LOCKED(add_context)
  VIENNACL_EXT_LOCKED(set_context_device_type)
  VIENNACL_EXT_LOCKED(set_context_device_num)
  VIENNACL_EXT_LOCKED(set_context_platform_index)
#undef VIENNACL_EXT_LOCKED

  template <bool Stock = true>
  static command_queue& get_queue() {
    return current_context<Stock>().get_queue();
  }

private:
  static choice& current() {
    thread_local choice chosen{0, nullptr};
    return chosen;
  }

  static std::recursive_mutex& mutex() {
    static std::recursive_mutex registry;
    return registry;
  }
};

} // namespace viennacl::ocl
