/* The smallest library with inlined calls, an import, a pointer to one, and an ifunc. */
int imported(int value);
int pointed_at(int value);
int hot(int value);

static inline int inner(int value)
{
	return imported(value) * 3;
}

static inline int outer(int value)
{
	return value > 9 ? inner(value) + inner(value + 1) : value;
}

static int (*choose(void))(int)
{
	return pointed_at;
}

static int chosen(int value) __attribute__((ifunc("choose")));

int hot(int value)
{
	return outer(value) + chosen(value) + pointed_at(value);
}

int alias(int value) __attribute__((alias("hot")));
