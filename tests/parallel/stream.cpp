#include "devices.hpp"

#include <stereo/pairs.hpp>
#include <support/device.hpp>
#include <support/errors.hpp>

#include <viennacl_ext/parallel.hpp>

#include <malloc.h>
#include <set>

namespace parallel_stream_tests {
namespace {

namespace vx = viennacl_ext;
using namespace vx::parallel;

/// Sends an image to the device and back. An empty one fails.
struct echo {
  using frame = vx::host_image<int>;

  explicit echo(const vx::context& /*ctx*/) {}

  vx::host_view<const int> operator()(const frame& pixels, frame_transfer& transfer) const {
    if (pixels.empty())
      throw std::length_error("no pixels");
    return transfer.download(transfer.upload(pixels));
  }
};

/// Of a size that depends on the number, so that the ring's memory must grow.
echo::frame numbered(int number) {
  return test::noise<int>({5 + number % 7 * 30, 3 + number % 4}, number, 1 << 30);
}

bool holds(frame_stream<echo>::received& done, int number) {
  return test::same_pixels(vx::host_image<int>(done.get()), numbered(number));
}

} // namespace

BOOST_AUTO_TEST_SUITE(stream)

BOOST_AUTO_TEST_CASE(frames_come_back_in_order_and_a_bad_one_spoils_no_other) {
  device_group workers(test::devices(3));
  frame_stream<echo> frames(workers);
  auto producer = std::async(std::launch::async, [&] {
    for (int number = 0; number < 60; ++number)
      frames.submit(number == 17 ? echo::frame() : numbered(number));
    frames.close();
  });
  std::vector<frame_stream<echo>::received> kept;
  while (auto done = frames.receive())
    kept.push_back(std::move(*done));
  BOOST_TEST_REQUIRE(kept.size() == 60U);
  std::set<std::size_t> used;
  for (int number = 0; number < 60; ++number) {
    BOOST_TEST(kept[number].index() == static_cast<std::uint64_t>(number));
    used.insert(kept[number].worker());
    if (number == 17)
      BOOST_CHECK_THROW(kept[number].get(), std::length_error);
    else
      BOOST_TEST(holds(kept[number], number));
  }
  BOOST_TEST(used.size() == 3U);
  BOOST_CHECK_EXCEPTION(frames.submit(numbered(0)), vx::argument_error, test::says("closed"));
}

BOOST_AUTO_TEST_CASE(a_stream_of_flow_gives_what_an_estimator_does) {
  const vx::flow::params prm{vx::flow::preset::fast, 4};
  const flow_stage::frame pair{test::noise<std::uint8_t>({50, 30}, 1),
                               test::noise<std::uint8_t>({50, 30}, 2)};
  vx::flow::result expected;
  vx::flow::estimator(test::device(), prm)(pair.first, pair.second, expected);
  device_group workers({test::device().device()});
  frame_stream<flow_stage> frames(workers, {}, prm);
  frames.submit(pair);
  frames.close();
  int received = 0;
  for (; auto done = frames.receive(); ++received)
    BOOST_TEST(test::same_pixels(vx::host_image<vx::flow_vector>(done->get()),
                                 expected.forward.download()));
  BOOST_TEST(received == 1);
}

BOOST_AUTO_TEST_CASE(the_queue_is_bounded) {
  device_group workers(test::devices(1));
  frame_stream<echo> frames(workers, {2, 3, when_full::wait});
  int accepted = 0;
  while (!frames.full())
    frames.submit(numbered(accepted++));
  BOOST_TEST(accepted == 5);

  std::atomic<bool> receiving{false};
  auto waited = std::async(std::launch::async, [&] {
    frames.submit(numbered(5));
    return receiving.load();
  });
  waited.wait_for(std::chrono::milliseconds(50));
  receiving = true;
  frames.receive();
  BOOST_TEST(waited.get());
}

BOOST_AUTO_TEST_CASE(a_live_source_loses_its_oldest_waiting_frames) {
  device_group workers(test::devices(1));
  frame_stream<echo> frames(workers, {2, 2, when_full::drop_oldest});
  for (int number = 0; number < 10; ++number)
    frames.submit(numbered(number));
  frames.close();
  std::vector<int> survivors;
  while (auto done = frames.receive()) {
    survivors.push_back(static_cast<int>(done->index()));
    BOOST_TEST(holds(*done, survivors.back()));
  }
  BOOST_TEST(survivors == (std::vector{0, 1, 8, 9}));
  BOOST_TEST(frames.dropped() == 6U);
}

BOOST_AUTO_TEST_CASE(a_frame_outlives_its_stream_and_its_group) {
  std::optional<frame_stream<echo>::received> kept;
  {
    device_group workers(test::devices(2));
    frame_stream<echo> frames(workers);
    for (int number = 0; number < 7; ++number)
      frames.submit(numbered(number));
    kept = frames.receive();
  }
  BOOST_TEST(holds(*kept, 0));
}

BOOST_AUTO_TEST_CASE(a_slow_worker_gets_only_what_it_can_finish_in_time) {
  const std::array<double, 2> seconds{35, 10};
  const auto assigned_with = [&](int most_each) {
    detail::scheduler schedule(2, most_each);
    for (int warm_up = 0; warm_up < 6; ++warm_up) {
      const std::size_t worker = *schedule.assign();
      schedule.collect(worker, seconds[worker]);
    }
    std::vector<std::size_t> order;
    while (const auto worker = schedule.assign())
      order.push_back(*worker);
    return order;
  };
  BOOST_TEST(assigned_with(2) == (std::vector<std::size_t>{1, 1}));
  BOOST_TEST(assigned_with(3) == (std::vector<std::size_t>{1, 1, 1, 0}));
}

BOOST_AUTO_TEST_CASE(a_few_frames_do_not_fix_a_workers_share_for_good) {
  using seconds = std::optional<double>;
  // How many of 1000 frames the second worker gets. `time_of(worker, frames so far)` is the time
  // that a frame takes, or none if it fails.
  const auto second_workers_share = [](const std::function<seconds(std::size_t, int)>& time_of) {
    detail::scheduler schedule(2, 3);
    std::deque<std::size_t> started;
    std::array<int, 2> done{};
    for (; done[0] + done[1] < 1000; started.pop_front()) {
      while (const auto worker = schedule.assign())
        started.push_back(*worker);
      schedule.collect(started.front(), time_of(started.front(), done[started.front()]++));
    }
    return done[1];
  };
  BOOST_TEST(second_workers_share([](std::size_t worker, int) {
               return worker == 0 ? seconds(1) : std::nullopt;
             }) < 20);
  BOOST_TEST(second_workers_share([](std::size_t worker, int had) {
               return worker == 0 || had > 5 ? seconds(1) : std::nullopt;
             }) > 300);
  BOOST_TEST(second_workers_share([](std::size_t worker, int had) {
               return worker == 0 && had == 0 ? 0.1 : 1;
             }) > 450);
  BOOST_TEST(second_workers_share(
                 [](std::size_t worker, int had) { return worker == 1 && had < 6 ? 5 : 1; }) > 300);
  BOOST_TEST(second_workers_share(
                 [](std::size_t, int had) { return had > 70 ? seconds(1) : std::nullopt; }) > 300);
  BOOST_TEST(second_workers_share([](std::size_t, int) { return std::nullopt; }) > 400);
}

BOOST_AUTO_TEST_CASE(stereo_frames_equal_single_calls) {
  using stage = stereo_stage<vx::stereo::sgm>;
  vx::stereo::sgm::params prm;
  prm.disparities = 24;
  const auto pair_of = [](std::uint64_t number) {
    return test::layered_pair<std::uint8_t>({90, 40 + 9 * static_cast<int>(number / 4)}, 0, 22,
                                            number);
  };
  device_group workers(test::devices(2));
  frame_stream<stage> frames(workers, {3, 10}, prm);
  for (int number = 0; number < 10; ++number)
    frames.submit({pair_of(number).left, pair_of(number).right});
  vx::stereo::sgm single(test::device(), prm);
  for (int number = 0; number < 10; ++number) {
    vx::stereo::host_result expected;
    single(pair_of(number).left, pair_of(number).right, expected);
    BOOST_TEST(
        test::same_pixels(vx::host_image<float>(frames.receive()->get()), expected.disparity));
  }
}

BOOST_AUTO_TEST_CASE(memory_stays_flat_over_ten_thousand_frames) {
  vx::stereo::sgm::params prm(vx::stereo::preset::fast);
  prm.disparities = 24;
  const auto pair = test::shifted_pair({32, 16}, 3);
  device_group workers({test::device().device()});
  frame_stream<stereo_stage<vx::stereo::sgm>> frames(workers, {}, prm);
  const auto memory_after = [&](int count, std::size_t held_at_once) {
    std::vector<std::optional<decltype(frames)::received>> held(held_at_once);
    for (int sent = 0, received = 0; received < count; ++received) {
      for (; sent < count && !frames.full(); ++sent)
        frames.submit({pair.left, pair.right});
      (held[received % held_at_once] = frames.receive())->get();
    }
    const auto on_device = [](const vx::context& ctx) { return ctx.allocated_bytes(); };
    return std::pair(workers.submit(0, on_device).get(), mallinfo2().uordblks + mallinfo2().hblkhd);
  };
  // The ring grows by as many frames as are held; how soon depends on timing.
  const auto [device_before, host_before] = memory_after(500, 8);
  const auto [device_after, host_after] = memory_after(10'000, 1);
  BOOST_TEST_MESSAGE("host " << host_before << " -> " << host_after << " bytes");
  BOOST_TEST(device_after == device_before);
  // The least block that malloc gives, lost once a frame, would make 320,000.
  BOOST_TEST(host_after < host_before + 200'000);
}

BOOST_AUTO_TEST_CASE(frames_that_a_shut_down_group_refuses_come_back_as_failures) {
  device_group workers(test::devices(1));
  frame_stream<echo> frames(workers, {2, 5});
  for (int number = 0; number < 7; ++number)
    frames.submit(numbered(number));
  frames.close();
  workers.shut_down();
  for (int number = 0; number < 7; ++number) {
    auto done = frames.receive().value();
    BOOST_TEST(done.index() == static_cast<std::uint64_t>(number));
    if (number < 2)
      BOOST_TEST(holds(done, number));
    else
      BOOST_CHECK_EXCEPTION(done.get(), vx::argument_error, test::says("shut down"));
  }
  BOOST_TEST(!frames.receive());
}

BOOST_AUTO_TEST_CASE(a_stream_outlives_its_group_and_takes_new_params) {
  frame_stream<echo> frames(device_group(test::devices(1)), {1, 1});
  frames.submit(numbered(0));
  frames.submit(numbered(1));
  BOOST_TEST(frames.full());
  BOOST_CHECK_EXCEPTION(frames.set_params({0}), vx::argument_error, test::says("ring"));
  frames.set_params({2, 1, when_full::drop_oldest});
  BOOST_TEST(!frames.full());
  BOOST_TEST(vx::concat(frames.get_params().policy) == "drop_oldest");
  frames.submit(numbered(2));
  frames.submit(numbered(3));
  for (const int number : {0, 1, 3}) {
    auto done = frames.receive().value();
    BOOST_TEST(holds(done, number));
  }
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace parallel_stream_tests
