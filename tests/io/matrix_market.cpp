#include <support/errors.hpp>
#include <support/folder.hpp>

#include <viennacl_ext/io/convergence_picture.hpp>
#include <viennacl_ext/io/matrix_market.hpp>

#include <boost/test/unit_test.hpp>

namespace io_matrix_market_tests {
namespace {

namespace vx = viennacl_ext;
namespace io = vx::io;
using doubles = std::vector<double>;

/// Column after column, from both readers.
doubles read_both_ways(const std::string& text) {
  const test::folder here;
  const auto path = here.with("a.mtx", text);
  const auto sparse = io::read_sparse_matrix(path);
  doubles dense(sparse.rows() * sparse.width);
  for (std::size_t row = 0; row < sparse.rows(); ++row)
    for (std::size_t k = sparse.starts[row]; k < sparse.starts[row + 1]; ++k)
      dense[sparse.columns[k] * sparse.rows() + row] = sparse.values[k];
  BOOST_TEST(io::read_columns(path, sparse.rows()).values == dense);
  return dense;
}

const std::string banner = "%%MatrixMarket matrix ";

} // namespace

BOOST_AUTO_TEST_SUITE(matrix_market)

BOOST_AUTO_TEST_CASE(every_form_and_symmetry) {
  for (const auto& [text, expected] : std::vector<std::pair<std::string, doubles>>{
           {"coordinate real general\n2 3 3\n2 3 0.5\n1 1 -1\n2 3 0.25\n", {-1, 0, 0, 0, 0, 0.75}},
           {"coordinate integer symmetric\n2 2 2\n1 1 3\n2 1 4\n", {3, 4, 4, 0}},
           {"coordinate real hermitian\n2 2 1\n1 2 4\n", {0, 4, 4, 0}},
           {"coordinate pattern symmetric\n2 2 2\n2 2\n2 1\n", {0, 1, 1, 1}},
           {"coordinate real skew-symmetric\n2 2 1\n2 1 4\n", {0, 4, -4, 0}},
           {"coordinate real general\n2 1 0\n", {0, 0}},
           {"array real general\n2 2\n1\n2\n3\n4\n", {1, 2, 3, 4}},
           {"array integer symmetric\n3 3\n1\n2\n3\n4\n5\n6\n", {1, 2, 3, 2, 4, 5, 3, 5, 6}},
           {"array real skew-symmetric\n3 3\n1\n2\n3\n", {0, 1, 2, -1, 0, 3, -2, -3, 0}}})
    BOOST_TEST(read_both_ways(banner + text) == expected, boost::test_tools::per_element());
}

BOOST_AUTO_TEST_CASE(files_as_people_save_them) {
  for (const std::string end : {"\n", "\r\n", "\r"})
    BOOST_TEST(
        read_both_ways(vx::concat("\xEF\xBB\xBF%%matrixmarket MATRIX Coordinate Real General ", end,
                                  "% é", end, end, " 2\t2  2", end, "1 1 +1.5D+01 % note", end, "%",
                                  end, "2.0 2 .5")) == (doubles{15, 0, 0, 0.5}));
}

BOOST_AUTO_TEST_CASE(broken_files_are_refused_with_the_line) {
  const test::folder here;
  const std::string general = banner + "coordinate real general\n";
  for (const auto& [text, cause] : std::vector<std::pair<std::string, const char*>>{
           {"", "line 1: a Matrix Market file starts"},
           {"1 2 3\n", "line 1: a Matrix Market file starts"},
           {"\x1F\x8B\x08", "compressed"},
           {banner + "coordinate complex general\n1 1 1\n1 1 1 0\n",
            "line 1: the matrix is complex"},
           {banner + "coordinate real upper\n", "line 1: \"upper\" is not known"},
           {banner + "array real symmetric\n2 3\n", "line 2: a matrix of 2x3 cannot be symmetric"},
           {banner + "array real general\n90000 90000\n1\n",
            "line 2: it claims 8100000000 entries"},
           {banner + "coordinate real symmetric\n2 2 2\n1 2 1\n2 1 1\n", "must say general"},
           {banner + "coordinate real skew-symmetric\n2 2 1\n1 1 1\n", "line 3: a skew-symmetric"},
           {general + "%\n2 2\n", "line 3: the numbers of rows"},
           {general + "2 -2 1\n", "line 2: \"-2\" is no number of columns"},
           {general + "9999999999 2 1\n1 1 1\n", "line 2: there are \"9999999999\" rows"},
           {general + "400000000 400000000 1\n1 1 1\n", "line 2: it claims 400000000x400000000"},
           {general + "2 2 2000000000\n1 1 1\n", "line 2: it claims 2000000000 entries"},
           {general + "2 2 2\n1 1 1\n", "line 3: the file ends after 1 of the 2"},
           {general + "2 2 1\n1 1 1\n2 2 1\n", "line 4: the file goes on"},
           {general + "2 2 1\n0 1 1\n", "line 3: the row must be from 1 to 2"},
           {general + "2 2 1\n1 3 1\n", "line 3: the column must be from 1 to 2"},
           {general + "2 2 1\n1 1\n", "line 3: an entry needs 3 numbers"},
           {general + "2 2 1\n1 1 1,5\n", "line 3: \"1,5\" is no number"},
           {general + "2 2 1\n1 1 nan\n", "line 3: \"nan\" is not finite"},
           {general + "2 2 1\n1 1 1e60\n", "line 3: \"1e60\" is not finite"}})
    BOOST_CHECK_EXCEPTION(io::read_sparse_matrix<float>(here.with("a.mtx", text)), io::file_error,
                          test::says(cause));
  BOOST_CHECK_EXCEPTION(io::read_columns(here.with("b.mtx", general + "3 1 0\n"), 2),
                        io::file_error, test::says("line 2: it has 3 rows"));
  BOOST_CHECK_EXCEPTION(io::read_columns(here.with("b.mtx", general + "2 400000000 0\n"), 2),
                        io::file_error, test::says("too large"));
}

BOOST_AUTO_TEST_CASE(what_is_written_reads_back_the_same) {
  const test::folder here;
  const vx::linalg::compressed_rows<double> a{3, {0, 2, 2}, {0, 2}, {1.0 / 3, -2e-300}};
  io::write_matrix_market(here / "a.mtx", a);
  const auto again = io::read_sparse_matrix(here / "a.mtx");
  BOOST_TEST((again.width == 3 && again.starts == a.starts && again.columns == a.columns &&
              again.values == a.values));
  const io::dense_columns<float> row{1, 3, {0.1F, 7, -1e30F}};
  io::write_matrix_market(here / "b.mtx", row);
  BOOST_TEST(io::read_columns<float>(here / "b.mtx", 3).values == row.values);
}

BOOST_AUTO_TEST_CASE(a_picture_of_convergence_falls_to_the_tolerance) {
  const auto picture = io::convergence_picture({{1, 1e-2, 1e-4}, {1, NAN}, {0}, {}}, 1e-4);
  const auto row_of = [&](const vx::host_image<vx::rgb>& shown, int x, vx::rgb colour) {
    int y = 0;
    while (y < shown.height() && std::memcmp(&shown(x, y), &colour, sizeof(colour)) != 0)
      ++y;
    return y;
  };
  const auto one = io::convergence_picture({{1, 1e-2, 1e-4}}, 1e-4);
  const vx::rgb blue{20, 90, 200};
  BOOST_TEST(picture.size() == one.size());
  BOOST_TEST(row_of(one, 100, blue) < row_of(one, 400, blue) - 100);
  BOOST_TEST(std::abs(row_of(one, 690, blue) - row_of(one, 100, {210, 40, 40})) < 6);
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace io_matrix_market_tests
