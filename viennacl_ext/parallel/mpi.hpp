#pragma once
/// \file
/// Needs MPI: the target viennacl_ext::mpi.

#include <viennacl_ext/core/error.hpp>
#include <viennacl_ext/parallel/rank_link.hpp>

#include <mpi.h>

#include <algorithm>
#include <cstdint>

namespace viennacl_ext::parallel {

/// The ranks of a communicator, on a duplicate of it, so that the program's own messages stay
/// apart. All ranks make it together. MPI must be initialised for at least MPI_THREAD_FUNNELED.
class mpi_link : public rank_link {
public:
  explicit mpi_link(MPI_Comm ranks = MPI_COMM_WORLD) {
    if (int is_ready = 0; MPI_Initialized(&is_ready) != MPI_SUCCESS || is_ready == 0)
      throw argument_error("call MPI_Init_thread before making an mpi_link");
    check(MPI_Comm_dup(ranks, &own_));
    check(MPI_Comm_set_errhandler(own_, MPI_ERRORS_RETURN));
    check(MPI_Comm_rank(own_, &index_));
    check(MPI_Comm_size(own_, &size_));
  }

  mpi_link(const mpi_link&) = delete;
  mpi_link& operator=(const mpi_link&) = delete;
  ~mpi_link() override {
    if (int has_ended = 0; MPI_Finalized(&has_ended) == MPI_SUCCESS && has_ended == 0)
      MPI_Comm_free(&own_);
  }

  std::size_t index() const override { return index_; }
  std::size_t size() const override { return size_; }

  std::vector<std::string> exchange(std::vector<std::string> messages) override {
    std::vector<std::uint64_t> leaving(size_), coming(size_);
    std::transform(messages.begin(), messages.end(), leaving.begin(),
                   [](const std::string& each) { return each.size(); });
    check(MPI_Alltoall(leaving.data(), 1, MPI_UINT64_T, coming.data(), 1, MPI_UINT64_T, own_));
    std::vector<std::string> arrived(size_);
    for (int rank = 0; rank < size_; ++rank)
      arrived[rank].resize(coming[rank]);
    std::vector<MPI_Request> requests;
    const auto start = [&](auto transfer, std::string& bytes, int rank) {
      constexpr std::size_t longest = 1 << 30; // as MPI counts in ints
      for (std::size_t at = 0; at < bytes.size(); at += longest)
        check(transfer(&bytes[at], static_cast<int>(std::min(bytes.size() - at, longest)), MPI_BYTE,
                       rank, /*tag=*/0, own_, &requests.emplace_back()));
    };
    for (int rank = 0; rank < size_; ++rank) {
      start(MPI_Irecv, arrived[rank], rank);
      start(MPI_Isend, messages[rank], rank);
    }
    check(MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE));
    return arrived;
  }

private:
  static void check(int status) {
    if (status == MPI_SUCCESS)
      return;
    std::string reason(MPI_MAX_ERROR_STRING, '\0');
    int length = 0;
    MPI_Error_string(status, reason.data(), &length);
    throw error("the other ranks cannot be reached: " + reason.substr(0, length));
  }

  MPI_Comm own_ = MPI_COMM_NULL;
  int index_ = 0, size_ = 1;
};

} // namespace viennacl_ext::parallel
