# primesieve is the reference for the primes family's tests, and its peer in the benchmark.

$(BUILD)/test_primes: LIBRARIES += -lprimesieve
