#pragma once
/// \file
/// The host's memory, which is all that a CPU device has. Its driver reports the machine's.

#include <viennacl_ext/core/error.hpp>

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <string>

#if __has_include(<sys/resource.h>)
#include <sys/resource.h>
#include <unistd.h>
#endif

namespace viennacl_ext::detail {

/// The least limit on the memory of a control group that `listing` names, or of one above it: a
/// container's, or a batch job's.
inline std::uint64_t control_group_limit(const std::string& listing = "/proc/self/cgroup",
                                         const std::string& root = "/sys/fs/cgroup") {
  std::uint64_t least = UINT64_MAX;
  std::ifstream groups(listing);
  for (std::string number, controllers, path; std::getline(groups, number, ':') &&
                                              std::getline(groups, controllers, ':') &&
                                              std::getline(groups, path);) {
    // Version 2 names no controller.
    const bool unified = controllers.empty();
    if (!unified && controllers != "memory")
      continue;
    for (std::size_t end = path.size(); end != std::string::npos; end = path.rfind('/')) {
      path.resize(end);
      if (std::uint64_t bytes = 0;
          std::ifstream(unified ? concat(root, path, "/memory.max")
                                : concat(root, "/memory", path, "/memory.limit_in_bytes")) >>
          bytes)
        least = std::min(least, bytes);
    }
  }
  return least;
}

/// What `ulimit -v` leaves this process, whose libraries and threads hold much of it already.
inline std::uint64_t free_address_space() {
#ifdef RLIMIT_AS
  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
    std::uint64_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    return limit.rlim_cur - std::min<std::uint64_t>(limit.rlim_cur, pages * sysconf(_SC_PAGESIZE));
  }
#endif
  return UINT64_MAX;
}

/// Throws device_error unless `bytes` can be had and still leave a driver what it needs to load
/// and run kernels. PoCL aborts when it cannot get that.
inline void require_host_room(std::size_t bytes) {
  constexpr std::size_t drivers_share = 96 << 20, too_small_to_matter = 1 << 20;
  if (bytes >= too_small_to_matter && bytes + drivers_share > free_address_space())
    throw device_error(concat("the host is out of memory for a buffer of ", bytes,
                              " bytes: raise this process's limit, or give it a smaller job"));
}

} // namespace viennacl_ext::detail
