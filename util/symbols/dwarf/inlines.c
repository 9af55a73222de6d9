#include "symbols/dwarf/inlines.h"

#include "symbols/dwarf/units.h"
#include "symbols/elf/encodings.h"

#include <dwarf.h>

/* Guards the stack against a damaged tree. */
#define DEPTH_LIMIT 1024
#define RNGLISTS_HEADER_SIZE(offset_size) ((offset_size) == 8 ? 20 : 12)

struct walk {
	struct code_unit *unit;
	struct probes probes;
	struct arena *arena;
	size_t unclaimed; /* probes whose function has not been met */
	bool everywhere;  /* also look where compilers seldom define a function */
};

/* Where the walk is. */
struct scope {
	const struct inlined_call *call;
	bool in_function;
	unsigned depth;
};

struct ranges {
	Dwarf_Die *die;
	ptrdiff_t at;
	Dwarf_Addr base, start, end;
	bool lacks_base;
};

/* libdw starts a split unit's lists from address 0, so the iteration is begun for it. */
static struct ranges ranges_of(const struct code_unit *unit, Dwarf_Die *die)
{
	struct ranges ranges = { .die = die, .base = unit->base_address };
	Dwarf_Attribute attribute;
	Dwarf_Word value;
	u8 offset_size;

	if (!unit->is_split || dwarf_formudata(dwarf_attr(die, DW_AT_ranges, &attribute), &value))
		return ranges;
	if (dwarf_whatform(&attribute) == DW_FORM_rnglistx) {
		struct cursor section = debug_file_cursor(unit->file, DEBUG_RNGLISTS, 0);

		cursor_unit(&section, &offset_size);

		const u64 header_size = RNGLISTS_HEADER_SIZE(offset_size);
		struct cursor table = debug_file_cursor(unit->file, DEBUG_RNGLISTS, header_size);

		cursor_array(&table, value, offset_size);
		value = header_size + cursor_word(&table, offset_size);
	}
	ranges.at = (ptrdiff_t)value;
	ranges.lacks_base = value == 0; /* to libdw, offset 0 means "begin" */
	return ranges;
}

static bool ranges_next(const struct code_unit *unit, struct ranges *ranges)
{
	ranges->at =
		dwarf_ranges(ranges->die, ranges->at, &ranges->base, &ranges->start, &ranges->end);
	if (ranges->lacks_base && !ranges->base) {
		ranges->base = unit->base_address;
		ranges->start += ranges->base;
		ranges->end += ranges->base;
	}
	ranges->lacks_base = false;
	return ranges->at > 0;
}

static const char *function_name(Dwarf_Die *die)
{
	static const unsigned names[] = { DW_AT_linkage_name, DW_AT_MIPS_linkage_name, DW_AT_name };
	Dwarf_Attribute attribute;

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		if (dwarf_attr_integrate(die, names[i], &attribute))
			return dwarf_formstring(&attribute);
	return NULL;
}

static const struct inlined_call *new_call(struct walk *walk, Dwarf_Die *die,
					   const struct inlined_call *outer)
{
	struct inlined_call *call = arena_new(walk->arena, struct inlined_call);

	*call = (struct inlined_call){
		.outer = outer,
		.function = function_name(die),
		.file = die_number(die, DW_AT_call_file, NO_ID),
		.line = die_number(die, DW_AT_call_line, 0),
	};
	return call;
}

/*
 * Gives a function or an inlined call the probes in its ranges, and makes it the scope. Returns
 * whether there were any.
 */
static bool claim_probes(struct walk *walk, Dwarf_Die *die, bool inlined, struct scope *scope)
{
	const struct inlined_call *const outer = scope->call;
	struct ranges ranges = ranges_of(walk->unit, die);
	bool claimed = false;

	while (ranges_next(walk->unit, &ranges)) {
		if (ranges.start < walk->unit->file->code_start)
			continue;
		for (struct probe *probe = probes_from(walk->probes, ranges.start);
		     probe < probes_end(walk->probes) && probe->address < ranges.end; probe++) {
			/* Of functions that the linker folded into one, the first is taken. */
			if (probe->in_function != inlined)
				continue;
			if (!claimed)
				scope->call = inlined ? new_call(walk, die, outer) : NULL;
			claimed = true;
			walk->unclaimed -= !inlined;
			probe->in_function = true;
			probe->innermost = scope->call;
		}
	}
	return claimed;
}

/* Whether the children of an entry matter. If so, `scope` becomes theirs. */
static bool enter(struct walk *walk, Dwarf_Die *die, struct scope *scope)
{
	switch (dwarf_tag(die)) {
	case DW_TAG_subprogram:
		scope->in_function = claim_probes(walk, die, false, scope);
		return scope->in_function || walk->everywhere;
	case DW_TAG_inlined_subroutine:
		return scope->in_function && claim_probes(walk, die, true, scope);
	case DW_TAG_namespace:
	case DW_TAG_module:
	case DW_TAG_lexical_block:
	case DW_TAG_try_block:
	case DW_TAG_catch_block:
		return true;
	case DW_TAG_class_type:
	case DW_TAG_structure_type:
	case DW_TAG_union_type:
	case DW_TAG_enumeration_type:
		return walk->everywhere;
	default:
		return false;
	}
}

/*
 * Steps to the entry after the null entry that ends a list of children, or fails as
 * dwarf_siblingof() does. That function would read the children a second time.
 */
static int step_past(const struct walk *walk, u8 *null_entry, Dwarf_Die *next)
{
	const struct span info = walk->unit->file->sections[DEBUG_INFO];
	u8 *const after = null_entry + 1;

	if (after >= info.bytes + info.size)
		return -1;
	next->addr = after;
	if (!*after)
		return 1;
	return dwarf_die_addr_die(dwarf_cu_getdwarf(walk->unit->root.cu), after, next) ? 0 : -1;
}

/* Returns the null entry that ends the children, or NULL if the walk did not get there. */
static u8 *walk_children(struct walk *walk, Dwarf_Die *parent, struct scope scope)
{
	Dwarf_Die die;

	if (++scope.depth > DEPTH_LIMIT || dwarf_child(parent, &die))
		return NULL;
	for (;;) {
		struct scope inner = scope;
		u8 *const end = enter(walk, &die, &inner) ? walk_children(walk, &die, inner) : NULL;
		Dwarf_Die next = {};

		if (!walk->unclaimed && !scope.in_function)
			return NULL;

		const int status = end ? step_past(walk, end, &next) : dwarf_siblingof(&die, &next);

		if (status)
			return status > 0 ? next.addr : NULL;
		die = next;
	}
}

void find_inlined_calls(struct code_unit *unit, struct probes probes, struct arena *arena)
{
	struct walk walk = {
		.unit = unit,
		.probes = probes,
		.arena = arena,
		.unclaimed = probes.count,
	};

	walk_children(&walk, &unit->root, (struct scope){});
	if (walk.unclaimed) {
		/* Lambdas, nested functions and some methods are inside functions and types. */
		walk.everywhere = true;
		walk_children(&walk, &unit->root, (struct scope){});
	}
}
