#pragma once
/// \file
/// Dense optical flow. flow/session.hpp adds the shape of NVIDIA's interface.

#include <viennacl_ext/core.hpp>
#include <viennacl_ext/flow/estimator.hpp>
#include <viennacl_ext/flow/global_motion.hpp>
#include <viennacl_ext/flow/interpolator.hpp>
#include <viennacl_ext/flow/point_tracker.hpp>
#include <viennacl_ext/flow/score.hpp>
#include <viennacl_ext/flow/warper.hpp>
