#pragma once
/// \file
/// The part of CUDA's driver interface that sharing memory needs. It is loaded at run time, so a
/// program needs neither CUDA's headers nor its libraries.

#include <viennacl_ext/core/device.hpp>

#include <array>
#include <dlfcn.h>
#include <optional>

namespace viennacl_ext::detail::cuda {

using status = int;
using address = unsigned long long;
using allocation = unsigned long long;
using uuid = std::array<unsigned char, 16>;

inline constexpr int posix_file_descriptor = 1; ///< CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR

/// CUmemLocation.
struct location {
  int type = 1; ///< CU_MEM_LOCATION_TYPE_DEVICE
  int ordinal = 0;
};

/// CUmemAllocationProp.
struct allocation_properties {
  int type = 1; ///< CU_MEM_ALLOCATION_TYPE_PINNED
  int handle_types = posix_file_descriptor;
  location place;
  void* windows_metadata = nullptr;
  std::uint64_t flags = 0;
};

/// CUmemAccessDesc.
struct access {
  location place;
  int flags = 3; ///< CU_MEM_ACCESS_FLAGS_PROT_READWRITE
};

struct driver {
  /// Null if there is none, or one too old.
  static const driver* find() {
    static const driver loaded;
    static const bool works = loaded.is_complete && loaded.init(0) == 0;
    return works ? &loaded : nullptr;
  }

  /// Throws device_error. `action` completes "could not …".
  void check(status outcome, const char* action) const {
    if (outcome == 0)
      return;
    const char* reason = nullptr;
    error_string(outcome, &reason);
    throw device_error(concat("could not ", action, ": ", reason != nullptr ? reason : "refused",
                              " (CUDA error ", outcome, ')'));
  }

  /// Becomes the pointer to a function that it is assigned to.
  struct symbol {
    void* found;
    template <typename Function>
    operator Function*() const {
      return reinterpret_cast<Function*>(found);
    }
  };

  symbol load(const char* name) {
    void* found = library != nullptr ? dlsym(library, name) : nullptr;
    is_complete = is_complete && found != nullptr;
    return {found};
  }

  void* library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  bool is_complete = true;

  status (*init)(unsigned) = load("cuInit");
  status (*error_string)(status, const char**) = load("cuGetErrorString");
  status (*device_at)(int*, int) = load("cuDeviceGet");
  status (*device_uuid)(uuid*, int) = load("cuDeviceGetUuid_v2");
  status (*retain_context)(void**, int) = load("cuDevicePrimaryCtxRetain");
  status (*release_context)(int) = load("cuDevicePrimaryCtxRelease_v2");
  status (*push_context)(void*) = load("cuCtxPushCurrent_v2");
  status (*pop_context)(void**) = load("cuCtxPopCurrent_v2");
  status (*finish_context)() = load("cuCtxSynchronize");
  status (*finish_stream)(void*) = load("cuStreamSynchronize");
  status (*copy)(address, address, std::size_t, void*) = load("cuMemcpyDtoDAsync_v2");
  status (*granularity)(std::size_t*, const allocation_properties*,
                        int) = load("cuMemGetAllocationGranularity");
  status (*create)(allocation*, std::size_t, const allocation_properties*,
                   unsigned long long) = load("cuMemCreate");
  status (*release)(allocation) = load("cuMemRelease");
  status (*share)(void*, allocation, int,
                  unsigned long long) = load("cuMemExportToShareableHandle");
  status (*reserve)(address*, std::size_t, std::size_t, address,
                    unsigned long long) = load("cuMemAddressReserve");
  status (*unreserve)(address, std::size_t) = load("cuMemAddressFree");
  status (*map)(address, std::size_t, std::size_t, allocation,
                unsigned long long) = load("cuMemMap");
  status (*unmap)(address, std::size_t) = load("cuMemUnmap");
  status (*set_access)(address, std::size_t, const access*, std::size_t) = load("cuMemSetAccess");
};

/// CUDA's number for an OpenCL device. CUDA_VISIBLE_DEVICES may reorder them, so it goes by UUID.
inline std::optional<int> ordinal_of(const driver& api, cl_device_id id) {
  constexpr cl_device_info uuid_key = 0x106A; // CL_DEVICE_UUID_KHR
  uuid wanted{}, found{};
  if (clGetDeviceInfo(id, uuid_key, sizeof(wanted), &wanted, nullptr) != CL_SUCCESS)
    return std::nullopt;
  for (int ordinal = 0, device = 0; api.device_at(&device, ordinal) == 0; ++ordinal)
    if (api.device_uuid(&found, device) == 0 && found == wanted)
      return ordinal;
  return std::nullopt;
}

/// A device's primary context, which is the one that CUDA's runtime, PyTorch and CuPy use.
class primary_context {
public:
  /// Makes it the thread's current one meanwhile.
  class scope {
  public:
    explicit scope(const primary_context& own) noexcept
        : api_(own.api), is_pushed_(api_.push_context(own.handle_) == 0) {}
    scope(const scope&) = delete;
    scope& operator=(const scope&) = delete;
    ~scope() {
      if (void* popped = nullptr; is_pushed_)
        api_.pop_context(&popped);
    }

  private:
    const driver& api_;
    bool is_pushed_;
  };

  primary_context(const driver& loaded, int number) : api(loaded), ordinal(number) {
    api.check(api.device_at(&device_, ordinal), "find the CUDA device");
    api.check(api.retain_context(&handle_, device_), "start CUDA on the device");
  }

  primary_context(const primary_context&) = delete;
  primary_context& operator=(const primary_context&) = delete;
  ~primary_context() { api.release_context(device_); }

  const driver& api;
  const int ordinal;

private:
  int device_ = 0;
  void* handle_ = nullptr;
};

} // namespace viennacl_ext::detail::cuda
