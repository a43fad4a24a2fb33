#pragma once

#include <cstddef>

namespace vclx {

/// This process among those that `mpirun` started; without a launcher or MPI, it is the only one.
/// Make one at most. Its destructor waits for the other ranks, because a launcher ends them all as
/// soon as one exits with an error.
class ranks {
public:
  struct place {
    std::size_t index = 0;
    std::size_t count = 1;

    bool takes(std::size_t item) const { return item % count == index; }
  };

  ranks();
  ranks(const ranks&) = delete;
  ranks& operator=(const ranks&) = delete;
  ~ranks();

  place among_all() const { return all_; }
  place on_this_machine() const { return local_; }

private:
  place all_, local_;
};

} // namespace vclx
