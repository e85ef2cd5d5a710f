//go:build linux

package main

import (
	"flag"
	"slices"
	"sync"
	"syscall"
	"testing"
	"time"
)

var mcpLatency = flag.Duration("mcp-latency", 0, "measure 200 runs in one MCP server, with each model call taking this long")

// TestMCPLoad is a measurement, and runs only when asked for.
func TestMCPLoad(t *testing.T) {
	if *mcpLatency == 0 {
		t.Skip("pass -mcp-latency to measure")
	}
	c := newBench(t).serveMCP("")
	c.cast(func(int) { time.Sleep(*mcpLatency) })
	revise := func() time.Duration {
		began := time.Now()
		result := c.call("start", mcpPanel("anthropic/claude-sonnet-5-5", "no-apply"), `"run"`)
		for state, _ := lookUp(result, "state"); state == "running"; state, _ = lookUp(result, "state") {
			run, _ := lookUp(result, "run")
			result = c.call("wait", toolArgs{"run": run}, `"run"`)
		}
		if outcome, _ := lookUp(result, "outcome"); outcome != "converged" {
			t.Error(result)
		}
		return time.Since(began)
	}
	alone, took := revise(), make([]time.Duration, 200)
	var wg sync.WaitGroup
	for i := range took {
		wg.Go(func() { took[i] = revise() })
	}
	wg.Wait()
	must(t, c.session.Close())
	slices.Sort(took)
	usage := c.server.ProcessState.SysUsage().(*syscall.Rusage)
	t.Logf("alone %s; of %d at once, median %s and slowest %s; peak memory %d MB; CPU %s", alone, len(took),
		took[len(took)/2], took[len(took)-1], usage.Maxrss>>10, c.server.ProcessState.UserTime()+c.server.ProcessState.SystemTime())
}
