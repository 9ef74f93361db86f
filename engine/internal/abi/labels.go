package abi

import (
	"slices"
	"unsafe"
)

// A goroutine's profiler labels are the one thing that the runtime passes on to the goroutines that it starts.

type label struct{ key, value string }

// labelled begins as the profiler expects. One more label lies past the end of the list, and tells it from the profiler's own.
type labelled[T any] struct {
	labels []label
	value  T
}

var (
	ourLabel = label{key: "basinbook", value: "local"}
	noLabels = []label{ourLabel}[:0]
)

// SetLocal gives a value to the calling goroutine and to those that it starts, until pprof sets other labels. A process has one T.
func SetLocal[T any](value T) *T {
	l := &labelled[T]{noLabels, value}
	if now := getLabels(); now != nil && len(*now) > 0 {
		l.labels = append(slices.Clip(*now), ourLabel)[:len(*now)]
	}
	setLabels(unsafe.Pointer(l))
	return &l.value
}

// Local returns the calling goroutine's value, or nil.
func Local[T any]() *T {
	if now := getLabels(); now != nil && cap(*now) > len(*now) && (*now)[:len(*now)+1][len(*now)] == ourLabel {
		return &(*labelled[T])(unsafe.Pointer(now)).value
	}
	return nil
}

//go:linkname getLabels runtime/pprof.runtime_getProfLabel
func getLabels() *[]label

//go:linkname setLabels runtime/pprof.runtime_setProfLabel
func setLabels(unsafe.Pointer)
