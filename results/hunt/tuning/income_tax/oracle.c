/* The income tax in pence on a year's income in pounds, with bands, a tapered allowance and credits. */
static long least(long a, long b) {
    return a < b ? a : b;
}

long oracle(int income, int pension, int age, int children, int married) {
    long net = income - least(pension, income);
    long allowance = age >= 75 ? 13500 : 12570;
    if (net > 100000)
        allowance -= least((net - 100000) / 2, allowance);
    long taxable = net - least(allowance, net);

    long tax = 20 * least(taxable, 37700);
    if (taxable > 37700)
        tax += 40 * (least(taxable, 125140) - 37700);
    if (taxable > 125140)
        tax += 45 * (taxable - 125140);

    /* Married payers within the basic band get a credit, which is never paid out. */
    if (married && taxable <= 37700)
        tax -= least(25200, tax);

    /* Child benefit is taken back at 1% for each full 200 pounds over 60,000. */
    if (children > 0 && net > 60000) {
        long benefit = 1331 + 881 * (children - 1);
        long percent = least((net - 60000) / 200, 100);
        tax += benefit * percent;
    }

    /* Less than a pound is not collected. */
    if (tax < 100)
        return 0;
    return tax;
}
