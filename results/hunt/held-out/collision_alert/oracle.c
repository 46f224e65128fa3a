/* The alert for a radar target at (x, y) miles with relative velocity (vx, vy) knots and a guard radius. */
#include <math.h>

enum { CLEAR, WATCH, WARNING, INSIDE, LEAVING, ESCORT, COLLISION };

int oracle(double x, double y, double vx, double vy, double guard) {
    double range = sqrt(x * x + y * y);
    double speed2 = vx * vx + vy * vy;
    double closing = -(x * vx + y * vy);

    /* Under a tenth of a knot, the target is keeping station. */
    if (speed2 < 0.01)
        return range <= guard ? ESCORT : CLEAR;
    if (closing <= 0)
        return range <= guard ? LEAVING : CLEAR;

    double hours = closing / speed2;
    double miss = fabs(x * vy - y * vx) / sqrt(speed2);
    if (miss < 0.02 && hours < 0.05)
        return COLLISION;
    if (range <= guard)
        return INSIDE;
    if (miss > guard || hours > 6)
        return CLEAR;
    return hours <= 0.25 ? WARNING : WATCH;
}
