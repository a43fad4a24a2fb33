#pragma once
/// \file
/// Disparity from rectified stereo pairs: semi-global matching and block matching.

#include <viennacl_ext/core.hpp>
#include <viennacl_ext/stereo/bm.hpp>
#include <viennacl_ext/stereo/pipeline.hpp>
#include <viennacl_ext/stereo/score.hpp>
#include <viennacl_ext/stereo/sgm.hpp>
#include <viennacl_ext/stereo/survey.hpp>
