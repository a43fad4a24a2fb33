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
    explicit entry(viennacl::ocl::context& wrapped) : owner(&wrapped), ctx(wrapped), kernels(ctx) {}

    viennacl::ocl::context* owner;
    context ctx;
    Kernels kernels;
  };
  constexpr std::size_t kept = 8;
  thread_local std::list<entry> recent;

  cl_command_queue queue = owner.get_queue().handle().get();
  const auto found = std::find_if(recent.begin(), recent.end(), [&](const entry& each) {
    return each.owner == &owner && each.ctx.queue() == queue;
  });
  if (found != recent.end())
    recent.splice(recent.begin(), recent, found);
  else
    recent.emplace_front(owner);
  if (recent.size() > kept)
    recent.pop_back();
  return recent.front().kernels;
}

} // namespace viennacl_ext::linalg::detail
