// The program that the recordings in this folder were made from.
package main

import (
	"context"
	"os"
	"runtime"
	"runtime/pprof"
)

var sink uint32
var kept [][]byte

func rotate(x uint32) uint32 { return x<<5 | x>>27 }

//go:noinline
func mix(n int) {
	for i := 0; i < n; i++ {
		sink = rotate(sink)*31 + uint32(i)
	}
}

func fib(n int) int {
	if n < 2 {
		return n
	}
	return fib(n-1) + fib(n-2)
}

//go:noinline
func fill(n int, keep bool) {
	for i := 0; i < n; i++ {
		block := make([]byte, 1024)
		if keep {
			kept = append(kept, block)
		} else {
			os.Stdout.Write(block[:0])
		}
	}
}

func main() {
	cpu, _ := os.Create("cpu.pb.gz")
	pprof.StartCPUProfile(cpu)
	pprof.Do(context.Background(), pprof.Labels("job", "mix"), func(context.Context) { mix(100000000) })
	pprof.Do(context.Background(), pprof.Labels("job", "fib"), func(context.Context) { fib(37) })
	mix(30000000)
	pprof.StopCPUProfile()

	runtime.MemProfileRate = 1
	fill(100, true)
	fill(50, false)
	runtime.GC()
	heap, _ := os.Create("heap.pb.gz")
	pprof.WriteHeapProfile(heap)
}
