#pragma once
/// \file
/// Occupancy grids as ROS's map_server and Nav2 read them: a PGM, and a YAML file that places it.
/// Needs Eigen. Everything here throws file_error.

#include <viennacl_ext/geometry/obstacle_grid.hpp>
#include <viennacl_ext/io/file.hpp>

#include <iomanip>

namespace viennacl_ext::io {

/// The PGM has x to the right and y upwards, so it is the bird's-eye image turned clockwise.
inline void write_ros_image(output_file& file, const host_view<const std::uint8_t>& cells) {
  if (cells.empty())
    throw file_error(file.path(), "a map needs at least one cell");
  std::string bytes = concat("P5\n", cells.height(), ' ', cells.width(), "\n255\n");
  for (int column = 0; column < cells.width(); ++column)
    for (int row = cells.height() - 1; row >= 0; --row)
      bytes.push_back(static_cast<char>(cells(column, row)));
  file.write(bytes);
}

/// It names the PGM that has its own name, but for the extension.
inline void write_ros_yaml(output_file& file, const geometry::grid_layout& layout) {
  constexpr int digits = 10;
  const Eigen::Vector2d origin =
      layout.centre_of(layout.size.width - 0.5, layout.size.height - 0.5);
  const std::string image = file.path().filename().replace_extension(".pgm").string();
  // The thresholds are map_saver's, between which the grey of unknown cells lies.
  file.write(concat("image: ", std::quoted(image), "\nmode: trinary\n", std::setprecision(digits),
                    std::fixed, "resolution: ", layout.cell_size, "\norigin: [", origin.x(), ", ",
                    origin.y(), ", 0.0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n"));
}

/// Writes the YAML file, and the PGM beside it.
inline void write_ros_map(const std::filesystem::path& yaml, const geometry::grid_layout& layout,
                          const host_view<const std::uint8_t>& cells) {
  if (extension_of(yaml) != ".yaml" && extension_of(yaml) != ".yml")
    throw file_error(yaml, "a map's name must end in .yaml");
  if (cells.size() != layout.size)
    throw file_error(yaml,
                     concat("the cells are ", cells.size(), " but their layout is ", layout.size));
  output_file description(yaml), image(std::filesystem::path(yaml).replace_extension(".pgm"));
  write_ros_yaml(description, layout);
  write_ros_image(image, cells);
  image.commit();
  description.commit();
}

} // namespace viennacl_ext::io
