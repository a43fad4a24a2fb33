// Frames in between, against scenes that are known at every time.

#include <flow/scenes.hpp>

#include <viennacl_ext/core/profiler.hpp>
#include <viennacl_ext/flow/interpolator.hpp>

namespace flow_interpolator_tests {
namespace {

using namespace test;
using boost::unit_test::label;
using vx::flow::interpolator;
using vx::synthetic::detail::for_each_pixel;
using film = std::function<bytes(float time)>;
using motion = std::function<flow_vector(float x, float y)>;

bytes difference(const bytes& a, const bytes& b) {
  return for_each_pixel<std::uint8_t>(a.size(),
                                      [&](int x, int y) { return std::abs(a(x, y) - b(x, y)); });
}

double mean_difference(const bytes& a, const bytes& b, vx::rectangle part) {
  return mean_over(difference(a, b), part, [](int value) { return value; });
}

bytes lit(const bytes& frame, double gain, double offset) {
  return for_each_pixel<std::uint8_t>(
      frame.size(), [&](int x, int y) { return std::lround(gain * frame(x, y) + offset); });
}

/// Strokes one pixel wide.
bytes with_caption(bytes frame, vx::rectangle place) {
  for (int y = 0; y < place.size.height; ++y)
    for (int x = 0; x < place.size.width; x += 3)
      frame(place.x + x, place.y + y) = 255;
  return frame;
}

/// The steps after the flow, given the true one.
class with_true_flow {
public:
  with_true_flow(vx::kernel_variant variant, const film& scene, const motion& forward,
                 const motion& backward)
      : first_(device(), scene(0)),
        synthesise_({device(), variant}, vx::flow::detail::frame_form::of(first_)) {
    const auto on_grid = [&](const motion& field) {
      return vx::image<flow_vector>(
          device(), for_each_pixel<flow_vector>(
                        vx::flow::grid_extent(first_.size(), 2),
                        [&](float x, float y) { return field(2 * x + 0.5F, 2 * y + 0.5F); }));
    };
    flows_.forward = on_grid(forward);
    flows_.backward = on_grid(backward);
    synthesise_.add(first_);
    synthesise_.add({device(), scene(1)});
    synthesise_.prepare(flows_, true);
  }

  bytes at(float time) {
    const vx::image<std::uint8_t> made(device(), first_.size());
    synthesise_(flows_, time, made);
    return made.download();
  }

  vx::flow::detail::pair_survey survey() const { return synthesise_.survey(); }

private:
  vx::image<std::uint8_t> first_;
  vx::flow::detail::frame_synthesiser synthesise_;
  vx::flow::result flows_;
};

motion steady(float across, float down) {
  return [=](float, float) { return flow_vector{across, down}; };
}

bytes between(interpolator& interpolate, const bytes& first, const bytes& second, double time) {
  vx::image<std::uint8_t> made;
  interpolate(first, second, time, made);
  return made.download();
}

constexpr vx::extent usual_size{161, 97};
constexpr vx::rectangle everywhere{0, 0, usual_size};

} // namespace

BOOST_AUTO_TEST_SUITE(interpolating)

BOOST_AUTO_TEST_CASE(a_fading_pan_under_a_caption, *label("tiny")) {
  const vx::rectangle caption{14, 15, {7, 6}};
  const film scene = [&](float time) {
    return with_caption(lit(texture({37, 23}, {8 * time, 0}), 1 - 0.2 * time, -10 * time), caption);
  };
  for (const vx::kernel_variant variant : shapes()) {
    with_true_flow pair(variant, scene, steady(8, 0), steady(-8, 0));
    BOOST_TEST((pair.survey().drift - flow_vector{8, 0}).length() < 1e-4);
    BOOST_TEST(pair.survey().is_cut == 0);
    const bytes made = pair.at(0.25), truth = scene(0.25);
    BOOST_TEST(mean_difference(made, truth, {6, 0, {29, 12}}) < 0.6);
    BOOST_TEST(mean_difference(made, truth, {0, 0, made.size()}) < 1.5);
    BOOST_TEST(same_pixels(with_caption(made, caption), made));
  }
}

BOOST_AUTO_TEST_CASE(what_one_frame_shows_gets_the_light_of_its_time) {
  const film scene = [](float time) {
    return lit(texture(usual_size, {-24 * time, 0}), 1 - 0.5 * time, 20 * time);
  };
  for (const vx::kernel_variant variant : shapes()) {
    with_true_flow pair(variant, scene, steady(-24, 0), steady(24, 0));
    BOOST_TEST(std::abs(pair.survey().gain[0] - 0.5) < 0.01);
    BOOST_TEST(std::abs(pair.survey().offset[0] - 20) < 1.5);
    const bytes made = pair.at(0.5);
    for (const int x : {0, usual_size.width - 12})
      BOOST_TEST(mean_difference(made, scene(0.5), {x, 0, {12, usual_size.height}}) < 0.7);
  }
}

BOOST_AUTO_TEST_CASE(an_object_covers_and_uncovers_its_background) {
  constexpr vx::extent object{40, 40};
  const auto place = [&](float time) {
    return vx::rectangle{40 + static_cast<int>(32 * time), 28, object};
  };
  const film scene = [&](float time) { return with_patch(texture(usual_size), place(time)); };
  const auto moving = [&](float time, float across) -> motion {
    return [own = place(time), across](double x, double y) {
      const bool is_on_it =
          x > own.x && x < own.x + own.size.width && y > own.y && y < own.y + own.size.height;
      return flow_vector{is_on_it ? across : 0, 0};
    };
  };
  for (const vx::kernel_variant variant : shapes()) {
    with_true_flow pair(variant, scene, moving(0, 32), moving(1, -32));
    for (const float time : {0.25F, 0.5F}) {
      // A blend of both frames would be some 30 levels off beside the object.
      const bytes made = pair.at(time);
      const int left = place(time).x, right = left + object.width;
      BOOST_TEST(mean_difference(made, scene(time), {40, 28, {left - 40, 40}}) < 4);
      BOOST_TEST(mean_difference(made, scene(time), {right, 28, {112 - right, 40}}) < 4);
      BOOST_TEST(mean_difference(made, scene(time), place(time)) < 4);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_faint_bar_and_a_plain_box_stay) {
  const vx::rectangle bar{0, 0, {usual_size.width, 20}}, box{50, 45, {60, 30}};
  const film scene = [&](float time) {
    bytes frame = texture(usual_size, {0, 16 * time});
    for (const auto& [place, grey] : {std::pair(bar, 128), {box, 255}})
      for (int y = 0; y < place.size.height; ++y)
        std::fill_n(&frame(place.x, place.y + y), place.size.width, grey);
    return frame;
  };
  for (const vx::kernel_variant variant : shapes()) {
    const bytes made = with_true_flow(variant, scene, steady(0, 16), steady(0, -16)).at(0.5);
    BOOST_TEST(mean_difference(made, scene(0.5), bar) == 0);
    BOOST_TEST(mean_difference(made, scene(0.5), box) < 0.2);
    BOOST_TEST(mean_difference(made, scene(0.5), {0, 20, {usual_size.width, 69}}) < 0.5);
  }
}

BOOST_AUTO_TEST_CASE(a_wall_that_comes_nearer_speeds_up) {
  constexpr float last_distance = 0.75F, middle_x = 80, middle_y = 48;
  const film scene = [&](float time) {
    const double distance = 1 + time * (last_distance - 1);
    return for_each_pixel<std::uint8_t>(usual_size, [&](double x, double y) {
      return std::lround(128 + 50 * std::sin((x - middle_x) * distance / 2) +
                         50 * std::sin((y - middle_y) * distance / 2));
    });
  };
  const auto zoom = [&](float scale) -> motion {
    return [=](float x, float y) {
      return flow_vector{(scale - 1) * (x - middle_x), (scale - 1) * (y - middle_y)};
    };
  };
  // At a steady speed in the picture, it would be some 10 levels off.
  for (const vx::kernel_variant variant : shapes()) {
    with_true_flow pair(variant, scene, zoom(1 / last_distance), zoom(last_distance));
    BOOST_TEST(mean_difference(pair.at(0.5), scene(0.5), {20, 20, {120, 57}}) < 4);
  }
}

BOOST_AUTO_TEST_CASE(any_time_takes_one_flow_and_no_memory) {
  const auto scene = [](float time) { return texture(usual_size, {21 * time, -3 * time}); };
  const vx::context counted = fresh_count();
  interpolator interpolate(counted);
  vx::image<std::uint8_t> made;
  BOOST_TEST(!interpolate.next(scene(-1)));
  BOOST_TEST(interpolate.next(scene(0)));
  interpolate.at(0.5, made);
  const std::size_t held = counted.allocated_bytes();
  BOOST_TEST(interpolate.next(scene(1)));
  {
    const vx::profiler recording(counted);
    for (const float time : {0.9F, 0.1F, 0.5F}) {
      interpolate.at(time, made);
      BOOST_TEST(mean_difference(made.download(), scene(time), everywhere) < 1.5);
    }
    BOOST_TEST(recording.times().size() == 3U);
  }
  BOOST_TEST(counted.allocated_bytes() == held);
  interpolator fresh(device());
  BOOST_TEST(same_pixels(made.download(), between(fresh, scene(0), scene(1), 0.5)));

  vx::image<std::uint8_t> first(device(), scene(0));
  fresh(first, scene(1), 0.5, first);
  BOOST_TEST(same_pixels(first.download(), made.download()));
}

BOOST_AUTO_TEST_CASE(a_cut_is_repeated_but_a_fade_is_not) {
  const vx::rectangle caption{40, 80, {80, 8}};
  const bytes first = with_caption(texture(usual_size), caption), black(usual_size, 0);
  const bytes alike = with_caption(texture(usual_size, {}, 3), caption);
  interpolator interpolate(device());
  for (const bytes& second : {alike, black}) {
    BOOST_TEST(same_pixels(between(interpolate, first, second, 0.5), first));
    BOOST_TEST(same_pixels(between(interpolate, first, second, 0.6), second));
    BOOST_TEST(interpolate.at_scene_cut());
  }
  const bytes plain = texture(usual_size);
  for (const auto& [from, to] : {std::pair(0.2, 0.0), {1.0, 0.4}}) {
    const bytes made = between(interpolate, lit(plain, from, 0), lit(plain, to, 0), 0.5);
    BOOST_TEST(mean_difference(made, lit(plain, (from + to) / 2, 0), everywhere) < 1);
    BOOST_TEST(!interpolate.at_scene_cut());
  }
  interpolate.set_pair(noise<std::uint8_t>(usual_size, 1, 30),
                       noise<std::uint8_t>(usual_size, 2, 30));
  BOOST_TEST(!interpolate.at_scene_cut());

  interpolate.set_params({preset::medium, {}, /*detect_cuts=*/false});
  BOOST_TEST(mean_difference(between(interpolate, first, alike, 0.5), first, everywhere) > 5);
}

BOOST_AUTO_TEST_CASE(the_ends_and_a_still_scene_are_exact_at_any_size) {
  interpolator interpolate(device());
  for (const vx::extent size : {vx::extent{1, 1}, {2, 9}, {33, 1}, usual_size}) {
    const bytes first = texture(size), second = texture(size, {2, 0});
    BOOST_TEST(same_pixels(between(interpolate, first, second, 0), first));
    BOOST_TEST(same_pixels(between(interpolate, first, second, 1), second));
    BOOST_TEST(same_pixels(between(interpolate, first, first, 0.3), first));
  }
}

BOOST_AUTO_TEST_CASE(deep_colour_keeps_its_channels_and_its_bits) {
  const auto scene = [](float time, double pattern = 0) {
    const bytes a = texture(usual_size, {6 * time, 0}, pattern);
    const bytes b = texture(usual_size, {6 * time, 0}, pattern + 1);
    return for_each_pixel<vx::rgb16>(usual_size, [&](int x, int y) {
      return vx::rgb16{static_cast<std::uint16_t>(16 * a(x, y) + 5),
                       static_cast<std::uint16_t>(9 * b(x, y)), 1001};
    });
  };
  const auto samples = [](const vx::host_image<vx::rgb16>& pixels) {
    return vx::host_image<std::uint16_t>(
        {&pixels.data()->red, {3 * pixels.width(), pixels.height()}});
  };
  interpolator interpolate(device());
  vx::image<vx::rgb16> made;
  interpolate(scene(0), scene(1), 0.5, made);
  const auto found = samples(made.download()), truth = samples(scene(0.5));
  const double error =
      std::inner_product(found.begin(), found.end(), truth.begin(), 0.0, std::plus(),
                         [](int a, int b) { return std::abs(a - b); });
  BOOST_TEST(error / static_cast<double>(truth.size().pixels()) < 4);
  interpolate(scene(0), scene(0), 0.3, made);
  BOOST_TEST(same_pixels(samples(made.download()), samples(scene(0))));
  interpolate(scene(0), scene(0, 5), 0.7, made);
  BOOST_TEST(same_pixels(samples(made.download()), samples(scene(0, 5))));
}

BOOST_AUTO_TEST_CASE(a_refused_call_leaves_the_pair) {
  const bytes first = texture(usual_size), second = texture(usual_size, {4, 0});
  interpolator interpolate(device());
  vx::image<std::uint8_t> made;
  vx::image<std::uint16_t> deep;
  vx::image<vx::rgb> colour;
  using refusal = vx::argument_error;
  BOOST_CHECK_EXCEPTION(interpolate.at(0.5, made), refusal, says("no pair"));
  const bytes expected = between(interpolate, first, second, 0.5);
  for (const double time : {-0.1, 1.1, double{NAN}})
    BOOST_CHECK_EXCEPTION(interpolate(second, first, time, made), refusal, says("the time"));
  BOOST_CHECK_EXCEPTION(interpolate.at(0.5, deep), refusal, says("16-bit grey"));
  BOOST_CHECK_EXCEPTION(interpolate.at(0.5, colour), refusal, says("8-bit RGB"));
  BOOST_CHECK_EXCEPTION(interpolate.next(texture({8, 8})), refusal, says("8x8"));
  BOOST_CHECK_EXCEPTION(interpolate.next(vx::host_image<vx::rgb>(usual_size)), refusal,
                        says("same format"));
  BOOST_CHECK_EXCEPTION(interpolate.next({first, second}), refusal, says("mask"));
  BOOST_CHECK_THROW(interpolate.set_pair(bytes(), bytes()), refusal);
  BOOST_CHECK_EXCEPTION(interpolate.set_params({preset::fast, {-1, 0}}), refusal, says("reach"));
  interpolate.at(0.5, made);
  BOOST_TEST(same_pixels(made.download(), expected));
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace flow_interpolator_tests
