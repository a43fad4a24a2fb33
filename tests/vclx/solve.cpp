#include <vclx/workplace.hpp>

#include <viennacl_ext/io/matrix_market.hpp>
#include <viennacl_ext/synthetic/systems.hpp>

namespace vclx_solve_tests {
namespace {

namespace vx = viennacl_ext;
using test::has;

/// With a.mtx, which is not symmetric, and two right-hand sides in b.mtx.
struct system_files : test::workplace {
  system_files() {
    here.with("a.mtx", "%%MatrixMarket matrix coordinate real general\n3 3 7\n1 1 4\n1 2 1\n2 1 "
                       "-1\n2 2 4\n2 3 1\n3 2 2\n3 3 5\n");
    here.with("b.mtx", "%%MatrixMarket matrix array real general\n3 2\n6\n10\n19\n4\n-1\n0\n");
  }
};

} // namespace

BOOST_FIXTURE_TEST_SUITE(solve, system_files)

BOOST_AUTO_TEST_CASE(a_solution_a_report_and_a_picture) {
  const test::outcome result =
      vclx("solve a.mtx b.mtx -o x.mtx --json --picture c.png --tolerance 1e-6");
  BOOST_TEST_REQUIRE(result.status == 0);
  BOOST_TEST(has(result.out, "{\"status\":\"converged\",\"iterations\":"));
  BOOST_TEST(has(result.out, "\"method\":\"bicgstab\""));
  const std::vector<double> x = vx::io::read_columns(here / "x.mtx", 3).values,
                            truth{1, 2, 3, 1, 0, 0};
  BOOST_TEST_REQUIRE(x.size() == truth.size());
  for (std::size_t i = 0; i < x.size(); ++i)
    BOOST_TEST(std::abs(x[i] - truth[i]) < 1e-5);
  BOOST_TEST(png("c.png").width() > 600);
}

BOOST_AUTO_TEST_CASE(a_failure_writes_nothing_unless_the_best_is_asked_for) {
  fails("solve a.mtx b.mtx -o old.pfm --method cg", 1, "not symmetric");
  fails("solve a.mtx -o x.mtx --max-iterations 1", 1, "--keep-best");
  fails("solve b.mtx -o x.mtx", 1, "3x2; it must be square");
  fails("solve a.mtx l.png -o x.mtx", 1, "l.png");
  fails("solve a.mtx b.mtx -o b.mtx", 2, "is an input");
  fails("solve a.mtx -o x.mtx --tolerance 2", 2, "tolerance");
  BOOST_TEST(vclx("solve a.mtx -o x.mtx --max-iterations 1 --keep-best").status == 1);
  BOOST_TEST(vx::io::read_columns(here / "x.mtx", 3).values[0] > 0);
}

BOOST_AUTO_TEST_CASE(devices_and_ranks_share_one_system) {
  const vx::synthetic::sparse_system grid = vx::synthetic::diffusion({9, 9, 12});
  vx::io::write_matrix_market(
      here / "grid.mtx",
      vx::linalg::compressed_rows<double>{grid.rows(), grid.starts, grid.columns, grid.values});
  const auto solution = [&](const std::string& options, const std::string& before = "") {
    const test::outcome run = vclx("solve grid.mtx -o x.mtx --json " + options, before);
    BOOST_TEST(run.status == 0, run.err);
    BOOST_TEST(std::count(run.out.begin(), run.out.end(), '{') == 1);
    return vx::io::read_columns(here / "x.mtx", grid.rows()).values;
  };
  const std::vector<double> whole = solution("--devices 0"), divided = solution("--devices 0,0");
  BOOST_TEST(divided != whole);
  BOOST_TEST(divided == whole, boost::test_tools::tolerance(1e-4)
                                   << boost::test_tools::per_element());
#if defined(MPIEXEC) && defined(VCLX_HAS_MPI)
  const std::string two_ranks = MPIEXEC " -n 2";
  BOOST_TEST(solution("--devices 0,0", two_ranks) == divided);

  // Each has a system of its own; one of those is bad; and one rank of a shared system fails.
  here.with("own.sh", "exec \"$@\" -o x$OMPI_COMM_WORLD_RANK.mtx\n");
  BOOST_TEST(vclx("solve a.mtx", two_ranks + " sh own.sh").status == 0);
  BOOST_TEST(test::read_bytes(here / "x0.mtx") == test::read_bytes(here / "x1.mtx"));
  here.with("one_bad.sh",
            "exec \"$@\" $([ $OMPI_COMM_WORLD_RANK = 0 ] && echo l.png || echo grid.mtx)\n");
  BOOST_TEST(vclx("solve -o kept.mtx", two_ranks + " sh one_bad.sh").status == 1);
  BOOST_TEST(exists(here / "kept.mtx"));
  const test::outcome failed = vclx("solve grid.mtx -o absent/x.mtx", two_ranks);
  BOOST_TEST((failed.status == 1 && has(failed.err, "absent/x.mtx")));
#endif
}

BOOST_AUTO_TEST_CASE(only_the_first_rank_answers_without_mpi) {
  const test::outcome second = vclx("solve a.mtx -o x.mtx --json", "PMI_RANK=1 PMI_SIZE=2");
  BOOST_TEST((second.status == 0 && second.out.empty()));
  BOOST_TEST(!exists(here / "x.mtx"));
  BOOST_TEST(vclx("solve a.mtx -o x.mtx --alone", "PMI_RANK=1 PMI_SIZE=2").status == 0);
  BOOST_TEST(exists(here / "x.mtx"));
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace vclx_solve_tests
