#pragma once
/// \file
/// The release of these headers, for the preprocessor. CMake reads it from here.

#define VIENNACL_EXT_VERSION_MAJOR 0
#define VIENNACL_EXT_VERSION_MINOR 1
#define VIENNACL_EXT_VERSION_PATCH 0
