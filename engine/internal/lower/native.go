// What no instruction does is left to a function of the engine's:
//
//	go f()    live.Go(f)

package lower

import (
	"fmt"
	"go/types"
	"reflect"
	"slices"

	"github.com/basinbook/basinbook/engine/internal/abi"
	"github.com/basinbook/basinbook/engine/internal/ir"
	"github.com/basinbook/basinbook/engine/internal/live"
)

// A pending call has its function and its arguments evaluated. With no fn, literal or builtin, it calls its first argument.
type pending struct {
	fn      *ir.Func
	literal *ir.Routine
	builtin func(r *routine, args []value) []value
	args    []value
	results []types.Type
}

func (r *routine) invoke(call pending) []value {
	if call.builtin != nil {
		return call.builtin(r, call.args)
	}
	results := make([]value, len(call.results))
	for i, t := range call.results {
		results[i] = r.temporary(t)
	}
	r.emit(ir.Instr{Op: ir.Call, Func: call.fn, Literal: call.literal, Args: regs(call.args), Dst: regs(results)})
	return results
}

// native calls a function of the engine's, whose operands need only be laid out like these. It runs none of the cell's code.
func (r *routine) native(fn any, results []types.Type, args ...value) []value {
	t := reflect.TypeOf(fn)
	if !slices.EqualFunc(slices.Collect(t.Ins()), args, func(want reflect.Type, arg value) bool { return abi.PassAlike(want, arg.Type.Shape()) }) ||
		!slices.EqualFunc(slices.Collect(t.Outs()), results, func(got reflect.Type, t types.Type) bool { return abi.PassAlike(got, r.of(t).Shape()) }) {
		panic(fmt.Sprintf("a %s is called with other operands", t))
	}
	return r.invoke(pending{fn: &ir.Func{Value: abi.FuncValue(fn), Contained: true}, args: args, results: results})
}

func (r *routine) native1(fn any, result types.Type, args ...value) value {
	return r.native(fn, []types.Type{result}, args...)[0]
}

func nativeFunc(fn any) *ir.Func { return &ir.Func{Value: abi.FuncValue(fn)} }

func (r *routine) fail(message string) { r.native(live.Fail, nil, r.constant(message)) }
