/* The keys that say who was running, and where. */
#include "base/escape.h"
#include "profile/keys/key.h"

#define ID_WIDTH 7
#define CPU_DIGITS 3

static const char *comm_of(const struct cell *cell)
{
	return point_comm(cell->namer, cell->point);
}

static const char *last_name_of(const struct cell *cell)
{
	return threads_last_name(&point_machine(cell->point)->threads,
				 cell_facet(cell, FACET_THREAD));
}

static struct identity identify_comm(const struct cell *cell)
{
	const struct threads *threads = &point_machine(cell->point)->threads;

	return (struct identity){ .id = threads_comm_id(threads, cell_facet(cell, FACET_COMM)) };
}

static struct sort_value order_comm(const struct cell *cell)
{
	return (struct sort_value){ .text = comm_of(cell) };
}

static void format_comm(const struct cell *cell, struct text *out)
{
	cell_add_name(cell, out, out->count, comm_of(cell));
}

/* perf makes room for the name that the thread ended with, whichever it shows. */
static u32 measure_comm(const struct cell *cell)
{
	const char *shown = comm_of(cell), *last = last_name_of(cell);
	const size_t width = escaped_length(shown);

	return last == shown ? width : MAX(width, escaped_length(last));
}

const struct key key_comm = {
	.name = "comm",
	.title = "Command",
	.help = "the thread's name at the time of the sample",
	.needs.facets = { .exact = BIT(FACET_COMM), .first = BIT(FACET_THREAD) },
	.narrow = true,
	.sorts_by = SORTS_BY_TEXT,
	.identify = identify_comm,
	.order = order_comm,
	.format = format_comm,
	.measure = measure_comm,
};

static void add_without_digits(struct text *out, const char *name, const char *instead)
{
	while (*name) {
		const size_t digits = strspn(name, "0123456789");

		if (digits)
			text_add(out, instead);
		else
			text_add_char(out, *name);
		name += digits ?: 1;
	}
}

static struct identity identify_comm_nodigit(const struct cell *cell)
{
	CLEANUP(text_deinit) struct text bare = { 0 };

	add_without_digits(&bare, comm_of(cell), "");
	return (struct identity){ .id = namer_intern(cell->namer, bare.items, bare.count) };
}

static struct sort_value order_comm_nodigit(const struct cell *cell)
{
	return (struct sort_value){ .text = namer_interned(cell->namer,
							   identify_comm_nodigit(cell).id) };
}

static void format_comm_nodigit(const struct cell *cell, struct text *out)
{
	CLEANUP(text_deinit) struct text pattern = { 0 };

	add_without_digits(&pattern, comm_of(cell), "<N>");
	cell_add_name(cell, out, out->count, text_string(&pattern));
}

const struct key key_comm_nodigit = {
	.name = "comm_nodigit",
	.title = "CommandNoDigit",
	.help = "the same, whatever numbers are in it",
	.needs.facets.exact = BIT(FACET_COMM),
	.narrow = true,
	.sorts_by = SORTS_BY_TEXT,
	.identify = identify_comm_nodigit,
	.order = order_comm_nodigit,
	.format = format_comm_nodigit,
	.measure = cell_measure_text,
};

/* For keys whose identity is a signed number. */
static struct sort_value order_by_id(const struct cell *cell)
{
	return (struct sort_value){ .number = signed_order((s32)cell->key->identify(cell).id) };
}

static void add_id_and_name(const struct cell *cell, struct text *out, const char *name)
{
	const size_t start = out->count;

	text_printf(out, "%*" PRId32 ":", ID_WIDTH, (s32)cell->key->identify(cell).id);
	cell_add_name(cell, out, start, name);
}

static struct identity identify_tid(const struct cell *cell)
{
	return (struct identity){ .id = point_thread(cell->namer, cell->point)->tid };
}

static void format_tid(const struct cell *cell, struct text *out)
{
	add_id_and_name(cell, out, last_name_of(cell));
}

const struct key key_pid = {
	.name = "pid",
	.title = "    Pid:Command",
	.help = "the thread, with its last name",
	.needs.facets.exact = BIT(FACET_THREAD),
	.narrow = true,
	.sorts_by = SORTS_BY_NUMBER,
	.identify = identify_tid,
	.order = order_by_id,
	.format = format_tid,
	.measure = cell_measure_text,
};

static struct identity identify_tgid(const struct cell *cell)
{
	return (struct identity){ .id = cell_facet(cell, FACET_PID) };
}

static void format_tgid(const struct cell *cell, struct text *out)
{
	const struct threads *threads = &point_machine(cell->point)->threads;
	const s32 pid = (s32)cell_facet(cell, FACET_PID);
	const u32 leader = point_thread(cell->namer, cell->point)->tid == pid
				   ? cell_facet(cell, FACET_THREAD)
				   : threads_last_with_tid(threads, pid);
	AUTO_FREE char *unnamed = xasprintf(":%" PRId32, pid);

	add_id_and_name(cell, out, leader == NO_ID ? unnamed : threads_last_name(threads, leader));
}

const struct key key_tgid = {
	.name = "tgid",
	.title = "   Tgid:Command",
	.help = "the process, with the last name of its main thread",
	.needs.facets = { .exact = BIT(FACET_PID), .first = BIT(FACET_THREAD) },
	.narrow = true,
	.sorts_by = SORTS_BY_NUMBER,
	.identify = identify_tgid,
	.order = order_by_id,
	.format = format_tgid,
	.measure = cell_measure_text,
};

static struct identity identify_cpu(const struct cell *cell)
{
	return (struct identity){ .id = cell_facet(cell, FACET_CPU) };
}

static void format_cpu(const struct cell *cell, struct text *out)
{
	text_printf(out, "%.*" PRId32, cell->width ? (int)cell->width : CPU_DIGITS,
		    (s32)cell_facet(cell, FACET_CPU));
}

const struct key key_cpu = {
	.name = "cpu",
	.title = "CPU",
	.help = "the CPU, if recorded with -a or --sample-cpu",
	.needs.facets.exact = BIT(FACET_CPU),
	.narrow = true,
	.sorts_by = SORTS_BY_NUMBER,
	.identify = identify_cpu,
	.order = order_by_id,
	.format = format_cpu,
};

static struct identity identify_socket(const struct cell *cell)
{
	const u32_vector *sockets = &point_machine(cell->point)->header->cpu_sockets;
	const u32 cpu = cell_facet(cell, FACET_CPU);

	return (struct identity){ .id = cpu < sockets->count ? sockets->items[cpu] : (u32)-1 };
}

static void format_socket(const struct cell *cell, struct text *out)
{
	const int width = (int)cell->width;

	text_printf(out, "%*.*" PRId32, width, width ? width - CPU_DIGITS : CPU_DIGITS,
		    (s32)identify_socket(cell).id);
}

const struct key key_socket = {
	.name = "socket",
	.title = "Socket",
	.help = "the socket of that CPU",
	.needs.facets.exact = BIT(FACET_CPU),
	.narrow = true,
	.sorts_by = SORTS_BY_NUMBER,
	.identify = identify_socket,
	.order = order_by_id,
	.format = format_socket,
};

static struct identity identify_cgroup(const struct cell *cell)
{
	return (struct identity){ .number = cell_facet(cell, FACET_CGROUP) };
}

static void format_cgroup(const struct cell *cell, struct text *out)
{
	const u64 id = cell_facet(cell, FACET_CGROUP);

	text_add_escaped(out,
			 id ? machine_cgroup(point_machine(cell->point), id) ?: "unknown" : "N/A");
}

const struct key key_cgroup = {
	.name = "cgroup",
	.title = "Cgroup",
	.help = "the control group, if recorded with --all-cgroups",
	.needs.facets.exact = BIT(FACET_CGROUP),
	.sorts_by = SORTS_BY_NUMBER,
	.identify = identify_cgroup,
	.order = cell_order_ascending,
	.format = format_cgroup,
	.measure = cell_measure_text,
};

static struct namespace_id namespace_of(const struct cell *cell)
{
	return threads_namespace(&point_machine(cell->point)->threads,
				 cell_facet(cell, FACET_NAMESPACE));
}

/* The kernel's device numbers and namespace inodes have 32 bits each. */
static struct identity identify_cgroup_id(const struct cell *cell)
{
	const struct namespace_id id = namespace_of(cell);

	return (struct identity){ id.device, id.inode };
}

static struct sort_value order_cgroup_id(const struct cell *cell)
{
	const struct namespace_id id = namespace_of(cell);

	return (struct sort_value){ .number = ~(id.device << 32 | id.inode) };
}

static void format_cgroup_id(const struct cell *cell, struct text *out)
{
	const struct namespace_id id = namespace_of(cell);

	text_printf(out, "%" PRIu64 "/0x%" PRIx64, id.device, id.inode);
}

const struct key key_cgroup_id = {
	.name = "cgroup_id",
	.title = "cgroup id (dev/inode)",
	.help = "the cgroup namespace, if recorded with --namespaces",
	.needs.facets.exact = BIT(FACET_NAMESPACE),
	.sorts_by = SORTS_BY_NUMBER,
	.identify = identify_cgroup_id,
	.order = order_cgroup_id,
	.format = format_cgroup_id,
};
