/* The alarm sounds once more than twenty readings have been high. */
static int high_readings = 0;

static void count(int reading) {
    if (reading > 800)
        ++high_readings;
}

int oracle(int reading) {
    count(reading);
    if (high_readings > 20)
        return 1;
    return 0;
}
