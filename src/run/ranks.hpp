#pragma once
/// \file
/// This process among those that a launcher such as mpirun or srun has started. It is read from the
/// environment: MPI itself can be started only once for each rank, and only by all ranks together,
/// which a script that calls vclx cannot promise.

#include <cstddef>

namespace vclx {

/// Without a launcher, the only one.
struct rank {
  std::size_t index = 0;
  std::size_t count = 1;
};

rank rank_among_all();
rank rank_on_this_machine();

} // namespace vclx
