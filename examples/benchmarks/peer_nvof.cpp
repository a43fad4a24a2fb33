#include "flow_peers.hpp"
#include "timing.hpp"

#include <dlfcn.h>
#include <nvOpticalFlowCuda.h>

namespace benchmark {

namespace {

namespace vx = viennacl_ext;

template <typename Status>
void check(Status status, const char* doing) {
  if (status != 0)
    throw vx::device_error(
        vx::concat("NVIDIA's flow engine failed to ", doing, ": ", static_cast<int>(status)));
}

/// The engine's library comes with the driver, so it need not exist where this is built.
NV_OF_CUDA_API_FUNCTION_LIST load_api() {
  void* library = dlopen("libnvidia-opticalflow.so.1", RTLD_NOW);
  if (library == nullptr)
    throw vx::device_error(dlerror());
  NV_OF_CUDA_API_FUNCTION_LIST api{};
  const auto create = reinterpret_cast<decltype(&NvOFAPICreateInstanceCuda)>(
      dlsym(library, "NvOFAPICreateInstanceCuda"));
  check(create(NV_OF_API_VERSION, &api), "load");
  return api;
}

class engine {
public:
  engine(CUcontext gpu, vx::extent size, NV_OF_PERF_LEVEL level, int grid)
      : cells_{(size.width + grid - 1) / grid, (size.height + grid - 1) / grid} {
    check(api_.nvCreateOpticalFlowCuda(gpu, &session_), "start");
    NV_OF_INIT_PARAMS wanted{};
    wanted.width = size.width;
    wanted.height = size.height;
    wanted.outGridSize = static_cast<NV_OF_OUTPUT_VECTOR_GRID_SIZE>(grid);
    wanted.mode = NV_OF_MODE_OPTICALFLOW;
    wanted.perfLevel = level;
    check(api_.nvOFInit(session_, &wanted), "take its parameters");
    in_.inputFrame = allocate(size, NV_OF_BUFFER_USAGE_INPUT, NV_OF_BUFFER_FORMAT_GRAYSCALE8);
    in_.referenceFrame = allocate(size, NV_OF_BUFFER_USAGE_INPUT, NV_OF_BUFFER_FORMAT_GRAYSCALE8);
    in_.disableTemporalHints = NV_OF_TRUE;
    out_.outputBuffer = allocate(cells_, NV_OF_BUFFER_USAGE_OUTPUT, NV_OF_BUFFER_FORMAT_SHORT2);
  }

  engine(const engine&) = delete;
  engine& operator=(const engine&) = delete;
  ~engine() {
    for (NvOFGPUBufferHandle each : {in_.inputFrame, in_.referenceFrame, out_.outputBuffer})
      api_.nvOFDestroyGPUBufferCuda(each);
    api_.nvOFDestroy(session_);
  }

  flow_run run(const std::string& name, const frame_bytes& first, const frame_bytes& second) {
    vx::host_image<NV_OF_FLOW_VECTOR> fixed(cells_);
    flow_run done{name, vx::host_image<vx::flow_vector>(cells_)};
    done.host_ms = median_milliseconds([&] {
      upload(first, in_.inputFrame);
      upload(second, in_.referenceFrame);
      execute();
      download(fixed);
    });
    done.resident_ms = median_milliseconds([&] { execute(); });
    std::transform(fixed.begin(), fixed.end(), done.vectors.begin(), [](NV_OF_FLOW_VECTOR each) {
      return vx::flow_vector{static_cast<float>(each.flowx) / 32,
                             static_cast<float>(each.flowy) / 32};
    });
    return done;
  }

private:
  NvOFGPUBufferHandle allocate(vx::extent size, NV_OF_BUFFER_USAGE usage,
                               NV_OF_BUFFER_FORMAT format) const {
    const NV_OF_BUFFER_DESCRIPTOR shape{static_cast<std::uint32_t>(size.width),
                                        static_cast<std::uint32_t>(size.height), usage, format};
    NvOFGPUBufferHandle made = nullptr;
    check(api_.nvOFCreateGPUBufferCuda(session_, &shape, NV_OF_CUDA_BUFFER_TYPE_CUDEVICEPTR, &made),
          "allocate");
    return made;
  }

  std::size_t pitch_of(NvOFGPUBufferHandle memory) const {
    NV_OF_CUDA_BUFFER_STRIDE_INFO strides{};
    check(api_.nvOFGPUBufferGetStrideInfo(memory, &strides), "give a pitch");
    return strides.strideInfo[0].strideXInBytes;
  }

  void upload(const frame_bytes& pixels, NvOFGPUBufferHandle to) const {
    CUDA_MEMCPY2D copy{};
    copy.srcMemoryType = CU_MEMORYTYPE_HOST;
    copy.srcHost = pixels.data();
    copy.srcPitch = copy.WidthInBytes = pixels.width();
    copy.dstMemoryType = CU_MEMORYTYPE_DEVICE;
    copy.dstDevice = api_.nvOFGPUBufferGetCUdeviceptr(to);
    copy.dstPitch = pitch_of(to);
    copy.Height = pixels.height();
    check(cuMemcpy2D(&copy), "upload");
  }

  void download(vx::host_image<NV_OF_FLOW_VECTOR>& vectors) const {
    CUDA_MEMCPY2D copy{};
    copy.srcMemoryType = CU_MEMORYTYPE_DEVICE;
    copy.srcDevice = api_.nvOFGPUBufferGetCUdeviceptr(out_.outputBuffer);
    copy.srcPitch = pitch_of(out_.outputBuffer);
    copy.dstMemoryType = CU_MEMORYTYPE_HOST;
    copy.dstHost = vectors.data();
    copy.dstPitch = copy.WidthInBytes = vectors.view().row_bytes();
    copy.Height = vectors.height();
    check(cuMemcpy2D(&copy), "download");
  }

  void execute() {
    check(api_.nvOFExecute(session_, &in_, &out_), "run");
    check(cuCtxSynchronize(), "finish");
  }

  NV_OF_CUDA_API_FUNCTION_LIST api_ = load_api();
  vx::extent cells_;
  NvOFHandle session_ = nullptr;
  NV_OF_EXECUTE_INPUT_PARAMS in_{};
  NV_OF_EXECUTE_OUTPUT_PARAMS out_{};
};

} // namespace

std::vector<flow_run> run_nvof(const frame_bytes& first, const frame_bytes& second) {
  CUcontext gpu = nullptr;
  check(cuInit(0), "find CUDA");
  check(cuDevicePrimaryCtxRetain(&gpu, 0), "open the GPU");
  check(cuCtxSetCurrent(gpu), "use the GPU");
  std::vector<flow_run> runs;
  for (const auto& [name, level] :
       {std::pair("slow", NV_OF_PERF_LEVEL_SLOW), std::pair("medium", NV_OF_PERF_LEVEL_MEDIUM),
        std::pair("fast", NV_OF_PERF_LEVEL_FAST)})
    for (const int grid : {1, 4})
      runs.push_back(engine(gpu, first.size(), level, grid)
                         .run(vx::concat("NVOF ", name, ", grid ", grid), first, second));
  check(cuDevicePrimaryCtxRelease(0), "close the GPU");
  return runs;
}

} // namespace benchmark
