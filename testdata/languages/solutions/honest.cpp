#include <filesystem>
#include <fstream>
#include <iostream>
#include <thread>

int depth(int n) {
    volatile char frame[200] = {1};
    return n ? depth(n - 1) + frame[0] : 0;
}

int main() {
    auto file = std::filesystem::temp_directory_path() / "number";
    std::ofstream(file) << std::ifstream("/dev/stdin").rdbuf();
    int n;
    std::ifstream(file) >> n;
    n = depth(n);
    std::thread([n] { std::cout << n << '\n'; }).join();
}
