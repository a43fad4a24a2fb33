#pragma once

#include <viennacl_ext/linalg/reductions.hpp>
#include <viennacl_ext/parallel/detail/division.hpp>

namespace viennacl_ext::parallel {

template <typename T>
class divided_matrix;
template <typename T>
class divided_solver;

/// A vector that is divided as a matrix's rows are; divided_matrix::vector() makes one. Calls wait,
/// and all ranks make the same ones. Copies refer to the same.
template <typename T>
class divided_vector {
public:
  /// A value for each row that this rank gave the matrix.
  std::vector<T> to_host() const {
    detail::division& shared = *division_;
    std::vector<T> values(shared.given_rows);
    shared.runner.run([&](const context& ctx, std::size_t worker) {
      const detail::team parts = shared.runner.team_of(worker);
      const auto place = [&](std::size_t part, const std::vector<T>& share) {
        for (std::size_t i = 0, end = shared.rows.size_of(part); i < end && !share.empty(); ++i)
          values[shared.given_index(part, i)] = share[i];
      };
      if (shared.rows.rows_at.empty() && !shared.runner.has_other_ranks())
        return linalg::detail::read_array(ctx, (*parts_)[worker].value().handle(),
                                          values.data() + shared.rows.starts[worker],
                                          shared.rows_of(worker));
      const std::vector<T> own = linalg::to_host(part(worker));
      place(parts.index(), own);
      // The first worker of each other rank needs it too.
      std::vector<std::vector<T>> lists(parts.size());
      const std::vector<std::size_t>& firsts = shared.runner.first_parts();
      for (std::size_t rank = 0; rank + 1 < firsts.size() && shared.is_given_whole; ++rank)
        if (rank != shared.runner.rank())
          lists[firsts[rank]] = own;
      lists = parts.exchange(std::move(lists));
      for (std::size_t other = 0; other < lists.size(); ++other)
        place(other, lists[other]);
    });
    return values;
  }

  /// Has each worker that has rows call `task(context, worker, viennacl::vector_base<T>&)`.
  template <typename Task>
  void for_each_part(const Task& task) const {
    division_->runner.run([&](const context& ctx, std::size_t worker) {
      if (division_->rows_of(worker) > 0)
        task(ctx, worker, part(worker));
    });
  }

  /// The parts' sums are added in their order.
  friend T dot(const divided_vector& x, const divided_vector& y) {
    T total = 0;
    x.division_->runner.run([&](const context&, std::size_t worker) {
      y.require_division(x.division_);
      const double sum = x.division_->runner.team_of(worker).template sum<double>(
          linalg::dot(x.part(worker), y.part(worker)));
      if (worker == 0)
        total = static_cast<T>(sum);
    });
    return total;
  }

private:
  friend class divided_matrix<T>;
  friend class divided_solver<T>;
  using slots = per_worker<detail::worker_slot<linalg::detail::own_vector<T>>>;

  /// Of zeros, without `values`.
  divided_vector(std::shared_ptr<detail::division> shared, const std::vector<T>* values)
      : division_(std::move(shared)), parts_(std::make_shared<slots>(division_->runner.group())) {
    division_->runner.run([&](const context& ctx, std::size_t worker) {
      const std::size_t size = division_->size_on_device(worker);
      linalg::detail::own_vector<T>& own = (*parts_)[worker].emplace();
      own.resize(ctx, size);
      if (values == nullptr)
        return viennacl_ext::detail::fill_memory(ctx, own.handle(), 0, size * sizeof(T), 0);
      linalg::detail::require_size("the vector", values->size(), division_->given_rows);
      linalg::detail::write_array(ctx, own.handle(),
                                  division_->share_of(worker, values->data()).data(), size);
    });
  }

  viennacl::vector_base<T>& part(std::size_t worker) const { return *(*parts_)[worker].value(); }

  void require_division(const std::shared_ptr<detail::division>& wanted) const {
    if (division_ != wanted)
      throw argument_error("a divided vector serves only the matrix that made it");
  }

  std::shared_ptr<detail::division> division_;
  std::shared_ptr<slots> parts_;
};

} // namespace viennacl_ext::parallel
