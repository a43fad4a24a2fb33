#pragma once
/// \file
/// Makes a context the current one in ViennaCL's registry of numbered contexts.
///
/// Its public add_context() will not do: it copies the context, and ViennaCL's handles, programs
/// and kernels would then belong to two objects. So the context's own node is moved in.

#include <viennacl_ext/core/detail/context_pool.hpp>

#include <viennacl/ocl/backend.hpp>

#include <limits>

namespace viennacl_ext::detail {

struct stock_registry {
  context_map* contexts;
  std::map<long, bool>* initialised;
  long* current;
};

inline stock_registry the_stock_registry();

template <auto* Contexts, auto* Initialised, auto* Current>
struct stock_registry_access {
  friend stock_registry the_stock_registry() { return {Contexts, Initialised, Current}; }
};

// The members are private, but C++ does not check access in an explicit instantiation.
extern template struct stock_registry_access<&viennacl::ocl::backend<>::contexts_,
                                             &viennacl::ocl::backend<>::initialized_,
                                             &viennacl::ocl::backend<>::current_context_id_>;

class registry_scope {
public:
  explicit registry_scope(viennacl::ocl::context& chosen) : turn_(turns(), std::try_to_lock) {
    if (!turn_)
      throw argument_error("ViennaCL has one current context for all threads, and another thread "
                           "has chosen it: link viennacl_ext::thread_safe to give each its own");
    previous_ = *stock_.current;
    const auto numbered = find_by_address(*stock_.contexts, chosen);
    moved_in_ = numbered == stock_.contexts->end();
    number_ = moved_in_ ? move_in(chosen) : numbered->first;
    *stock_.current = number_;
    living().push_back(this);
  }

  registry_scope(const registry_scope&) = delete;
  registry_scope& operator=(const registry_scope&) = delete;

  /// Scopes may end in any order: the next takes over what this one would have restored.
  ~registry_scope() {
    std::vector<registry_scope*>& all = living();
    const auto next = all.erase(std::find(all.begin(), all.end(), this));
    (next == all.end() ? *stock_.current : (*next)->previous_) = previous_;
    const auto heir = std::find_if(all.begin(), all.end(), [&](const registry_scope* other) {
      return other->number_ == number_;
    });
    if (moved_in_ && heir != all.end()) {
      (*heir)->moved_in_ = true;
    } else if (moved_in_) {
      stock_.initialised->erase(number_);
      context_pool::instance().adopt(stock_.contexts->extract(number_));
    }
  }

private:
  static std::recursive_mutex& turns() {
    static std::recursive_mutex one_thread;
    return one_thread;
  }

  /// The oldest first.
  static std::vector<registry_scope*>& living() {
    static std::vector<registry_scope*> scopes;
    return scopes;
  }

  long move_in(const viennacl::ocl::context& chosen) const {
    context_map::node_type node = context_pool::instance().extract(chosen);
    if (!node)
      throw argument_error("a free-standing viennacl::ocl::context cannot be ViennaCL's current "
                           "one: borrow a numbered context, or let viennacl_ext make its own");
    // Far from the numbers that programs choose.
    long number = std::numeric_limits<long>::min();
    while (stock_.contexts->count(number) != 0)
      ++number;
    node.key() = number;
    stock_.contexts->insert(std::move(node));
    (*stock_.initialised)[number] = true;
    return number;
  }

  std::unique_lock<std::recursive_mutex> turn_;
  stock_registry stock_ = the_stock_registry();
  long previous_ = 0, number_ = 0;
  bool moved_in_ = false;
};

} // namespace viennacl_ext::detail
