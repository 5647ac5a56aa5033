// The pragmas change the code of the library's templates, and may define macros.
#pragma GCC optimize("Ofast,unroll-loops") // A comment changes nothing.
#include <bits/stdc++.h>

#ifdef __FAST_MATH__
constexpr double STEP = 0.5;
#else
constexpr double STEP = 0.25;
#endif

int main() {
    int count;
    std::cin >> count;
    std::vector<double> values(count * 100, STEP);
    std::partial_sum(values.begin(), values.end(), values.begin());
    std::sort(values.begin(), values.end(), std::greater<>());
    std::cout << (std::accumulate(values.begin(), values.end(), 0.0) > 0 ? count : 0) << '\n';
}
