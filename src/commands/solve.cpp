#include "commands/commands.hpp"
#include "options/device_option.hpp"
#include "run/console.hpp"
#include "run/mpi_session.hpp"
#include "run/signals.hpp"

#include <viennacl_ext/io/convergence_picture.hpp>
#include <viennacl_ext/io/images.hpp>
#include <viennacl_ext/io/matrix_market.hpp>
#include <viennacl_ext/parallel/divided_solver.hpp>

#include <nlohmann/json.hpp>

#include <iomanip>

namespace vclx {

namespace {

namespace linalg = vx::linalg;

template <typename Enum>
std::map<std::string, Enum> choices_up_to(Enum last) {
  std::map<std::string, Enum> choices{{"auto", Enum::automatic}};
  for (int value = 1; value <= static_cast<int>(last); ++value)
    choices[to_string(static_cast<Enum>(value))] = static_cast<Enum>(value);
  return choices;
}

/// A X = B as it was read. The sides become the solutions.
template <typename T>
struct read_system {
  linalg::compressed_rows<T> matrix;
  vx::io::dense_columns<T> sides, near_null_space;
};

template <typename T>
std::vector<linalg::solver_report> solve_whole(const vx::device_info& device, read_system<T>& given,
                                               const linalg::solver_params& prm, bool keeps_best) {
  const vx::context ctx(device);
  const auto on_device = [&](const vx::io::dense_columns<T>& from) {
    return linalg::to_device(ctx, from.rows, from.columns, from.values.data());
  };
  linalg::solver<T> solver(linalg::to_device(ctx, std::exchange(given.matrix, {})), prm);
  solver.set_near_null_space(on_device(given.near_null_space));
  viennacl::matrix_base<T> x = on_device(given.sides);
  const graceful_stop winding_up(/*is_patient=*/keeps_best, [] {});
  std::vector<linalg::solver_report> reports = solver(x, x);
  given.sides.values = linalg::to_host(x);
  return reports;
}

template <typename T>
std::vector<linalg::solver_report>
solve_divided(const std::vector<vx::device_info>& devices, const vx::parallel::division_params& how,
              read_system<T>& given, const linalg::solver_params& prm, bool keeps_best) {
  vx::parallel::divided_solver<T> solver(
      {vx::parallel::device_group(devices), std::exchange(given.matrix, {}), how}, prm);
  solver.set_near_null_space(given.near_null_space.columns,
                             std::move(given.near_null_space.values));
  const graceful_stop winding_up(/*is_patient=*/keeps_best, [] {});
  std::vector<linalg::solver_report> reports;
  for (std::size_t column = 0; column < given.sides.columns; ++column) {
    T* side = given.sides.values.data() + column * given.sides.rows;
    std::vector<T> x;
    reports.push_back(solver(std::vector<T>(side, side + given.sides.rows), x));
    std::copy(x.begin(), x.end(), side);
  }
  return reports;
}

struct solve_command {
  using clock = std::chrono::steady_clock;

  const std::map<std::string, linalg::krylov_method> methods =
      choices_up_to(linalg::krylov_method::gmres);
  const std::map<std::string, linalg::preconditioner> preconditioners =
      choices_up_to(linalg::preconditioner::dense_lu);

  std::string matrix, sides, solution, picture, near_null_space;
  std::string method = "auto", precondition = "auto", precision = "auto";
  option tolerance, absolute_tolerance, max_iterations, restart;
  bool keeps_best = false, json = false, is_alone = false;
  device_option devices;

  void add_options(const command& parser) {
    const auto help = [](const char* name) { return help_of(linalg::solver_parameters, name); };
    parser.add_path("A", matrix, "A square matrix, as a Matrix Market file").required();
    parser.add_path("B", sides, "The right-hand sides, one in each column; ones if left out");
    parser.add_path("-o,--output", solution, "Where the solution goes, as a Matrix Market file")
        .required();
    parser.add_choice("--method", method, names_of(methods), help("method"));
    parser.add_choice("--precondition", precondition, names_of(preconditioners),
                      help("precondition"));
    tolerance = parser.add_parameter<double>(
        "tolerance", concat(help("tolerance"), "; 1e-8, or 1e-5 in float").c_str());
    absolute_tolerance =
        parser.add_parameter<double>("absolute-tolerance", help("absolute_tolerance"));
    max_iterations = parser.add_parameter<int>("max-iterations", help("max_iterations"));
    restart = parser.add_parameter<int>("restart", help("restart"));
    parser.add_choice("--precision", precision, {"auto", "float", "double"},
                      "auto is double if the device has it");
    parser.add_path("--near-null-space", near_null_space,
                    "Columns that A takes to nearly 0, such as rigid motions, for amg");
    parser.add_flag("--keep-best", keeps_best, help("keep_best"));
    parser.add_path("--picture", picture, "A PNG of the convergence, written even if it fails");
    parser.add_flag("--json", json, "Print one JSON object");
    parser.add_flag("--alone", is_alone, "Under mpirun, solve without the other ranks");
    devices.add_to(parser);
  }

  linalg::solver_params params_for(double usual_tolerance) const {
    linalg::solver_params prm{usual_tolerance};
    const auto take = [](const option& from, auto& to) {
      if (from.is_given())
        to = from.value<std::decay_t<decltype(to)>>();
    };
    take(tolerance, prm.tolerance);
    take(absolute_tolerance, prm.absolute_tolerance);
    take(max_iterations, prm.max_iterations);
    take(restart, prm.restart);
    prm.method = methods.at(method);
    prm.precondition = preconditioners.at(precondition);
    prm.keep_best = true; // for the residual that was reached
    as_usage([&] { validate(prm); });
    return prm;
  }

  /// Before the work, which may be long.
  void check_outputs() const {
    if (!picture.empty() && vx::io::extension_of(picture) != ".png")
      throw usage_error("--picture", "its name must end in .png");
    std::set<fs::path> taken;
    for (const std::string& input : {matrix, sides, near_null_space})
      if (!input.empty()) {
        vx::io::require_readable(input);
        taken.insert(vx::io::target_of(input));
      }
    for (const std::string& output : {solution, picture}) {
      if (output.empty())
        continue;
      if (!taken.insert(vx::io::target_of(output)).second)
        throw usage_error(output + " is an input or another output already");
      const vx::io::output_file trial(output);
    }
  }

  void run(const command& parser) const {
    params_for(linalg::usual_tolerance<double>);
    // Ranks that are given other files or settings have a system of their own.
    std::string job = parser.settings();
    for (const std::string& path : {matrix, sides, near_null_space, solution})
      job += '\0' + (path.empty() ? path : fs::absolute(path).string());
    show_status("waiting for the other ranks");
    const vx::parallel::division_params how{is_alone ? nullptr : join_ranks(job)};
    show_status("");
    if (!how.ranks && !is_alone && rank_among_all().index != 0)
      return;
    // An orderly end lets the other ranks finish, and waits for them. So it comes last.
    bool is_awaited = how.ranks && how.ranks->size() > 1;
    try {
      solve_in_its_precision(how, is_awaited);
    } catch (...) {
      if (!is_awaited)
        leave_ranks();
      throw;
    }
    leave_ranks();
  }

  /// `is_awaited` becomes false once no other rank depends on this one.
  void solve_in_its_precision(const vx::parallel::division_params& how, bool& is_awaited) const {
    if (is_first(how))
      check_outputs();
    const std::vector<vx::device_info> own =
        devices.chosen(how.ranks || is_alone ? rank_on_this_machine() : rank());
    if (precision == "double" || (precision == "auto" && all_have_double(own, how)))
      solve<double>(own, how, params_for(linalg::usual_tolerance<double>), is_awaited);
    else
      solve<float>(own, how, params_for(linalg::usual_tolerance<float>), is_awaited);
  }

  static bool is_first(const vx::parallel::division_params& how) {
    return !how.ranks || how.ranks->index() == 0;
  }

  static bool all_have_double(const std::vector<vx::device_info>& own,
                              const vx::parallel::division_params& how) {
    const bool have =
        std::all_of(own.begin(), own.end(), std::mem_fn(&vx::device_info::has_double));
    const std::vector<std::string> answers(how.ranks ? how.ranks->size() : 1, have ? "yes" : "no");
    return (!how.ranks || how.ranks->exchange(answers) == answers) && have;
  }

  template <typename T>
  read_system<T> read() const {
    show_status("reading " + fs::path(matrix).filename().string());
    linalg::compressed_rows<T> rows = vx::io::read_sparse_matrix<T>(matrix);
    const std::size_t size = rows.rows();
    if (size != rows.width || size == 0)
      throw vx::io::file_error(matrix, concat("the matrix is ", size, 'x', rows.width,
                                              "; it must be square, and not empty"));
    vx::io::dense_columns<T> columns =
        sides.empty() ? vx::io::dense_columns<T>{size, 1, std::vector<T>(size, 1)}
                      : vx::io::read_columns<T>(sides, size);
    if (columns.columns == 0)
      throw vx::io::file_error(sides, "it has no columns");
    auto motions = near_null_space.empty() ? vx::io::dense_columns<T>{size, 0, {}}
                                           : vx::io::read_columns<T>(near_null_space, size);
    return {std::move(rows), std::move(columns), std::move(motions)};
  }

  template <typename T>
  void solve(const std::vector<vx::device_info>& own, const vx::parallel::division_params& how,
             linalg::solver_params prm, bool& is_awaited) const {
    read_system<T> given = read<T>();
    show_status("setting up");
    const clock::time_point start = clock::now();
    prm.progress = [shown = start](int iterations, double residual) mutable {
      constexpr std::chrono::milliseconds redraw_interval(100);
      if (clock::now() - shown >= redraw_interval) {
        shown = clock::now();
        show_status(
            concat("iteration ", iterations, ", residual ", std::setprecision(2), residual));
      }
      return !is_stopping();
    };
    const std::vector<linalg::solver_report> reports =
        own.size() > 1 || (how.ranks && how.ranks->size() > 1)
            ? solve_divided(own, how, given, prm, keeps_best)
            : solve_whole(own.front(), given, prm, keeps_best);
    const clock::duration spent = clock::now() - start;
    show_status("");
    is_awaited = false;
    if (is_first(how))
      conclude(reports, given.sides, prm.tolerance, spent);
  }

  template <typename T>
  void conclude(const std::vector<linalg::solver_report>& reports,
                const vx::io::dense_columns<T>& x, double goal,
                std::chrono::duration<double> spent) const {
    const auto badness = [](const linalg::solver_report& each) {
      return std::tuple(std::isnan(each.residual), !each.converged(), each.residual);
    };
    const auto worst =
        std::max_element(reports.begin(), reports.end(),
                         [&](const auto& a, const auto& b) { return badness(a) < badness(b); });
    const bool has_iterate = !std::isnan(worst->residual);
    if (worst->converged() || (keeps_best && has_iterate))
      vx::io::write_matrix_market(solution, x);
    std::vector<std::vector<double>> histories;
    int iterations = 0;
    for (const linalg::solver_report& each : reports) {
      histories.push_back(each.history);
      iterations = std::max(iterations, each.iterations);
    }
    if (!picture.empty())
      vx::io::write_png(picture, vx::io::convergence_picture(histories, goal));

    if (json)
      say(nlohmann::ordered_json{{"status", to_string(worst->status)},
                                 {"iterations", iterations},
                                 {"residual", worst->residual},
                                 {"scaled_residual", worst->scaled_residual},
                                 {"inconsistency", worst->inconsistency},
                                 {"method", to_string(worst->method)},
                                 {"precondition", to_string(worst->precondition)},
                                 {"precision", sizeof(T) == sizeof(float) ? "float" : "double"},
                                 {"rows", x.rows},
                                 {"columns", x.columns},
                                 {"seconds", spent.count()}}
              .dump());
    const std::string outcome =
        concat(reports.size() > 1 && !worst->converged()
                   ? concat("column ", worst - reports.begin() + 1, ": ")
                   : "",
               worst->method, " with ",
               worst->precondition == linalg::preconditioner::none ? "no preconditioner"
                                                                   : to_string(worst->precondition),
               ' ', to_string(worst->status), "; ", iterations, " iterations, residual ",
               std::setprecision(2), worst->residual);
    if (!worst->converged())
      throw vx::error(outcome +
                      (has_iterate && !keeps_best ? "; --keep-best writes the best iterate" : ""));
    if (!json)
      say(outcome + (sides.empty() ? ", for a right-hand side of ones" : ""));
  }
};

} // namespace

void add_solve(const command& program) {
  add_command<solve_command>(program, "solve", "Solve a sparse linear system A X = B");
}

} // namespace vclx
