#pragma once

#include <viennacl_ext/core/detail/side_queue.hpp>
#include <viennacl_ext/core/host_buffer.hpp>
#include <viennacl_ext/imgproc/frame.hpp>

#include <deque>
#include <memory>
#include <mutex>
#include <vector>

namespace viennacl_ext::parallel {

namespace detail {
class transfer_ring;
using viennacl_ext::detail::check;
using viennacl_ext::detail::mark_queue;
using viennacl_ext::detail::new_queue;
using queue_handle = viennacl_ext::detail::shared_handle<cl_command_queue>;
} // namespace detail

/// The pinned and device memory of one frame of a frame_stream. Its transfers run on queues of
/// their own, beside the kernels of other frames.
class frame_transfer {
public:
  /// Gives `pixels` on the device, for the work that this frame enqueues.
  template <typename T>
  image<std::remove_const_t<T>> upload(host_view<T> pixels) {
    using pixel = std::remove_const_t<T>;
    if (pixels.empty())
      return {};
    channel& used = next(uploads_, uploads_used_);
    const host_view<pixel> pinned = used.pinned<pixel>(context_, pixels.size(), true);
    viennacl_ext::detail::copy_pixels<pixel>(pixels, pinned);
    return send<pixel>(used, pinned);
  }

  template <typename T>
  image<T> upload(const host_image<T>& pixels) {
    return upload(pixels.view());
  }

  /// Saves a copy if the buffer is pinned for this context.
  template <typename T>
  image<T> upload(const host_buffer<T>& pixels) {
    return pixels.is_pinned_for(context_) ? send(next(uploads_, uploads_used_), pixels.view())
                                          : upload(pixels.view());
  }

  /// Any frame, with its mask. Parts that are on the device stay where they are.
  imgproc::frame upload(const imgproc::frame& given) {
    const auto sent = [&](const auto& pixels) {
      return pixels.is_on_device() ? pixels.on_device().view() : this->upload(pixels.on_host());
    };
    return imgproc::detail::frame_access::moved(given, sent, sent);
  }

  /// Gives a view of what `pixels` will hold after the work enqueued so far. It may be read once
  /// the frame has been received, and keeps this frame's memory from being used again. The image
  /// itself is free for further work at once.
  template <typename T>
  host_view<const T> download(const image<T>& pixels) {
    if (pixels.empty())
      return {};
    channel& used = next(downloads_, downloads_used_);
    const host_view<T> pinned = used.pinned<T>(context_, pixels.size(), false);
    used.on_device<T>(context_, pixels.size()).copy_from(pixels);
    const event copied = detail::mark_queue(context_);
    cl_event awaited = copied.handle(), arrived = nullptr;
    detail::check(clEnqueueReadBuffer(down_.get(), used.device.handle(), CL_FALSE, 0,
                                      pixels.size().pixels() * sizeof(T), pinned.row(0), 1,
                                      &awaited, &arrived),
                  "download an image");
    last_download_ = event(arrived);
    detail::check(clFlush(down_.get()), "start a download");
    return viennacl_ext::detail::shared_view<const T>(pinned.row(0), pinned.size(), lease_.lock());
  }

private:
  friend class detail::transfer_ring;

  frame_transfer(context ctx, detail::queue_handle up, detail::queue_handle down)
      : context_(std::move(ctx)), up_(std::move(up)), down_(std::move(down)) {}

  struct channel {
    std::unique_ptr<viennacl_ext::detail::pinned_memory> host;
    viennacl_ext::detail::buffer device;

    template <typename T>
    host_view<T> pinned(const context& ctx, extent size, bool upload_only) {
      if (const std::size_t bytes = size.pixels() * sizeof(T); !host || host->bytes() < bytes)
        host = std::make_unique<viennacl_ext::detail::pinned_memory>(ctx, bytes, upload_only);
      return host->as_image<T>(size);
    }

    template <typename T>
    image<T> on_device(const context& ctx, extent size) {
      device.reserve(ctx, size.pixels() * sizeof(T));
      return image<T>::wrap(ctx, device.handle(), size);
    }
  };

  static channel& next(std::deque<channel>& channels, std::size_t& used) {
    if (used == channels.size())
      channels.emplace_back();
    return channels[used++];
  }

  /// The worker waits for the upload; meanwhile its device is busy with the frames before.
  template <typename T>
  image<T> send(channel& used, host_view<const T> pinned) {
    image<T> sent = used.on_device<T>(context_, pinned.size());
    detail::check(clEnqueueWriteBuffer(up_.get(), sent.handle(), CL_TRUE, 0,
                                       pinned.size().pixels() * sizeof(T), pinned.row(0), 0,
                                       nullptr, nullptr),
                  "upload an image");
    return sent;
  }

  context context_;
  detail::queue_handle up_, down_;
  std::deque<channel> uploads_, downloads_;
  std::size_t uploads_used_ = 0, downloads_used_ = 0;
  std::weak_ptr<frame_transfer> lease_;
  event began_, ended_, last_download_;
};

namespace detail {

/// The frame_transfers of one worker. One is made whenever none is free, and comes back, from any
/// thread, when its last owner lets go.
class transfer_ring {
public:
  explicit transfer_ring(context ctx) : context_(std::move(ctx)) {}

  transfer_ring(const transfer_ring&) = delete;
  transfer_ring& operator=(const transfer_ring&) = delete;

  ~transfer_ring() {
    clFinish(context_.queue());
    clFinish(down_.get());
  }

  std::shared_ptr<frame_transfer> begin_frame() {
    std::unique_ptr<frame_transfer> taken = take_idle();
    taken->uploads_used_ = taken->downloads_used_ = 0;
    taken->began_ = mark_queue(context_);
    const auto hand_back = [idle = idle_](frame_transfer* used) {
      used->lease_.reset(); // or it would keep this function, and so the list that it is in
      const std::lock_guard<std::mutex> lock(idle->mutex);
      idle->transfers.emplace_back(used);
    };
    std::shared_ptr<frame_transfer> lease(taken.release(), hand_back);
    lease->lease_ = lease;
    return lease;
  }

  static void end_frame(frame_transfer& frame) { frame.ended_ = mark_queue(frame.context_); }

  /// Waits until the frame is on the host, and gives the seconds that its work took on the device.
  static double await_frame(const frame_transfer& frame) {
    frame.ended_.wait();
    frame.last_download_.wait();
    const auto reached = [](const event& marker) {
      return viennacl_ext::detail::query<cl_ulong>(clGetEventProfilingInfo, marker.handle(),
                                                   CL_PROFILING_COMMAND_END);
    };
    return 1e-9 * static_cast<double>(reached(frame.ended_) - reached(frame.began_));
  }

private:
  struct idle_list {
    std::mutex mutex;
    std::vector<std::unique_ptr<frame_transfer>> transfers;
  };

  std::unique_ptr<frame_transfer> take_idle() {
    const std::lock_guard<std::mutex> lock(idle_->mutex);
    if (idle_->transfers.empty())
      return std::unique_ptr<frame_transfer>(new frame_transfer(context_, up_, down_));
    std::unique_ptr<frame_transfer> taken = std::move(idle_->transfers.back());
    idle_->transfers.pop_back();
    return taken;
  }

  context context_;
  queue_handle up_ = new_queue(context_), down_ = new_queue(context_);
  std::shared_ptr<idle_list> idle_ = std::make_shared<idle_list>();
};

} // namespace detail
} // namespace viennacl_ext::parallel
