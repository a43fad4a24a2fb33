R"CL(
#ifndef SAMPLE
#define SAMPLE uchar
#endif

// By Rec. 601. `red` is the sample of a pixel that holds it, or -1 if the first sample is luma.
INLINE uint luma_of(__global const SAMPLE* pixel, int red) {
  return red < 0 ? pixel[0]
                 : (299u * pixel[red] + 587u * pixel[1] + 114u * pixel[2 - red] + 500) / 1000;
}
)CL"
