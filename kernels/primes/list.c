#include <string.h>

#include "kernels/primes/primes.h"

/* Returns the new length. A list can have a hundred million lines, and printf would be most of its time. */
static size_t add_line(char *text, size_t length, uint64_t n)
{
    for (uint64_t power = 1; power <= n; power *= 10)
        length++;
    if (text) {
        text[length] = '\n';
        for (char *digit = text + length; n > 0; n /= 10)
            *--digit = (char)('0' + n % 10);
    }
    return length + 1;
}

static size_t list_flags(struct range range, const uint8_t *is_prime, char *text)
{
    const uint8_t *end = is_prime + range_width(range);
    size_t length = 0;

    for (const uint8_t *flag = is_prime; (flag = memchr(flag, 1, (size_t)(end - flag))); flag++)
        length = add_line(text, length, range.from + (uint64_t)(flag - is_prime));
    return length;
}

static size_t list_wheel(struct range range, const uint8_t *wheel, char *text)
{
    const size_t bytes = range_bytes(range);
    const uint64_t origin = range_origin(range);
    size_t length = 0;

    for (int i = 0; i < WHEEL_PRIMES; i++)
        if (range_holds(range, wheel_primes[i]))
            length = add_line(text, length, wheel_primes[i]);
    for (size_t byte = 0; byte < bytes; byte++)
        for (unsigned bits = wheel[byte]; bits; bits &= bits - 1)
            length = add_line(text, length, origin + byte * TURN + spoke_numbers[__builtin_ctz(bits)]);
    return length;
}

size_t primes_list(struct range range, const struct findings *found, char *text)
{
    return found->wheel ? list_wheel(range, found->wheel, text) : list_flags(range, found->is_prime, text);
}
