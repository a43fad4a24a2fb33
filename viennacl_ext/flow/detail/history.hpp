#pragma once

#include <viennacl_ext/flow/detail/node_matcher.hpp>

namespace viennacl_ext::flow::detail {

/// Turns the nodes of one pair into hints for the next, unless the scene was cut between its
/// frames.
class history {
public:
  explicit history(const mapping& map)
      : map_(map), program_(map.ctx(), "flow_history",
                            {
                                span_source,
                                lattice_source,
#include <viennacl_ext/flow/kernels/history.cl>
                            },
                            map.span_options()) {
  }

  /// Direction 0 suits a pair like the last, and 1 a pair that starts with its second frame.
  hint_field hints_from(const node_set& last, cl_int direction) {
    count_trusted(last);
    vectors_.ensure(map_.ctx(), last.shape.size());
    remember_(map_.pixels(vectors_.size()), last.shape, last.nodes, direction, trusted_.handle(),
              fewest_trusted(last), vectors_);
    return {vectors_, last.shape.stride << last.shape.level};
  }

  /// Waits for the device.
  bool is_cut(const node_set& last) const {
    count_trusted(last);
    return trusted_.download()(0, 0) < fewest_trusted(last);
  }

private:
  static cl_int fewest_trusted(const node_set& last) {
    const std::size_t one_in = 10;
    return static_cast<cl_int>(divide_up(last.shape.size().pixels(), one_in));
  }

  void count_trusted(const node_set& last) const {
    viennacl_ext::detail::fill_memory(map_.ctx(), trusted_.handle(), 0, sizeof(cl_int), 0);
    count_(map_.pixels({32, last.shape.rows}), last.shape, last.nodes, trusted_.handle());
  }

  mapping map_;
  program program_;
  kernel count_ = program_["count_trusted"];
  kernel remember_ = program_["remember"];
  image<cl_int> trusted_{map_.ctx(), {1, 1}};
  image<flow_vector> vectors_;
};

} // namespace viennacl_ext::flow::detail
