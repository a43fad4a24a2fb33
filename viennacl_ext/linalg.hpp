#pragma once
/// \file
/// Linear algebra on ViennaCL's vectors and matrices of float and double.

#include <viennacl_ext/core.hpp>
#include <viennacl_ext/linalg/cg.hpp>
#include <viennacl_ext/linalg/coupled_laplacian.hpp>
#include <viennacl_ext/linalg/grid_laplacian.hpp>
#include <viennacl_ext/linalg/least_squares.hpp>
#include <viennacl_ext/linalg/matrix_product.hpp>
#include <viennacl_ext/linalg/matrix_vector.hpp>
#include <viennacl_ext/linalg/reductions.hpp>
#include <viennacl_ext/linalg/scaled_sum.hpp>
#include <viennacl_ext/linalg/sparse.hpp>
#include <viennacl_ext/linalg/stock_launches.hpp>
