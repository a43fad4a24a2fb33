R"CL(
// Follows the ground outwards from the camera, as lidars' ground is found. An item takes a profile:
// the upright half-plane at one bearing, which the image shows as a line, however the camera is
// turned. The ground's height may change only at the allowed slope, and only over ground that is
// seen, so it goes up a ramp but never up a face.

#define MOST_STEPS 3      // pixels between two points of unbroken ground, however far off
#define HARMLESS 0.5f     // of min_height: what may lie unseen in unbroken ground
#define ERRORS_PER_STEP 3 // of the range, by which matchers' ground jumps
#define MOST_FOOTPRINTS 2 // of level ground that a pixel of it may span, as it falls away
#define CLEAR 2           // times min_height, by which a ray is well above the ground
#define ERRORS_PER_SPAN 2 // a slope cannot be measured over fewer errors of the range

// Pixels from the lowest ray of a profile to its highest.
typedef struct {
  float2 start, step;
  int length;
} image_line;

INLINE int2 pixel_on(image_line line, int i) {
  return convert_int2_sat(floor(line.start + i * line.step + 0.5f));
}

INLINE image_line line_of(float2 heading, int2 size, rectified_rig rig, grid_setup grid) {
  // A pixel p is on it if across · (p - centre) + normal.z = 0.
  const float3 normal = heading.x * axis_of(grid.left) - heading.y * axis_of(grid.ahead);
  const float2 focal = (float2)(rig.focal_x, rig.focal_y), across = normal.xy / focal;
  const float2 centre = (float2)(rig.centre_x, rig.centre_y);
  const float2 rising = (float2)(normal.y, -normal.x) * -focal;
  const bool is_steep = fabs(rising.y) >= fabs(rising.x);
  const float2 last = convert_float2(size - 1);
  float2 start = (float2)(rising.x < 0 ? last.x : 0, rising.y < 0 ? last.y : 0);
  const float off_line = dot(across, start - centre) + normal.z;
  start -= is_steep ? (float2)(off_line / across.x, 0) : (float2)(0, off_line / across.y);
  const image_line line = {start, rising / fmax(fabs(rising.x), fabs(rising.y)),
                           is_steep ? size.y : size.x};
  return line;
}

// Narrows the pixels from `span.x` to `span.y` to those where value + i * change >= 0.
INLINE float2 clipped(float2 span, float value, float change) {
  if (change > 0)
    return (float2)(fmax(span.x, -value / change), span.y);
  if (change < 0)
    return (float2)(span.x, fmin(span.y, -value / change));
  return value >= 0 ? span : (float2)(1, 0);
}

// The part within the image, and on the heading's side of the camera.
INLINE image_line visible_part(image_line line, float2 heading, int2 size, rectified_rig rig,
                               grid_setup grid) {
  const float outwards = dot(ray_through(line.start, rig, grid).xy, heading);
  const float next = dot(ray_through(line.start + line.step, rig, grid).xy, heading);
  float2 span = clipped((float2)(0, line.length - 1), outwards, next - outwards);
  span = clipped(span, line.start.x + 0.5f, line.step.x);
  span = clipped(span, line.start.y + 0.5f, line.step.y);
  span = clipped(span, size.x - 0.5f - line.start.x, -line.step.x);
  span = clipped(span, size.y - 0.5f - line.start.y, -line.step.y);
  const float first = ceil(span.x);
  const image_line part = {line.start + first * line.step, line.step,
                           first <= span.y ? (int)(span.y - first) + 1 : 0};
  return part;
}

INLINE float most_steps(float depth, rectified_rig rig, grid_setup grid) {
  return fmax(HARMLESS * grid.min_height * rig.focal_y / depth, MOST_STEPS);
}

// Whether no obstacle can lie hidden between a point and the ground `run` before it.
INLINE bool is_unbroken(grid_point point, float run, int steps, rectified_rig rig,
                        grid_setup grid) {
  const float height = grid.camera_height;
  const float footprint =
      (point.range * point.range + height * height) * (1 / (height * rig.focal_y));
  const float shadow = point.range * (HARMLESS * grid.min_height / height);
  return steps <= most_steps(point.depth, rig, grid) &&
         run <= MOST_FOOTPRINTS * steps * footprint +
                    fmax(ERRORS_PER_STEP * point.range_error, shadow);
}

// Far off, a face is blurred over the range's error, and must not be climbed within that.
INLINE float climb_to(grid_point point, float from, float grade, float run, grid_setup grid) {
  const float bend = point.tolerance / (ERRORS_PER_SPAN * point.range_error);
  return clamp(point.place.z - from, -grid.max_slope * run,
               fmin(fmax(grade, 0) + bend, grid.max_slope) * run);
}

// The first row of the terrain whose middle lies beyond a range.
INLINE int row_beyond(float range, grid_setup grid) {
  return (int)fmin(range * (1 / grid.cell_size) + 0.5f, (float)grid.radius);
}

// The ground as far as it has been followed.
typedef struct {
  float range, height;
  float blind_range; // nearer ground is below the image
  // The lesser slope of the last two whole spans, as an obstacle's foot may be in one of them.
  float grade;
  float span_range, span_height, span_grade; // at the end of the last
  float firm_range, firm_height;             // at its start
} ground_front;

INLINE ground_front with_grade(ground_front front, grid_point point, grid_setup grid) {
  const float run = front.range - front.span_range;
  if (run < fmax(grid.camera_height / 2, ERRORS_PER_SPAN * point.range_error))
    return front;
  const float grade = (front.height - front.span_height) / run;
  ground_front next = front;
  next.grade = clamp(grade, fmin(front.span_grade, 0), fmax(front.span_grade, 0));
  next.firm_range = front.span_range;
  next.firm_height = front.span_height;
  next.span_range = front.range;
  next.span_height = front.height;
  next.span_grade = grade;
  return next;
}

// Whether a ray, and so each higher one, stays clear of all ground that may follow the front.
INLINE bool passes_over(float3 ray, float2 heading, ground_front front, grid_setup grid) {
  const float outwards = dot(ray.xy, heading);
  return ray.z > fmax(front.grade, 0) * outwards &&
         ray.z * front.range >
             (front.height + CLEAR * grid.min_height - grid.camera_height) * outwards;
}

// Between two pairs of a range and a height.
INLINE void write_seen(float2 from, float2 to, int profile, IMAGE(float2, terrain),
                       grid_setup grid) {
  for (int row = row_beyond(from.x, grid); row < row_beyond(to.x, grid); ++row) {
    const float share =
        clamp(((row + 0.5f) * grid.cell_size - from.x) / (to.x - from.x), 0.0f, 1.0f);
    ROW(terrain, row)[profile] = (float2)(mix(from.y, to.y, share), GROUND_SEEN);
  }
}

// Unseen ground is taken to be the lower of what it may be, so that no obstacle sinks into it.
INLINE void write_unseen(ground_front front, float to, int profile, IMAGE(float2, terrain),
                         grid_setup grid) {
  // The front may have gone some way up the obstacle that ends it.
  const float height =
      fmin(front.height, front.firm_height + front.grade * (front.range - front.firm_range));
  for (int row = row_beyond(front.range, grid); row < row_beyond(to, grid); ++row) {
    const float gap = fmax((row + 0.5f) * grid.cell_size - fmax(front.range, front.blind_range), 0);
    ROW(terrain, row)
    [profile] =
        (float2)(height + fmin(front.grade, 0) * gap, front.height - height + grid.max_slope * gap);
  }
}

// The plane may be that of a ramp ahead. So from the first pixel on it, the ground is also followed
// back towards the camera.
INLINE void follow_inwards(image_line line, int first, int profile, IMAGE(float2, terrain),
                           VIEW_PARAMETERS) {
  float range = NAN, height = NAN, reach = 0;
  for (int i = first, last = first; i >= 0 && last - i <= reach; --i) {
    const int2 pixel = pixel_on(line, i);
    const grid_point point =
        point_of(pixel, disparity_at(pixel, PASS_IMAGE(disparity), size), rig, grid);
    if (i == first) {
      range = point.range;
      height = point.place.z;
    }
    const float run = fmax(range - point.range, 0);
    if (!(fabs(point.place.z - height) <= point.tolerance) ||
        !is_unbroken(point, run, last - i, rig, grid))
      continue;
    const float2 outer = (float2)(range, height);
    height += climb_to(point, height, 0, run, grid);
    write_seen((float2)(range - run, height), outer, profile, PASS_IMAGE(terrain), grid);
    range -= run;
    reach = most_steps(point.depth, rig, grid);
    last = i;
  }
}

__kernel void follow_ground(VIEW_PARAMETERS, IMAGE(float2, terrain)) {
  const int profile = get_global_id(0);
  if (profile >= grid.profiles)
    return;
  const float angle = (2.0f * profile / grid.profiles - 1) * M_PI_F;
  const float2 heading = (float2)(cos(angle), sin(angle));
  const image_line line = visible_part(line_of(heading, size, rig, grid), heading, size, rig, grid);
  const float3 lowest = ray_through(line.start, rig, grid);
  const float3 turn = ray_through(line.start + line.step, rig, grid) - lowest;
  const int length = grid.camera_height > 0 ? line.length : 0;

  ground_front front = {0};
  front.blind_range =
      lowest.z < 0 ? grid.camera_height * dot(lowest.xy, heading) / -lowest.z : INFINITY;
  int first = -1, last = INT_MIN / 2;
  // Each disparity is asked for a turn early, so that a GPU need not wait for it.
  float coming = disparity_at(pixel_on(line, 0), PASS_IMAGE(disparity), size);
  for (int i = 0; i < length && front.range < grid.radius * grid.cell_size; ++i) {
    if (passes_over(lowest + i * turn, heading, front, grid))
      break;
    const grid_point point = point_of(pixel_on(line, i), coming, rig, grid);
    coming = disparity_at(pixel_on(line, i + 1), PASS_IMAGE(disparity), size);
    // What is nearer than the ground below it in the image hangs over that ground.
    if (!(point.range >= front.range - ERRORS_PER_SPAN * point.range_error))
      continue;
    const float run = fmax(point.range - front.range, 0);
    const bool goes_on = is_unbroken(point, run, i - last, rig, grid);
    // The ground may be level or keep its grade, and behind a gap be back down at the plane.
    const float graded = front.height + front.grade * run;
    const float least = fmin(fmin(front.height, graded), goes_on ? INFINITY : 0);
    const float expected = clamp(point.place.z, least, fmax(front.height, graded));
    if (fabs(point.place.z - expected) > point.tolerance)
      continue;
    if (goes_on) {
      const float2 inner = (float2)(front.range, front.height);
      front.height += climb_to(point, front.height, front.grade, run, grid);
      write_seen(inner, (float2)(front.range + run, front.height), profile, PASS_IMAGE(terrain),
                 grid);
    } else {
      write_unseen(front, front.range + run, profile, PASS_IMAGE(terrain), grid);
      front.span_range += run;
      front.firm_range += run;
      front.firm_height += expected - front.height;
      front.span_height += expected - front.height;
      front.height = expected;
    }
    front.range += run;
    front = with_grade(front, point, grid);
    first = first < 0 ? i : first;
    last = i;
  }
  // A profile that only cuts the image's corner may end before a ramp meets the plane.
  if (first < 0 && lowest.z + line.length * turn.z < 0)
    front.blind_range = 0;
  write_unseen(front, INFINITY, profile, PASS_IMAGE(terrain), grid);
  follow_inwards(line, first, profile, PASS_IMAGE(terrain), VIEW_ARGUMENTS);
}
)CL"
