package move

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/basinbook/basinbook/engine/internal/abi"
)

// A Succession tells which type the values of each type move to.
type Succession struct {
	// Next returns the type that has taken the place of t, whether or not the values fit it, and otherwise t.
	Next func(t reflect.Type) reflect.Type
	// Refusal tells why Next has returned t although another type has taken its place.
	Refusal func(t reflect.Type) error

	verdicts  map[reflect.Type]verdict
	hasLosses bool
}

type verdict struct {
	next reflect.Type
	// needsCopy is set if the values, or some that they lead to by their types, must be copied to fit.
	needsCopy bool
	loss      error
}

// Of returns the type that values of t move to. That is t if they would lose something, which the error tells.
func (s *Succession) Of(t reflect.Type) (reflect.Type, error) {
	v := s.judge(t)
	return v.next, v.loss
}

// HasLosses reports whether any of the types that have been met must stay behind.
func (s *Succession) HasLosses() bool { return s.hasLosses }

// Serving returns the next type of t if it keeps the layout, and otherwise t.
func (s *Succession) Serving(t reflect.Type) reflect.Type {
	if s.needsCopy(t) {
		return t
	}
	return s.moved(t)
}

func (s *Succession) moved(t reflect.Type) reflect.Type { return s.judge(t).next }

func (s *Succession) needsCopy(t reflect.Type) bool { return s.judge(t).needsCopy }

func (s *Succession) judge(t reflect.Type) verdict {
	v, ok := s.verdicts[t]
	if ok {
		return v
	}
	c := comparison{Succession: s, seen: map[reflect.Type]bool{}}
	if v.loss = c.compare(t); v.loss == nil {
		v.next, v.needsCopy = s.Next(t), c.needsCopy
	} else {
		v.next, s.hasLosses = t, true
	}
	if s.verdicts == nil {
		s.verdicts = map[reflect.Type]verdict{}
	}
	s.verdicts[t] = v
	return v
}

type comparison struct {
	*Succession
	seen      map[reflect.Type]bool
	needsCopy bool
}

func (c *comparison) compare(t reflect.Type) error {
	next := c.Next(t)
	if next == t || c.seen[t] {
		return c.refusal(t)
	}
	c.seen[t] = true
	changed := fmt.Errorf("%v has another underlying type", t)
	switch kind := t.Kind(); {
	case kind != next.Kind(), kind == reflect.Array && t.Len() != next.Len(), kind == reflect.Chan && t.ChanDir() != next.ChanDir():
		return changed
	case kind == reflect.Struct:
		return c.compareFields(t, next)
	case kind == reflect.Interface:
		return c.compareMethods(t, next, changed)
	case kind == reflect.Map && !abi.IsRegular(t.Key()) && abi.IsMade(t) != abi.IsMade(next):
		c.needsCopy = true // the compiler hashes such keys in its own way
	}
	if !slices.EqualFunc(abi.Parts(t), abi.Parts(next), func(a, b reflect.Type) bool { return c.Next(a) == b }) {
		return changed
	}
	for _, part := range abi.Parts(t) {
		if err := c.compare(part); err != nil {
			return err
		}
	}
	return nil
}

func (c *comparison) refusal(t reflect.Type) (err error) {
	if err = c.Refusal(t); t.Name() == "" {
		for _, part := range abi.Parts(t) {
			err = cmp.Or(err, c.refusal(part))
		}
	}
	return err
}

func (c *comparison) compareFields(t, next reflect.Type) error {
	c.needsCopy = c.needsCopy || t.NumField() != next.NumField() || t.Size() != next.Size()
	for f := range t.Fields() {
		if f.Name == "_" {
			continue
		}
		now, ok := next.FieldByName(f.Name)
		switch {
		case !ok || len(now.Index) > 1:
			return fmt.Errorf("%v has no field %s any more", t, f.Name)
		case c.Next(f.Type) != now.Type:
			return fmt.Errorf("the field %s of %v has another type", f.Name, t)
		}
		if err := c.compare(f.Type); err != nil {
			return err
		}
		c.needsCopy = c.needsCopy || now.Offset != f.Offset
	}
	return nil
}

// compareMethods finds whether the method tables of an interface can serve as those of the next.
// Whether a value has the new methods is a matter for that value.
func (c *comparison) compareMethods(t, next reflect.Type, changed error) error {
	if (t.NumMethod() == 0) != (next.NumMethod() == 0) {
		return changed
	}
	c.needsCopy = c.needsCopy || t.NumMethod() != next.NumMethod()
	for i := 0; i < t.NumMethod() && !c.needsCopy; i++ {
		m, now := t.Method(i), next.Method(i)
		apart := comparison{Succession: c.Succession, seen: maps.Clone(c.seen)}
		c.needsCopy = m.Name != now.Name || c.Next(m.Type) != now.Type || apart.compare(m.Type) != nil || apart.needsCopy
	}
	return nil
}
