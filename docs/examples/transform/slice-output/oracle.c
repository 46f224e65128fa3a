/* A pump's controller, with counters for a diagnostic port that was never fitted. */
static int faults[32];

static void diagnose(int flow, int head, int speed, int load) {
    faults[0] += flow < 0;
    faults[1] += head < 0;
    faults[2] += speed < 0;
    faults[3] += load < 0;
    faults[4] += flow > 99999;
    faults[5] += head > 99999;
    faults[6] += speed > 99999;
    faults[7] += load > 99999;
    faults[8] += flow + head < 0;
    faults[9] += flow + head > 199998;
    faults[10] += flow - head > 99999;
    faults[11] += head - flow > 99999;
    faults[12] += flow + speed < 0;
    faults[13] += flow + speed > 199998;
    faults[14] += flow - speed > 99999;
    faults[15] += speed - flow > 99999;
    faults[16] += flow + load < 0;
    faults[17] += flow + load > 199998;
    faults[18] += flow - load > 99999;
    faults[19] += load - flow > 99999;
    faults[20] += head + speed < 0;
    faults[21] += head + speed > 199998;
    faults[22] += head - speed > 99999;
    faults[23] += speed - head > 99999;
    faults[24] += head + load < 0;
    faults[25] += head + load > 199998;
    faults[26] += head - load > 99999;
    faults[27] += load - head > 99999;
    faults[28] += speed + load < 0;
    faults[29] += speed + load > 199998;
    faults[30] += speed - load > 99999;
    faults[31] += load - speed > 99999;
}

int oracle(int flow, int head, int speed, int load) {
    diagnose(flow, head, speed, load);
    if (flow + head == speed + load + 41234)
        return 1;
    return 0;
}
