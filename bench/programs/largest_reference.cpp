#include <iostream>

int main() {
    long long count, value, best = 0;
    std::cin >> count;
    while (std::cin >> value) best = value > best ? value : best;
    std::cout << best << '\n';
}
