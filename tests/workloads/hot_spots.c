/* Spends three quarters of its time in one function and a quarter in another. */
#define ROUNDS 200
#define TURNS 250000UL

#define SPIN(turns)                                                                                \
	for (unsigned long turn = 0; turn < (turns); turn++)                                       \
	state = state * state + turn

__attribute__((noinline)) unsigned long three_quarters(unsigned long state)
{
	SPIN(3 * TURNS);
	return state;
}

__attribute__((noinline)) unsigned long one_quarter(unsigned long state)
{
	SPIN(TURNS);
	return state;
}

int main(int argc, char **argv)
{
	unsigned long state = (unsigned long)argv + argc;

	for (int round = 0; round < ROUNDS; round++)
		state = one_quarter(three_quarters(state));
	__asm__ volatile("" : : "r"(state));
	return 0;
}
