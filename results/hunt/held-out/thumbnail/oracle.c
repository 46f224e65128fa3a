/* Fits a picture, after quarter turns, into a box, keeping its shape; returns width * 65536 + height. */
static int scale(int side, int to, int from) {
    int scaled = (side * to + from / 2) / from;
    return scaled < 1 ? 1 : scaled;
}

int oracle(int width, int height, int box_width, int box_height, int turns, int enlarge) {
    int w = width, h = height;
    if (turns % 2 == 1) {
        w = height;
        h = width;
    }
    int fits = w <= box_width && h <= box_height;
    if (fits && !enlarge)
        return w * 65536 + h;

    /* An icon is enlarged by a whole factor, to keep its pixels sharp. */
    if (fits && w <= 64 && h <= 64) {
        int across = box_width / w, down = box_height / h;
        int factor = across < down ? across : down;
        return w * factor * 65536 + h * factor;
    }
    if (w * box_height > h * box_width)
        return box_width * 65536 + scale(h, box_width, w);
    return scale(w, box_height, h) * 65536 + box_height;
}
