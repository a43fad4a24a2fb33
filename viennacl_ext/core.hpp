#pragma once
/// \file
/// Devices, contexts, programs, launches and images.

#include <viennacl_ext/core/context.hpp>
#include <viennacl_ext/core/current_context.hpp>
#include <viennacl_ext/core/device.hpp>
#include <viennacl_ext/core/error.hpp>
#include <viennacl_ext/core/event.hpp>
#include <viennacl_ext/core/flow_vector.hpp>
#include <viennacl_ext/core/host_buffer.hpp>
#include <viennacl_ext/core/host_image.hpp>
#include <viennacl_ext/core/image.hpp>
#include <viennacl_ext/core/image_ref.hpp>
#include <viennacl_ext/core/kernel.hpp>
#include <viennacl_ext/core/matrix_view.hpp>
#include <viennacl_ext/core/parameter.hpp>
#include <viennacl_ext/core/pixels.hpp>
#include <viennacl_ext/core/printing.hpp>
#include <viennacl_ext/core/profiler.hpp>
#include <viennacl_ext/core/program.hpp>
#include <viennacl_ext/core/rectangle.hpp>
#include <viennacl_ext/core/variant.hpp>
#include <viennacl_ext/core/version.hpp>
#include <viennacl_ext/core/viennacl_views.hpp>
