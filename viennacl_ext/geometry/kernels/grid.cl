R"CL(
// What the kernels of the obstacle finder share. The grid's frame has x ahead, y to the left and z
// up, from the point of the ground's plane below the camera. Divisors are inverted apart, so that
// compilers take those divisions out of the loops.

typedef struct {
  float ahead[3], left[3], up[3]; // in the camera's frame
  float camera_height;            // 0 if it is not known
  float cell_size;
  float min_height, max_height;
  float max_slope; // as rise over run
  float disparity_error;
  float reach;  // beyond it an obstacle could pass for ground, so nothing is free
  int radius;   // cells from the camera to the grid's edge
  int profiles; // of the ground, round the full circle
  int bearings;
} grid_setup;

#define VIEW_PARAMETERS IMAGE(const float, disparity), int2 size, rectified_rig rig, grid_setup grid
#define VIEW_ARGUMENTS PASS_IMAGE(disparity), size, rig, grid

// The terrain has a column for each profile, and a row for each cell's length of range. An entry
// holds the ground's z, and how much higher it may be where it is not seen, or else this:
#define GROUND_SEEN -1.0f

// What a pixel shows. Its range is NaN if that is not known.
typedef struct {
  float3 place;
  float range; // along the ground
  float depth;
  float range_error; // what the disparity's error makes of it
  float tolerance;   // by which it may lie above the ground and be no obstacle
} grid_point;

INLINE float3 axis_of(const float* axis) {
  return (float3)(axis[0], axis[1], axis[2]);
}

// From the camera's axes to the grid's.
INLINE float3 levelled(float3 direction, grid_setup grid) {
  return (float3)(dot(direction, axis_of(grid.ahead)), dot(direction, axis_of(grid.left)),
                  dot(direction, axis_of(grid.up)));
}

INLINE float disparity_at(int2 pixel, IMAGE(const float, disparity), int2 size) {
  const bool is_inside = pixel.x >= 0 && pixel.x < size.x && pixel.y >= 0 && pixel.y < size.y;
  return is_inside ? ROW(disparity, pixel.y)[pixel.x] : NAN;
}

// A wrong disparity moves a point along its ray, by this share of the way.
INLINE float relative_error(float depth, rectified_rig rig, grid_setup grid) {
  return depth * (grid.disparity_error / (rig.focal_x * rig.baseline));
}

// The direction through a pixel, for a metre of depth.
INLINE float3 ray_through(float2 pixel, rectified_rig rig, grid_setup grid) {
  const float2 per_pixel = 1 / (float2)(rig.focal_x, rig.focal_y);
  return levelled((float3)((pixel - (float2)(rig.centre_x, rig.centre_y)) * per_pixel, 1), grid);
}

INLINE grid_point point_of(int2 pixel, float value, rectified_rig rig, grid_setup grid) {
  const float parallax = value + rig.disparity_offset;
  const float depth =
      parallax > 0 && parallax < INFINITY ? rig.focal_x * rig.baseline / parallax : NAN;
  const float3 offset = ray_through(convert_float2(pixel), rig, grid) * depth;
  const float range = sqrt(dot(offset.xy, offset.xy)), error = relative_error(depth, rig, grid);
  const float2 doubts = (float2)(grid.min_height, error * offset.z);
  const grid_point point = {(float3)(offset.xy, offset.z + grid.camera_height), range, depth,
                            error * range, sqrt(dot(doubts, doubts))};
  return point;
}

// In steps of which `count` make the circle, from straight behind.
INLINE float bearing_of(float2 place, int count) {
  return (atan2(place.y, place.x) * (0.5f / M_PI_F) + 0.5f) * count;
}

// The nearest whole step, for a bearing that is less than a circle out of range.
INLINE int wrapped(float bearing, int count) {
  return (int)(bearing + count + 0.5f) % count;
}

INLINE float2 terrain_at(float bearing, float range, IMAGE(const float2, terrain),
                         grid_setup grid) {
  const int row = clamp((int)(range / grid.cell_size), 0, grid.radius - 1);
  return ROW(terrain, row)[wrapped(bearing, grid.profiles)];
}

// The column and row; they may lie outside the grid.
INLINE int2 cell_at(float2 place, grid_setup grid) {
  return grid.radius - 1 - convert_int2(floor(place.yx / grid.cell_size));
}
)CL"
