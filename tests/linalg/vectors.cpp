#include <linalg/operands.hpp>

#include <viennacl_ext/core/profiler.hpp>
#include <viennacl_ext/linalg/reductions.hpp>
#include <viennacl_ext/linalg/scaled_sum.hpp>
#include <viennacl_ext/linalg/stock_launches.hpp>

#include <numeric>

namespace linalg_vectors_tests {
namespace {

namespace vx = viennacl_ext;
namespace la = vx::linalg;
using boost::unit_test::label;
using test::arena;
using test::precisions;

struct place {
  std::size_t start, stride;

  double& at(test::doubles& values, std::size_t i) const { return values[start + i * stride]; }
};
const place places[] = {{0, 1}, {3, 1}, {8, 1}, {2, 3}};

template <typename T>
void check_scaled_sums(std::size_t n) {
  for (place to : places)
    for (place from : places) {
      // One buffer holds both, so they overlap in every way.
      arena<T> shared(3 * n + 9), apart(n);
      test::doubles before = shared.expected;
      la::scaled_sum(shared.vector(to.start, to.stride, n), 2,
                     shared.vector(from.start, from.stride, n), -0.5, apart.whole(), 3,
                     shared.vector(to.start, to.stride, n));
      for (std::size_t i = 0; i < n; ++i)
        to.at(shared.expected, i) =
            2 * from.at(before, i) - 0.5 * apart.expected[i] + 3 * to.at(before, i);
      BOOST_TEST(shared.as_expected());
    }
}

template <typename T>
void check_reductions(std::size_t n) {
  for (place where : places) {
    arena<T> memory(3 * n + 9), other(n);
    const auto x = memory.vector(where.start, where.stride, n);
    double dot = 0, sum = 0, sizes = 0, squares = 0, low = INFINITY, high = -INFINITY;
    for (std::size_t i = 0; i < n; ++i) {
      const double value = where.at(memory.expected, i);
      dot += value * other.expected[i];
      sum += value;
      sizes += std::abs(value);
      squares += value * value;
      low = std::min(low, value);
      high = std::max(high, value);
    }
    BOOST_TEST(la::dot(x, other.whole()) == dot);
    BOOST_TEST(la::sum(x) == sum);
    BOOST_TEST(la::norm_1(x) == sizes);
    BOOST_TEST(std::abs(la::norm_2(x) - std::sqrt(squares)) <=
               8 * std::numeric_limits<T>::epsilon() * std::sqrt(squares));
    BOOST_TEST(la::norm_inf(x) == std::max(high, -low));
    BOOST_TEST(la::min(x) == low);
    BOOST_TEST(la::max(x) == high);
  }
}

} // namespace

BOOST_AUTO_TEST_SUITE(vectors)

BOOST_AUTO_TEST_CASE(few_enough_for_oclgrind, *label("small")) {
  check_scaled_sums<float>(37);
  check_reductions<float>(4099);
}

BOOST_AUTO_TEST_CASE_TEMPLATE(ranges_slices_and_overlaps, T, precisions) {
  if (test::lacks_precision<T>())
    return;
  for (std::size_t n : {1, 15, 1000, 70001}) {
    check_scaled_sums<T>(n);
    check_reductions<T>(n);
  }
}

BOOST_AUTO_TEST_CASE_TEMPLATE(stock_containers_keep_their_padding_and_mix_with_ours, T,
                              precisions) {
  if (test::lacks_precision<T>())
    return;
  viennacl::vector<T> x = viennacl::scalar_vector<T>(130, 2, test::on_device());
  viennacl::vector<T> y(130, test::on_device());
  viennacl::scalar<T> total(0, test::on_device());
  la::scaled_sum(y, INFINITY, x, 1, y);
  la::scaled_sum(y, 0.25, x);
  y += x;
  const viennacl::vector_base<T> padded(y.handle().opencl_handle().get(), y.internal_size(), 0, 1,
                                        test::on_device());
  BOOST_TEST(la::sum(padded) == 2.5 * 130);

  la::dot(x, x, total);
  la::add_scaled(viennacl::project(y, viennacl::slice(1, 2, 65)), total,
                 viennacl::project(x, viennacl::range(5, 70)));
  BOOST_TEST(T{y[0]} == 2.5);
  BOOST_TEST(T{y[129]} == 2.5 + 520 * 2);
}

BOOST_AUTO_TEST_CASE_TEMPLATE(extreme_values, T, precisions) {
  if (test::lacks_precision<T>())
    return;
  for (double size :
       {double{std::numeric_limits<T>::max()} / 8, double{std::numeric_limits<T>::min()} * 64})
    BOOST_TEST(std::abs(la::norm_2(arena<T>({3 * size, 0, -4 * size}).whole()) / size - 5) < 1e-5);
  const arena<T> negative({-3, -2, -7});
  BOOST_TEST(la::max(negative.whole()) == -2);

  for (std::size_t spoilt : {0, 33333, 69999}) {
    test::doubles values = test::eighths(70000);
    values[spoilt] = NAN;
    const arena<T> x(values);
    for (T result : {la::sum(x.whole()), la::norm_1(x.whole()), la::norm_2(x.whole()),
                     la::norm_inf(x.whole()), la::min(x.whole()), la::max(x.whole())})
      BOOST_TEST(std::isnan(result));
  }
}

BOOST_AUTO_TEST_CASE(long_sums_are_accurate_and_repeatable) {
  test::doubles values(3'000'001);
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] = static_cast<float>(1 + std::sin(i));
  const arena<float> x(values);
  const float first = la::sum(x.whole());
  BOOST_TEST(std::abs(first / std::accumulate(values.begin(), values.end(), 0.0) - 1) < 2e-6);
  for (int run = 0; run < 5; ++run)
    BOOST_TEST(la::sum(x.whole()) == first);
}

BOOST_AUTO_TEST_CASE(empty_vectors) {
  viennacl::vector<float> none;
  viennacl::scalar<float> result(7, test::on_device());
  la::add_scaled(none, 2, none);
  la::norm_inf(none, result);
  BOOST_TEST(float{result} == 0);
  BOOST_TEST(la::dot(none, none) == 0);
  BOOST_CHECK_EXCEPTION(la::max(none), vx::argument_error, test::says("empty"));
}

BOOST_AUTO_TEST_CASE(refusals) {
  const arena<float> five(5), six(6);
  BOOST_CHECK_EXCEPTION(la::dot(five.whole(), six.whole()), vx::argument_error,
                        test::says("6 elements, but 5"));
  BOOST_CHECK_EXCEPTION(la::scaled_sum(five.whole(), 1, six.whole()), vx::argument_error,
                        test::says("6 elements"));
  const vx::image<float> elsewhere(vx::context::best(), {5, 1});
  BOOST_CHECK_EXCEPTION(la::dot(five.whole(), elsewhere.as_vector()), vx::argument_error,
                        test::says("different OpenCL contexts"));
  const viennacl::vector<float> on_host(5, viennacl::context(viennacl::MAIN_MEMORY));
  BOOST_CHECK_EXCEPTION(la::sum(on_host), vx::argument_error, test::says("not in OpenCL memory"));

  vx::device_info single_only = test::device().device();
  single_only.has_double = false;
  const vx::context limited(single_only);
  BOOST_CHECK_EXCEPTION(la::detail::pack_mapping<double>{limited}, vx::device_error,
                        test::says("no double precision"));
}

BOOST_AUTO_TEST_CASE(contexts_may_come_and_go) {
  for (int round = 0; round < 12; ++round) {
    const vx::image<float> ones(vx::context::best(), vx::host_image<float>({round + 1, 1}, 1));
    const vx::profiler recording(ones.context());
    la::add_scaled(ones.as_vector(), 2, ones.as_vector());
    BOOST_TEST(ones.download()(round, 0) == 3);
    BOOST_TEST(recording.times().at(0).name == "scaled_sum");
  }
}

BOOST_AUTO_TEST_CASE(wider_stock_launches_change_no_result) {
  using stock = viennacl::linalg::opencl::kernels::vector<float>;
  viennacl::ocl::context& ctx = test::device().viennacl();
  stock::init(ctx);
  const auto items = [&] {
    return ctx.get_kernel(stock::program_name(), "avbv_cpu_cpu").global_work_size(0);
  };
  const std::size_t before = items();
  la::widen_stock_launches<float>(ctx);
  BOOST_TEST(items() > before);
  for (std::size_t n : {5, 600'001}) {
    arena<float> x(n), y(2 * n);
    auto target = y.vector(1, 2, n);
    target += 0.5F * x.whole();
    for (std::size_t i = 0; i < n; ++i)
      y.expected[1 + 2 * i] += 0.5 * x.expected[i];
    BOOST_TEST(y.as_expected());
  }
}

BOOST_AUTO_TEST_CASE(a_slice_may_run_backwards_over_the_output) {
  arena<float> x(100);
  const test::doubles before = x.expected;
  la::scaled_sum(x.vector(0, 1, 90), 1, x.vector(99, test::backwards, 90));
  std::copy_n(before.rbegin(), 90, x.expected.begin());
  BOOST_TEST(x.as_expected());
}

BOOST_AUTO_TEST_CASE(a_scalar_without_a_value_can_take_a_result_but_be_no_factor) {
  const arena<float> x({1, 2, 4});
  viennacl::scalar<float> total;
  BOOST_CHECK_EXCEPTION(la::add_scaled(x.whole(), total, x.whole()), vx::argument_error,
                        test::says("never been given a value"));
  la::sum(x.whole(), total);
  BOOST_TEST(float{total} == 7);
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace linalg_vectors_tests
