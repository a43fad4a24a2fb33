#pragma once

#include <viennacl_ext/core/detail/build_ahead.hpp>
#include <viennacl_ext/core/detail/staged_download.hpp>
#include <viennacl_ext/stereo/detail/border_store.hpp>
#include <viennacl_ext/stereo/detail/descriptors.hpp>
#include <viennacl_ext/stereo/detail/filters.hpp>
#include <viennacl_ext/stereo/detail/preprocessor.hpp>
#include <viennacl_ext/stereo/detail/winner_store.hpp>
#include <viennacl_ext/stereo/detail/winners.hpp>

namespace viennacl_ext::stereo::detail {

/// One call of a matcher, whose arguments have been checked.
template <typename Params>
struct request {
  const Params& prm;
  const frame& left;
  const frame& right;
  result* on_device; ///< null if the result goes to `on_host`
  result_views on_host;
  host_view<std::int16_t> sixteenths_on_host{};

  extent size() const { return left.size(); }
  strip all_rows() const { return {0, size().height}; }
};

/// The programs and device memory that all methods share. Matching and filtering have planes of
/// their own when they work in strips, as their windows differ.
struct common_stages {
  explicit common_stages(mapping chosen) : map(std::move(chosen)) {}

  mapping map;
  preprocessor preprocess{map}, preprocess_for_filters{map};
  detail::filters filters{map};
  winners found, to_filter;
  winner_store kept{map.ctx()};
  result staged;
  viennacl_ext::detail::staged_download download;
  border_slots borders{map.ctx()};
};

using viennacl_ext::detail::build_jobs;

/// Adds a job for each of a matcher's programs, but for those that depend on its frames.
template <typename Method>
void add_matcher_jobs(build_jobs& jobs, const mapping& map, const typename Method::params& prm) {
  jobs.insert(jobs.end(),
              {[=] { Method(map, prm); }, [=] { filters{map}; }, [=] { describing_program(map); },
               [=] { imgproc::detail::components{map}; }});
  if (ambiguity_check::is_wanted(prm))
    jobs.emplace_back([=] { ambiguity_check(map).build(); });
}

template <typename Method>
struct stages : common_stages {
  stages(const context& ctx, const typename Method::params& prm)
      : common_stages(built_ahead({ctx, prm.variant}, prm)), method(map, prm) {}

  Method method;

private:
  static mapping built_ahead(const mapping& chosen, const typename Method::params& prm) {
    build_jobs jobs;
    add_matcher_jobs<Method>(jobs, chosen, prm);
    viennacl_ext::detail::build_ahead(chosen.ctx(), jobs);
    return chosen;
  }
};

/// Waits, and copies rows `part` of the staged result to the rows from `first` on of the job's
/// views.
template <typename Params>
void download_rows(common_stages& common, strip part, const request<Params>& job, int first) {
  const auto download = [&](const auto& pixels, const auto& view) {
    if (!view.empty())
      common.download(rows_of(pixels, part), rows_of(view, {first, part.rows}));
  };
  for_each_image(download, common.staged, job.on_host);
  if (!job.sixteenths_on_host.empty())
    download(common.filters.in_sixteenths(common.staged.disparity), job.sixteenths_on_host);
}

} // namespace viennacl_ext::stereo::detail
