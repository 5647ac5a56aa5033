package main

import (
	"fmt"
	"os"
)

func depth(n int) int {
	if n == 0 {
		return 0
	}
	return depth(n-1) + 1
}

func main() {
	input, _ := os.ReadFile("/dev/stdin")
	file, _ := os.CreateTemp("", "number")
	file.Write(input)
	file.Seek(0, 0)
	var n int
	fmt.Fscan(file, &n)
	result := make(chan int)
	go func() { result <- depth(n) }()
	fmt.Println(<-result)
}
