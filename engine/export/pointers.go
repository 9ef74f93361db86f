package export

import (
	"fmt"
	"strings"
)

// throughPointers rewrites the uses of the variables that are held by pointers.
func (p *program) throughPointers(text string) string {
	for _, v := range p.entities {
		if v.pointer != nil {
			if v.selectable {
				text = strings.ReplaceAll(text, fmt.Sprint(v, "."), fmt.Sprint(v.pointer, "."))
			}
			text = strings.ReplaceAll(text, v.String(), fmt.Sprint("(*", v.pointer, ")"))
		}
	}
	return text
}
