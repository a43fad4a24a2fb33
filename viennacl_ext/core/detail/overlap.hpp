#pragma once
/// \file
/// Refusing outputs that share memory with each other, or with what is still to be read.

#include <viennacl_ext/core/image_ref.hpp>

#include <initializer_list>

namespace viennacl_ext::detail {

/// An image of a call, and what messages call it.
struct operand {
  template <typename Image>
  operand(const char* called, const Image& pixels) : name(called), bytes(footprint_of(pixels)) {}
  operand(const char* called, footprint covered) : name(called), bytes(covered) {}

  const char* name;
  footprint bytes;
};

inline void refuse_overlap(const operand& output, const operand& other) {
  if (overlap(output.bytes, other.bytes))
    throw argument_error(
        concat(output.name, " overlaps ", other.name, "; it needs memory of its own"));
}

/// Call it before the outputs are sized, as that would take an input's pixels away.
inline void require_apart(std::initializer_list<operand> outputs,
                          std::initializer_list<operand> inputs) {
  for (const operand* output = outputs.begin(); output != outputs.end(); ++output) {
    for (const operand* earlier = outputs.begin(); earlier != output; ++earlier)
      refuse_overlap(*output, *earlier);
    for (const operand& input : inputs)
      refuse_overlap(*output, input);
  }
}

/// For work that reads each pixel only to write that same one.
inline void require_same_or_apart(const operand& output, std::initializer_list<operand> inputs) {
  for (const operand& input : inputs)
    if (!(output.bytes == input.bytes) && overlap(output.bytes, input.bytes))
      throw argument_error(concat(output.name, " overlaps a part of ", input.name,
                                  "; it must be the same pixels, or others altogether"));
}

} // namespace viennacl_ext::detail
