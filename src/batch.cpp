#include "batch.hpp"

#include <thread>

namespace vclx {

using viennacl_ext::detail::concat;

batch::batch(std::vector<frame_files> all, ranks::place rank, bool resume) {
  for (std::size_t i = 0; i < all.size(); ++i)
    if (rank.takes(i) && !(resume && has_all_outputs(all[i])))
      frames_.push_back(std::move(all[i]));
  if (!frames_.empty())
    require_writable(frames_.front());
  if (rank.index == 0)
    progress_.emplace(frames_.size());
}

/// One for each core, unless the files are so large that their pixels might fill the memory.
int batch::frames_at_once() const {
  constexpr std::uintmax_t bytes_of_files = 64 << 20;
  std::uintmax_t largest = 1;
  for (const frame_files& frame : frames_) {
    std::error_code unreadable;
    const std::uintmax_t bytes = std::filesystem::file_size(frame.lead.path, unreadable);
    largest = std::max(largest, unreadable ? 0 : bytes);
  }
  return static_cast<int>(std::clamp<std::uintmax_t>(
      bytes_of_files / largest, 1, std::max(std::thread::hardware_concurrency(), 2U)));
}

void batch::attempt(const frame_files& frame, const std::function<void()>& work) {
  failures_.attempt(frame.lead.path.string(), work);
  if (progress_)
    progress_->step();
}

void batch::conclude(std::size_t started) const {
  if (started < frames_.size())
    throw viennacl_ext::error(
        concat("interrupted after ", started, " of ", frames_.size(), " frames; --resume goes on"));
  failures_.require_none(frames_.size());
}

} // namespace vclx
