// The one loop. A feeder thread starts the reading of frames and submits them to a stream, whose
// workers compute. A collector thread receives them, and has a pool write their files.

#include "run/reporter.hpp"
#include "run/signals.hpp"

#include <viennacl_ext/parallel/frame_stream.hpp>

namespace vclx {

namespace {

using namespace std::chrono_literals;

/// How soon a thread that waits notices that the run is stopping.
constexpr auto stop_poll_interval = 20ms;
/// With three frames on a device, one is uploaded, one computed and one downloaded at a time.
constexpr int frames_on_a_device = 3;

frame_result failed_frame(const std::exception& failure) {
  return {{}, {}, {}, reason_of(failure)};
}

/// A subcommand's stage, as that of a frame_stream.
class streamed_stage {
public:
  using frame = vclx::frame;

  streamed_stage(const vx::context& ctx, const job* work, vx::parallel::device_group* split,
                 reporter* report)
      : stage_(work->make_stage(ctx, split)), report_(*report) {}

  /// Nothing for a frame that is dropped.
  std::optional<frame_result> operator()(const frame& next,
                                         vx::parallel::frame_transfer& transfer) {
    try {
      if (!is_stopping())
        return stage_(next, transfer);
    } catch (const fatal_error&) {
      report_.note_fatal(std::current_exception());
    } catch (const usage_error&) {
      report_.note_fatal(std::current_exception());
    } catch (const vx::build_error&) {
      report_.note_fatal(std::current_exception());
    }
    return std::nullopt;
  }

private:
  stage stage_;
  reporter& report_;
};

using job_stream = vx::parallel::frame_stream<streamed_stage>;

/// Takes the frames that are due through a stream.
class pass {
public:
  pass(source& frames, const job& work, sink& results, reporter& report, thread_pool& files,
       vx::parallel::device_group& group, vx::parallel::device_group* split)
      : frames_(frames), work_(work), results_(results), report_(report), files_(files),
        on_devices_(frames_on_a_device * group.size()),
        stream_(group, {frames_on_a_device, static_cast<int>(files.size() + on_devices_)}, &work,
                split, &report) {}

  void run() {
    std::future<void> collecting = std::async(std::launch::async, [&] { collect(); });
    try {
      feed_on_a_thread();
    } catch (...) {
      report_.note_fatal(std::current_exception());
    }
    stream_.close();
    collecting.get();
  }

private:
  /// This thread stays free to end a read from a pipe that has stalled.
  void feed_on_a_thread() {
    std::packaged_task<void()> feeding([&] { feed(); });
    std::future<void> fed = feeding.get_future();
    std::thread feeder(std::move(feeding));
    while (fed.wait_for(stop_poll_interval) != std::future_status::ready)
      if (is_stopping())
        interrupt_system_call(feeder.native_handle());
    feeder.join();
    fed.get();
  }

  void feed() {
    const std::optional<std::size_t> count = frames_.facts().count;
    for (std::size_t position = 0; !count || position < *count; ++position) {
      if (!results_.is_due(position)) {
        if (results_.is_claimed(position) && work_.plan.resume)
          report_.note_skipped();
        continue;
      }
      await_room();
      std::optional<frame> next = is_stopping() ? std::nullopt : frames_.read(position);
      if (next)
        start_reading(*next, files_);
      if (next && work_.real_time)
        await_time(next->time);
      if (is_stopping())
        return report_.note_cut_short();
      if (!next)
        return;
      submit(*next);
    }
  }

  /// A live source is not read ahead, which would only add to its delay.
  void await_room() {
    std::unique_lock<std::mutex> lock(mutex_);
    changed_.wait(lock, [&] {
      return labels_.size() <
             (frames_.facts().is_live || at_once_ == 0 ? 2 : at_once_ + on_devices_);
    });
  }

  /// The clock starts when the first frame is through, which waits for kernels to be built.
  void await_time(double seconds) {
    using clock = std::chrono::steady_clock;
    std::unique_lock<std::mutex> lock(mutex_);
    if (!origin_ && seconds > 0) {
      changed_.wait(lock, [&] { return labels_.empty(); });
      origin_ = clock::now();
    }
    lock.unlock();
    const auto due = origin_.value_or(clock::now()) + std::chrono::duration<double>(seconds);
    while (clock::now() < due && !is_stopping())
      std::this_thread::sleep_for(
          std::min<std::chrono::duration<double>>(due - clock::now(), stop_poll_interval));
  }

  void submit(const frame& next) {
    std::unique_lock<std::mutex> lock(mutex_);
    labels_.push_back({{next.label, next.time, {}, next.stamp, next.missing_before}});
    const bool knows_size = at_once_ > 0;
    lock.unlock();
    stream_.submit(next);
    if (knows_size)
      return;
    const std::size_t frames = frames_at_once(next);
    lock.lock();
    at_once_ = frames;
  }

  /// One for each thread, unless their pixels might fill the memory; 0 if the frame is bad.
  std::size_t frames_at_once(const frame& first) const try {
    constexpr std::size_t most_pixels = 32 << 20;
    const std::size_t pixels = first.images.empty() ? 1 : size_of(first.image(0)->pixels).pixels();
    return std::clamp<std::size_t>(most_pixels / pixels, 1, files_.size());
  } catch (const std::exception&) {
    return 0;
  }

  void collect() {
    std::deque<std::future<void>> writing;
    while (std::optional<job_stream::received> done = stream_.receive()) {
      std::unique_lock<std::mutex> lock(mutex_);
      frame own = std::move(labels_.front());
      labels_.pop_front();
      const std::size_t at_once = std::max<std::size_t>(at_once_, 1);
      changed_.notify_all();
      lock.unlock();
      for (; writing.size() >= at_once; writing.pop_front())
        writing.front().wait();
      writing.push_back(
          files_.submit([this, own = std::move(own), done = std::move(done)]() mutable {
            const std::size_t number = done->index();
            frame_outcome outcome{own.label.name, own.time, own.missing_before};
            outcome.result = write(own.label, *done, outcome.pictures);
            done.reset(); // frees its pinned memory for another frame
            report_.report(number, std::move(outcome));
          }));
    }
    for (const std::future<void>& each : writing)
      each.wait();
  }

  std::optional<frame_result> write(const frame_label& label, job_stream::received& done,
                                    stream_frames& pictures) {
    std::optional<frame_result> result;
    try {
      result = std::move(done.get());
      if (result && result->failure.empty()) {
        stream_frames prepared = results_.prepare_streams(std::exchange(result->paint, {}));
        results_.write_files(label, result->write);
        pictures = std::move(prepared);
      }
    } catch (const std::exception& failure) {
      if (!result)
        return failed_frame(failure);
      // What was warned of, such as a swapped pair, is the usual reason for values that a file
      // cannot hold.
      const std::vector<std::string> warnings = std::exchange(result->warnings, {});
      result->failure =
          reason_of(failure) + (warnings.empty() ? "" : " (" + warnings.front() + ')');
    }
    return result;
  }

  source& frames_;
  const job& work_;
  sink& results_;
  reporter& report_;
  thread_pool& files_;
  std::size_t on_devices_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<frame> labels_; ///< those that are submitted and not yet received, without images
  std::size_t at_once_ = 0;  ///< frames being read, and being written; 0 until one is read
  std::optional<std::chrono::steady_clock::time_point> origin_;
  job_stream stream_;
};

/// The ranks on a machine divide its cores. A quarter are left for the threads that feed the
/// devices, since a device idles whenever one of those is put aside.
std::size_t file_threads() {
  constexpr std::size_t least = 2, most = 32;
  const std::size_t cores = std::thread::hardware_concurrency() / rank_on_this_machine().count;
  return std::clamp(cores - cores / 4, least, most);
}

/// How many of the frames that are expected are due.
std::size_t count_due(const source& frames, const sink& results) {
  constexpr std::size_t most_believed = 1 << 24; // of a video's header
  const std::size_t expected = frames.facts().count.value_or(
      frames.facts().expected_count < most_believed ? frames.facts().expected_count : 0);
  std::size_t due = 0;
  for (std::size_t position = 0; position < expected; ++position)
    due += results.is_due(position) ? 1 : 0;
  return due;
}

} // namespace

void run_job(source& frames, const job& work) {
  const recording_facts& facts = frames.facts();
  const bool is_dealt = facts.is_sequence && !work.is_ordered;
  std::vector<vx::device_info> devices =
      work.devices.chosen(facts.is_sequence ? rank_on_this_machine() : rank());
  thread_pool files(file_threads());
  sink results(work.plan, frames,
               is_dealt && !facts.is_live && !work.plan.has_streams() ? rank_among_all().count : 1,
               files);
  if (std::any_of(work.plan.outputs.begin(), work.plan.outputs.end(),
                  std::mem_fn(&output::is_standard_output)))
    keep_standard_output();
  if (results.has_come_late())
    return say("all outputs are there already");
  reporter report(facts, results);
  const graceful_stop stop(facts.is_sequence, [&] { results.abandon(report.keeps_tables(work)); });
  results.open();

  bool has_share = false;
  try {
    std::optional<vx::parallel::device_group> split, group;
    for (const auto claim : {&sink::claim_own_share, &sink::claim_free_shares}) {
      if (!(results.*claim)())
        continue;
      has_share = true;
      if (!group) {
        if (work.splits_frame && !facts.is_sequence && devices.size() > 1)
          split.emplace(devices);
        devices.resize(is_dealt ? devices.size() : 1);
        group.emplace(devices);
        std::for_each(facts.left_out.begin(), facts.left_out.end(), complain);
      }
      report.start_pass(count_due(frames, results));
      pass(frames, work, results, report, files, *group, split ? &*split : nullptr).run();
    }
    if (report.keeps_tables(work))
      results.commit_tables(work.summarise);
  } catch (...) {
    report.note_fatal(std::current_exception());
    has_share = true;
  }
  results.close();
  if (has_share)
    report.conclude(work);
}

} // namespace vclx
