/*
 * A new mapping is a layer of rank 0. Whenever FAN_IN layers of one rank are on top, they are
 * merged into one of the next rank, as digits carry in a counter. So n mappings make O(log n)
 * layers, and each mapping is copied O(log n) times.
 */
#include "machine/maps.h"

#include <assert.h>
#include <string.h>

#define FAN_IN 16

/* A fork of a fork of a fork... is flattened once a lookup could visit this many layers. */
#define DEPTH_LIMIT 128

/* The visible part of a mapping. It ends where the mapping does, or where the next piece starts. */
struct piece {
	u64 start;
	const struct mapping *mapping;
};

struct maps {
	const struct maps *older;
	const struct dso *heir;
	u32 count;
	u16 depth; /* the layers from here down */
	u8 rank;
	u8 run; /* this process's own layers of this rank from here down; 0 in a fork's marker */
	struct piece pieces[];
};

struct pieces {
	const struct piece *items;
	size_t count;
};

typedef VECTOR(struct piece) piece_vector;

static struct pieces pieces_of(const struct maps *layer)
{
	return (struct pieces){ layer->pieces, layer->count };
}

static u64 piece_end(struct pieces pieces, size_t index)
{
	const u64 end = pieces.items[index].mapping->end;

	return index + 1 < pieces.count ? MIN(end, pieces.items[index + 1].start) : end;
}

static void check_layer(const struct maps *layer UNUSED)
{
#ifndef NDEBUG
	assert(layer->depth == (layer->older ? layer->older->depth : 0) + 1);
	assert(layer->run < FAN_IN);
	for (size_t i = 0; i < layer->count; i++) {
		assert(layer->pieces[i].mapping->start <= layer->pieces[i].start);
		assert(layer->pieces[i].start < piece_end(pieces_of(layer), i));
	}
#endif
}

static u8 run_of_rank(const struct maps *top, u8 rank)
{
	return top && top->rank == rank ? top->run : 0;
}

static struct maps *new_layer(struct arena *arena, const struct maps *older, struct pieces pieces,
			      u8 rank)
{
	const size_t size = pieces.count * sizeof(struct piece);
	struct maps *layer = arena_alloc(arena, sizeof(*layer) + size);

	layer->older = older;
	layer->heir = maps_heir(older);
	layer->count = pieces.count;
	layer->depth = (older ? older->depth : 0) + 1;
	layer->rank = rank;
	layer->run = rank == UINT8_MAX ? 1 : run_of_rank(older, rank) + 1;
	if (size)
		memcpy(layer->pieces, pieces.items, size);
	check_layer(layer);
	return layer;
}

/* Writes what shows when `upper` lies on `lower`, and returns the number of pieces. */
static size_t overlay(struct pieces upper, struct pieces lower, struct piece *out)
{
	struct piece *const first = out;
	size_t below = 0;
	u64 gap_start = 0;

	for (size_t above = 0; above <= upper.count; above++) {
		const u64 gap_end = above < upper.count ? upper.items[above].start : UINT64_MAX;

		for (; below < lower.count && lower.items[below].start < gap_end; below++) {
			const u64 start = MAX(lower.items[below].start, gap_start);
			const u64 end = piece_end(lower, below);

			if (start < MIN(end, gap_end))
				*out++ = (struct piece){ start, lower.items[below].mapping };
			if (end > gap_end)
				break; /* it may show again in the next gap */
		}
		if (above < upper.count) {
			*out++ = upper.items[above];
			gap_start = piece_end(upper, above);
		}
	}
	return out - first;
}

/* Lays `count` layers, newest first, on one another in pairs, into `result`. Uses `layers` up. */
static void merge(struct pieces *layers, size_t count, piece_vector *result)
{
	piece_vector spare = { 0 };
	size_t total = 0;

	for (size_t i = 0; i < count; i++)
		total += layers[i].count;
	/* Each piece can split one that lies below it in two. */
	vector_reserve(result, 2 * total + 1);
	vector_reserve(&spare, 2 * total + 1);
	do {
		const piece_vector previous = *result;

		*result = spare;
		spare = previous;
		result->count = 0;
		for (size_t i = 0; i < count; i += 2) {
			const struct pieces lower =
				i + 1 < count ? layers[i + 1] : (struct pieces){ 0 };
			struct piece *out = result->items + result->count;

			layers[i / 2] = (struct pieces){ out, overlay(layers[i], lower, out) };
			result->count += layers[i / 2].count;
		}
		count = howmany(count, 2);
	} while (count > 1);
	vector_deinit(&spare);
}

const struct maps *maps_add(struct arena *arena, const struct maps *maps,
			    const struct mapping *mapping)
{
	if (mapping->start >= mapping->end)
		return maps;

	const struct piece piece = { mapping->start, arena_copy(arena, mapping, sizeof(*mapping)) };
	struct pieces top = { &piece, 1 };
	piece_vector merged = { 0 };
	u8 rank = 0;

	for (; run_of_rank(maps, rank) == FAN_IN - 1; rank++) {
		struct pieces layers[FAN_IN] = { top };
		piece_vector carried = { 0 };

		for (size_t i = 1; i < FAN_IN; i++, maps = maps->older)
			layers[i] = pieces_of(maps);
		merge(layers, FAN_IN, &carried);
		vector_deinit(&merged);
		merged = carried;
		top = (struct pieces){ merged.items, merged.count };
	}
	maps = new_layer(arena, maps, top, rank);
	vector_deinit(&merged);
	return maps;
}

/* A layer that is much larger than all above it stays, or a chain of forks would cost O(n^2). */
static const struct maps *flatten(struct arena *arena, const struct maps *maps)
{
	AUTO_FREE struct pieces *layers = xcalloc(maps->depth, sizeof(*layers));
	piece_vector merged = { 0 };
	const struct dso *heir = maps->heir;
	size_t count = 0, total = 0;

	for (; maps && (maps->depth > DEPTH_LIMIT / 2 || maps->count <= 2 * total);
	     maps = maps->older) {
		layers[count++] = pieces_of(maps);
		total += maps->count;
	}
	merge(layers, count, &merged);

	struct maps *flat =
		new_layer(arena, maps, (struct pieces){ merged.items, merged.count }, UINT8_MAX);
	flat->heir = heir;
	vector_deinit(&merged);
	return flat;
}

const struct maps *maps_fork(struct arena *arena, const struct maps **parent,
			     const struct dso *heir)
{
	if (!*parent || (!(*parent)->run && (*parent)->heir == heir))
		return *parent;
	if ((*parent)->depth > DEPTH_LIMIT)
		*parent = flatten(arena, *parent);

	/* An empty layer stops the carry, or every child might merge the parent's layers anew. */
	struct maps *marker = new_layer(arena, *parent, (struct pieces){ 0 }, UINT8_MAX);
	marker->run = 0;
	marker->heir = heir;
	return marker;
}

const struct dso *maps_heir(const struct maps *maps)
{
	return maps ? maps->heir : NULL;
}

struct map_range maps_find(const struct maps *maps, u64 address)
{
	struct map_range range = { 0, UINT64_MAX, NULL };

	for (; maps; maps = maps->older) {
		const struct pieces pieces = pieces_of(maps);
		const size_t next =
			partition_point(pieces.count, i, pieces.items[i].start <= address);

		if (next < pieces.count)
			range.last = MIN(range.last, pieces.items[next].start - 1);
		if (!next)
			continue;

		const struct piece *piece = &pieces.items[next - 1];
		if (address < piece->mapping->end) {
			range.first = MAX(range.first, piece->start);
			range.last = MIN(range.last, piece->mapping->end - 1);
			range.mapping = piece->mapping->dso ? piece->mapping : NULL;
			break;
		}
		range.first = MAX(range.first, piece->mapping->end);
	}
	return range;
}
