#pragma once
/// \file
/// Linear algebra on ViennaCL's vectors and matrices of float and double.

#include <viennacl_ext/core.hpp>
#include <viennacl_ext/linalg/coupled_laplacian.hpp>
#include <viennacl_ext/linalg/dense/cholesky.hpp>
#include <viennacl_ext/linalg/dense/lu.hpp>
#include <viennacl_ext/linalg/dense/qr.hpp>
#include <viennacl_ext/linalg/dense/triangular.hpp>
#include <viennacl_ext/linalg/grid_laplacian.hpp>
#include <viennacl_ext/linalg/least_squares.hpp>
#include <viennacl_ext/linalg/matrix_product.hpp>
#include <viennacl_ext/linalg/matrix_vector.hpp>
#include <viennacl_ext/linalg/preconditioners/amg.hpp>
#include <viennacl_ext/linalg/preconditioners/incomplete.hpp>
#include <viennacl_ext/linalg/preconditioners/jacobi.hpp>
#include <viennacl_ext/linalg/reductions.hpp>
#include <viennacl_ext/linalg/scaled_sum.hpp>
#include <viennacl_ext/linalg/solvers/bicgstab.hpp>
#include <viennacl_ext/linalg/solvers/cg.hpp>
#include <viennacl_ext/linalg/solvers/eigenpairs.hpp>
#include <viennacl_ext/linalg/solvers/gmres.hpp>
#include <viennacl_ext/linalg/solvers/solve.hpp>
#include <viennacl_ext/linalg/sparse.hpp>
#include <viennacl_ext/linalg/stock_launches.hpp>
#include <viennacl_ext/linalg/transfer.hpp>
