package debug

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/basinbook/basinbook/engine/internal/interpret"
	"github.com/basinbook/basinbook/engine/internal/live"
	"github.com/basinbook/basinbook/internal/frontend"
	"github.com/basinbook/basinbook/stdlib/display"
)

// A Result is the value of an expression.
type Result struct {
	// Variable has the text of all the values as its Value.
	Variable
	// Bundles holds each value as a cell would show it.
	Bundles []frontend.Bundle
}

// Evaluate runs an expression, or statements that may end in one, among the variables of a frame. Breakpoints do not stop it.
func (d *Debugger) Evaluate(ctx context.Context, frame int, source string) (Result, error) {
	n, err := d.node(frame)
	if err != nil {
		return Result{}, err
	}
	var r Result
	var values []any
	var texts []string
	err = d.run(ctx, n.call, source, func(results []any) {
		values = results
		for _, value := range values {
			shown := frontend.Bundle(display.Render(value))
			r.Bundles, texts = append(r.Bundles, shown), append(texts, shown.Text())
		}
	})
	if err != nil {
		return Result{}, err
	}
	if len(values) == 1 {
		whole := part{"", node{call: n.call, path: "(" + source + ")", value: reflect.ValueOf(values[0])}}
		if list, err := d.read(func() []part { return []part{whole} }); err == nil {
			r.Variable = list[0]
		}
	}
	r.Value = strings.Join(texts, "\n")
	return r, nil
}

// Set assigns the value of an expression to the part of a reference with a name, and returns that part.
func (d *Debugger) Set(ctx context.Context, reference int, name, value string) (Variable, error) {
	n, err := d.node(reference)
	if err != nil {
		return Variable{}, err
	}
	find := func() (v Variable, err error) {
		parts, err := d.parts(n)
		if i := slices.IndexFunc(parts, func(v Variable) bool { return v.Name == name }); i >= 0 && parts[i].Path != "" {
			return parts[i], nil
		}
		return v, errors.Join(err, fmt.Errorf("%s cannot be assigned", name))
	}
	v, err := find()
	if err == nil {
		err = d.run(ctx, n.call, v.Path+" = "+value, func([]any) {})
	}
	if err != nil {
		return Variable{}, err
	}
	return find()
}

// run has use take the values of some source, under the guards of a cell.
func (d *Debugger) run(ctx context.Context, call *live.Call, source string, use func([]any)) error {
	e, locals, err := d.host.prepare(ctx, call, source)
	if err != nil {
		return err
	}
	if d.IsStopped() { // whoever is held stays so, and an alert would slow the expression's loops
		live.Alert(-1)
		defer live.Alert(1)
	}
	var frame *interpret.Frame
	if call != nil {
		frame = interpret.FrameOf(call)
	}
	if abort := live.Do(live.Unwatched(ctx), func() { use(e.Run(locals.addresses(frame))) }, func(*live.Abort) {}); abort != nil {
		return errors.New(d.host.Explain(abort))
	}
	return nil
}
