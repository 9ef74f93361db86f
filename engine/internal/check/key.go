package check

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"go/token"
	"go/types"
	"strings"
)

// Every check makes new objects for the types that it covers. Keys tell which of them are the same type
// as far as values go: those with the same name and structure, whatever their methods.

// TypeKey returns a text that two types share exactly if a value of one is a value of the other.
func (t *Table) TypeKey(typ types.Type) string {
	return keySpeller(func(name *types.TypeName) string { return name.Name() + "#" + t.Lineage(name) }).Type(typ)
}

// Lineage identifies a defined type of the user's across checks.
func (t *Table) Lineage(name *types.TypeName) string {
	if lineage, ok := t.lineages[name]; ok {
		return lineage
	}
	// Types are numbered in the order met, which makes the text finite for recursive ones.
	queue, numbers := []*types.TypeName{name}, map[*types.TypeName]int{name: 0}
	speller := keySpeller(func(next *types.TypeName) string {
		if _, ok := numbers[next]; !ok {
			numbers[next] = len(queue)
			queue = append(queue, next)
		}
		return fmt.Sprint("#", numbers[next])
	})
	var text strings.Builder
	for i := 0; i < len(queue); i++ {
		text.WriteString(queue[i].Name())
		if named, ok := queue[i].Type().(*types.Named); ok {
			for param := range named.TypeParams().TypeParams() {
				fmt.Fprintf(&text, "[%s]", speller.Type(param.Constraint()))
			}
		}
		fmt.Fprintln(&text, "", speller.Type(queue[i].Type().Underlying()))
	}
	t.lineages[name] = Digest(text.String())
	return t.lineages[name]
}

func keySpeller(user func(*types.TypeName) string) (s Speller) {
	s.Name = func(name *types.TypeName) string {
		switch {
		case IsUser(name):
			return user(name)
		case name.Pkg() == nil:
			return name.Name()
		}
		return name.Pkg().Path() + "." + name.Name()
	}
	s.Parameter = func(param *types.TypeParam) string { return fmt.Sprint("$", param.Index()) }
	s.Embedded = func(field *types.Var) string { return field.Name() + "=" + s.Type(field.Type()) }
	return s
}

// Digest returns a short hash of text that is fit for an identifier.
func Digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:10])
}

// SlotKey identifies a function by its name and the key of its signature.
// A newer definition with the same one can take over its callers.
func (d *Decl) SlotKey() string {
	if d.slot == "" {
		d.slot = fmt.Sprint(d.Name, " ", d.Signature().TypeParams().Len(), d.Table.TypeKey(d.Signature()))
		if recv := d.Signature().Recv(); recv != nil {
			d.slot += " " + d.Table.TypeKey(recv.Type())
		}
	}
	return d.slot
}

// Lineage is the Lineage of the type that d defines.
func (d *Decl) Lineage() string { return d.Table.Lineage(d.Object.(*types.TypeName)) }

func (t *Table) newVariable(name string, typ types.Type) *Decl {
	d := &Decl{Name: name, Kind: Var, Key: name + " " + t.TypeKey(typ)}
	d.Object = types.NewVar(token.NoPos, t.pkg, name, typ)
	for _, mentioned := range UserTypes(typ) {
		d.uses = append(d.uses, mentioned.Name())
	}
	return d
}
