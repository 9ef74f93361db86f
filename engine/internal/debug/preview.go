package debug

import (
	"fmt"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unsafe"

	"github.com/basinbook/basinbook/engine/internal/check"
	"github.com/basinbook/basinbook/engine/internal/live"
)

const (
	// previewSize is the length from which a preview leaves things out. Each level adds to it, which so bounds cycles too.
	previewSize = 80
	ellipsis    = "…"
)

var mainPrefix = regexp.MustCompile(`\b` + check.Path + `\.`)

func typeName(t reflect.Type) string { return mainPrefix.ReplaceAllString(t.String(), "") }

// preview returns the beginning of a value, much as Go writes it.
func preview(v reflect.Value) string {
	var p previewer
	p.value(v, true)
	return p.String()
}

// literal returns the source of a number, a boolean or a short string, and nothing for any other value.
func literal(v reflect.Value) string {
	if v.Kind() <= reflect.Complex128 || v.Kind() == reflect.String && v.Len() <= previewSize {
		return scalar(v)
	}
	return ""
}

func scalar(v reflect.Value) string {
	switch {
	case v.Kind() != reflect.String:
		return live.FormatScalar(v)
	case v.Len() > previewSize:
		return fmt.Sprintf("%q%s (%d bytes)", strings.ToValidUTF8(v.String()[:previewSize], ""), ellipsis, v.Len())
	}
	return strconv.Quote(v.String())
}

type previewer struct{ strings.Builder }

func (p *previewer) isFull() bool { return p.Len() >= previewSize }

// value writes v, with its type if that is not known from around it.
func (p *previewer) value(v reflect.Value, typed bool) {
	switch kind := v.Kind(); {
	case v.Type() == reflect.TypeFor[time.Duration]():
		p.WriteString(time.Duration(v.Int()).String())
	case v.Type() == reflect.TypeFor[time.Time]() && v.CanAddr():
		p.WriteString((*time.Time)(unsafe.Pointer(v.UnsafeAddr())).Round(0).String())
	case kind <= reflect.Complex128 || kind == reflect.String:
		p.WriteString(scalar(v))
	case kind != reflect.Struct && kind != reflect.Array && v.IsNil():
		p.WriteString("nil")
	case p.isFull():
		p.WriteString(ellipsis)
	case kind == reflect.Interface:
		p.value(v.Elem(), true)
	case kind == reflect.Pointer:
		p.WriteString("&")
		p.value(v.Elem(), typed)
	case kind == reflect.Chan:
		fmt.Fprintf(p, "%s (%d of %d)", typeName(v.Type()), v.Len(), v.Cap())
	case kind == reflect.Func || kind == reflect.UnsafePointer:
		p.WriteString(typeName(v.Type()))
	default:
		p.composite(v, typed)
	}
}

func (p *previewer) composite(v reflect.Value, typed bool) {
	if typed {
		name := typeName(v.Type())
		if len(name) > previewSize/2 {
			name = strings.ToValidUTF8(name[:previewSize/2], "") + ellipsis
		}
		p.WriteString(name)
	}
	var pairs []entry
	count := size(v)
	if v.Kind() == reflect.Map {
		pairs = entries(v, 0, previewSize, previewSize)
	}
	p.WriteString("{")
	shown := 0
	for ; shown < count && !p.isFull() && (v.Kind() != reflect.Map || shown < len(pairs)); shown++ {
		if shown > 0 {
			p.WriteString(", ")
		}
		switch v.Kind() {
		case reflect.Struct:
			p.WriteString(v.Type().Field(shown).Name + ": ")
			p.value(v.Field(shown), false)
		case reflect.Map:
			p.value(pairs[shown].key, false)
			p.WriteString(": ")
			p.value(pairs[shown].elem, false)
		default:
			p.value(v.Index(shown), false)
		}
	}
	if shown < count {
		p.WriteString(strings.Repeat(", ", min(shown, 1)) + ellipsis)
	}
	if p.WriteString("}"); shown < count && typed && v.Kind() != reflect.Struct {
		fmt.Fprintf(p, " (%d elements)", count)
	}
}
