// Sends, receives and selects all become selects, which also wait for an interrupt:
//
//	v := <-c    select { case v = <-c: default: select { case v = <-c: case <-live.Await(...): live.Stop() } }

package lower

import (
	"go/token"
	"go/types"
	"slices"
	"unsafe"

	"github.com/basinbook/basinbook/engine/internal/ir"
	"github.com/basinbook/basinbook/engine/internal/live"
)

// receiving returns a case, and the registers of the value and of whether one was sent.
func (r *routine) receiving(channel value) (ir.Case, []value) {
	results := []value{r.temporary(elemOf(channel.typ)), r.temporary(boolType)}
	return ir.Case{Channel: r.frozen(channel).Reg, Received: results[0].Reg, OK: results[1].Reg, Elem: results[0].Type}, results
}

func (r *routine) receive(channel value) []value {
	c, results := r.receiving(channel)
	r.await("to receive from a channel", c)
	return results
}

func (r *routine) poll(cases ...ir.Case) value {
	return r.compute(intType, ir.Instr{Op: ir.Select, Cases: cases, Polls: true})
}

var doneType = types.NewChan(types.RecvOnly, types.NewStruct(nil, nil))

// await carries out one of the cases, and returns which.
func (r *routine) await(what string, cases ...ir.Case) value {
	chosen := r.poll(cases...)
	r.onlyIf(r.operate(token.LSS, chosen, r.constant(0)), true, func() {
		stopped, _ := r.receiving(r.native1(live.Await, doneType, r.constant(unsafe.Pointer(live.WaitAt(what, *r.site)))))
		for _, c := range cases {
			r.native(live.AwaitChannel, nil, value{Reg: c.Channel})
		}
		r.move(chosen, r.compute(intType, ir.Instr{Op: ir.Select, Cases: append(slices.Clip(cases), stopped)}))
		r.onlyIf(r.operate(token.EQL, chosen, r.constant(len(cases))), true, func() { r.native(live.Stop, nil) })
		r.native(live.Woke, nil)
	})
	return chosen
}
