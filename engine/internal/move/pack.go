package move

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"runtime/debug"
	"slices"
	"unsafe"

	"github.com/basinbook/basinbook/engine/internal/abi"
)

// A Pack is values that are ready to be written. They must not change until then.
type Pack struct {
	// Obstacles holds, for each root, nil or why it is left out.
	Obstacles []error

	*survey
	catalog Catalog
	roots   []Root
	// editable marks the roots that an edit to a package could make unreadable.
	editable    map[Root]bool
	sawEditable bool
}

// NewPack finds which roots can be saved, and all that they lead to.
func NewPack(roots []Root, catalog Catalog) *Pack {
	defer debug.SetGCPercent(debug.SetGCPercent(-1)) // once, and not for each root
	k := &Pack{catalog: catalog, editable: map[Root]bool{}}
	k.survey = newSurvey(Graph{}, func(p *plan) bool { return p.kind != text }, k.look)
	k.skips = func(_, part *plan) bool { return abi.IsTransient(part.Type) }
	k.Obstacles = k.of(roots, func(root Root) {
		if p := k.plan(root.Type); k.obstacle == nil && k.canName(p) {
			k.add(extent{p, root.At, 1})
		}
		k.editable[root], k.sawEditable = k.sawEditable, false
	})
	for i, root := range roots {
		if k.Obstacles[i] == nil {
			k.roots = append(k.roots, root)
		}
	}
	return k
}

// resources holds the types that stand for something outside the values.
var resources = map[string]string{
	"os.File": "an open file", "os.Root": "an open folder", "os.Process": "a process", "net.netFD": "a connection",
	"time.Timer": "a timer", "time.Ticker": "a timer", "context.cancelCtx": "a context", "context.timerCtx": "a context",
	"database/sql.DB": "a database connection", "github.com/basinbook/basinbook/stdlib/widget.model": "a widget",
}

// resource tells what a pointer stands for, if that is more than a value.
func resource(p *plan) string {
	if p.resource == nil {
		if p.resource = new(resources[p.elem.PkgPath()+"."+p.elem.Name()]); p.PkgPath() == "unique" {
			*p.resource = "a " + p.String()
		}
	}
	return *p.resource
}

func (k *Pack) holds(what string) bool { return k.refuse(errors.New("it holds " + what)) }

func (k *Pack) look(p *plan, at unsafe.Pointer) bool {
	switch first := load(at); p.kind {
	case pointer, function:
		switch {
		case k.landmarkName(p, first) != "":
			return false
		case p.kind == function:
			return k.holds("a closure or a method value")
		case resource(p) != "":
			return k.holds(resource(p))
		}
		fallthrough
	case slice:
		e := pointee(p, at)
		if k.add(e); p.kind == slice && e.kind == pointer {
			k.expect(e.count + 1)
		}
		return e.isEmpty() || k.canName(e.plan)
	case channel:
		if abi.IsTimed(first) {
			return k.holds("a timer")
		}
		if uintptr(abi.Buffer(first).Cap)*p.elem.size > largestRoom {
			return k.holds("a channel with more than 4 GB of room")
		}
		return k.canName(p.elem)
	case table:
		return k.canName(p.key) && k.canName(p.elem)
	case iface:
		held, _ := k.held(p, at)
		return held != nil && k.canName(held)
	case typePointer:
		k.canName(k.plan(abi.TypeAt(first)))
	case reflected, opaque:
		if slices.ContainsFunc(bytesAt(at, p.size), func(b byte) bool { return b != 0 }) {
			return k.holds("a value of type " + p.String())
		}
	}
	return true
}

func (k *Pack) landmarkName(p *plan, at unsafe.Pointer) string {
	for i := range ownLandmarks {
		if l := &ownLandmarks[i]; l.at == at && landmark(k.catalog, l.name, p) == at {
			return l.name
		}
	}
	if name := k.catalog.LandmarkName(at); name != "" && landmark(k.catalog, name, p) == at {
		return name
	}
	return ""
}

// canName reports whether another process can find a type, and refuses the root if not.
func (k *Pack) canName(p *plan) bool {
	if err := k.name(p).err; err != nil {
		return k.refuse(err)
	}
	k.sawEditable = k.sawEditable || k.isEditable(p)
	return true
}

// isEditable reports whether a type mentions one of a package that may be edited before a restore.
func (k *Pack) isEditable(p *plan) bool {
	if p.isEditable == nil {
		p.isEditable = new(false)
		if p.PkgPath() != "" && k.name(p).text == "" {
			*p.isEditable = k.catalog.MayGrow(p.Type)
		} else {
			*p.isEditable = slices.ContainsFunc(abi.Parts(p.Type), func(t reflect.Type) bool { return k.isEditable(k.plan(t)) })
		}
	}
	return *p.isEditable
}

func (k *Pack) name(p *plan) *typeName {
	if p.named != nil {
		return p.named
	}
	name := new(typeName)
	switch p.named = name; {
	case p.Kind() == reflect.Array && p.size > largestRoom:
		name.err = errors.New("it holds an array of more than 4 GB")
	case isComposed(p.Type):
		for _, part := range abi.Parts(p.Type) {
			name.err = cmp.Or(name.err, k.name(k.plan(part)).err)
		}
	default:
		name.text, name.err = k.catalog.TypeName(p.Type)
		if *name == (typeName{}) && k.findType(p.PkgPath(), p.String(), p.fingerprint()) != p.Type {
			name.err = fmt.Errorf("it holds a value of type %v, which cannot be found again by that name", p.Type)
		}
	}
	return name
}
