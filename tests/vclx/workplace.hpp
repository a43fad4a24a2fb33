#pragma once

#include <support/device.hpp>
#include <support/folder.hpp>
#include <support/images.hpp>

#include <viennacl_ext/io/disparity.hpp>
#include <viennacl_ext/io/flow.hpp>
#include <viennacl_ext/stereo/score.hpp>
#include <viennacl_ext/stereo/sgm.hpp>
#include <viennacl_ext/synthetic.hpp>

#include <map>
#include <sys/wait.h>

namespace test {

namespace vx = viennacl_ext;
using vx::io::detail::read_bytes;

struct outcome {
  int status;
  std::string out, err;
};

inline bool has(const std::string& text, const std::string& part) {
  BOOST_TEST_INFO("expected \"" << part << "\" in: " << text);
  return text.find(part) != std::string::npos;
}

/// OCL_ICD_FILENAMES as the program began with it: NVIDIA's loader cuts the variable at its first
/// colon, in place, and vclx would inherit that.
inline const std::string named_drivers = [] {
  const char* names = std::getenv("OCL_ICD_FILENAMES");
  return names != nullptr ? names : "";
}();

/// A folder with l.png, r.png and truth.pfm.
struct workplace {
  workplace() {
    vx::io::write_png(here / "l.png", frame.left);
    vx::io::write_png(here / "r.png", frame.right);
    vx::io::write_disparity(here / "truth.pfm", frame.truth);
  }

  outcome vclx(const std::string& arguments, const std::string& before = "") const {
    const folder logs;
    if (!named_drivers.empty())
      setenv("OCL_ICD_FILENAMES", named_drivers.c_str(), 1);
    const int status =
        std::system(("cd '" + (here / "").string() + "' && " + before + " '" VCLX "' " + arguments +
                     " >'" + (logs / "out").string() + "' 2>'" + (logs / "err").string() + "'")
                        .c_str());
    return {WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status),
            read_bytes(logs / "out"), read_bytes(logs / "err")};
  }

  /// The run must end with `status` and one line that names `cause`, and make or change no file.
  void fails(const std::string& arguments, int status, const char* cause,
             const std::string& before = "") const {
    here.with("old.pfm", "older");
    const auto earlier = contents("");
    const outcome result = vclx(arguments, before);
    BOOST_TEST_CONTEXT(arguments) {
      BOOST_TEST(result.status == status);
      BOOST_TEST(has(result.err, cause));
      BOOST_TEST(std::count(result.err.begin(), result.err.end(), '\n') == 1);
      BOOST_TEST((contents("") == earlier));
    }
  }

  /// Everything below a folder, hidden files too, by name. A folder holds nothing.
  std::map<std::string, std::string> contents(const std::string& name) const {
    std::map<std::string, std::string> all;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(here / name))
      all[entry.path().lexically_relative(here / name).string()] =
          entry.is_regular_file() ? read_bytes(entry.path()) : "";
    return all;
  }

  /// For `before`: runs `action`, in which $$ is vclx's process, once a file is there.
  std::string once_there(const std::string& file, const std::string& action) const {
    here.with("meanwhile.sh",
              vx::concat("(until [ -e ", file, " ] || ! kill -0 $$; do sleep 0.01; done; ", action,
                         ") >/dev/null 2>&1 &\nexec \"$@\"\n"));
    return "sh meanwhile.sh";
  }

  vx::host_image<std::uint8_t> png(const std::string& name) const {
    return std::get<vx::host_image<std::uint8_t>>(vx::io::read_grey(here / name));
  }

  folder here;
  vx::synthetic::stereo_frame frame = vx::synthetic::street_pair({240, 90}, 32);
};

} // namespace test
