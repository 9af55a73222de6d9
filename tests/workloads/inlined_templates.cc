// Deep inlining, with functions defined inside namespaces, classes and other functions.
#include <algorithm>
#include <vector>

namespace shapes
{
template <typename T> inline T twice(T value)
{
	return value * value + 17;
}
} // namespace shapes

int main(int argc, char **)
{
	struct Local {
		__attribute__((noinline)) static int weigh(int value)
		{
			return std::max(value, shapes::twice(value) % 1000);
		}
	};
	std::vector<int> values(argc * 1000);

	for (int &value : values)
		value = Local::weigh(argc++);
	std::sort(values.begin(), values.end(), [&](int a, int b) { return a * argc < b * argc; });
	return values[0] < 0;
}
