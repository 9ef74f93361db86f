package assist

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/basinbook/basinbook/engine/internal/lex"
)

// Help describes the name at the cursor, or else the function or type whose brackets the cursor is in:
// its declaration, its doc comment, a variable's value, and the members of a type or package.
// If not nil, value describes that of one of the session's variables. The text is empty if there is no such name.
func (a Assistant) Help(source string, cursor int, value func(name string) string) string {
	for _, offset := range scan(source, cursor).subjects(cursor) {
		d := scan(source, cursor).draft(offset)
		if d == nil {
			continue
		}
		analysis := analyse(d, a)
		if obj := analysis.object(); obj != nil {
			var held string
			if value != nil && slices.Contains(analysis.live, obj) {
				held = value(obj.Name())
			}
			sections := []string{declaration(obj), held, analysis.doc(obj), index(obj)}
			for i, s := range sections {
				sections[i] = strings.TrimRight(s, "\n")
			}
			return strings.Join(slices.DeleteFunc(sections, func(s string) bool { return s == "" }), "\n\n")
		}
	}
	return ""
}

// subjects returns the offsets of the identifier that touches the cursor and of the one that the innermost call
// or literal around it begins with. A call that has just been closed still counts.
func (t *text) subjects(cursor int) (offsets []int) {
	var open []int // the token before each open bracket
	for i, l := range t.tokens {
		if l.Start > cursor {
			break
		}
		switch {
		case l.Kind == token.IDENT && cursor <= l.End:
			offsets = append(offsets, l.Start)
		case l.Depth > len(open) && l.Start < cursor:
			open = append(open, i-1)
		case l.Depth < len(open) && l.End < cursor:
			open = open[:len(open)-1]
		}
	}
	for _, i := range slices.Backward(open) {
		if i >= 0 && t.tokens[i].Kind == token.IDENT && !opensBlock(t.tokens[i], t.tokens[i+1]) {
			return append(offsets, t.tokens[i].Start)
		}
	}
	return offsets
}

// opensBlock tells `if ok {` from `Point{` as gofmt's spacing does.
func opensBlock(name, bracket lex.Token) bool {
	return bracket.Kind == token.LBRACE && name.End < bracket.Start
}

// object returns what the identifier means, or nil.
func (a *analysis) object() types.Object {
	name := a.identifier()
	if obj := a.info.ObjectOf(name); obj != nil {
		return obj
	}
	if s := a.selector(); s != nil { // People ask about T.Method, though Go may want (*T).Method.
		if t := a.info.TypeOf(s.X); t != nil {
			obj, _, _ := types.LookupFieldOrMethod(t, true, a.pkg, name.Name)
			return obj
		}
		return nil
	}
	// The checker records nothing for a name that is no operand, such as a package by itself.
	if _, obj := a.scope.LookupParent(name.Name, token.NoPos); obj != nil {
		return obj
	}
	return a.packageNamed(name.Name)
}
