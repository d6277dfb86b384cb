void low_bit(int *n)
{
    *n &= 1;
}
