#pragma once

#include <viennacl_ext/core/context.hpp>

#ifndef VIENNACL_EXT_THREAD_SAFE
#include <viennacl_ext/core/detail/stock_registry.hpp>
#endif

namespace viennacl_ext {

/// While it lives, a context is ViennaCL's current one: that of vectors and matrices made without
/// naming one, and of the temporaries of stock algorithms such as `eig` and `qr`.
///
/// Scopes nest, and each brings back the context that was current before it. ViennaCL has one
/// current context for the process, so a scope is refused while another thread has one; under
/// viennacl_ext::thread_safe each thread has its own.
class current_context {
public:
  /// Without viennacl_ext::thread_safe, a borrowed context must be one of ViennaCL's numbered ones
  /// or of this library's.
  [[nodiscard]] explicit current_context(context ctx)
      : context_(std::move(ctx)), scope_(context_.viennacl()) {}

private:
  context context_;
#ifdef VIENNACL_EXT_THREAD_SAFE
  viennacl::ocl::backend<false>::scope scope_;
#else
  detail::registry_scope scope_;
#endif
};

} // namespace viennacl_ext
