#define BOOST_TEST_MODULE viennacl_ext
#include <boost/test/unit_test.hpp>
