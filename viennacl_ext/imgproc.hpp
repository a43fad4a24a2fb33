#pragma once
/// \file
/// Filters of device images.

#include <viennacl_ext/core.hpp>
#include <viennacl_ext/imgproc/blob_finder.hpp>
#include <viennacl_ext/imgproc/box_filters.hpp>
#include <viennacl_ext/imgproc/frame.hpp>
#include <viennacl_ext/imgproc/grey_converter.hpp>
#include <viennacl_ext/imgproc/point_filters.hpp>
#include <viennacl_ext/imgproc/remapper.hpp>
#include <viennacl_ext/imgproc/smoother.hpp>
