#include "run/ranks.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

namespace vclx {

namespace {

struct launcher_variables {
  const char *index, *count, *local_index, *local_count;
};

/// Open MPI's, MPICH's and Slurm's. Slurm lists each machine's tasks, and the first stand for all.
constexpr std::array<launcher_variables, 3> launchers{
    {{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_RANK",
      "OMPI_COMM_WORLD_LOCAL_SIZE"},
     {"PMI_RANK", "PMI_SIZE", "MPI_LOCALRANKID", "MPI_LOCALNRANKS"},
     {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "SLURM_LOCALID", "SLURM_STEP_TASKS_PER_NODE"}}};

/// Of the first launcher that has set both variables.
rank rank_by(const char* launcher_variables::*index, const char* launcher_variables::*count) {
  constexpr std::size_t most_ranks = 1 << 20;
  for (const launcher_variables& each : launchers) {
    const char *index_text = std::getenv(each.*index), *count_text = std::getenv(each.*count);
    if (index_text == nullptr || count_text == nullptr)
      continue;
    const std::size_t ranks =
        std::clamp<std::size_t>(std::strtoul(count_text, nullptr, 10), 1, most_ranks);
    return {std::strtoul(index_text, nullptr, 10) % ranks, ranks};
  }
  return {};
}

} // namespace

rank rank_among_all() {
  return rank_by(&launcher_variables::index, &launcher_variables::count);
}

rank rank_on_this_machine() {
  return rank_by(&launcher_variables::local_index, &launcher_variables::local_count);
}

} // namespace vclx
