package debug

import (
	"reflect"
	"strings"
	"testing"
	"time"
)

type ring struct{ next *ring }

type touchy int

func (touchy) String() string { panic("a preview called a method") }

func TestPreviewsAreShortAndCallNoMethod(t *testing.T) {
	cycle := new(ring)
	cycle.next = cycle
	for want, value := range map[string]any{
		"7":                                     touchy(7),
		"0.1":                                   float32(0.1),
		"1.5s":                                  1500 * time.Millisecond,
		"chan int (0 of 2)":                     make(chan int, 2),
		`[]interface {}{nil, "a", true}`:        []any{nil, "a", true},
		"map[[2]int]uint{{1, 2}: 4, {1, 3}: 5}": map[[2]int]uint{{1, 3}: 5, {1, 2}: 4},

		"[]int{" + strings.Repeat("0, ", 26) + "…} (1000 elements)":                         make([]int, 1000),
		`"` + strings.Repeat("é", 40) + `"… (200 bytes)`:                                    strings.Repeat("é", 100),
		"&debug.ring" + strings.Repeat("{next: &", 8) + "{next: …" + strings.Repeat("}", 9): cycle,
	} {
		if got := preview(reflect.ValueOf(value)); got != want {
			t.Errorf("\n got %s\nwant %s", got, want)
		}
	}
}
