// Labels, declarations that a jump passes, statement expressions and a comma.
int subject(int a, int b) {
    int total = ({ int twice = a * 2; if (twice > b) twice--; twice; }) + 1;
    if (a < -2)
        goto done;
    int late = b + 1;
again:;
    int step = late > 0 ? 1 : 2;
    total += step, late--;
    if (late > 0)
        goto again;
done:
    return total;
}
