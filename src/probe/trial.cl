// Eight independent chains keep a GPU's pipelines full. The compiler cannot know that `one` is 1,
// yet every sum is a whole number that the host can check exactly.
#define STEP \
    a = a * scale + step; b = b * scale + step; c = c * scale + step; d = d * scale + step; \
    e = e * scale + step; f = f * scale + step; g = g * scale + step; h = h * scale + step;
#define FOUR_STEPS STEP STEP STEP STEP

__kernel void count_up(__global float *results, int rounds, float one)
{
    const REAL scale = one, step = one * one;
    REAL a = get_global_id(0) % 256;
    REAL b = a + 1, c = a + 2, d = a + 3, e = a + 4, f = a + 5, g = a + 6, h = a + 7;
    for (int done = 0; done < rounds; done++) {
        FOUR_STEPS FOUR_STEPS FOUR_STEPS FOUR_STEPS
    }
    results[get_global_id(0)] = (float)(a + b + c + d + e + f + g + h);
}
