#pragma once
/// \file
/// Compiling several programs at once, which shortens a first run.

#include <viennacl_ext/core/context.hpp>

#include <functional>
#include <future>
#include <vector>

namespace viennacl_ext::detail {

/// Each makes programs, and does nothing else with their context.
using build_jobs = std::vector<std::function<void()>>;

/// Runs the jobs on threads of their own, and waits. What fails is left for whoever needs that
/// program, who compiles it again and gets the error.
inline void build_concurrently(const build_jobs& jobs) {
  std::vector<std::future<void>> running;
  running.reserve(jobs.size());
  for (const auto& job : jobs)
    running.push_back(std::async(std::launch::async | std::launch::deferred, job));
}

/// The drivers of CPUs compile one program at a time, and there threads only take address space.
inline void build_ahead(const context& ctx, const build_jobs& jobs) {
  if (ctx.device().kind != device_kind::cpu && !ctx.device().is_emulator)
    build_concurrently(jobs);
}

} // namespace viennacl_ext::detail
