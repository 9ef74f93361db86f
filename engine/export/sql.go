package export

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/types"
	"reflect"
	"strconv"

	"github.com/basinbook/basinbook/internal/query"
	"github.com/basinbook/basinbook/stdlib/symbols"
)

// sqlAsGo translates a %%sql cell. The type of its rows is the one that the cell gives, or that its last run found,
// or else the one that DuckDB gives the query when the notebook's slices are empty.
func (p *program) sqlAsGo(arguments string, body Cell, shows bool) (source string, err error) {
	at := place{body.Cell, 1}
	cell, ok := query.ParseCell(arguments, body.Source, p.role)
	if !ok {
		return "", at.refuse("the arguments of %%%%sql are not [DB] [NAME [[]TYPE]]")
	}
	if cell.DB == "" {
		p.linked[query.DuckDB], p.queries = true, append(p.queries, p.rehearsal(cell))
	}
	for _, text := range cell.Strings() {
		p.literals[text] = true
	}
	row := cell.Row
	if stored, _ := body.Metadata[query.RowsKey].(string); row == "" && isStructType(stored) {
		row = stored
	}
	if row == "" && cell.Name != "" {
		if row, err = p.rehearse(cell); err != nil {
			return "", at.refuse("the type of %s is not known: %v\nrun and save the notebook, or name a struct type: %%%%sql %s []Row", cell.Name, err, arguments)
		}
	}
	if source = cell.Go(row, p.role); cell.Name != "" && shows {
		source += "\n" + cell.Name
	}
	return source, nil
}

func isStructType(source string) bool {
	expr, err := parser.ParseExpr(source)
	_, ok := expr.(*ast.StructType)
	return ok && err == nil
}

func (p *program) role(name string) query.Role {
	d := p.table.Lookup(name)
	if d == nil {
		return query.Undeclared
	}
	if v, ok := d.Object.(*types.Var); ok && types.Unalias(v.Type()).String() == "*database/sql.DB" {
		return query.Database
	} else if ok && query.IsTable(reflect.Zero(reflectType(v.Type(), 0)).Interface()) {
		return query.Table
	}
	return query.Other
}

// rehearsal returns a cell's query with zero values for its variables.
func (p *program) rehearsal(cell query.Cell) query.Query {
	q := query.Query{Text: cell.Text, Vars: map[string]any{}, Rehearsal: true, Dir: p.dir}
	for _, name := range cell.Vars {
		if obj := p.table.Lookup(name).Object; obj != nil {
			q.Vars[name] = reflect.Zero(reflectType(types.Default(obj.Type()), 0)).Interface()
		}
	}
	return q
}

// rehearse runs the queries so far, for the tables that they create, and returns the type of the last one's rows.
func (p *program) rehearse(cell query.Cell) (row string, err error) {
	if cell.DB != "" {
		return "", errors.New("only the database can tell")
	}
	if err := p.toolchain.LoadTables(p.ctx, query.DuckDB); err != nil {
		return "", err
	}
	var result *query.Result
	for _, q := range p.queries {
		result, err = q.Run(p.ctx) // an earlier failure matters only if it makes the last one fail
	}
	if p.queries = nil; err != nil {
		return "", err
	} else if len(result.Columns) == 0 {
		return "", errors.New("the last statement gives no rows")
	}
	return result.RowType().String(), nil
}

// reflectType returns a type that SQL sees as it sees t.
func reflectType(t types.Type, depth int) reflect.Type {
	if named, ok := types.Unalias(t).(*types.Named); ok && named.Obj().Pkg() != nil && named.TypeArgs() == nil {
		if known, ok := symbols.Type(named.Obj().Pkg().Path(), named.Obj().Name()); ok {
			return known
		}
	}
	if depth > 3 {
		return reflect.TypeFor[any]()
	}
	switch t := t.Underlying().(type) {
	case *types.Basic:
		for _, zero := range []any{false, "", 0.0, float32(0), byte(0), uint(0), uint64(0)} {
			if reflect.TypeOf(zero).Name() == types.Typ[t.Kind()].Name() {
				return reflect.TypeOf(zero)
			}
		}
		return reflect.TypeFor[int]()
	case *types.Pointer:
		return reflect.PointerTo(reflectType(t.Elem(), depth+1))
	case *types.Slice:
		return reflect.SliceOf(reflectType(t.Elem(), depth+1))
	case *types.Array:
		return reflect.SliceOf(reflectType(t.Elem(), depth+1))
	case *types.Struct:
		return reflect.StructOf(fieldsLike(t, depth, nil))
	}
	return reflect.TypeFor[any]()
}

// fieldsLike appends a struct's fields, with those of embedded structs, under names that reflect accepts.
func fieldsLike(t *types.Struct, depth int, fields []reflect.StructField) []reflect.StructField {
	for i := range t.NumFields() {
		f, tag := t.Field(i), reflect.StructTag(t.Tag(i))
		if inner, ok := f.Type().Underlying().(*types.Struct); ok && f.Embedded() && reflectType(f.Type(), depth+1).Name() == "" {
			fields = fieldsLike(inner, depth, fields)
			continue
		}
		if tag.Get("db")+tag.Get("csv")+tag.Get("json") == "" {
			tag = reflect.StructTag(`db:"` + f.Name() + `"`)
		}
		fields = append(fields, reflect.StructField{Name: "F" + strconv.Itoa(len(fields)), Type: reflectType(f.Type(), depth+1), Tag: tag})
	}
	return fields
}
