#include "ranks.hpp"

#ifdef VCLX_WITH_MPI
#include <cstdlib>
#include <mpi.h>
#endif

namespace vclx {

#ifdef VCLX_WITH_MPI

namespace {

/// Starting MPI without a launcher takes a while and spawns a daemon.
bool was_launched() {
  return std::getenv("PMIX_RANK") != nullptr || std::getenv("PMI_RANK") != nullptr;
}

ranks::place place_in(MPI_Comm group) {
  int index = 0, count = 1;
  MPI_Comm_rank(group, &index);
  MPI_Comm_size(group, &count);
  return {static_cast<std::size_t>(index), static_cast<std::size_t>(count)};
}

} // namespace

ranks::ranks() {
  if (!was_launched())
    return;
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  all_ = place_in(MPI_COMM_WORLD);
  local_ = place_in(machine);
  MPI_Comm_free(&machine);
}

ranks::~ranks() {
  if (!was_launched())
    return;
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
}

#else

ranks::ranks() = default;
ranks::~ranks() = default;

#endif

} // namespace vclx
