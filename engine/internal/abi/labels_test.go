package abi

import (
	"context"
	"runtime/pprof"
	"strings"
	"testing"
)

func TestALocalIsInheritedAndKeepsTheProfilersLabels(t *testing.T) {
	pprof.Do(t.Context(), pprof.Labels("stage", "load"), func(context.Context) {
		if Local[int]() != nil {
			t.Error("the profiler's labels were taken for a value")
		}
		mine, inherited := SetLocal(7), make(chan *int)
		go func() { inherited <- Local[int]() }()
		var profile strings.Builder
		if err := pprof.Lookup("goroutine").WriteTo(&profile, 1); err != nil || !strings.Contains(profile.String(), `{"stage":"load"}`) {
			t.Errorf("%v: the labels are gone from\n%s", err, &profile)
		}
		if got := <-inherited; got != mine || *got != 7 {
			t.Errorf("got %v", got)
		}
	})
}
