counted(number, limit)
{
    return number <= limit ? number : 0;
}
