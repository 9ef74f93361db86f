package move

import (
	"fmt"
	"reflect"

	"github.com/basinbook/basinbook/engine/internal/abi"
)

// A package may be edited between a save and a restore. So a file has the layout of each type, and the values
// of one that has gained fields are read as those of a struct with the earlier fields, and then converted.

// A layout is a type as a file describes it. An array has one part, with no name.
type layout struct {
	name  string
	print uint64
	parts []layout
}

func (o *output) layout(p *plan) {
	o.number(p.fingerprint())
	o.number(uint64(len(p.parts)))
	for _, part := range p.parts {
		o.text(part.name)
		o.layout(part.plan)
	}
}

func (in *input) layout(name string, depth int) layout {
	require(depth < deepest)
	l := layout{name: name, print: in.number()}
	for range in.number() {
		l.parts = append(l.parts, in.layout(in.text(), depth+1))
	}
	return l
}

// layouts holds the conversions to the types that have gained fields.
type layouts struct {
	plans       *planner
	catalog     Catalog
	conversions map[*plan]*conversion
}

// match readies the reading of a type's values, which were saved with some layout.
func (r *layouts) match(p *plan, l layout) {
	if earlier := r.earlier(p, l); earlier != p {
		r.conversions[p] = newConversion(earlier, p)
	}
}

// earlier returns a type with the fields of p that a layout has, in their places there.
func (r *layouts) earlier(p *plan, l layout) *plan {
	if p.fingerprint() == l.print {
		return p
	}
	t := p.Type
	if p.item != nil && len(l.parts) == 1 {
		t = reflect.ArrayOf(p.Len(), r.earlier(p.item, l.parts[0]).Type)
	} else if p.kind == inline && p.Kind() == reflect.Struct && r.catalog.MayGrow(p.Type) {
		var fields []reflect.StructField
		seen := map[string]bool{}
		for _, part := range l.parts {
			now := p.fieldNamed(part.name)
			if now == nil || seen[part.name] {
				panic(failure{fmt.Errorf("%v has no field %s here", p.Type, part.name)})
			}
			f, _ := p.FieldByName(part.name)
			fields, seen[part.name] = append(fields, reflect.StructField{Name: f.Name, PkgPath: f.PkgPath, Type: r.earlier(now.plan, part).Type}), true
		}
		t = abi.StructOf(fields)
	}
	if r.plans.plan(t).fingerprint() != l.print {
		check(fmt.Errorf("a value that is of type %v here was saved with another layout", p.Type))
	}
	return r.plans.plan(t)
}

// asSaved returns the plan by which the values of a type were written.
func (r *layouts) asSaved(p *plan) *plan {
	if len(r.conversions) > 0 && r.conversions[p] != nil {
		return r.conversions[p].from
	}
	return p
}
