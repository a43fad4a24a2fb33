#pragma once
/// \file
/// From a calibrated rig's images to metres. Needs Eigen (the target viennacl_ext::geometry).

#include <viennacl_ext/core.hpp>
#include <viennacl_ext/geometry/calibration.hpp>
#include <viennacl_ext/geometry/camera.hpp>
#include <viennacl_ext/geometry/depth_pipeline.hpp>
#include <viennacl_ext/geometry/ego_motion.hpp>
#include <viennacl_ext/geometry/grid_mosaic.hpp>
#include <viennacl_ext/geometry/ground.hpp>
#include <viennacl_ext/geometry/motion_estimator.hpp>
#include <viennacl_ext/geometry/obstacle_finder.hpp>
#include <viennacl_ext/geometry/odometry.hpp>
#include <viennacl_ext/geometry/point_cloud.hpp>
#include <viennacl_ext/geometry/rectification.hpp>
#include <viennacl_ext/geometry/rectifier.hpp>
#include <viennacl_ext/geometry/reprojector.hpp>
#include <viennacl_ext/geometry/rig.hpp>
#include <viennacl_ext/geometry/score.hpp>
#include <viennacl_ext/geometry/suitability.hpp>
#include <viennacl_ext/geometry/trajectory.hpp>
#include <viennacl_ext/geometry/voxel_map.hpp>
