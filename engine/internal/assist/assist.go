// Package assist answers the questions that an editor asks about a cell while it is being typed:
// what can come next, what a name means, and whether the cell is finished.
//
// The answers come from go/types. The cell is cut into declarations and statements, each is parsed
// as far as it goes, and they are checked against the session's names without changing them.
// Offsets count bytes.
package assist

import (
	"github.com/basinbook/basinbook/engine"
	"github.com/basinbook/basinbook/engine/toolchain"
)

// An Assistant knows what a cell can see.
type Assistant struct {
	session *engine.Scope
	// packages can read about a package before its import has run.
	packages *toolchain.Preview
}

// New returns an assistant for the session as it is now. It may be called while a cell runs.
func New(session *engine.Session) Assistant {
	scope := session.Scope()
	return Assistant{scope, session.Toolchain().Preview(scope.Importer)}
}

// Declares reports whether the session has a name.
func (a Assistant) Declares(name string) bool { return a.session.Objects[name] != nil }

// The kinds of match, in the words for which JupyterLab has icons.
const (
	constantKind = "constant"
	fieldKind    = "field"
	fileKind     = "path"
	functionKind = "function"
	keywordKind  = "keyword"
	packageKind  = "module"
	typeKind     = "class"
	variableKind = "variable"
)
