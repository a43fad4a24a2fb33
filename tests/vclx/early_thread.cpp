// A library that starts a thread as it is loaded, as OpenBLAS does.

#include <thread>
#include <unistd.h>

namespace vclx_early_thread {

[[gnu::constructor]] void start() {
  std::thread([] {
    for (;;)
      pause();
  }).detach();
}

} // namespace vclx_early_thread
