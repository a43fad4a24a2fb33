#include "commands.hpp"
#include "devices.hpp"
#include "smooth.hpp"
#include "stereo_options.hpp"

#include <viennacl_ext/io.hpp>
#include <viennacl_ext/stereo.hpp>

#include <iostream>
#include <list>
#include <memory>
#include <set>

namespace vclx {

namespace {

namespace vx = viennacl_ext;
using vx::io::output_file;
using vx::stereo::host_result;

struct output {
  const char* flag;
  const char* help;
  bool holds_disparities; ///< otherwise it is a PNG
  void (*write)(output_file&, const host_result&);
  std::string path{};
};

struct stereo_options {
  std::string left, right, left_mask, right_mask;
  bool smooth = false;
  matching_options matching;
  device_option device;
  std::vector<output> outputs{
      {"-o,--output", "The disparity: .pfm, .tif, or .png in KITTI's encoding", true,
       [](output_file& file, const host_result& r) { write_disparity(file, r.disparity); }},
      {"--right-view", "The right image's disparity, likewise", true,
       [](output_file& file, const host_result& r) { write_disparity(file, r.right_disparity); }},
      {"--picture", "The disparity in colour, as a .png", false,
       [](output_file& file, const host_result& r) {
         write_png(file, vx::io::colourise(r.disparity));
       }},
      {"--confidence", "A .png, from 0 (not matched) to 255", false,
       [](output_file& file, const host_result& r) { write_png(file, r.confidence); }},
      {"--filled", "A .png that is 255 where --fill gave the value", false,
       [](output_file& file, const host_result& r) { write_png(file, r.filled); }}};
};

/// Refuses names of the wrong kind, and outputs that would replace an input or each other.
void check_names(const stereo_options& options) {
  const auto resolved = [](const std::string& path) {
    std::error_code reported_on_opening;
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path), reported_on_opening);
  };
  std::set<std::filesystem::path> taken;
  for (const std::string& input :
       {options.left, options.right, options.left_mask, options.right_mask})
    if (!input.empty())
      taken.insert(resolved(input));

  for (const output& each : options.outputs) {
    if (each.path.empty())
      continue;
    try {
      if (each.holds_disparities)
        vx::io::disparity_format_of(each.path);
      else if (vx::io::detail::extension_of(each.path) != ".png")
        throw vx::io::file_error(each.path, "the name must end in .png");
      if (const auto file = resolved(each.path); !file.empty() && !taken.insert(file).second)
        throw vx::io::file_error(each.path, "it is also an input or another output");
    } catch (const vx::io::file_error& refusal) {
      throw CLI::ValidationError(each.flag, refusal.what());
    }
  }
}

/// Writes all of the outputs or, as far as the file system allows, none.
void write_outputs(const std::vector<output>& outputs, const host_result& result) {
  std::list<output_file> files;
  for (const output& each : outputs)
    if (!each.path.empty())
      each.write(files.emplace_back(each.path), result);
  for (output_file& file : files)
    file.commit();
}

vx::host_image<std::uint8_t> optional_mask(const std::string& path) {
  return path.empty() ? vx::host_image<std::uint8_t>() : vx::io::read_mask(path);
}

template <typename Params>
void match_files(const stereo_options& options, Params prm) {
  using matcher = std::conditional_t<std::is_same_v<Params, vx::stereo::sgm_params>,
                                     vx::stereo::sgm, vx::stereo::bm>;
  const vx::grey_image left_pixels = vx::io::read_grey(options.left);
  const vx::grey_image right_pixels = vx::io::read_grey(options.right);
  const auto left_mask = optional_mask(options.left_mask);
  const auto right_mask = optional_mask(options.right_mask);
  const vx::stereo::input left(left_pixels, left_mask), right(right_pixels, right_mask);
  for (const output& each : options.outputs)
    if (!each.path.empty())
      const output_file writable(each.path); // found out before the work rather than after it

  const vx::context ctx(options.device.chosen());
  const vx::stereo::survey survey(ctx, left, right, prm.variant);
  const bool estimated = !options.matching.has_disparities();
  if (estimated && options.matching.has_min_disparity())
    survey.choose_disparities(prm);
  else if (estimated)
    survey.choose_range(prm);

  if (estimated && !(std::cout << "estimated range: --min-disparity " << prm.min_disparity
                               << " --disparities " << prm.disparities << std::endl))
    throw vx::error("the standard output cannot be written");

  host_result result;
  prm.fill = prm.fill || options.smooth;
  matcher(ctx, prm)(left, right, result);
  if (options.smooth)
    smooth(ctx, left_pixels, result);

  const std::vector<std::string> warnings = survey.warnings(prm);
  try {
    write_outputs(options.outputs, result);
  } catch (const vx::io::file_error& failure) {
    // A swapped pair is the usual reason for values that a file cannot hold.
    throw vx::error(failure.what() + (warnings.empty() ? "" : " (" + warnings.front() + ')'));
  }
  for (const std::string& warning : warnings)
    std::cerr << "vclx: warning: " << warning << '\n';
}

} // namespace

void add_stereo(CLI::App& program) {
  const auto options = std::make_shared<stereo_options>();
  CLI::App& command = *program.add_subcommand("stereo", "Find the disparity of a rectified pair");
  const CLI::Validator named(
      [](const std::string& path) { return path.empty() ? "the name is empty" : ""; }, "");
  const auto add_file = [&](const char* name, std::string& path, const char* help) {
    return command.add_option(name, path, help)->type_name("FILE")->check(named);
  };
  add_file("LEFT", options->left, "PNG, JPEG, TIFF, PGM or PPM")->required();
  add_file("RIGHT", options->right, "The same")->required();
  for (output& each : options->outputs)
    add_file(each.flag, each.path, each.help)->required(&each == &options->outputs.front());
  add_file("--left-mask", options->left_mask, "An image that is black where nothing may match");
  add_file("--right-mask", options->right_mask, "The same for the right image");
  command.add_flag("--smooth", options->smooth, "Fill, then smooth within the surfaces");
  options->device.add_to(command);
  options->matching.add_to(command);

  command.callback([options] {
    const method_params method = options->matching.chosen();
    check_names(*options);
    std::visit([&](const auto& prm) { match_files(*options, prm); }, method);
  });
}

} // namespace vclx
