package debug

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/basinbook/basinbook/engine/internal/check"
	"github.com/basinbook/basinbook/engine/internal/live"
)

// Remember keeps the calls of a panic for PostMortem. It must be called from a call that the panic has deferred.
func (d *Debugger) Remember(abort *live.Abort) {
	stack := live.Stack()
	d.mu.Lock()
	defer d.mu.Unlock()
	d.lastPanic = &panicked{abort, stack}
}

// PostMortem returns the message and the calls of the latest panic. There are no frames if there was none.
func (d *Debugger) PostMortem() (string, Stack) {
	d.mu.Lock()
	last := d.lastPanic
	if d.stop.Load() == nil && !d.settings.Attached {
		clear(d.nodes)
	}
	d.mu.Unlock()
	if last == nil {
		return "", Stack{}
	}
	return d.host.Explain(last.abort), d.describe(last.stack)
}

// Stack returns the calls of a thread that is stopped.
func (d *Debugger) Stack(thread int) Stack {
	st := d.stop.Load()
	if st == nil {
		return Stack{}
	}
	_, stack := d.stackOf(st, thread)
	return d.describe(stack)
}

// describe leaves out the calls that are not the user's.
func (d *Debugger) describe(calls []live.Activation) (stack Stack) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, a := range calls {
		frame := Frame{Function: functionName(a.Site), File: a.Site.File, Line: a.Site.Line, Source: -1, Compiled: a.Call == nil}
		if cell, ok := d.wholes[a.Site.File]; ok {
			if !slices.Contains(stack.Sources, cell.Source) {
				stack.Sources = append(stack.Sources, cell.Source)
			}
			frame.File, frame.Line, frame.Source = cell.Name, max(cell.Line+a.Site.Line, 1), slices.Index(stack.Sources, cell.Source)
		} else if !d.host.InPackage(a.Site) {
			continue
		}
		frame.ID = d.refer(&node{call: a.Call, isFrame: true})
		stack.Frames = append(stack.Frames, frame)
	}
	return stack
}

func functionName(site live.Site) string {
	return strings.TrimPrefix(path.Base(site.Function), check.Path+".")
}

// Threads lists the goroutines of a stop. At other times there is one that stands for all.
func (d *Debugger) Threads() []Thread {
	st := d.stop.Load()
	if st == nil {
		return []Thread{{1, "cells"}}
	}
	d.quietly(time.Second, func() {})
	d.mu.Lock()
	defer d.mu.Unlock()
	d.numberThreads(st)
	var list []Thread
	for t, id := range d.threads {
		if t == nil { // the stop has yet to be announced
			continue
		}
		name, stack := fmt.Sprint("goroutine ", id), st.stack(t)
		if i := slices.IndexFunc(stack, inCell); i >= 0 {
			name += ", in " + functionName(stack[i].Site)
		}
		list = append(list, Thread{id, name})
	}
	slices.SortFunc(list, func(a, b Thread) int { return a.ID - b.ID })
	return list
}

// numberThreads lists those that there are. Each keeps its number for as long as it lives.
func (d *Debugger) numberThreads(st *stop) {
	all := append([]*live.Thread{st.thread}, slices.Collect(maps.Keys(st.parked))...)
	for _, g := range live.Goroutines() {
		all = append(all, g.Thread)
	}
	numbers, last := map[*live.Thread]int{}, 0
	for _, t := range all {
		numbers[t], last = d.threads[t], max(last, d.threads[t])
	}
	for _, t := range all {
		if numbers[t] == 0 {
			last++
			numbers[t] = last
		}
	}
	d.threads = numbers
}

func (st *stop) stack(t *live.Thread) []live.Activation {
	if stack, ok := st.parked[t]; ok {
		return stack
	}
	return t.Stack()
}

// stackOf returns a thread with its calls. One that is unknown means the thread that stopped.
func (d *Debugger) stackOf(st *stop, id int) (*live.Thread, []live.Activation) {
	d.mu.Lock()
	defer d.mu.Unlock()
	thread := st.thread
	for t, number := range d.threads {
		if number == id {
			thread = t
		}
	}
	if thread == nil { // the stop has yet to be announced
		thread = new(live.Thread)
	}
	return thread, st.stack(thread)
}

func inCell(a live.Activation) bool {
	return strings.HasPrefix(a.Site.File, live.CellPrefix)
}
