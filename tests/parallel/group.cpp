#include "devices.hpp"

#include <support/errors.hpp>

#include <viennacl_ext/parallel/per_worker.hpp>
#include <viennacl_ext/stereo/detail/engine.hpp>

#include <numeric>
#include <set>
#include <thread>

namespace parallel_group_tests {
namespace {

namespace vx = viennacl_ext;
using vx::parallel::device_group;

/// Notes the threads on which it is made and destroyed.
struct witness {
  witness(const vx::context& /*ctx*/, int refused_number, std::atomic<int>* made,
          std::atomic<int>* ended_at_home)
      : ended(ended_at_home) {
    if (++*made == refused_number)
      throw std::range_error("refused");
  }
  ~witness() { *ended += home == std::this_thread::get_id() ? 1 : 0; }

  std::atomic<int>* ended;
  std::thread::id home = std::this_thread::get_id();
};

} // namespace

BOOST_AUTO_TEST_SUITE(group)

BOOST_AUTO_TEST_CASE(each_worker_has_a_thread_and_a_context_even_on_one_device) {
  const vx::device_info device = vx::best_device();
  device_group first({device, device}), second({device});
  const auto identify = [](const vx::context& ctx) {
    return std::pair(std::this_thread::get_id(), ctx.handle());
  };
  std::set<std::thread::id> threads{std::this_thread::get_id()};
  std::set<cl_context> contexts;
  for (int again = 0; again < 3; ++again)
    for (auto [thread, ctx] : {first.submit(0, identify).get(), first.submit(1, identify).get(),
                               second.submit(0, identify).get()}) {
      threads.insert(thread);
      contexts.insert(ctx);
    }
  BOOST_TEST(threads.size() == 4U);
  BOOST_TEST(contexts.size() == 3U);
}

BOOST_AUTO_TEST_CASE(exceptions_keep_their_type_and_the_worker_goes_on) {
  device_group workers(test::devices(2));
  auto futures = workers.submit_to_all([](const vx::context&, std::size_t index) {
    if (index == 1)
      throw vx::budget_error("too little", 7);
    return index + 40;
  });
  BOOST_TEST(futures[0].get() == 40U);
  BOOST_CHECK_EXCEPTION(futures[1].get(), vx::budget_error, test::says("too little"));
  BOOST_TEST(
      workers.submit(1, [owned = std::make_unique<int>(5)](const vx::context&) { return *owned; })
          .get() == 5);
}

BOOST_AUTO_TEST_CASE(shutting_down_runs_what_was_submitted_in_order) {
  device_group workers(test::devices(1));
  std::promise<void> gate;
  workers.submit(0, [opened = gate.get_future()](const vx::context&) { opened.wait(); });
  std::vector<int> order, expected(100);
  std::iota(expected.begin(), expected.end(), 0);
  for (int number : expected)
    workers.submit(0, [&, number](const vx::context&) { order.push_back(number); });
  gate.set_value();
  workers.shut_down();
  BOOST_TEST(order == expected);
  BOOST_CHECK_EXCEPTION(workers.submit(0, [](const vx::context&) {}), vx::argument_error,
                        test::says("shut down"));
}

BOOST_AUTO_TEST_CASE(misuse_is_refused_rather_than_left_to_hang) {
  BOOST_CHECK_THROW(device_group(test::devices(0)), vx::argument_error);
  device_group workers(test::devices(1));
  BOOST_CHECK_THROW(workers.submit(1, [](const vx::context&) {}), vx::argument_error);
  BOOST_CHECK_EXCEPTION(workers.submit(0, [&](const vx::context&) { workers.shut_down(); }).get(),
                        vx::argument_error, test::says("its own device group"));
}

BOOST_AUTO_TEST_CASE(objects_end_on_their_workers_even_if_another_is_refused) {
  device_group workers(test::devices(3));
  std::atomic<int> made{0}, ended{0};
  { const vx::parallel::per_worker<witness> all(workers, 5, &made, &ended); }
  BOOST_TEST(ended == 3);
  BOOST_CHECK_THROW(vx::parallel::per_worker<witness>(workers, 5, &made, &ended), std::range_error);
  BOOST_TEST(ended == 5);
}

BOOST_AUTO_TEST_CASE(objects_keep_their_workers_alive) {
  std::atomic<int> made{0}, ended{0};
  {
    std::optional<device_group> workers(test::devices(2));
    const vx::parallel::per_worker<witness> all(*workers, 0, &made, &ended);
    workers.reset();
    const auto at_home = [&](const vx::context&) {
      return all[1].home == std::this_thread::get_id();
    };
    BOOST_TEST(all.group().submit(1, at_home).get());
  }
  BOOST_TEST(ended == 2);
}

BOOST_AUTO_TEST_CASE(a_task_may_hold_the_last_of_its_group) {
  std::atomic<int> made{0}, ended{0};
  std::promise<void> gate, thread_ended;
  {
    const device_group workers(test::devices(1));
    auto all = std::make_shared<vx::parallel::per_worker<witness>>(workers, 0, &made, &ended);
    workers.submit(0, [&, all, opened = gate.get_future()](const vx::context&) {
      opened.wait();
      thread_ended.set_value_at_thread_exit();
    });
  }
  gate.set_value();
  thread_ended.get_future().wait();
  BOOST_TEST(ended == 1);
}

BOOST_AUTO_TEST_CASE(workers_share_no_context_with_their_maker_and_pass_theirs_on) {
  const viennacl::ocl::context* kept = &vx::context::best().viennacl();
  std::set<const viennacl::ocl::context*> used;
  for (int round = 0; round < 4; ++round) {
    const device_group workers({vx::best_device()});
    // The context's last copy goes on this thread, but only the worker was handed it.
    const auto hand_out = [](const vx::context& ctx) { return std::pair(ctx, &ctx.viennacl()); };
    const auto [ctx, wrapped] = workers.submit(0, hand_out).get();
    workers.shut_down();
    BOOST_TEST(wrapped != kept);
    used.insert(wrapped);
  }
  BOOST_TEST(used.size() == 1U);
}

BOOST_AUTO_TEST_CASE(a_device_that_gives_no_context_fails_the_constructor) {
  BOOST_CHECK_THROW(device_group({vx::best_device(), vx::device_info()}), vx::opencl_error);
}

BOOST_AUTO_TEST_CASE(workers_on_one_device_divide_its_default_budget) {
  vx::device_info shared = vx::best_device();
  shared.sharers = 2; // as with another process
  const vx::parallel::device_group group({shared, shared, shared});
  const auto budget = [](const vx::context& ctx) {
    return vx::detail::limits_on(ctx.device(), 0).total;
  };
  BOOST_TEST(group.submit(1, budget).get() == shared.memory_bytes / 12);
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace parallel_group_tests
