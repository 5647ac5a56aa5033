#include <bits/stdc++.h>
using namespace std;

int main() {
    int count;
    cin >> count;
    vector<long long> values(count);
    for (auto &value : values) cin >> value;
    sort(values.begin(), values.end());
    cout << values.back() << '\n';
}
