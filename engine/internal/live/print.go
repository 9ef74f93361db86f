package live

import (
	"fmt"
	"io"
	"os"
	"reflect"
	"strconv"
)

// streams holds the process's own files, and the streams that replace them.
var streams struct {
	stdinFile, stderrFile *os.File
	stdin                 io.Reader
	stderr                io.Writer
}

// Print is the built-in print. An interface comes as an array of its words.
func Print(a ...any) { printAll(a, "", "") }

// Println is the built-in println.
func Println(a ...any) { printAll(a, " ", "\n") }

func printAll(a []any, separator, end string) {
	var text []byte
	for i, x := range a {
		if i > 0 {
			text = append(text, separator...)
		}
		switch v := reflect.ValueOf(x); {
		case v.Kind() <= reflect.Complex128:
			text = append(text, FormatScalar(v)...)
		case v.Kind() == reflect.String:
			text = append(text, v.String()...)
		case v.Kind() == reflect.Slice:
			text = fmt.Appendf(text, "[%d/%d]%#x", v.Len(), v.Cap(), v.Pointer())
		case v.Kind() == reflect.Array:
			text = fmt.Appendf(text, "(%#x,%#x)", v.Index(0), v.Index(1))
		default:
			text = fmt.Appendf(text, "%#x", v.Pointer())
		}
	}
	_, _ = streams.stderr.Write(append(text, end...))
}

// FormatScalar returns the text of a number or a boolean, and calls none of its methods.
func FormatScalar(v reflect.Value) string {
	switch {
	case v.CanInt():
		return strconv.FormatInt(v.Int(), 10)
	case v.CanUint():
		return strconv.FormatUint(v.Uint(), 10)
	case v.CanFloat():
		return strconv.FormatFloat(v.Float(), 'g', -1, v.Type().Bits())
	case v.CanComplex():
		return strconv.FormatComplex(v.Complex(), 'g', -1, v.Type().Bits())
	}
	return strconv.FormatBool(v.Bool())
}
