#pragma once

#include <string>
#include <vector>

namespace viennacl_ext::parallel {

/// How the processes that share a system reach each other. parallel/mpi.hpp has one.
class rank_link {
public:
  virtual ~rank_link() = default;

  virtual std::size_t index() const = 0;
  virtual std::size_t size() const = 0;
  /// Sends a message to each rank, and waits for theirs. Only the user's own thread calls it.
  virtual std::vector<std::string> exchange(std::vector<std::string> messages) = 0;
};

} // namespace viennacl_ext::parallel
