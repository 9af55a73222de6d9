#include "stacks/chain_finder.h"

void unwind_counts_add(struct unwind_counts *sum, const struct unwind_counts *counts)
{
	sum->attempted += counts->attempted;
	sum->cut_short += counts->cut_short;
	sum->no_copy += counts->no_copy;
	sum->no_rule += counts->no_rule;
	sum->broken += counts->broken;
	sum->unsupported += counts->unsupported;
	sum->copy_size = MAX(sum->copy_size, counts->copy_size);
	vector_for_each(pair, &counts->no_rule_by_dso.pairs)
		*int_map_at(&sum->no_rule_by_dso, pair->key, 0) += pair->value;
}

void unwind_counts_deinit(struct unwind_counts *counts)
{
	int_map_deinit(&counts->no_rule_by_dso);
	*counts = (struct unwind_counts){ 0 };
}

void chain_finder_init(struct chain_finder *finder, const struct stack_options *options,
		       struct unwind_tables *tables, struct locator *locator,
		       struct jit_locator *jit)
{
	*finder = (struct chain_finder){
		.options = *options,
		.locator = locator,
		.unwinder = unwinder_create(tables, locator, jit),
	};
}

void chain_finder_deinit(struct chain_finder *finder)
{
	unwinder_destroy(finder->unwinder);
	lbr_stacks_deinit(&finder->lbr);
	unwind_counts_deinit(&finder->counts);
	vector_deinit(&finder->chain);
}

/*
 * Until execve returns, the user's registers are still those of the old program. A deferred chain
 * is taken only then, and is of the new one.
 */
static const struct maps *user_maps(struct chain_finder *finder, const struct sample *sample,
				    const struct task *task, u64 pc)
{
	const moment *later = sample->details->chain_deferred_to;

	if (later && !validity_covers(task->valid, *later))
		return machine_task(finder->locator->machine, sample->pid, sample->tid, *later)
			.user;
	if (!later && sample->mode == MODE_KERNEL && task->before_exec &&
	    !locator_mapping(finder->locator, task->user, pc) &&
	    locator_mapping(finder->locator, task->before_exec, pc))
		return task->before_exec;
	return task->user;
}

static void add_user_addresses(struct chain_finder *finder, struct words addresses)
{
	chain_add(&finder->chain,
		  (struct chain_run){ addresses.items, .count = addresses.count, MODE_USER });
}

static void add_user_address(struct chain_finder *finder, u64 address)
{
	finder->extra_address = address;
	add_user_addresses(finder, (struct words){ &finder->extra_address, 1 });
}

/* The branch records replace all of the kernel's user frames but the innermost. */
static void add_lbr_calls(struct chain_finder *finder, const struct sample *sample,
			  const struct task *task, size_t user_start)
{
	const struct branches *branches = &sample->details->branches;

	if (sample->mode == MODE_USER && sample->ip) {
		finder->chain.count = user_start;
		add_user_address(finder, sample->ip);
	} else if (user_start < finder->chain.count) {
		finder->chain.count = user_start + 1;
	} else {
		return; /* a kernel thread: the records are another task's */
	}
	finder->lbr.ring_size = finder->options.stitch_lbr ? task->origin->lbr_ring_size : 0;
	add_user_addresses(finder, lbr_call_sites(&finder->lbr, task->thread, branches));
}

/* NULL unless the sample has user registers that can be unwound. */
static const struct architecture *architecture_for(const struct sample *sample,
						   const struct task *task)
{
	return sample->details->user_registers.abi == REGS_ABI_64
		       ? architecture_of(task->origin->elf_machine)
		       : NULL;
}

static void add_unwound(struct chain_finder *finder, const struct sample *sample,
			const struct task *task)
{
	const struct sample_details *details = sample->details;
	const struct architecture *architecture = architecture_for(sample, task);
	struct unwind_counts *counts = &finder->counts;
	u64 pc;

	counts->attempted++;
	if (!architecture || !registers_get(&details->user_registers,
					    architecture->sampled_as[architecture->pc], &pc)) {
		counts->unsupported++;
		if (sample->mode == MODE_USER)
			add_user_address(finder, sample->ip);
		return;
	}

	const struct maps *maps = user_maps(finder, sample, task, pc);
	const struct unwound unwound = unwinder_unwind(finder->unwinder, architecture, maps, sample,
						       finder->options.max_depth);

	add_user_addresses(finder, unwound.addresses);
	/* A task on its way out has no stack left to copy. */
	counts->no_copy += unwound.end == UNWIND_NO_COPY &&
			   (sample->mode == MODE_USER || cursor_left(&details->user_stack));
	counts->broken += unwound.end == UNWIND_BROKEN;
	if (unwound.end == UNWIND_NO_RULE) {
		const struct mapping *last =
			locator_mapping(finder->locator, maps,
					unwound.addresses.items[unwound.addresses.count - 1]);

		counts->no_rule++;
		++*int_map_at(&counts->no_rule_by_dso, last ? last->dso->id : DSO_UNMAPPED_ID, 0);
	}
	if (unwound.end == UNWIND_CUT) {
		counts->cut_short++;
		counts->copy_size = MAX(counts->copy_size, details->user_stack_capacity);
	}
}

/* The kernel follows frame records, and so skips the caller of a function that has made none. */
static void insert_leaf_caller(struct chain_finder *finder, const struct sample *sample,
			       const struct task *task, size_t user_start)
{
	const struct architecture *architecture = architecture_for(sample, task);
	chain_runs *chain = &finder->chain;
	const size_t next = user_start + 1;
	const u64 pc = chain->items[user_start].addresses[0];

	if (!architecture || !architecture->has_link_register)
		return;

	const u64 address = unwinder_leaf_return(finder->unwinder, architecture,
						 user_maps(finder, sample, task, pc), pc, sample);
	if (!address || (next < chain->count && chain->items[next].addresses[0] == address))
		return;

	finder->extra_address = address;
	vector_extend(chain, 1);
	memmove(chain->items + next + 1, chain->items + next,
		(chain->count - next - 1) * sizeof(*chain->items));
	chain->items[next] =
		(struct chain_run){ &finder->extra_address, .count = 1, MODE_USER, true };
}

static void assign_maps(struct chain_finder *finder, const struct sample *sample,
			const struct task *task, size_t user_start)
{
	const chain_runs *chain = &finder->chain;
	const struct maps *user =
		user_start < chain->count
			? user_maps(finder, sample, task, chain->items[user_start].addresses[0])
			: NULL;

	vector_for_each(run, chain)
		run->maps = run->mode == MODE_USER ? user : task_maps(task, run->mode);
}

const chain_runs *chain_finder_find(struct chain_finder *finder, const struct sample *sample,
				    const struct task *task)
{
	const struct event *event = sample->event;
	chain_runs *chain = &finder->chain;

	chain->count = 0;
	chain_add_recorded(chain, sample->details->chain);

	const size_t user_start = chain_user_start(chain);

	if (event_has_fields(event, SAMPLE_BRANCH_STACK) &&
	    event->attr.branch_sample_type & BRANCH_SAMPLE_CALL_STACK)
		add_lbr_calls(finder, sample, task, user_start);
	else if (user_start < chain->count)
		insert_leaf_caller(finder, sample, task, user_start);
	else if (event_has_fields(event, SAMPLE_STACK_USER) && sample->details->user_registers.abi)
		add_unwound(finder, sample, task);

	assign_maps(finder, sample, task, user_start);
	chain_limit(chain, finder->options.max_depth);
	return chain;
}
