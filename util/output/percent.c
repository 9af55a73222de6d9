#include "output/percent.h"

const char *percent_colour(double percent)
{
	return percent >= 5 ? COLOUR_RED : percent > 0.5 ? COLOUR_GREEN : NULL;
}

size_t text_add_percent(struct text *text, double percent, size_t width, bool colour)
{
	const char *shade = colour ? percent_colour(percent) : NULL;

	if (shade)
		text_add(text, shade);

	const size_t start = text->count;
	if (width)
		text_add_char(text, ' ');
	text_add_hundredths(text, percent);
	text_add_char(text, '%');
	text_align_right(text, start, width);

	const size_t length = text->count - start;
	if (shade)
		text_add(text, COLOUR_RESET);
	return length;
}
