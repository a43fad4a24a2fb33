#pragma once
/// \file
/// How free functions find their kernels.

#include <viennacl_ext/core/context.hpp>

#include <algorithm>
#include <list>

namespace viennacl_ext::linalg::detail {

/// This thread's `Kernels` for the current queue of `owner`, made from a context on first use.
///
/// ViennaCL's contexts have no room for our scratch memory and do not tell when they end, so each
/// thread keeps the sets that it used last. A set holds on to its queue, whose address can
/// therefore not come to mean another.
template <typename Kernels>
Kernels& kernels_for(viennacl::ocl::context& owner) {
  struct entry {
    entry(viennacl::ocl::context& wrapped, cl_command_queue used)
        : owner(&wrapped), kernels(context(wrapped)) {
      viennacl_ext::detail::check(clRetainCommandQueue(used), "use the context's queue");
      queue.reset(used, clReleaseCommandQueue);
    }

    viennacl::ocl::context* owner;
    viennacl_ext::detail::shared_handle<cl_command_queue> queue;
    Kernels kernels;
  };
  constexpr std::size_t kept = 8;
  thread_local std::list<entry> recent;

  cl_command_queue queue = owner.get_queue().handle().get();
  const auto found = std::find_if(recent.begin(), recent.end(), [&](const entry& each) {
    return each.owner == &owner && each.queue.get() == queue;
  });
  if (found != recent.end())
    recent.splice(recent.begin(), recent, found);
  else
    recent.emplace_front(owner, queue);
  if (recent.size() > kept)
    recent.pop_back();
  return recent.front().kernels;
}

} // namespace viennacl_ext::linalg::detail
