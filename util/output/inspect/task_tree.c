#include "output/inspect/task_tree.h"

#include "base/escape.h"
#include "base/sort.h"
#include "output/inspect/mapping_text.h"

#define ID_WIDTH 8
#define TASKS_PER_PIECE 64

struct tree_line {
	u32 thread;
	u32 depth;
};

struct task_tree {
	const struct machine *machine;
	bool with_maps;
	VECTOR(struct sort_item) by_parent; /* the last thread of each tid, by parent and tid */
	bool *listed;			    /* by thread */
	VECTOR(struct tree_line) lines;
};

/* Ascends with the parent, an unknown one first, and then with the tid. */
static u64 family_order(s32 parent_tid, s32 tid)
{
	return (u64)((u32)parent_tid + 1) << 32 | ((u32)tid + 1);
}

static size_t first_child(const struct task_tree *tree, u64 parent_order)
{
	return partition_point(tree->by_parent.count, i,
			       tree->by_parent.items[i].key >> 32 < parent_order);
}

/* Without recursion, since a chain of forks may be as long as the recording. */
static void list_descendants(struct task_tree *tree, struct tree_line root)
{
	VECTOR(struct tree_line) waiting = { 0 };

	vector_push(&waiting, root);
	while (waiting.count) {
		const struct tree_line line = waiting.items[--waiting.count];
		const s32 tid = tree->machine->threads.all.items[line.thread].tid;
		const u64 order = family_order(tid, 0) >> 32;

		if (tree->listed[line.thread])
			continue;
		tree->listed[line.thread] = true;
		vector_push(&tree->lines, line);
		if (tid <= 0)
			continue;

		const size_t first = first_child(tree, order);
		for (size_t i = first_child(tree, order + 1); i-- > first;)
			vector_push(&waiting, (struct tree_line){ tree->by_parent.items[i].id,
								  line.depth + 1 });
	}
	vector_deinit(&waiting);
}

static void arrange(struct task_tree *tree)
{
	const struct threads *threads = &tree->machine->threads;

	vector_for_each(tenures, &threads->tenures) {
		const u32 id = vector_last(tenures).thread;
		const struct thread *thread = &threads->all.items[id];

		vector_push(
			&tree->by_parent,
			(struct sort_item){ family_order(thread->parent_tid, thread->tid), id });
	}
	radix_sort(tree->by_parent.items, tree->by_parent.count);
	list_descendants(tree, (struct tree_line){ threads_last_with_tid(threads, 0), 0 });

	/* The roots come first. Any task left after them is in a loop, made by a reused tid. */
	vector_for_each(item, &tree->by_parent)
		list_descendants(
			tree, (struct tree_line){ item->id, threads->all.items[item->id].tid > 0 });
}

static void add_mapping(struct text *out, const struct mapping *mapping, u64 start, u64 end)
{
	const struct dso *dso = mapping->dso;
	const struct build_id *id = dso->build_id;
	/* Old kernels give the vdso's address for its offset. */
	const u64 offset = dso->kind == DSO_VDSO ? 0 : mapping->file_offset;

	text_add_hex(out, start, 1);
	text_add_char(out, '-');
	text_add_hex(out, end, 1);
	text_add_char(out, ' ');
	text_add_permissions(out, mapping->protection, mapping->flags);
	text_add_char(out, ' ');
	text_add_hex(out, offset + (start - mapping->start), 8);
	text_add_char(out, ' ');
	/* MMAP, the older record, has neither an inode nor flags. */
	if (id && !dso->identity.inode)
		text_add_build_id(out, id);
	else if (dso->identity.inode || (mapping->flags && dso->kind != DSO_VDSO))
		text_add_decimal(out, dso->identity.inode, 1);
	text_add_char(out, ' ');
	text_add_escaped(out, dso->path);
	text_end_line(out);
}

static void add_maps(struct text *out, const struct spaces *spaces, s32 pid, size_t indent)
{
	const u64 *index = int_map_find(&spaces->index_by_pid, (u32)pid);
	const struct maps *maps = index ? space_now(&spaces->processes.items[*index]).maps : NULL;
	struct map_range range = maps_find(maps, 0);

	while (range.last != UINT64_MAX) {
		const struct map_range next = maps_find(maps, range.last + 1);

		if (next.mapping == range.mapping) {
			range.last = next.last;
			continue;
		}
		if (range.mapping) {
			text_repeat(out, ' ', (ptrdiff_t)indent + 2);
			add_mapping(out, range.mapping, range.first, range.last + 1);
		}
		range = next;
	}
}

static void add_id(struct text *out, s32 id)
{
	const size_t start = out->count;

	text_add_signed(out, id);
	text_align_right(out, start, ID_WIDTH);
	text_add_char(out, ' ');
}

static void add_tasks(void *context, size_t piece, unsigned worker UNUSED, struct text *out)
{
	const struct task_tree *tree = context;
	const struct threads *threads = &tree->machine->threads;
	const size_t end = MIN((piece + 1) * TASKS_PER_PIECE, tree->lines.count);

	for (size_t i = piece * TASKS_PER_PIECE; i < end; i++) {
		const struct tree_line line = tree->lines.items[i];
		const struct thread *thread = &threads->all.items[line.thread];
		const size_t start = out->count;

		text_add(out, "  ");
		add_id(out, thread->pid);
		add_id(out, thread->tid);
		add_id(out, thread->parent_tid);
		text_add_char(out, '|');
		text_repeat(out, ' ', line.depth);

		const size_t indent = out->count - start;
		text_add_escaped(out, threads_last_name(threads, line.thread));
		text_end_line(out);
		if (tree->with_maps)
			add_maps(out, &tree->machine->spaces, thread->pid, indent);
	}
}

void write_task_tree(struct writer *writer, const struct machine *machine, bool with_maps,
		     unsigned workers)
{
	CLEANUP(text_deinit) struct text title = { 0 };
	AUTO_FREE bool *listed = xcalloc(machine->threads.all.count, sizeof(bool));
	struct task_tree tree = { .machine = machine, .with_maps = with_maps, .listed = listed };

	arrange(&tree);
	text_add(&title, "#      pid      tid     ppid  comm\n");
	writer_flush(writer, &title);
	writer_add_pieces(writer, workers, howmany(tree.lines.count, TASKS_PER_PIECE), add_tasks,
			  &tree);
	vector_deinit(&tree.by_parent);
	vector_deinit(&tree.lines);
}
