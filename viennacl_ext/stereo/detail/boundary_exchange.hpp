#pragma once

#include <viennacl_ext/stereo/detail/crossings.hpp>

#include <algorithm>
#include <condition_variable>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <tuple>

namespace viennacl_ext::stereo::detail {

/// Thrown in a band that waits for another which has failed.
class band_abandoned : public error {
public:
  band_abandoned() : error("another device failed") {}
};

/// Passes path states and halo rows of winners, through host memory, between the bands of one pair,
/// each of which has a thread.
class boundary_exchange {
public:
  /// Round, view, direction, and the row above which the paths cross.
  using crossing = std::tuple<int, int, direction, int>;

  boundary_exchange(extent size, int bands) : size_(size), bands_(bands) {}

  /// A border that is there already stays, as others may be reading it.
  void post(crossing place, host_image<cl_uchar> border) {
    const std::lock_guard<std::mutex> lock(mutex_);
    if (borders_.count(place) == 0)
      borders_[place] = std::move(border);
    changed_.notify_all();
  }

  const host_image<cl_uchar>& await(crossing place) {
    std::unique_lock<std::mutex> lock(mutex_);
    wait(lock, [&] { return borders_.count(place) > 0; });
    return borders_.at(place);
  }

  /// Waits for all bands.
  void barrier() {
    std::unique_lock<std::mutex> lock(mutex_);
    const int complete = (arrivals_++ / bands_ + 1) * bands_;
    changed_.notify_all();
    wait(lock, [&] { return arrivals_ >= complete; });
  }

  /// Each band may call it once, with counts of one size. Waits for all, and gives their sums.
  host_image<cl_uint> sum_of_all(const host_image<cl_uint>& counts) {
    {
      const std::lock_guard<std::mutex> lock(mutex_);
      if (sums_.empty())
        sums_ = host_image<cl_uint>(counts.size());
      std::transform(counts.begin(), counts.end(), sums_.begin(), sums_.begin(), std::plus<>());
    }
    barrier();
    return sums_;
  }

  /// Ends all waiting, now and later, with band_abandoned.
  void abandon() {
    const std::lock_guard<std::mutex> lock(mutex_);
    abandoned_ = true;
    changed_.notify_all();
  }

  /// A band writes its own rows, and reads others' after barrier().
  host_view<std::uint32_t> winners(int view) {
    const std::lock_guard<std::mutex> lock(mutex_);
    // Not initialised, so that only the rows at the borders take memory.
    if (!winners_[view])
      winners_[view].reset(new std::uint32_t[size_.pixels()]); // NOLINT(modernize-make-unique)
    return {winners_[view].get(), size_};
  }

private:
  template <typename Condition>
  void wait(std::unique_lock<std::mutex>& lock, Condition met) {
    changed_.wait(lock, [&] { return abandoned_ || met(); });
    if (abandoned_)
      throw band_abandoned();
  }

  extent size_;
  int bands_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::map<crossing, host_image<cl_uchar>> borders_;
  std::array<std::unique_ptr<std::uint32_t[]>, 2> winners_;
  int arrivals_ = 0;
  host_image<cl_uint> sums_;
  bool abandoned_ = false;
};

} // namespace viennacl_ext::stereo::detail
