#pragma once
/// \file
/// Makes stock ViennaCL safe with one thread for each context, without changing its files.
///
/// It must come before everything else in *every* translation unit that uses ViennaCL, or the
/// program has two sets of tables. So do not include it: link viennacl_ext::thread_safe, or compile
/// with `-include viennacl_ext/parallel/thread_safe.hpp`.

#ifdef VIENNACL_FORWARDS_H
#error "thread_safe.hpp must precede ViennaCL: link the target viennacl_ext::thread_safe"
#endif
#define VIENNACL_EXT_THREAD_SAFE

#include <viennacl_ext/parallel/detail/locked_tables.hpp>
// The tables must be declared first.
#include <viennacl_ext/parallel/detail/locked_backend.hpp>
