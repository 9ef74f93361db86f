// An interface is its two words, and a type's identity is the descriptor in its cell:
//
//	var s shape = r     s = {*table(shape, rect), box r}
//	r, ok := s.(rect)   ok = dynamic(s) == *descriptor(rect); if ok { r = *s.data }
//
// No tier converts or asserts by itself, so none can give a type another identity.

package lower

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"unsafe"

	"github.com/basinbook/basinbook/engine/internal/abi"
	"github.com/basinbook/basinbook/engine/internal/check"
	"github.com/basinbook/basinbook/engine/internal/ir"
	"github.com/basinbook/basinbook/engine/internal/rtype"
)

var wordsType = types.NewStruct([]*types.Var{
	types.NewField(token.NoPos, nil, "Word", wordType, false), types.NewField(token.NoPos, nil, "Data", pointerType, false),
}, nil)

func (r *routine) word(x value) value { return r.load(r.field(holding(x.as(wordsType)), 0)) }

func (r *routine) data(x value) value { return r.load(r.field(holding(x.as(wordsType)), 1)) }

func (r *routine) pack(t types.Type, word, data value) value {
	return r.compute(t, ir.Instr{Op: ir.Compose, Type: r.of(wordsType), Indices: []int{0, 1}}, word, data)
}

// tableWord returns a word of a method table.
func (r *routine) tableWord(table value, i int) place {
	return r.element(behind(r.cast(table, pointerType), types.NewArray(wordType, int64(i)+1)), r.constant(i))
}

func (r *routine) box(v value, t types.Type) value {
	concrete := r.of(v.typ)
	cell := concrete.Cell()
	if methodCount(t) > 0 {
		if cell = concrete.TableCell(r.of(t)); cell == nil {
			r.fail(fmt.Sprintf("%s no longer implements %s", check.Describe(v.typ), check.Describe(t)))
			return r.zero(t)
		}
	}
	word := r.held(cell, wordType)
	if abi.IsDirect(concrete.Shape()) {
		return r.pack(t, word, r.cast(v, pointerType))
	}
	return r.pack(t, word, r.compute(pointerType, ir.Instr{Op: ir.Box}, v))
}

func (r *routine) unbox(x value, t types.Type) value {
	if abi.IsDirect(r.of(t).Shape()) {
		return r.cast(r.data(x), t)
	}
	return r.load(behind(r.data(x), t))
}

// dynamicType returns the descriptor of what x holds, or zero.
func (r *routine) dynamicType(x value) value {
	descriptor := r.word(x)
	if methodCount(x.typ) > 0 {
		r.unlessZero(descriptor, func() { r.move(descriptor, r.load(r.tableWord(descriptor, abi.TableType))) })
	}
	return descriptor
}

func (r *routine) unlessZero(word value, write func()) {
	r.onlyIf(r.operate(token.NEQ, word, r.constant(uintptr(0))), true, write)
}

func (r *routine) changeInterface(x value, t types.Type) value {
	switch {
	case r.of(x.typ) == r.of(t), methodCount(x.typ) == 0 && methodCount(t) == 0:
		return x.as(t)
	case methodCount(t) == 0:
		return r.pack(t, r.dynamicType(x), r.data(x))
	}
	return r.pack(t, r.native1(abi.RequireTable, wordType, r.descriptor(t), r.examine(x).descriptor), r.data(x))
}

func (r *routine) equalInterfaces(x, y value) value {
	compare := any(abi.EqualFull)
	if methodCount(x.typ) == 0 {
		compare = abi.EqualEmpty
	}
	equal, end := r.operate(token.EQL, r.word(x), r.word(y)), newLabel()
	r.onlyIf(equal, true, func() {
		r.move(equal, r.native1(compare, boolType, x, y))
		r.jump(end)
	})
	r.onlyIf(r.held(unsafe.Pointer(&r.realm.HasDoubles), boolType), true, func() {
		realm := r.constant(unsafe.Pointer(r.realm))
		r.move(equal, r.native1((*rtype.Realm).Equal, boolType, realm, r.changeInterface(x, anyType), r.changeInterface(y, anyType)))
	})
	r.add(end)
	return equal
}

// A subject is an interface value whose type is being asked.
type subject struct {
	value
	descriptor value
	// outdated is set at run time if the type has been declared again since the value was made.
	outdated value
}

// examine finds the newest descriptor of what x holds. One that package move could not reach still has an earlier one.
func (r *routine) examine(x value) subject {
	return r.renew(subject{value: x, descriptor: r.dynamicType(x)})
}

func (r *routine) renew(s subject) subject {
	s.outdated = r.copyOf(r.constant(false))
	r.unlessZero(s.descriptor, func() {
		flags := r.load(r.element(behind(r.cast(s.descriptor, pointerType), types.NewArray(byteType, int64(abi.FlagsOffset)+1)), r.constant(int(abi.FlagsOffset))))
		r.move(s.outdated, r.operate(token.GEQ, flags, r.constant(uint8(abi.Outdated))))
		realm := r.constant(unsafe.Pointer(r.realm))
		r.onlyIf(s.outdated, true, func() {
			r.move(s.descriptor, r.native1((*rtype.Realm).RenewedDescriptor, wordType, realm, s.descriptor))
		})
	})
	return s
}

// A guess is a type that an interface value may have, and where the code goes on if it has.
type guess struct {
	typ types.Type
	hit *ir.Instr
}

// examineAfter is examine for code that first tries the descriptor as it is, which nearly always decides.
// An interface type among the guesses ends those tries, since it might take a value that a later one would.
func (r *routine) examineAfter(x value, guesses ...guess) subject {
	s := subject{value: x, descriptor: r.dynamicType(x)}
	for _, g := range guesses {
		if types.IsInterface(g.typ) {
			break
		}
		r.jumpIf(r.operate(token.EQL, s.descriptor, r.descriptor(g.typ)), true, g.hit)
	}
	return r.renew(s)
}

// test jumps to hit if the subject is a t. It returns the function that then gives its value.
func (r *routine) test(s subject, t types.Type, hit *ir.Instr) func() value {
	if !types.IsInterface(t) {
		r.jumpIf(r.operate(token.EQL, s.descriptor, r.descriptor(t)), true, hit)
		if len(check.UserTypes(t)) > 0 {
			r.onlyIf(s.outdated, true, func() { r.native(rtype.RefuseNamesake, nil, s.descriptor, r.descriptor(t)) })
		}
		return func() value { return r.unbox(s.value, t) }
	}
	word := s.descriptor
	if methodCount(t) > 0 {
		word = r.native1(abi.MethodTable, wordType, r.descriptor(t), s.descriptor)
	}
	r.jumpIf(r.operate(token.NEQ, word, r.constant(uintptr(0))), true, hit)
	return func() value { return r.pack(t, word, r.data(s.value)) }
}

func (r *routine) assert(x value, t types.Type, commaOK bool) []value {
	hit, end := newLabel(), newLabel()
	s := r.examineAfter(x, guess{t, hit})
	asserted := r.test(s, t, hit)
	if !commaOK {
		r.native(abi.FailAssertion, nil, r.descriptor(x.typ), s.descriptor, r.descriptor(t))
		r.add(hit)
		return []value{asserted()}
	}
	result, ok := r.zero(t), r.copyOf(r.constant(false))
	r.jump(end)
	r.add(hit)
	r.move(result, asserted())
	r.move(ok, r.constant(true))
	r.add(end)
	return []value{result, ok}
}

// dispatch returns a call of a method through its table. The address of a word that points at code is a function value.
func (r *routine) dispatch(x value, method *types.Func) pending {
	i := slices.IndexFunc(rtype.InterfaceMethods(x.typ.Underlying().(*types.Interface)), func(m *types.Func) bool { return m.Id() == method.Id() })
	return pending{args: []value{r.address(r.tableWord(r.word(x), abi.TableMethods+i)).as(pointerType), r.data(x)}}
}
