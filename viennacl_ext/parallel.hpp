#pragma once
/// \file
/// One thread for each context; one pair on several devices; streams of frames. Link Boost.Thread
/// (the target viennacl_ext::parallel). parallel/divided_solver.hpp adds one linear system on
/// several.

#include <viennacl_ext/core.hpp>
#include <viennacl_ext/parallel/device_group.hpp>
#include <viennacl_ext/parallel/flow_stage.hpp>
#include <viennacl_ext/parallel/frame_stream.hpp>
#include <viennacl_ext/parallel/pipeline_stage.hpp>
#include <viennacl_ext/parallel/split_matcher.hpp>
#include <viennacl_ext/parallel/split_over.hpp>
#include <viennacl_ext/parallel/stereo_stage.hpp>
