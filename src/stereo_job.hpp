#pragma once
/// \file
/// What `vclx stereo` does to one pair: rectify, survey, match, smooth and measure.

#include "rig_stage.hpp"
#include "stereo_options.hpp"

#include <viennacl_ext/parallel/device_group.hpp>
#include <viennacl_ext/stereo/result.hpp>

namespace vclx {

struct stereo_task {
  method_params method;
  bool has_disparities, has_min_disparity, smooths;
  measures wanted;
};

struct stereo_pair {
  viennacl_ext::grey_image left, right;
  viennacl_ext::host_image<std::uint8_t> left_mask, right_mask;
  /// With a calibration, the images are raw and in the order of the cameras' places.
  std::optional<sized_calibration> rig{};
  viennacl_ext::host_image<viennacl_ext::rgb> left_colours{}; ///< only for a cloud
};

struct stereo_outcome {
  viennacl_ext::stereo::host_result result;
  std::string estimated_range; ///< as options; empty if the range was given
  std::vector<std::string> warnings;
  measurements metric;
};

/// One pair on all of the group's devices.
stereo_outcome match_split(viennacl_ext::parallel::device_group& group, const stereo_task& task,
                           stereo_pair pair);

/// One pair after another on one device.
class stereo_job {
public:
  stereo_job(viennacl_ext::context ctx, const stereo_task& task);
  ~stereo_job();

  stereo_outcome operator()(stereo_pair pair);

private:
  struct kept_matcher;

  viennacl_ext::context context_;
  stereo_task task_;
  std::unique_ptr<kept_matcher> kept_;
  rig_stage rig_;
};

} // namespace vclx
