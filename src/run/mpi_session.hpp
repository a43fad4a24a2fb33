#pragma once

#include <viennacl_ext/parallel/rank_link.hpp>

#include <memory>

namespace vclx {

/// Joins the ranks that were given the same `job`. Null if no launcher that this vclx's MPI knows
/// has started several, or it was built without MPI. Call it once, and leave_ranks() after it.
std::shared_ptr<viennacl_ext::parallel::rank_link> join_ranks(const std::string& job);

/// Waits for all ranks. One that fails alone must not call it: the launcher then ends the others.
void leave_ranks();

} // namespace vclx
