#include "profile/naming/point.h"

static const struct {
	enum facet dso, address, ip;
} site_facets[] = {
	[SITE_OWN] = { FACET_DSO, FACET_ADDRESS, FACET_IP },
	[SITE_FROM] = { FACET_FROM_DSO, FACET_FROM_ADDRESS, FACET_FROM_IP },
	[SITE_SAMPLED] = { FACET_SAMPLED_DSO, FACET_SAMPLED_ADDRESS, FACET_SAMPLED_IP },
	[SITE_DATA] = { FACET_DATA_DSO, FACET_DATA_ADDRESS, FACET_DATA_IP },
};

enum cpu_mode mode_of_dso(const struct namer *namer, u32 dso, enum cpu_mode of_sample)
{
	if (dso == DSO_UNMAPPED_ID)
		return of_sample;
	return dso_in_kernel(namer->scan->dsos.all.items[dso]) ? MODE_KERNEL : MODE_USER;
}

struct point point_at(const struct namer *namer, const struct point *point, enum site site)
{
	struct place place = {
		.dso = point_facet(namer, point, site_facets[site].dso),
		.site = site,
	};

	place.mode =
		mode_of_dso(namer, place.dso, kind_mode(point_facet(namer, point, FACET_KIND)));
	if (namer->scan->layout.present & BIT(site_facets[site].address)) {
		place.address = point_facet(namer, point, site_facets[site].address);
		place.symbol = namer_symbol(namer, place.dso, place.address);
	}
	return (struct point){ point->part, point->observation, place };
}

u64 point_ip(const struct namer *namer, const struct point *point)
{
	return point_facet(namer, point, site_facets[point->place.site].ip);
}
