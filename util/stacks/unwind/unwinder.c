#include "stacks/unwind/unwinder.h"

#include "base/memory.h"
#include "stacks/unwind/unwind_step.h"

#include <sys/mman.h>

#define RULE_CACHE_BITS 13

/* More than the largest copy has room for. Only rules that read no memory could get this far. */
#define FRAME_LIMIT (RECORD_SIZE_LIMIT / sizeof(u64))

struct cached_rule {
	u64 address;
	const struct dso *dso;
	const struct unwind_rule *rule;
};

struct unwinder {
	struct unwind_tables *tables;
	struct locator *locator;
	struct jit_locator *jit;
	/* Of the sample that is being unwound: */
	const struct maps *maps;
	u64 time;

	VECTOR(struct unwind_table *) by_dso;
	u64_vector addresses;
	struct cached_rule rules[BIT(RULE_CACHE_BITS)];
};

struct unwinder *unwinder_create(struct unwind_tables *tables, struct locator *locator,
				 struct jit_locator *jit)
{
	struct unwinder *unwinder = xcalloc(1, sizeof(*unwinder));

	unwinder->tables = tables;
	unwinder->locator = locator;
	unwinder->jit = jit;
	return unwinder;
}

void unwinder_destroy(struct unwinder *unwinder)
{
	vector_deinit(&unwinder->by_dso);
	vector_deinit(&unwinder->addresses);
	free(unwinder);
}

static struct unwind_table *table_of(struct unwinder *unwinder, const struct dso *dso)
{
	while (unwinder->by_dso.count <= dso->id)
		vector_push(&unwinder->by_dso, NULL);
	if (!unwinder->by_dso.items[dso->id])
		unwinder->by_dso.items[dso->id] = unwind_tables_get(unwinder->tables, dso);
	return unwinder->by_dso.items[dso->id];
}

enum return_site unwinder_return_site(struct unwinder *unwinder, const struct mapping *mapping,
				      u64 address)
{
	return unwind_table_return_site(table_of(unwinder, mapping->dso), address + mapping->bias);
}

static const struct unwind_rule *rule_at(struct unwinder *unwinder, const struct mapping *mapping,
					 u64 pc)
{
	const struct dso *dso = mapping->dso;
	u64 address = pc + mapping->bias;

	if (dso->kind == DSO_JIT) {
		const struct jit_place place =
			jit_locate(unwinder->jit, unwinder->maps, mapping, pc, unwinder->time);

		if (place.dso->kind == DSO_JIT)
			return NULL;
		dso = place.dso;
		address = place.address;
	}

	struct cached_rule *cached =
		&unwinder->rules[hash_mix(dso->id, address) % ARRAY_SIZE(unwinder->rules)];
	if (unlikely(cached->address != address || cached->dso != dso))
		*cached = (struct cached_rule){
			address,
			dso,
			unwind_table_rule(table_of(unwinder, dso), address),
		};
	return cached->rule;
}

static const struct mapping *code_mapping(struct unwinder *unwinder, u64 address)
{
	const struct mapping *mapping = locator_mapping(unwinder->locator, unwinder->maps, address);

	return mapping && mapping->protection & PROT_EXEC ? mapping : NULL;
}

/* A signature fills the bits above the address space, whose size a recording does not give. */
static u64 strip_signature(struct unwinder *unwinder, const struct architecture *architecture,
			   u64 address)
{
	static const u8 address_bits[] = { 52, 48, 47, 42, 39 };

	for (size_t i = 0; architecture->signs_return_addresses && i < ARRAY_SIZE(address_bits);
	     i++) {
		const u64 stripped = address & (BIT(address_bits[i]) - 1);

		if (code_mapping(unwinder, stripped))
			return stripped;
	}
	return address;
}

static u64 return_address(struct unwinder *unwinder, const struct unwind_state *state)
{
	return strip_signature(unwinder, state->architecture,
			       state->registers.values[state->architecture->pc]);
}

/*
 * Start-up code clears the frame pointer to mark the outermost frame. But where that register has
 * other uses, it is often zero too. `follows_frames` says that it led to this frame.
 */
static bool is_outermost(struct unwinder *unwinder, const struct unwind_state *state,
			 const struct mapping *mapping, u64 address, bool follows_frames)
{
	const unsigned fp = state->architecture->fp;

	return mapping && register_known(&state->registers, fp) && !state->registers.values[fp] &&
	       (follows_frames || unwind_table_starts_program(table_of(unwinder, mapping->dso),
							      address + mapping->bias));
}

/* makecontext() and its like start a stack with the address of a function that made no call. */
static bool was_planted(struct unwinder *unwinder, const struct mapping *mapping, u64 pc)
{
	return mapping && unwinder_return_site(unwinder, mapping, pc) == AFTER_NO_CALL &&
	       rule_at(unwinder, mapping, pc);
}

/* Go plants the address of `runtime.goexit`, which is known to be outermost. */
static bool is_plausible_return(struct unwinder *unwinder, const struct mapping *mapping, u64 pc)
{
	if (unwinder_return_site(unwinder, mapping, pc) != AFTER_NO_CALL)
		return true;

	const struct unwind_rule *rule = rule_at(unwinder, mapping, pc - 1);
	return rule && rule->outermost;
}

/* V8's tables are wrong for the code after a return, where its frame pointer is right. */
static bool misleads(struct unwinder *unwinder, const struct unwind_state *state,
		     const struct unwind_rule *rule)
{
	struct unwind_state trial = *state;

	return step_by_rule(&trial, rule) &&
	       !code_mapping(unwinder, return_address(unwinder, &trial));
}

static enum unwind_end walk(struct unwinder *unwinder, struct unwind_state *state, size_t max_depth)
{
	u64 address = state->registers.values[state->architecture->pc];
	const struct mapping *mapping = locator_mapping(unwinder->locator, unwinder->maps, address);

	for (bool follows_frames = false;;) {
		const struct unwind_rule *rule =
			mapping ? rule_at(unwinder, mapping, address) : NULL;

		if (rule && mapping->dso->kind == DSO_JIT && misleads(unwinder, state, rule))
			rule = NULL;
		if (!rule && !state->interrupted && was_planted(unwinder, mapping, address + 1)) {
			vector_push(&unwinder->addresses, address + 1);
			return UNWIND_COMPLETE;
		}
		/* A handler returns to the start of the signal frame's code, which made no call. */
		if (rule && rule->signal_frame && !state->interrupted)
			address++;
		vector_push(&unwinder->addresses, address);
		if (unwinder->addresses.count >= max_depth || (rule && rule->outermost))
			return UNWIND_COMPLETE;
		if (!rule && is_outermost(unwinder, state, mapping, address, follows_frames))
			return UNWIND_COMPLETE;
		if (!(rule ? step_by_rule(state, rule) : step_by_frame_pointer(state)))
			return state->stack.overrun ? UNWIND_CUT
			       : rule		    ? UNWIND_BROKEN
						    : UNWIND_NO_RULE;
		follows_frames = !rule;

		const u64 pc = return_address(unwinder, state);
		if (!pc)
			return UNWIND_COMPLETE;

		address = pc - !state->interrupted;
		mapping = code_mapping(unwinder, address);
		if (!mapping)
			return rule ? UNWIND_BROKEN : UNWIND_NO_RULE;
		if (!rule && !is_plausible_return(unwinder, mapping, pc))
			return UNWIND_NO_RULE;
	}
}

static void load_registers(struct unwind_state *state, const struct registers *sampled)
{
	const unaligned_u64 *value = sampled->values;
	u64 by_perf_number[64];

	for (u64 mask = sampled->mask; mask; mask &= mask - 1)
		by_perf_number[__builtin_ctzll(mask)] = *value++;
	for (unsigned number = 0; number < state->architecture->register_count; number++) {
		const unsigned index = state->architecture->sampled_as[number];

		if (sampled->mask & BIT(index))
			register_set(&state->registers, number, by_perf_number[index]);
	}
}

struct unwound unwinder_unwind(struct unwinder *unwinder, const struct architecture *architecture,
			       const struct maps *maps, const struct sample *sample, u32 max_depth)
{
	const struct sample_details *details = sample->details;
	struct unwind_state state = { .architecture = architecture, .interrupted = true };

	load_registers(&state, &details->user_registers);
	if (!register_known(&state.registers, architecture->pc) ||
	    !register_known(&state.registers, architecture->sp))
		return (struct unwound){ .end = UNWIND_BROKEN };

	state.floor = state.registers.values[architecture->sp];
	state.stack = (struct stack_copy){
		.bytes = details->user_stack.at,
		.start = state.floor,
		.size = cursor_left(&details->user_stack),
		.swap = details->user_stack.swap,
	};
	unwinder->maps = maps;
	unwinder->time = sample->time;
	unwinder->addresses.count = 0;

	enum unwind_end end = walk(unwinder, &state, MIN(max_depth, FRAME_LIMIT));

	/* The kernel stopped copying at a page that was not there: more room would not help. */
	if (end == UNWIND_CUT && state.stack.size < details->user_stack_capacity)
		end = UNWIND_NO_COPY;
	return (struct unwound){ { unwinder->addresses.items, unwinder->addresses.count }, end };
}

static bool restores(const struct unwind_rule *rule, unsigned number)
{
	for (unsigned i = 0; i < rule->saved_count; i++)
		if (rule->saved[i].number == number)
			return true;
	for (unsigned i = 0; i < rule->computed_count; i++)
		if (rule->computed[i].number == number)
			return true;
	return false;
}

u64 unwinder_leaf_return(struct unwinder *unwinder, const struct architecture *architecture,
			 const struct maps *maps, u64 pc, const struct sample *sample)
{
	unwinder->maps = maps;
	unwinder->time = sample->time;

	const struct mapping *mapping = locator_mapping(unwinder->locator, unwinder->maps, pc);
	const struct unwind_rule *rule = mapping ? rule_at(unwinder, mapping, pc) : NULL;
	u64 address;

	if (!rule || rule->outermost || restores(rule, rule->return_register) ||
	    !registers_get(&sample->details->user_registers,
			   architecture->sampled_as[rule->return_register], &address))
		return 0;
	return strip_signature(unwinder, architecture, address);
}
