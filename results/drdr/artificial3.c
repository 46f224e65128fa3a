/* The circular functions of the paper's Table 1, combined with others. */
#include <math.h>

#define DEGREE 0.017453292519943295

int subject(int a, int b) {
    int angle = a % 360;
    double sine = sin(angle * DEGREE);
    double cosine = cos(b % 360 * DEGREE);
    double square = sine * sine;
    int nearest = round(100 * cosine);
    int positive = nearest < 0 ? 0 : nearest;
    int whole = trunc(square * positive);
    return whole;
}
