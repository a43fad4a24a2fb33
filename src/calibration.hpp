#pragma once
/// \file
/// --calib and its companions. Eigen is slow to compile, so this header keeps it out.

#include <viennacl_ext/geometry/rig.hpp>
#include <viennacl_ext/io/file.hpp>

#include <CLI/CLI.hpp>

#include <memory>
#include <optional>

namespace viennacl_ext::geometry {
struct rectification;
} // namespace viennacl_ext::geometry

namespace vclx {

/// A calibration, fitted to the size of some images.
class sized_calibration {
public:
  explicit sized_calibration(const viennacl_ext::geometry::rectification& how);

  const viennacl_ext::geometry::rectification& how() const { return *how_; }
  const viennacl_ext::geometry::rectified_rig& rig() const;
  viennacl_ext::extent raw_size() const;
  bool is_swapped() const;
  bool needs_rectifying() const;

  /// Writes the rectified rig.
  void write(viennacl_ext::io::output_file& file) const;

private:
  std::shared_ptr<const viennacl_ext::geometry::rectification> how_;
};

/// The contents of the files. Any thread may use it.
class rig_calibration {
public:
  struct contents;

  explicit rig_calibration(std::shared_ptr<contents> read) : contents_(std::move(read)) {}

  /// Throws, naming the files, if they are for images of another size. The first call that does not
  /// warns of all that had to be assumed.
  template <typename Image>
  sized_calibration for_pair(const Image& first, const Image& second) const {
    const auto size_of = [](const auto& pixels) { return pixels.size(); };
    return for_sizes(std::visit(size_of, first), std::visit(size_of, second));
  }

  /// Refuses a whole sequence by its first image, if that can be read.
  void require_fit(const std::filesystem::path& image) const;

private:
  sized_calibration for_sizes(viennacl_ext::extent first, viennacl_ext::extent second) const;

  std::shared_ptr<contents> contents_;
};

class calibration_options {
public:
  /// Gives --calib.
  CLI::Option* add_to(CLI::App& command);

  std::vector<std::filesystem::path> files() const { return {files_.begin(), files_.end()}; }

  bool is_given() const { return !files_.empty(); }
  rig_calibration read() const;

private:
  std::vector<std::string> files_;
  std::optional<double> unit_;
  std::optional<std::array<int, 2>> cameras_;
  double zoom_ = 0;
  bool rectified_ = false;
};

} // namespace vclx
