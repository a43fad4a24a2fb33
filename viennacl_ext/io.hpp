#pragma once
/// \file
/// Image, disparity and flow files. Link libpng, libjpeg and libtiff (the target viennacl_ext::io).

#include <viennacl_ext/io/disparity.hpp>
#include <viennacl_ext/io/file.hpp>
#include <viennacl_ext/io/flow.hpp>
#include <viennacl_ext/io/images.hpp>
#include <viennacl_ext/io/picture.hpp>
