#pragma once
/// \file
/// The tables of the public scenes, as doc/performance.md lays them out.

#include <viennacl_ext/io/file.hpp>

#include <array>
#include <cmath>
#include <fstream>
#include <map>
#include <numeric>
#include <sstream>
#include <vector>

namespace benchmark {

/// "kitti", "midd", "sintel" or "chairs".
inline std::string family_of(const std::string& scene) {
  return scene.rfind("sintel", 0) == 0 ? "sintel"
                                       : scene.substr(0, scene.find_first_of("-0123456789"));
}

/// The rows of a table whose first column says `kind`.
inline std::vector<std::vector<std::string>> rows_of(const std::filesystem::path& table,
                                                     const std::string& kind) {
  std::ifstream file(table);
  if (!file)
    throw viennacl_ext::io::file_error(table, "cannot be read");
  std::vector<std::vector<std::string>> rows;
  for (std::string line; std::getline(file, line);) {
    std::istringstream fields(line);
    std::vector<std::string> row;
    for (std::string field; std::getline(fields, field, '\t');)
      row.push_back(field);
    if (!row.empty() && row[0] == kind)
      rows.push_back(row);
  }
  return rows;
}

class mean {
public:
  void add(double value) {
    sum_ += value;
    ++count_;
  }
  double value() const { return sum_ / static_cast<double>(count_); }

private:
  double sum_ = 0;
  std::size_t count_ = 0;
};

/// By its column in peers.tsv.
enum class measure { d1 = 5, epe, fl };

/// The lowest mean in a family among the peers whose name starts with `prefix`.
inline double best_peer(const std::filesystem::path& data, measure wanted,
                        const std::string& family, const std::string& prefix = "") {
  std::map<std::string, mean> by_method;
  for (const auto& row : rows_of(data / "peers.tsv", wanted == measure::d1 ? "stereo" : "flow"))
    if (family_of(row.at(1)) == family && row.at(2).rfind(prefix, 0) == 0)
      by_method[row.at(2)].add(std::stod(row.at(static_cast<std::size_t>(wanted))));
  double best = INFINITY;
  for (const auto& [method, errors] : by_method)
    best = std::min(best, errors.value());
  return best;
}

/// Pixels' errors by their rank, from the surest at 0 to 255.
class ranked_errors {
public:
  void add(int rank, double error) {
    ++pixels_[rank];
    errors_[rank] += error;
  }

  /// The mean over the surest `share` of the pixels. Those of equal rank share the cut evenly.
  double mean_of_surest(double share) const {
    const double wanted = share * std::accumulate(pixels_.begin(), pixels_.end(), 0.0);
    double room = wanted, sum = 0;
    for (std::size_t rank = 0; rank < pixels_.size(); ++rank) {
      const double kept = std::min(room, pixels_[rank]);
      sum += kept > 0 ? errors_[rank] * kept / pixels_[rank] : 0;
      room -= kept;
    }
    return sum / wanted;
  }

private:
  std::array<double, 256> pixels_{}, errors_{};
};

} // namespace benchmark
