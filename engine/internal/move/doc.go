// Package move walks all that the variables of a session lead to, to give the values newer types or to save them.
//
// An edge is a place in a value that leads elsewhere: a pointer, a slice, an interface and so on. A plan lists the edges
// of a type that can lead to something that the walk looks for, so values that have none cost nothing. An extent is some
// values in a row, and a block is all the extents that overlap.
//
// There is one walk, and each job gives it a visitor. Retype and the searches need no more. Reshape and NewPack first make
// a survey, which is a walk that finds the blocks. Reshape then converts those and mends the edges in a second walk,
// and a Pack writes them for Read.
//
// The caller pauses the cells' goroutines. Those of libraries go on running, so the walk takes no lock in order to
// read, and writes only the words that change.
package move

import (
	"reflect"
	"unsafe"
)

// A Root is a variable.
type Root struct {
	Type reflect.Type
	At   unsafe.Pointer
}

// A Graph is all that some variables lead to.
type Graph struct {
	Roots []Root
	// Captures gives the variables of a cell's closure, and nil for other functions.
	Captures func(fn unsafe.Pointer) []Root
}
