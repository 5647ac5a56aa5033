#include <cstdlib>
#include <iostream>
#include <random>

// oj passes no seed.
int main(int argc, char **argv) {
    std::mt19937 random(argc > 1 ? std::strtoull(argv[1], nullptr, 10) : std::random_device()());
    std::cout << "10\n";
    for (int index = 0; index < 10; index++) std::cout << random() % 1000000 << " \n"[index == 9];
}
