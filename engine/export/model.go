package export

import (
	"go/token"
	"strconv"
)

type kind int

const (
	packageKind kind = iota
	constKind
	groupKind // of constants
	typeKind
	varKind
	funcKind
	methodKind
	helperKind
)

// An entity is one meaning of a top-level name. Code refers to it by a mark, since its name is chosen last.
type entity struct {
	id   int
	kind kind
	// written is the name in the cells, and name the one in the program.
	written, name string
	// unshadowed is set if the cells do not spell the name, which must then differ from all that they do.
	unshadowed bool
	// code declares the entity. A constant's is the mark of its group, and a variable's its type.
	code
	at    place
	order token.Pos

	// path is a package's.
	path string
	// methods and embedded are a type's.
	methods  []*entity
	embedded bool
	variable
	history
}

// markEdge surrounds an entity's id in code. Go source cannot hold it.
const markEdge = "\x00"

func (e *entity) String() string { return markEdge + strconv.Itoa(e.id) + markEdge }

// code is Go source with marks in place of top-level names, and what running it could lead to.
type code struct {
	text string
	// above and beside are its comments.
	above, beside string
	// boxes is set if the code handles interfaces, in which it could put any value that it touches.
	boxes bool
	// keeps lists the functions that the code may leave to be called after its cell has ended.
	keeps []*entity
}

func (c code) commented(text string) string { return c.above + text + c.beside }

// A variable stays a local of main unless something outside main's own scope needs it.
//
// Declaring it again with the same type assigns to it, since functions and closures see the newest.
// But a pointer keeps the old one, so a variable whose address is taken is then held by a pointer itself.
type variable struct {
	// spellable is set if the type can be written, and selectable if a pointer to it has its fields and methods.
	spellable, selectable bool
	// initial is a first value that needs no statement, and inferred is set if that gives the type.
	initial  string
	inferred bool

	introduced, addressed, global bool
	pointer                       *entity
}

// history records what the statements so far may have done with an entity. It errs towards yes.
type history struct {
	used bool
	// boxed is set once a value of the type has been in an interface, through which any method can be called.
	boxed bool
	// kept is set if the function can be called by something that outlives its cell.
	kept bool
}

// A step is a cell's Go code, or the stretch of it between two magics.
type step struct {
	Cell
	statements []statement
	// enclosed is set if the statements need a function of their own: they defer, return, reuse a label, or have locals after a %% line.
	enclosed bool
	// showsAfter is set if the step ends by putting values in the variable shown, to display once its deferred calls have run.
	showsAfter bool
}

func (s *step) scope() *step {
	if s.enclosed || s.MayFail {
		return s
	}
	return nil
}

// A statement is one of a cell's top-level statements.
type statement struct {
	code
	definition
}

// A definition is a statement that declares variables, in the parts from which an assignment is made.
type definition struct {
	names []string
	// values is the right side. If there is none, zero is the variables' value.
	values, zero string
	// renewed holds those of the variables that the statement declares for a second time.
	variables, renewed []*entity
	// short is set for :=, which may repeat variables of its own scope, and inferred if no type is written.
	short, inferred bool
}
