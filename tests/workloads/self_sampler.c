/*
 * Linked into a program, samples it from within and prints a script for mkrecording. That needs no
 * perf events, so it works under qemu-user. On x86-64 every instruction is sampled, outside signal
 * handlers; on AArch64 a timer picks them. With FRAME_POINTERS in the environment, samples have a
 * chain as the kernel walks it, and otherwise a copy of the stack.
 */
#define _GNU_SOURCE
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/utsname.h>
#include <unistd.h>

#define STACK_CAPACITY 65000

extern void *__libc_stack_end;

struct snapshot {
	uint64_t pc, sp, fp;
	uint64_t registers[64]; /* by perf's numbers */
};

#ifdef __x86_64__
#define REGISTER_MASK 0xff01ffull
#define SAMPLING_SIGNAL SIGTRAP
#define SAMPLE_LIMIT 20000

static struct snapshot snapshot_of(const mcontext_t *context)
{
	static const int order[] = { REG_RAX, REG_RBX, REG_RCX, REG_RDX, REG_RSI,
				     REG_RDI, REG_RBP, REG_RSP, REG_RIP };
	const greg_t *values = context->gregs;
	struct snapshot snapshot = { values[REG_RIP], values[REG_RSP], values[REG_RBP], { 0 } };

	for (int i = 0; i < 9; i++)
		snapshot.registers[i] = values[order[i]];
	for (int i = 0; i < 8; i++)
		snapshot.registers[16 + i] = values[REG_R8 + i];
	return snapshot;
}

static void ask_for_next_sample(mcontext_t *context)
{
	const greg_t trap_flag = 0x100;

	context->gregs[REG_EFL] |= trap_flag;
}
#else
#define REGISTER_MASK 0x1ffffffffull
#define SAMPLING_SIGNAL SIGALRM
#define SAMPLE_LIMIT 1000

static struct snapshot snapshot_of(const mcontext_t *context)
{
	struct snapshot snapshot = { context->pc, context->sp, context->regs[29], { 0 } };

	for (int i = 0; i < 31; i++)
		snapshot.registers[i] = context->regs[i];
	snapshot.registers[31] = context->sp;
	snapshot.registers[32] = context->pc;
	return snapshot;
}

static void ask_for_next_sample(mcontext_t *context)
{
	/* A fixed wait falls into step with the program's loop, and then misses whole functions. */
	static unsigned int seed;
	const struct itimerval wait = { .it_value.tv_usec = 50 + rand_r(&seed) % 500 };

	(void)context;
	setitimer(ITIMER_REAL, &wait, NULL);
}

/* What the vdso has, also without tables. qemu's own copy lies in no file. */
void signal_return(void);
__asm__(".text\nnop\n.globl signal_return\n.type signal_return, %function\n"
	"signal_return: mov x8, #139\nsvc #0\n.size signal_return, 8");

sighandler_t signal(int number, sighandler_t handler)
{
	const uintptr_t has_restorer = 0x04000000;
	const uintptr_t action[] = { (uintptr_t)handler, has_restorer, (uintptr_t)signal_return,
				     0 };

	syscall(SYS_rt_sigaction, number, action, NULL, sizeof(uint64_t));
	return SIG_DFL;
}
#endif

static int wants_frame_pointers;

static void print_chain(const struct snapshot *snapshot)
{
	uint64_t floor = snapshot->sp;

	printf(" chain=USER,%#lx", snapshot->pc);
	for (const uint64_t *record = (const uint64_t *)snapshot->fp;
	     (uint64_t)record >= floor && (const void *)record < __libc_stack_end;
	     record = (const uint64_t *)record[0]) {
		printf(",%#lx", record[1]);
		floor = (uint64_t)(record + 2);
	}
}

static void print_stack(const struct snapshot *snapshot)
{
	static char digits[2 * STACK_CAPACITY];
	const unsigned char *bytes = (const unsigned char *)snapshot->sp;
	size_t size = 0;

	for (; (const void *)(bytes + size) < __libc_stack_end && size < STACK_CAPACITY; size++) {
		digits[2 * size] = "0123456789abcdef"[bytes[size] >> 4];
		digits[2 * size + 1] = "0123456789abcdef"[bytes[size] & 15];
	}
	fputs(" stack=hex:", stdout);
	fwrite(digits, 2, size, stdout);
}

/* The program itself must not use stdio. */
static void take_sample(int number, siginfo_t *info, void *context)
{
	static int count;
	mcontext_t *machine = &((ucontext_t *)context)->uc_mcontext;
	const struct snapshot snapshot = snapshot_of(machine);

	(void)number;
	if (info->si_code != SI_TKILL) {
		printf("sample ip=%#lx regs=0:%#lx", snapshot.pc, snapshot.registers[0]);
		for (int i = 1; i < 64; i++)
			if (REGISTER_MASK >> i & 1)
				printf(",%d:%#lx", i, snapshot.registers[i]);
		(wants_frame_pointers ? print_chain : print_stack)(&snapshot);
		putchar('\n');
		fflush(stdout);
	}
	if (++count > SAMPLE_LIMIT)
		_exit(0);
	ask_for_next_sample(machine);
}

static void print_mappings(void)
{
	FILE *maps = fopen("/proc/self/maps", "r");
	char line[4200], access[5], path[4096];
	uint64_t start, end, offset;

	while (fgets(line, sizeof(line), maps))
		if (sscanf(line, "%lx-%lx %4s %lx %*s %*s %4095s", &start, &end, access, &offset,
			   path) == 5 &&
		    access[2] == 'x')
			printf("mmap2 start=%#lx size=%#lx offset=%#lx name=%s\n", start,
			       end - start, offset, path);
	fclose(maps);
}

static __attribute__((constructor)) void start_sampling(void)
{
	static char own_stack[1 << 17];
	struct utsname system;
	struct sigaction action = { .sa_sigaction = take_sample,
				    .sa_flags = SA_SIGINFO | SA_ONSTACK };

	wants_frame_pointers = !!getenv("FRAME_POINTERS");
	uname(&system);
	printf("header arch=%s hostname=%s\n", system.machine, system.nodename);
	printf("event fields=+chain,+regs%s regs_mask=%#llx\n",
	       wants_frame_pointers ? "" : ",+stack", REGISTER_MASK);
	printf("comm name=program\n");
	print_mappings();

	sigfillset(&action.sa_mask);
	sigaltstack(&(stack_t){ .ss_sp = own_stack, .ss_size = sizeof(own_stack) }, NULL);
	sigaction(SAMPLING_SIGNAL, &action, NULL);
	raise(SAMPLING_SIGNAL);
}
