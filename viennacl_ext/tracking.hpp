#pragma once
/// \file
/// From a fixed camera's frames to blobs, and from those to tracks.

#include <viennacl_ext/imgproc.hpp>
#include <viennacl_ext/tracking/background_model.hpp>
#include <viennacl_ext/tracking/detector.hpp>
#include <viennacl_ext/tracking/homography.hpp>
#include <viennacl_ext/tracking/params.hpp>
#include <viennacl_ext/tracking/tracker.hpp>
