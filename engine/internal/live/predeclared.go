package live

import (
	"errors"
	"math/rand/v2"

	"github.com/basinbook/basinbook/engine/internal/abi"
)

// Rand is the predeclared rng. Its seed is fixed so that a notebook gives the same numbers on every run.
var Rand = NewRand()

// NewRand returns rng as a session finds it.
func NewRand() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

// SaveRand returns the state of rng, so that another process does not draw its numbers again.
func SaveRand() ([]byte, error) {
	if Rand != nil {
		switch source := abi.SourceOf(Rand).(type) {
		case *rand.PCG:
			return source.MarshalBinary()
		case *rand.ChaCha8:
			return source.MarshalBinary()
		}
	}
	return nil, errors.New("its source is neither a PCG nor a ChaCha8")
}

// RestoreRand gives rng a state from SaveRand, if it is one.
func RestoreRand(state []byte) {
	if source := new(rand.PCG); source.UnmarshalBinary(state) == nil {
		Rand = rand.New(source)
	} else if source := new(rand.ChaCha8); source.UnmarshalBinary(state) == nil {
		Rand = rand.New(source)
	}
}

// A Failure is the panic of an error that a cell did not handle.
type Failure struct{ Err error }

func (f Failure) Error() string { return f.Err.Error() }

// Unwrap returns the error.
func (f Failure) Unwrap() error { return f.Err }

// Require fails the cell if err is not nil.
func Require(err error) {
	if err != nil {
		panic(Failure{err})
	}
}

// Fail fails the cell with a message.
func Fail(message string) { Require(errors.New(message)) }
