#pragma once
/// \file
/// Filters of device images.

#include <viennacl_ext/core.hpp>
#include <viennacl_ext/imgproc/frame.hpp>
#include <viennacl_ext/imgproc/remapper.hpp>
#include <viennacl_ext/imgproc/smoother.hpp>
