R"CL(
// Looks at both frames on one level, in steps of an 8-bit image of the own frame's tone.

typedef struct {
  __global const ushort *own, *other; // the level's top left pixels
  float gain, offset;                 // take the other frame's values to the own frame's tone
} frame_pair;

// A tone is the darkest value and the gain of imgproc/kernels/pyramid.cl.
INLINE frame_pair frames_of(lattice l, __global const ushort* pixels, __global const int2* tones,
                            int direction) {
  const int own_slot = own_origin(l, direction) > own_origin(l, 1 - direction);
  const int2 own = tones[own_slot], other = tones[1 - own_slot];
  const frame_pair frames = {pixels + own_origin(l, direction),
                             pixels + own_origin(l, 1 - direction), GREY_STEP * own.y / other.y,
                             GREY_STEP / 256 * own.y * (other.x - own.x)};
  return frames;
}

INLINE float own_brightness(lattice l, frame_pair frames, int x, int y) {
  return GREY_STEP * frames.own[y * l.pitch + x];
}

INLINE float2 nearest_inside(lattice l, float2 point) {
  return (float2)(clamped_float(point.x, 0, l.width - 1), clamped_float(point.y, 0, l.height - 1));
}

// Bilinear, at eight points.
INLINE float8 other_brightnesses(lattice l, frame_pair frames, float8 x, float8 y) {
  x = GREATER((float8)0, LESSER(x, (float8)(l.width - 1)));
  y = GREATER((float8)0, LESSER(y, (float8)(l.height - 1)));
  float8 upper_left, upper_right, lower_left, lower_right;
  FOR_UP_TO (i, 8) {
    const int column = (int)ELEMENT(x, i), row = (int)ELEMENT(y, i);
    __global const ushort* first = frames.other + row * l.pitch + column;
    ELEMENT(x, i) -= column, ELEMENT(y, i) -= row;
    ELEMENT(upper_left, i) = first[0], ELEMENT(upper_right, i) = first[1];
    ELEMENT(lower_left, i) = first[l.pitch], ELEMENT(lower_right, i) = first[l.pitch + 1];
  }
  const float8 upper = upper_left + x * (upper_right - upper_left);
  const float8 lower = lower_left + x * (lower_right - lower_left);
  return (upper + y * (lower - upper)) * frames.gain + frames.offset;
}

// A field is a flow for each pixel of a level, row after row; its lattice has a stride of 1.
// This is the node that one of those pixels lies in.
INLINE __global const node* node_over(lattice l, __global const node* nodes, int direction,
                                      lattice field, int x, int y) {
  const int2 at = node_at(l, rescaled((float2)(x, y), ratio_of_levels(field, l)));
  return nodes + node_index(l, direction, at.x, at.y);
}
)CL"
