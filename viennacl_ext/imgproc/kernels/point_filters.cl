R"CL(
// As imgproc::point_filters. An item takes a pixel.

__kernel void subtract(IMAGE(const uchar, a), IMAGE(const uchar, b), int2 size, IMAGE(uchar, out)) {
  FOR_MY_PIXELS (size.x, size.y) {
    const int difference = ROW(a, y)[x] - ROW(b, y)[x];
    ROW(out, y)[x] = GREATER(difference, 0);
  }
}

__kernel void amplify(IMAGE(const uchar, source), int level, int2 size, IMAGE(uchar, out)) {
  FOR_MY_PIXELS (size.x, size.y) {
    const uint value = ROW(source, y)[x], raised = (value * value * level + 64) / 128;
    ROW(out, y)[x] = LESSER(raised, 255);
  }
}

__kernel void threshold(IMAGE(const uchar, source), int level, int2 size, IMAGE(uchar, out)) {
  FOR_MY_PIXELS (size.x, size.y)
    ROW(out, y)[x] = ROW(source, y)[x] > level ? 255 : 0;
}

__kernel void select_by_mask(IMAGE(const uchar, mask), IMAGE(const uchar, source),
                             IMAGE(const uchar, other), int2 size, IMAGE(uchar, out)) {
  FOR_MY_PIXELS (size.x, size.y)
    ROW(out, y)[x] = ROW(mask, y)[x] ? ROW(source, y)[x] : other ? ROW(other, y)[x] : 0;
}

// `rate` and `average` count 65536ths. Steps round away from 0, so that the slowest still arrives.
__kernel void accumulate(IMAGE(const uchar, source), int rate, int2 size, IMAGE(int, average),
                         IMAGE(uchar, rounded)) {
  FOR_MY_PIXELS (size.x, size.y) {
    const int old = rate == 65536 ? 0 : ROW(average, y)[x];
    const long way = (ROW(source, y)[x] << 16) - old;
    const int moved = old + (way * rate + (way < 0 ? -65535 : 65535)) / 65536;
    ROW(average, y)[x] = moved;
    ROW(rounded, y)[x] = (moved + 32768) >> 16;
  }
}
)CL"
