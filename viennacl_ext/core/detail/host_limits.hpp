#pragma once
/// \file
/// The host's memory, which is all that a CPU device has. Its driver reports the machine's.

#include <viennacl_ext/core/error.hpp>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <fstream>

#if __has_include(<sys/resource.h>)
#include <sys/resource.h>
#endif

namespace viennacl_ext::detail {

inline bool can_allocate(std::size_t bytes) {
  void* volatile trial = std::malloc(bytes); // never touched, so it costs no pages
  const bool got = trial != nullptr;
  std::free(trial);
  return got;
}

/// The most that `ulimit` and a container leave this process.
inline std::uint64_t process_memory_limit() {
  std::uint64_t least = UINT64_MAX;
#ifdef RLIMIT_AS
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA})
    if (rlimit limit{}; getrlimit(resource, &limit) == 0)
      least = std::min<std::uint64_t>(least, limit.rlim_cur);
  // Libraries and threads hold much of that address space already.
  constexpr int steps = 16;
  if (const std::uint64_t step = least / steps; least < RLIM_INFINITY)
    while (least > step && !can_allocate(least))
      least -= step;
#endif
  for (const char* file :
       {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"})
    if (std::uint64_t bytes = 0; std::ifstream(file) >> bytes)
      least = std::min(least, bytes);
  return least;
}

/// Throws device_error unless `bytes` can be had and still leave a driver what it needs to load
/// and run kernels. PoCL aborts when it cannot get that.
inline void require_host_room(std::size_t bytes) {
  constexpr std::size_t drivers_share = 96 << 20, too_small_to_matter = 1 << 20;
  if (bytes >= too_small_to_matter && !can_allocate(bytes + drivers_share))
    throw device_error(concat("the host is out of memory for a buffer of ", bytes,
                              " bytes: raise this process's limit, or give it a smaller job"));
}

} // namespace viennacl_ext::detail
