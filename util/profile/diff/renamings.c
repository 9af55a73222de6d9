#include "profile/diff/renamings.h"

#include "symbols/names/stable_name.h"

#include <ctype.h>

/* Only the costliest names that one side lacks are tried against each other. */
#define CANDIDATE_LIMIT 64
#define LEAST_OVERLAP 0.5
/* Names are close from this many first letters on, if their shares are within this factor. */
#define LEAST_COMMON_START 3
#define GREATEST_SHARE_RATIO 10

/* A value of one key. */
struct candidate {
	const char *name;
	double share[SIDES];
	u64 runs; /* that have it, as bits */
	double named_share;
	struct int_map functions; /* from the hash of a name to a label that has it */
	bool paired;
};

typedef VECTOR(struct candidate) candidate_vector;

static double share_of_label(const struct matcher *matcher, u64 label)
{
	return matcher->shares.items[label].of[OLD] + matcher->shares.items[label].of[NEW];
}

static int compare_candidates(const void *left, const void *right)
{
	const struct candidate *a = left, *b = right;

	return COMPARE(b->share[OLD] + b->share[NEW], a->share[OLD] + a->share[NEW])
		       ?: strcmp(a->name, b->name);
}

/* Every value of the key, the costliest first. */
static candidate_vector gather_candidates(const struct matcher *matcher, u32 key)
{
	const struct pool *labels = &matcher->pairing->labels;
	CLEANUP(pool_deinit) struct pool names = { 0 };
	candidate_vector all = { 0 };

	for (u32 label = 0; label < labels->entries.count; label++) {
		const char *name = nth_value(pool_string(labels, label), key);
		const u32 id = pool_add(&names, name, strlen(name));

		if (id == all.count)
			vector_push(&all, (struct candidate){ .name = name });

		struct candidate *candidate = &all.items[id];
		for (enum side side = OLD; side < SIDES; side++)
			candidate->share[side] += matcher->shares.items[label].of[side];
		candidate->runs |= matcher->shares.items[label].runs;
		if (matcher->symbol_key == NO_ID)
			continue;

		const char *function = nth_value(pool_string(labels, label), matcher->symbol_key);
		const u64 hash = hash_bytes(function, strlen(function));
		if (!string_equal(function, STABLE_UNNAMED) &&
		    *int_map_at(&candidate->functions, hash, label) == label)
			candidate->named_share += share_of_label(matcher, label);
	}
	vector_sort(&all, compare_candidates);
	return all;
}

/* The letters of a name, without those in a hexadecimal number. */
static void add_stem(struct text *out, const char *name)
{
	while (*name) {
		size_t length = 0, digits = 0, hex_digits = 0;

		for (; isalnum((u8)name[length]); length++) {
			digits += !!isdigit((u8)name[length]);
			hex_digits += !!isxdigit((u8)name[length]);
		}
		for (size_t i = 0; i < length && !(digits && hex_digits == length); i++)
			text_repeat(out, name[i], !isdigit((u8)name[i]));
		text_repeat(out, *name, (u8)*name >= 0x80);
		name += length ?: 1;
	}
}

static bool differ_in_version(const struct matcher *matcher UNUSED, const struct candidate *old,
			      const struct candidate *new)
{
	CLEANUP(text_deinit) struct text old_stem = { 0 }, new_stem = { 0 };

	add_stem(&old_stem, old->name);
	add_stem(&new_stem, new->name);
	return old_stem.count && string_equal(text_string(&old_stem), text_string(&new_stem));
}

/* Whether most of the cost of one is in functions that the other has too. */
static bool is_mostly_in(const struct matcher *matcher, const struct candidate *one,
			 const struct candidate *other)
{
	double common = 0;

	vector_for_each(function, &one->functions.pairs)
		if (int_map_find(&other->functions, function->key))
			common += share_of_label(matcher, function->value);
	return common > LEAST_OVERLAP * one->named_share;
}

static bool share_functions(const struct matcher *matcher, const struct candidate *old,
			    const struct candidate *new)
{
	return is_mostly_in(matcher, old, new) && is_mostly_in(matcher, new, old);
}

static bool may_be_program(const struct candidate *candidate)
{
	return !candidate->functions.pairs.count && *candidate->name != '[' &&
	       !strstr(candidate->name, ".so");
}

static void rename_to(struct pairing *pairing, u32 key, struct candidate *old,
		      const struct candidate *new)
{
	old->paired = true;
	vector_push(&pairing->renamings,
		    (struct renaming){ key, pool_intern(&pairing->names, old->name),
				       pool_intern(&pairing->names, new->name) });
}

static void pair_up(struct pairing *pairing, u32 key, struct candidate *old, struct candidate *new)
{
	rename_to(pairing, key, old, new);
	new->paired = true;
}

static void merge_into(struct pairing *pairing, u32 key, struct candidate *name,
		       struct candidate *head)
{
	rename_to(pairing, key, name, head);
	head->runs |= name->runs;
	for (enum side side = OLD; side < SIDES; side++)
		head->share[side] += name->share[side];
}

/* Names with one stem. */
struct family {
	struct candidate *head; /* the costliest; a new one if there is any */
	u64 runs;
	bool coexists; /* some run has two of them */
};

/* Names that differ only in numbers, and of which no run has two, are one that keeps changing. */
static void merge_families(struct pairing *pairing, u32 key, const candidate_vector *all)
{
	CLEANUP(pool_deinit) struct pool stems = { 0 };
	CLEANUP(text_deinit) struct text stem = { 0 };
	AUTO_FREE struct family *families = xcalloc(all->count, sizeof(*families));
	AUTO_FREE u32 *ids = xcalloc(all->count, sizeof(*ids));

	vector_for_each(candidate, all) {
		stem.count = 0;
		add_stem(&stem, candidate->name);

		const u32 id = ids[candidate - all->items] =
			pool_add(&stems, text_string(&stem), stem.count);
		struct family *family = &families[id];

		if (!family->head || (family->head->share[NEW] == 0 && candidate->share[NEW] > 0))
			family->head = candidate;
		family->coexists |= !stem.count || family->runs & candidate->runs;
		family->runs |= candidate->runs;
	}
	vector_for_each(candidate, all) {
		const struct family *family = &families[ids[candidate - all->items]];

		if (family->coexists || family->head == candidate)
			continue;
		merge_into(pairing, key, candidate, family->head);
	}
}

typedef VECTOR(struct candidate *) lone_candidates;

typedef typeof(share_functions) likeness;

static double share_of_a_run(const struct candidate *candidate)
{
	return (candidate->share[OLD] + candidate->share[NEW]) /
	       __builtin_popcountll(candidate->runs);
}

static bool cost_alike(const struct candidate *a, const struct candidate *b)
{
	const double one = share_of_a_run(a), other = share_of_a_run(b);

	return MAX(one, other) <= GREATEST_SHARE_RATIO * MIN(one, other);
}

static size_t closeness(const struct candidate *a, const struct candidate *b)
{
	size_t length = 0;

	while (a->name[length] && a->name[length] == b->name[length])
		length++;
	return length >= LEAST_COMMON_START && cost_alike(a, b) ? length : 0;
}

/* Of those that are alike, the closest, as libfoo2.so.2 is to libfoo2.so.1; else the first. */
static struct candidate *best_match(const struct matcher *matcher, const struct candidate *one,
				    const lone_candidates *others, likeness *alike)
{
	struct candidate *best = NULL;

	vector_for_each(other, others)
		if (!one->paired && !(*other)->paired && alike(matcher, one, *other) &&
		    (!best || closeness(one, *other) > closeness(one, best)))
			best = *other;
	return best;
}

static bool take_turns(const struct matcher *matcher, const struct candidate *one,
		       const struct candidate *other)
{
	return !(one->runs & other->runs) && __builtin_popcountll(other->runs) == 1 &&
	       cost_alike(one, other) && share_functions(matcher, one, other);
}

/* Names of one side, each in a run of its own and with the same functions, are temporary ones. */
static void merge_temporaries(const struct matcher *matcher, u32 key, const lone_candidates *lone)
{
	vector_for_each(head, lone) {
		if (__builtin_popcountll((*head)->runs) > 1)
			continue;
		for (struct candidate *other;
		     (other = best_match(matcher, *head, lone, take_turns));)
			merge_into(matcher->pairing, key, other, *head);
	}
}

static void pair_by(const struct matcher *matcher, u32 key, const lone_candidates lone[SIDES],
		    likeness *alike)
{
	vector_for_each(old, &lone[OLD]) {
		struct candidate *new = best_match(matcher, *old, &lone[NEW], alike);

		if (new)
			pair_up(matcher->pairing, key, *old, new);
	}
}

/* With no functions to go by, a program that went is the one that came, if each is alone. */
static struct candidate *only_program(const lone_candidates *lone)
{
	struct candidate *only = NULL;

	vector_for_each(candidate, lone) {
		if ((*candidate)->paired || !may_be_program(*candidate))
			continue;
		if (only)
			return NULL;
		only = *candidate;
	}
	return only;
}

void find_renamings(const struct matcher *matcher, u32 key)
{
	candidate_vector all = gather_candidates(matcher, key);
	lone_candidates lone[SIDES] = { 0 };

	merge_families(matcher->pairing, key, &all);
	vector_for_each(candidate, &all)
		for (enum side side = OLD; side < SIDES; side++)
			if (!candidate->paired && candidate->share[side] > 0 &&
			    candidate->share[!side] == 0 && lone[side].count < CANDIDATE_LIMIT)
				vector_push(&lone[side], candidate);
	for (enum side side = OLD; side < SIDES; side++)
		merge_temporaries(matcher, key, &lone[side]);
	pair_by(matcher, key, lone, differ_in_version);
	pair_by(matcher, key, lone, share_functions);

	struct candidate *old = only_program(&lone[OLD]), *new = only_program(&lone[NEW]);
	if (old && new)
		pair_up(matcher->pairing, key, old, new);

	vector_for_each(candidate, &all)
		int_map_deinit(&candidate->functions);
	vector_deinit(&all);
	vector_deinit(&lone[OLD]);
	vector_deinit(&lone[NEW]);
}
