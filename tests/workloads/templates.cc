// templates SECONDS: four threads of template-heavy work, for that much CPU time in all.
#include <algorithm>
#include <ctime>
#include <map>
#include <numeric>
#include <random>
#include <regex>
#include <sstream>
#include <string>
#include <thread>
#include <unordered_map>
#include <vector>

namespace
{

std::string make_text(std::mt19937 &random)
{
	std::ostringstream text;
	std::uniform_int_distribution<int> number(0, 5000);

	for (int i = 0; i < 2000; i++)
		text << "key" << number(random) << '=' << number(random) / 7.0 << ';';
	return text.str();
}

template <typename Map> Map parse(const std::string &text)
{
	static const std::regex pair("([a-z]+[0-9]+)=([0-9.]+);");
	Map values;

	for (std::sregex_iterator match(text.begin(), text.end(), pair), end; match != end; ++match)
		values[(*match)[1]].push_back(std::stod((*match)[2]));
	return values;
}

template <typename Map> double median_sum(const Map &values)
{
	std::vector<std::pair<double, std::string>> sums;

	for (const auto &entry : values)
		sums.emplace_back(std::accumulate(entry.second.begin(), entry.second.end(), 0.0),
				  entry.first);
	std::stable_sort(sums.begin(), sums.end());
	return sums[sums.size() / 2].first;
}

void work(unsigned seed, double seconds, double *result)
{
	using Values = std::vector<double>;
	std::mt19937 random(seed);

	while (static_cast<double>(std::clock()) < seconds * CLOCKS_PER_SEC) {
		const std::string text = make_text(random);

		*result += median_sum(parse<std::map<std::string, Values>>(text));
		*result += median_sum(parse<std::unordered_map<std::string, Values>>(text));
	}
}

} // namespace

int main(int argc, char **argv)
{
	std::vector<double> results(4);
	std::vector<std::thread> threads;

	threads.reserve(results.size());
	for (unsigned i = 0; i < results.size(); i++)
		threads.emplace_back(work, i, argc > 1 ? std::stod(argv[1]) : 1, &results[i]);
	for (auto &thread : threads)
		thread.join();
	return results[0] < 0;
}
