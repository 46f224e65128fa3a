/* Six assignments behind ever narrower conditions, standing in for Friedman and Voas's reachability example. */
int subject(int a, int b) {
    int result;
    int sum = a + b;
    if (sum > 0) {
        int product = a * b;
        if (product > 2500) {
            int gap = a - b;
            if (gap > 25)
                result = product % gap;
            else
                result = gap * gap;
            return result;
        }
    }
    result = sum / 10;
    return result;
}
