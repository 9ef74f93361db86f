package move

import "errors"

var errDamaged = errors.New("the values are damaged")

// A failure carries an error out of the depths of a writer or a reader.
type failure struct{ error }

func check(err error) {
	if err != nil {
		panic(failure{err})
	}
}

func catch(err *error) {
	if caught := recover(); caught != nil {
		f, ok := caught.(failure)
		if !ok {
			panic(caught)
		}
		*err = f.error
	}
}

// require refuses input that no Pack wrote.
func require(ok bool) {
	if !ok {
		check(errDamaged)
	}
}
