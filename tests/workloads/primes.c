/*
 * Counts primes in two ways, one much slower than the other. With --sample-self it profiles
 * itself, for machines where perf may not, and prints the samples as a script for mkrecording.
 */
#define _GNU_SOURCE
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/time.h>
#include <ucontext.h>

#ifndef LIMIT
#define LIMIT 4000000
#endif
#define SAMPLE_LIMIT 10000

static unsigned long samples[SAMPLE_LIMIT];
static volatile sig_atomic_t sample_count;

__attribute__((noinline)) static unsigned count_by_division(void)
{
	unsigned count = 0;
	for (unsigned number = 2; number < LIMIT; number++) {
		unsigned divisor = 2;
		while (divisor * divisor <= number && number % divisor)
			divisor++;
		count += divisor * divisor > number;
	}
	return count;
}

__attribute__((noinline)) static unsigned count_by_sieve(void)
{
	static bool composite[LIMIT];
	unsigned count = 0;
	for (unsigned number = 2; number < LIMIT; number++) {
		if (composite[number])
			continue;
		count++;
		for (unsigned multiple = 2 * number; multiple < LIMIT; multiple += number)
			composite[multiple] = true;
	}
	return count;
}

static void take_sample(int signal, siginfo_t *info, void *context)
{
	const mcontext_t *machine = &((ucontext_t *)context)->uc_mcontext;
	if (sample_count == SAMPLE_LIMIT)
		return;
#ifdef __x86_64__
	samples[sample_count++] = machine->gregs[REG_RIP];
#else
	samples[sample_count++] = machine->pc;
#endif
}

static void print_script(void)
{
	puts("event name=timer\ncomm name=primes");
	FILE *maps = fopen("/proc/self/maps", "r");
	char line[4200], path[4096];
	unsigned long start, end, offset;
	while (maps && fgets(line, sizeof(line), maps))
		if (sscanf(line, "%lx-%lx r-xp %lx %*s %*s %4095[^\n]", &start, &end, &offset,
			   path) == 4)
			printf("mmap start=%lu size=%lu offset=%lu name=\"%s\"\n", start,
			       end - start, offset, path);
	for (int i = 0; i < sample_count; i++)
		printf("sample ip=%lu\n", samples[i]);
}

int main(int argc, char **argv)
{
	const bool sample_self = argc > 1 && strcmp(argv[1], "--sample-self") == 0;
	if (sample_self) {
		const struct sigaction action = { .sa_sigaction = take_sample,
						  .sa_flags = SA_SIGINFO | SA_RESTART };
		sigaction(SIGPROF, &action, NULL);
		setitimer(ITIMER_PROF, &(struct itimerval){ { 0, 1000 }, { 0, 1000 } }, NULL);
	}
	printf("# %u and %u primes\n", count_by_division(), count_by_sieve());
	if (sample_self)
		print_script();
	return 0;
}
