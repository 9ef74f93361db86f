package export

import (
	"fmt"
	"go/ast"
	"go/types"
	"strings"

	"github.com/basinbook/basinbook/engine/internal/check"
)

// addFinal translates the expression that ends a cell: its values are displayed, and its error fails the program.
func (t translator) addFinal(shows bool) {
	final := t.Source.Final
	c := t.read(final)
	shown, endsInError := t.FinalValues()
	results := check.Results(t.TypeOf(final))
	if !shows || shown == 1 && types.TypeString(results[0], nil) == "*"+displayPath+".Output" {
		shown = 0
	}
	call, isCall := ast.Unparen(final).(*ast.CallExpr)
	isStatement := isCall && !t.Types[call.Fun].IsType() && (len(results) == 0 || !t.Types[call.Fun].IsBuiltin())
	if isCall && shown == 0 && printsToStandardOutput(t.Callee(call)) {
		endsInError = false
	}
	c.boxes = c.boxes || shown > 0
	show := func(values string) string { return t.display(values, results[:shown]) }
	switch {
	case !endsInError && shown == 0 && !isStatement:
		c.text = "_ = " + c.text
	case !endsInError:
		c.text = show(c.text)
	case len(results) == 1:
		c.text = fmt.Sprintf("%s(%s)", t.helper("check"), c.text)
	case len(results) == 2:
		c.text = show(fmt.Sprintf("%s(%s)", t.helper("must"), c.text))
	default:
		names := make([]string, len(results)-1)
		for i := range names {
			if names[i] = "_"; i < shown {
				names[i] = fmt.Sprint("v", i+1)
			}
		}
		c.text = fmt.Sprintf("{\n%s, err := %s\n%s(err)\n%s}", strings.Join(names, ", "), c.text, t.helper("check"), show(strings.Join(names[:shown], ", ")))
	}
	t.emit(c)
}

// display returns the statement that shows a list of values of these types. With no types it returns the list.
func (t translator) display(values string, results []types.Type) string {
	if len(results) == 0 {
		return values
	}
	callee := fmt.Sprint(t.library(displayPath), ".Show")
	basic, isBasic := types.Unalias(results[0]).(*types.Basic)
	switch {
	case t.step.enclosed:
		t.step.showsAfter = true
		callee = fmt.Sprint(t.helper("shown"), " = ", t.helper("values"))
	case len(results) == 1 && isBasic && basic.Info()&(types.IsNumeric|types.IsBoolean) != 0:
		callee = fmt.Sprint(t.library("fmt"), ".Println")
	}
	if !isBasic || len(results) > 1 {
		t.imported[displayPath] = true
	}
	return callee + "(" + values + ")"
}

func printsToStandardOutput(callee types.Object) bool {
	return callee != nil && callee.Pkg() != nil && callee.Pkg().Path() == "fmt" && strings.HasPrefix(callee.Name(), "Print")
}
