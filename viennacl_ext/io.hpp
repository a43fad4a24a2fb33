#pragma once
/// \file
/// Image and disparity files. Link libpng, libjpeg and libtiff (the target viennacl_ext::io).

#include <viennacl_ext/io/disparity.hpp>
#include <viennacl_ext/io/file.hpp>
#include <viennacl_ext/io/images.hpp>
#include <viennacl_ext/io/picture.hpp>
