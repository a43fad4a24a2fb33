#pragma once
/// \file
/// The constants of each step. The kernels' structs of the same names explain them.

#include <viennacl_ext/core/opencl.hpp>

namespace viennacl_ext::flow::detail {

struct match_rules {
  cl_int step_weight = 10;
  cl_int outside_cost = 170;
  cl_float jump = 256;
  cl_float least_jump = 0.25F;
  cl_float jump_contrast = 8;
  cl_float texture_ratio = 0.03F;
  cl_float texture_floor = 0.05F;
  cl_float step_ridge = 0.02F;
  cl_float longest_step = 0.7F;
};

struct fill_rules {
  cl_float tolerance = 1.8F;
  cl_float tolerance_share = 0.02F;
  cl_float border = 2;
  cl_float agreement = 3;
  cl_float least_support = 0.3F;
  cl_float decay = 0.1F;
  cl_float edge_decay = 0.1F;
  cl_float most_decay = 3;
  cl_float floor_weight = 1e-20F;
  cl_float ridge = 0.1F;
  cl_float far_ridge = 1e-4F;
  cl_float steepest = 0.6F;
  cl_float residual_scale = 1;
  cl_float keep_beyond = 1;
  cl_float keep_trust = 0.05F;
  cl_float least_trust = 0.1F;
};

struct blend_rules {
  cl_float spread = 1.5F;
  cl_float contrast = 20;
  cl_float mismatch = 10;
  cl_float least_match = 0.1F;
  cl_float doubted_weight = 0.5F;
  cl_float radius = 0.7F;
};

struct variational_rules {
  cl_float gradient = 1;
  cl_float brightness = 0.1F;
  cl_float flat_gradient = 0.5F;
  cl_float flat_brightness = 1;
  cl_float data_softness = 0.1F;
  cl_float outlier = 10;
  cl_float doubted_weight = 0.4F;
  cl_float smoothness = 1.5F;
  cl_float edge_contrast = 20;
  cl_float least_link = 0.05F;
  cl_float link_softness = 0.02F;
  cl_float jump = 10;
  cl_float slope_share = 1;
  cl_float inertia = 0.01F;
};

struct cost_rules {
  cl_float base = 0.05F;
  cl_float length = 0.005F;
  cl_float gap = 0.05F;
  cl_float least_gap = 0.2F;
  cl_float scatter = 0.2F;
  cl_float extrapolation = 0.05F;
  cl_float distrust = 0.1F;
  cl_float roughness = 0.1F;
  cl_float outside = 0.03F;
  cl_float occlusion_gap = 1;
  cl_float occlusion_share = 0.05F;
};

} // namespace viennacl_ext::flow::detail
