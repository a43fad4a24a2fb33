#pragma once
/// \file
/// Scoring an interpolation by the frames that it was not shown.

#include <viennacl_ext/flow/interpolator.hpp>
#include <viennacl_ext/io/recording.hpp>

namespace benchmark {

using footage = std::vector<viennacl_ext::host_image<std::uint8_t>>;

/// The frames of a folder, in 8-bit grey.
inline footage read_footage(const std::filesystem::path& folder, std::size_t most = SIZE_MAX) {
  footage frames;
  viennacl_ext::io::recording files({{folder}});
  for (auto next = files.next(); next && frames.size() < most; next = files.next())
    frames.push_back(std::get<footage::value_type>(next->image(0)->pixels));
  return frames;
}

/// The mean PSNR, in dB, of `rebuilt(i)` against each odd frame i that has two neighbours.
template <typename Rebuild>
double mean_psnr(const footage& frames, Rebuild rebuilt) {
  double sum = 0, count = 0;
  for (std::size_t i = 1; i + 1 < frames.size(); i += 2, ++count) {
    const footage::value_type made = rebuilt(i);
    const double squares =
        std::inner_product(made.begin(), made.end(), frames[i].begin(), 0.0, std::plus(),
                           [](int a, int b) { return (a - b) * (a - b); });
    sum += 10 * std::log10(255.0 * 255 * static_cast<double>(made.size().pixels()) / squares);
  }
  return sum / count;
}

inline double mean_psnr(const footage& frames, const viennacl_ext::context& ctx,
                        const viennacl_ext::flow::interpolator::params& prm) {
  viennacl_ext::flow::interpolator interpolate(ctx, prm);
  viennacl_ext::image<std::uint8_t> made;
  return mean_psnr(frames, [&](std::size_t i) {
    interpolate(frames[i - 1], frames[i + 1], 0.5, made);
    return made.download();
  });
}

} // namespace benchmark
