#include "run/mpi_session.hpp"

#include "run/ranks.hpp"

#ifdef VIENNACL_EXT_WITH_MPI
#include <viennacl_ext/parallel/mpi.hpp>

#include <cstdlib>
#endif

namespace vclx {

#ifdef VIENNACL_EXT_WITH_MPI

namespace {

/// Under another's launcher, MPI would abort or take each rank for the only one.
bool has_own_launcher() {
#ifndef OPEN_MPI
  if (std::getenv("PMI_RANK") != nullptr)
    return true;
#endif
  return std::getenv("PMIX_RANK") != nullptr;
}

} // namespace

std::shared_ptr<viennacl_ext::parallel::rank_link> join_ranks(const std::string& job) {
  if (rank_among_all().count == 1 || !has_own_launcher())
    return nullptr;
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  viennacl_ext::parallel::mpi_link all;
  const std::vector<std::string> jobs = all.exchange(std::vector(all.size(), job));
  MPI_Comm alike = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD,
                 static_cast<int>(std::find(jobs.begin(), jobs.end(), job) - jobs.begin()),
                 static_cast<int>(all.index()), &alike);
  auto link = std::make_shared<viennacl_ext::parallel::mpi_link>(alike);
  MPI_Comm_free(&alike);
  return link;
}

void leave_ranks() {
  if (int has_joined = 0; MPI_Initialized(&has_joined) == MPI_SUCCESS && has_joined != 0)
    MPI_Finalize();
}

#else

std::shared_ptr<viennacl_ext::parallel::rank_link> join_ranks(const std::string& /*job*/) {
  return nullptr;
}

void leave_ranks() {}

#endif

} // namespace vclx
