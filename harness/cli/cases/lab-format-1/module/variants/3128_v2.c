enum fare { child, adult, senior };

enum fare bug(int age, int member) {
    if (age < 16)
        return child;
    if (age + 5 * member > 65)
        return senior;
    return adult;
}
