#pragma once

#include <viennacl_ext/core/detail/arithmetic.hpp>
#include <viennacl_ext/core/host_buffer.hpp>
#include <viennacl_ext/core/image.hpp>

#include <future>
#include <optional>
#include <vector>

namespace viennacl_ext::detail {

/// Downloads large images to pageable memory faster than a driver does. That copies on one thread,
/// which is far slower than the bus. Here pieces go to pinned memory, and several threads, started
/// while the device still works, copy each as it arrives.
class staged_download {
public:
  /// As image::download.
  template <typename T>
  void operator()(const image<T>& from, const host_view<T>& to) {
    const std::size_t bytes = from.size().pixels() * sizeof(T);
    if (from.context().device().shares_host_memory || bytes < least_bytes || is_pinned(to))
      return from.download(to);
    in_pieces(from, to);
  }

  /// Whether or not that pays.
  template <typename T>
  void in_pieces(const image<T>& from, const host_view<T>& to, std::size_t limit = most_bytes) {
    require_same_size("the host image", to.size(), "the device image", from.size());
    const std::size_t row_bytes = from.pitch() * sizeof(T);
    const int rows = static_cast<int>(std::clamp<std::size_t>(limit / row_bytes, 1, from.height()));
    if (!stage_ || stage_->bytes() < rows * row_bytes)
      stage_.emplace(from.context(), rows * row_bytes, /*upload_only=*/false);
    for (int y = 0; y < from.height(); y += rows) {
      const extent part{from.width(), std::min(rows, from.height() - y)};
      through_stage(from.region(0, y, part), to.region(0, y, part));
    }
  }

private:
  static constexpr std::size_t least_bytes = 2 << 20, most_bytes = 32 << 20;
  static constexpr int pieces = 8, threads = 4;

  template <typename T>
  void through_stage(const image<T>& from, const host_view<T>& to) {
    const std::size_t pitch = from.pitch();
    const host_view<T> staged = stage_->as_image<T>({static_cast<int>(pitch), from.height()});
    const int rows = divide_up(from.height(), pieces);
    const auto size_at = [&](int y) {
      return extent{from.width(), std::min(rows, from.height() - y)};
    };

    std::vector<event> arrivals;
    for (int y = 0; y < from.height(); y += rows) {
      const std::size_t count = (size_at(y).height - 1) * pitch + from.width();
      cl_event arrived = nullptr;
      check(clEnqueueReadBuffer(from.context().queue(), from.handle(), CL_FALSE,
                                (from.offset() + y * pitch) * sizeof(T), count * sizeof(T),
                                staged.row(y), 0, nullptr, &arrived),
            "download an image");
      arrivals.emplace_back(arrived);
    }
    check(clFlush(from.context().queue()), "start the enqueued work");

    const auto copy_share = [&](int thread) {
      for (int y = thread * rows; y < from.height(); y += threads * rows) {
        arrivals[y / rows].wait();
        copy_pixels<T>(staged.region(0, y, size_at(y)), to.region(0, y, size_at(y)));
      }
    };
    std::vector<std::future<void>> helpers;
    helpers.reserve(threads - 1);
    for (int thread = 0; thread < threads - 1; ++thread)
      helpers.push_back(std::async(std::launch::async | std::launch::deferred, copy_share, thread));
    copy_share(threads - 1);
    for (std::future<void>& helper : helpers)
      helper.get();
  }

  std::optional<pinned_memory> stage_;
};

} // namespace viennacl_ext::detail
