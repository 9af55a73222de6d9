#include "profile/rows/table.h"

#include "profile/scan/event_facts.h"

struct seat {
	u32 table; /* NO_ID if the event is left out */
	u32 member;
};

/* By event. */
static struct seat *create_tables(struct profile *profile)
{
	const struct scan *scan = profile->namer->scan;
	const enum grouping grouping = profile->options.grouping;
	const bool first_leads_all =
		grouping != GROUPS_AS_RECORDED && !scan_has_groups(scan) && scan->events.count > 1;
	const bool all_in_one = first_leads_all && grouping == GROUPS_ALWAYS;
	struct seat *seats = xcalloc(scan->events.count, sizeof(*seats));
	const struct event *open_group = NULL;

	for (u32 index = 0; index < scan->events.count; index++) {
		const struct event *event = scan->events.items[index];
		const struct event *leader = all_in_one			? scan->events.items[0]
					     : grouping == GROUPS_NEVER ? event
									: event->leader;

		seats[index].table = NO_ID;
		if (!profile->totals[index].all.cost.samples &&
		    !profile->totals[index].all.cost.period && !profile->options.keep_empty)
			continue;
		if (profile->options.only_event &&
		    !event_answers_to(event->name, profile->options.only_event))
			continue;
		if (leader != open_group) {
			const bool recorded = grouping != GROUPS_NEVER && leader->group_size > 1;

			vector_push(&profile->tables,
				    (struct table){
					    .group_name = recorded ? leader->group_name : NULL,
					    .leads = leader->group_size > 1 ||
						     (first_leads_all &&
						      leader == scan->events.items[0]),
				    });
		}
		open_group = leader;

		struct table *table = &vector_last(&profile->tables);
		seats[index] = (struct seat){ profile->tables.count - 1, table->events.count };
		if (event->index - leader->index == profile->options.sort_member)
			table->sort_member = table->events.count;
		vector_push(&table->events, index);
	}
	return seats;
}

static bool is_found(struct profile *profile, const struct row *row)
{
	if (!row_filter_finds_substring(profile->options.filter, profile->namer, &row->point.place))
		return false;
	profile->unmatched_filters &= ~BIT(FILTER_SUBSTRING);
	return true;
}

struct dealer {
	struct profile *profile;
	const struct seat *seats;
	struct pool *lines; /* by table: the keys of its lines, without the event */
	u64 *scratch;
};

/* Rows of a group's members share a line if their keys differ only in the event. */
static size_t line_in_group(const struct dealer *dealer, u32 table, const u64 *key)
{
	const size_t size = dealer->profile->maker.shape.key_words * sizeof(u64);

	memcpy(dealer->scratch, key, size);
	row_key_set_event(dealer->scratch, 0);
	return pool_add(&dealer->lines[table], dealer->scratch, size);
}

static void deal_rows(const struct dealer *dealer, u32 part)
{
	struct profile *profile = dealer->profile;
	const struct tally *rows = &profile->parts.items[part].rows;
	const bool searches = profile_searches_rows(&profile->options);

	for (u32 id = 0; id < rows->count; id++) {
		if (!tally_entry_is_first(rows, part, id))
			continue;

		const struct seat seat = dealer->seats[row_key_event(tally_entry(rows, id))];
		if (seat.table == NO_ID || (searches && !is_found(profile, row_at(rows, id))))
			continue;

		struct table *table = &profile->tables.items[seat.table];
		const size_t members = table->events.count;
		const size_t first = members > 1 ? members * line_in_group(dealer, seat.table,
									   tally_entry(rows, id))
						 : table->cells.count;

		while (table->cells.count < first + members)
			vector_push(&table->cells, NULL);
		table->cells.items[first + seat.member] = row_at(rows, id);
	}
}

void tables_build(struct profile *profile)
{
	AUTO_FREE struct seat *seats = create_tables(profile);
	AUTO_FREE struct pool *lines = xcalloc(profile->tables.count, sizeof(*lines));
	AUTO_FREE u64 *scratch = xcalloc(profile->maker.shape.key_words, sizeof(u64));

	for (u32 part = 0; part < profile->parts.count; part++)
		deal_rows(&(struct dealer){ profile, seats, lines, scratch }, part);
	for (size_t i = 0; i < profile->tables.count; i++)
		pool_deinit(&lines[i]);
	vector_for_each(table, &profile->tables)
		table_sort(profile, table);
}
