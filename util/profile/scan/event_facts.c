#include "profile/scan/event_facts.h"

#define PERIOD_SCALES 64

static bool is_clock(const struct event *event)
{
	return event->attr.type == EVENT_SOFTWARE && (event->attr.config == SOFTWARE_CPU_CLOCK ||
						      event->attr.config == SOFTWARE_TASK_CLOCK);
}

bool event_answers_to(const char *name, const char *wanted)
{
	if (!string_starts_with(name, wanted))
		return false;

	const char *rest = name + strlen(wanted);
	return !*rest || *rest == '/' ||
	       (*rest == ':' && !rest[1 + strspn(rest + 1, EVENT_MODIFIERS)]);
}

const char *scan_event_unit(const struct scan *scan, u32 event)
{
	const struct event *own = scan->events.items[event];

	if (scan->layout.unit != UNIT_SAMPLE)
		return scan->layout.unit == UNIT_BRANCH ? BRANCH_UNIT : WEIGHT_UNIT;
	return is_clock(own) || own->is_off_cpu ? TIME_UNIT : "events";
}

/* The kernel gives a clock one period for good, and adjusts that of others to meet a frequency. */
static bool period_may_vary(const struct event *event)
{
	return event_has_fields(event, SAMPLE_READ) || event_has_fields(event, SAMPLE_DATA_SRC) ||
	       (event_has_fields(event, SAMPLE_PERIOD) && !is_clock(event));
}

u64 event_facts_needs(const struct scan *scan)
{
	vector_for_each(recording, &scan->recordings)
		vector_for_each(event, &(*recording)->input.header.events.all)
			if (period_may_vary(*event))
				return BIT(FACET_PERIOD_SCALE);
	return 0;
}

typedef struct cost cost_by_scale[PERIOD_SCALES];

/* Periods of one scale are within a factor of two, so their mean is within an eighth of right. */
static u64 typical_period(const cost_by_scale scales)
{
	long double squares = 0, sum = 0;

	for (const struct cost *scale = scales; scale < scales + PERIOD_SCALES; scale++) {
		squares += (long double)scale->period * scale->period / (scale->samples ?: 1);
		sum += scale->period;
	}
	return sum > 0 ? (u64)MIN(squares / sum + 0.5L, (long double)UINT64_MAX) : 0;
}

static void add_costs(const struct facet_layout *layout, const struct observations *part,
		      cost_by_scale *by_event)
{
	const bool scaled = layout->present & BIT(FACET_PERIOD_SCALE);

	for (u32 id = 0; id < part->tally.count; id++) {
		const u64 *observation = tally_entry(&part->tally, id);
		const u32 own_event = kind_event(facet_get(layout, observation, FACET_KIND));
		const u64 scale = scaled ? facet_get(layout, observation, FACET_PERIOD_SCALE) : 0;

		cost_add(&by_event[part->recording->merged_events.items[own_event]][scale],
			 observation_cost(layout, observation));
	}
}

struct event_facts *event_facts_of(const struct scan *scan)
{
	AUTO_FREE cost_by_scale *costs = xcalloc(scan->events.count, sizeof(*costs));
	struct event_facts *facts = xcalloc(scan->events.count, sizeof(*facts));

	vector_for_each(part, &scan->parts)
		add_costs(&scan->layout, *part, costs);
	for (u32 event = 0; event < scan->events.count; event++) {
		const struct event_attr *attr = &scan->events.items[event]->attr;

		facts[event] = (struct event_facts){
			.unit = scan_event_unit(scan, event),
			.modes = attr->flags & ATTR_EXCLUDE_KERNEL ? "user"
				 : attr->flags & ATTR_EXCLUDE_USER ? "kernel"
								   : "all",
			.stacks = scan->stack_methods.items[event],
			.frequency = attr->flags & ATTR_FREQ ? attr->period : 0,
			.fixed_period = attr->flags & ATTR_FREQ ? 0 : attr->period,
			.typical_period = typical_period(costs[event]),
		};
	}
	return facts;
}
