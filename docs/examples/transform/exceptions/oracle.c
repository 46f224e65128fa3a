/* A price for each unit of net weight; nothing if there is none. */
int oracle(int price, int gross, int crates) {
    const int net = gross - 25 * crates;
    return net == 0 ? 0 : price / net;
}
